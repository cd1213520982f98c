package document

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
)

const (
	preconditionFailed = "precondition_failed"
	// Past either of these, reading the document again costs less than listing what differs.
	maxConflicts   = 1000
	maxComparisons = 20_000_000
)

// Conflict is a part of the document that another writer changed since an edit's base.
type Conflict struct {
	Region     abi.Region      `json:"region,omitzero"`
	Address    string          `json:"address,omitempty"`
	Value      json.RawMessage `json:"value,omitempty" jsonschema:"what the region holds now"`
	Version    int64           `json:"rev"`
	ActorLabel string          `json:"actor_label"`
	// Only a rebase gives the rest.
	Command *int   `json:"command,omitempty" jsonschema:"which of the batch's commands, counted from 0"`
	Message string `json:"message,omitempty"`
	Gone    bool   `json:"gone,omitempty" jsonschema:"the part no longer exists, so it has no region, address or value"`
}

func outdated(head int64, format string, args ...any) error {
	return problem.Conflict(preconditionFailed, format+"; read the document again", args...).
		With("head_rev", head).With("snapshot_required", true).With("conflicts", []Conflict{})
}

// rearrangedBy returns the scopes in which a revision may have changed what an address means.
func rearrangedBy(r history.Revision) (scopes []string) {
	for _, region := range r.Effects.Written {
		if region.Box == nil {
			scopes = append(scopes, region.Scope)
		}
	}
	return append(scopes, history.Outdated(r.Effects.Moves, r.Effects.Outdates)...)
}

// overlaps intersects where an edit aimed with what others wrote, newest first. In a scope that they
// rearranged, the edit's addresses may mean something else, so touching one refuses the edit outright.
func overlaps(applied abi.Applied, others []history.Revision, head int64) ([]Conflict, error) {
	if len(others) == 0 {
		return nil, nil
	}
	mine := map[string][]abi.Region{}
	for _, region := range aimOf(applied) {
		mine[region.Scope] = append(mine[region.Scope], region)
	}
	// A batch that moves content does so for a whole scope's addresses.
	for _, scope := range history.Outdated(applied.Moves, applied.Outdates) {
		mine[scope] = []abi.Region{{Scope: scope}}
	}
	// A batch that changed nothing may have missed its target, so any rearrangement refuses it.
	everywhere := applied.Empty() || mine[""] != nil
	reliesOn := func(scope string) bool {
		return everywhere || scope == "" || mine[scope] != nil || slices.Contains(applied.Uses, scope)
	}
	var conflicts []Conflict
	comparisons := 0
	for _, other := range slices.Backward(others) {
		if slices.ContainsFunc(rearrangedBy(other), reliesOn) {
			return nil, outdated(head, "%s rewrote or rearranged a part that this edit relies on, at version %d",
				other.Author(), other.Version)
		}
		for _, theirs := range other.Effects.Written {
			candidates := mine[theirs.Scope]
			if mine[""] != nil {
				candidates = wholeDocument
			}
			for _, region := range candidates {
				if shared, found := region.Intersect(theirs); found {
					conflicts = append(conflicts, Conflict{Region: shared, Version: other.Version, ActorLabel: other.Author()})
				}
			}
			comparisons += len(candidates)
			if comparisons > maxComparisons || len(conflicts) > maxConflicts {
				return nil, outdated(head, "too much has changed since this edit's base")
			}
		}
	}
	return conflicts, nil
}

// aimOf returns all that a batch set, changed or not. One that wrote nothing and names no aim could have meant any part.
func aimOf(applied abi.Applied) []abi.Region {
	if applied.Empty() && len(applied.Aimed) == 0 {
		return wholeDocument
	}
	aim := slices.Clone(applied.Aimed)
	affordable := len(applied.Aimed)*len(applied.Written) <= maxComparisons
	for _, region := range applied.Written {
		// What lies in both would be listed twice as a conflict.
		if !affordable || !region.Within(applied.Aimed) {
			aim = append(aim, region)
		}
	}
	return aim
}

// findAim stands in for an engine that does not name its aim. Where a batch sets a value that
// others have just set, it writes nothing at the head, but does at the version before theirs.
func (s *Service) findAim(ctx context.Context, at lease.Handle, beforeOthers int64, e *edit) ([]abi.Region, error) {
	o, err := s.rebuild(ctx, at, beforeOthers)
	if err != nil {
		return nil, err
	}
	defer o.instance.Close()
	applied, err := o.instance.ApplyAs(sandbox.EncodeActor(e.actor), e.now, e.batch.text)
	if _, refused := errors.AsType[*abi.Refusal](err); refused {
		return nil, nil // It relies on something that is newer, so it was not made on that version.
	}
	return applied.Written, err
}

// blameRearrangement explains an engine's refusal when the edit's addresses may have been valid at its base.
func blameRearrangement(refusal error, others []history.Revision, head int64) error {
	for _, other := range slices.Backward(others) {
		if len(rearrangedBy(other)) > 0 {
			return outdated(head, "%v, perhaps because %s rearranged the document at version %d",
				refusal, other.Author(), other.Version)
		}
	}
	return refusal
}

// part is the engine's answer to the value query.
type part struct {
	Address string          `json:"address"`
	Value   json.RawMessage `json:"value"`
}

func (o *opened) valueOf(region abi.Region) (p part, err error) {
	query, _ := json.Marshal(map[string]any{"kind": abi.QueryValue, "region": region}) // Plain data always encodes.
	answer, err := o.instance.Query(query)
	if err == nil && json.Unmarshal(answer, &p) != nil {
		err = abi.Refuse(abi.Invalid, "the application cannot say what this part holds")
	}
	return p, err
}

// refuseConflicts adds what each region holds now.
func (o *opened) refuseConflicts(conflicts []Conflict) error {
	held := 0
	for i := range conflicts {
		c := &conflicts[i]
		if c.Gone {
			continue
		}
		current, err := o.valueOf(c.Region)
		held += len(current.Address) + len(current.Value)
		if err != nil || held > abi.MaxAnswerBytes {
			return outdated(o.version, "%s changed the same part at version %d", c.ActorLabel, c.Version)
		}
		c.Address, c.Value = current.Address, current.Value
	}
	return problem.Conflict(preconditionFailed, "conflict: %s", conflicts[0].describe()).
		With("head_rev", o.version).With("snapshot_required", false).With("conflicts", conflicts)
}

func (c Conflict) describe() string {
	if c.Message != "" {
		return fmt.Sprintf("%s (by %s, at version %d)", c.Message, c.ActorLabel, c.Version)
	}
	return fmt.Sprintf("%s changed %s at version %d", c.ActorLabel, c.Address, c.Version)
}
