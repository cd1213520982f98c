package document

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
)

const (
	preconditionFailed = "precondition_failed"
	// maxLag is how many revisions behind the head a shared edit may be based.
	maxLag = 256
	// Past either of these, reading the document again costs less than listing what differs.
	maxConflicts   = 1000
	maxComparisons = 20_000_000
)

// Conflict is a part of the document that another writer changed since an edit's base.
type Conflict struct {
	Region     abi.Region      `json:"region"`
	Address    string          `json:"address"`
	Value      json.RawMessage `json:"value" jsonschema:"what the region holds now"`
	Version    int64           `json:"rev"`
	ActorLabel string          `json:"actor_label"`
}

func outdated(head int64, format string, args ...any) error {
	return problem.Conflict(preconditionFailed, format+"; read the document again", args...).
		With("head_rev", head).With("snapshot_required", true).With("conflicts", []Conflict{})
}

// mayLag reports whether the request's regions are compared in place of its base.
func (r *Request) mayLag() bool { return r.Claim.SharedSession != "" || r.ReadSet != nil }

// session is the writer whose edits never conflict with each other.
func (r *Request) session(at lease.Handle) string {
	return cmp.Or(r.Claim.SharedSession, at.SessionID)
}

// checkBase is the base-version fence.
func (r *Request) checkBase(content page.Content) error {
	head := content.Version
	switch {
	case r.Epoch != 0 && r.Epoch != content.Epoch:
		return outdated(head, "the document has been upgraded, or restored from a backup, since generation %d", r.Epoch)
	case r.Base == 0 || r.Base == head:
		return nil
	case !r.mayLag() || r.Base > head:
		return outdated(head, "conflict: this change is based on version %d, but the document is at version %d", r.Base, head)
	}
	return nil
}

// othersSince returns what other sessions wrote after a shared edit's base, up to head, newest first.
func (s *Service) othersSince(ctx context.Context, r Request, at lease.Handle, head int64) ([]history.Revision, error) {
	if !r.mayLag() || r.Base == head {
		return nil, nil
	}
	if err := r.checkBase(page.Content{Version: head, Epoch: at.Content.Epoch}); err != nil {
		return nil, err
	}
	since, err := s.changesSince(ctx, at, r.Base, head, maxLag)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(since, func(v history.Revision) bool { return v.Kind != history.Edit }); i >= 0 {
		return nil, outdated(head, "%s replaced the whole document at version %d", since[i].Author(), since[i].Version)
	}
	return slices.DeleteFunc(since, func(v history.Revision) bool { return v.SessionID == r.session(at) }), nil
}

// overlaps intersects where an edit aimed with what others wrote. A whole scope of theirs may have moved
// what the edit's addresses meant, so touching one refuses the edit outright.
func overlaps(applied abi.Applied, others []history.Revision, head int64) ([]Conflict, error) {
	if len(others) == 0 {
		return nil, nil
	}
	mine := map[string][]abi.Region{}
	// A batch that changed nothing may have missed its target, so any rearrangement refuses it.
	everywhere := len(applied.Written) == 0
	for _, region := range aimOf(applied) {
		mine[region.Scope] = append(mine[region.Scope], region)
	}
	var conflicts []Conflict
	comparisons := 0
	for _, other := range others {
		for _, theirs := range other.Effects.Written {
			touched := everywhere || theirs.Scope == "" || mine[theirs.Scope] != nil || mine[""] != nil
			if theirs.Box == nil && (touched || slices.Contains(applied.Uses, theirs.Scope)) {
				return nil, outdated(head, "%s rewrote or rearranged a part that this edit relies on, at version %d", other.Author(), other.Version)
			}
			candidates := mine[theirs.Scope]
			if mine[""] != nil {
				candidates = mine[""][:1]
			}
			for _, region := range candidates {
				if shared, found := region.Intersect(theirs); found {
					conflicts = append(conflicts, Conflict{Region: shared, Version: other.Version, ActorLabel: other.Author()})
				}
				if comparisons++; comparisons > maxComparisons || len(conflicts) > maxConflicts {
					return nil, outdated(head, "too much has changed since this edit's base")
				}
			}
		}
	}
	return conflicts, nil
}

// aimOf returns all that a batch set, changed or not. One that wrote nothing and names no aim could have meant any part.
func aimOf(applied abi.Applied) []abi.Region {
	if len(applied.Written)+len(applied.Aimed) == 0 {
		return []abi.Region{{}}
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
func (s *Service) findAim(
	ctx context.Context, at lease.Handle, beforeOthers int64, now abi.Moment, b batch,
) ([]abi.Region, error) {
	o, err := s.rebuild(ctx, at, beforeOthers)
	if err != nil {
		return nil, err
	}
	defer o.instance.Close()
	applied, err := o.instance.Apply(now, b.text)
	if _, refused := errors.AsType[*abi.Refusal](err); refused {
		return nil, nil // It relies on something that is newer, so it was not made on that version.
	}
	return applied.Written, err
}

// blameRearrangement explains an engine's refusal when the edit's addresses may have been valid at its base.
func blameRearrangement(refusal error, others []history.Revision, head int64) error {
	for _, other := range others {
		if slices.ContainsFunc(other.Effects.Written, func(r abi.Region) bool { return r.Box == nil }) {
			return outdated(head, "%v, perhaps because %s rearranged the document at version %d", refusal, other.Author(), other.Version)
		}
	}
	return refusal
}

// describeConflicts adds what each region holds now.
func (o *opened) describeConflicts(conflicts []Conflict) error {
	held := 0
	for i := range conflicts {
		query, _ := json.Marshal(map[string]any{"kind": abi.QueryValue, "region": conflicts[i].Region}) // Plain data always encodes.
		answer, err := o.instance.Query(query)
		var current struct {
			Address string          `json:"address"`
			Value   json.RawMessage `json:"value"`
		}
		if held += len(answer); err != nil || held > abi.MaxAnswerBytes || json.Unmarshal(answer, &current) != nil {
			return outdated(o.version, "%s changed the same part at version %d", conflicts[i].ActorLabel, conflicts[i].Version)
		}
		conflicts[i].Address, conflicts[i].Value = current.Address, current.Value
	}
	first := conflicts[0]
	return problem.Conflict(preconditionFailed, "conflict: %s changed %s at version %d", first.ActorLabel, first.Address, first.Version).
		With("head_rev", o.version).With("snapshot_required", false).With("conflicts", conflicts)
}
