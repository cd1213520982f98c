package document

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

const outOfMandate = "effect_out_of_mandate"

// wholeDocument is the mandate of a writer who has no task.
var wholeDocument = []abi.Region{{}}

// Regions returns what addresses name at the head, and that version.
func (s *Service) Regions(ctx context.Context, ref lease.Ref, addresses []string) (regions []abi.Region, version int64, err error) {
	at, err := s.authorize(ctx, ref, access.Edit, "query")
	if err != nil || len(addresses) == 0 {
		return nil, at.Content.Version, err
	}
	err = s.withVersion(ctx, at, at.Content.Version, func(o *opened) error {
		for _, address := range addresses {
			named, err := o.regions(address)
			if err != nil {
				return err
			}
			regions = append(regions, named...)
		}
		return nil
	})
	return regions, at.Content.Version, application.Explain(err)
}

func (o *opened) regions(address string) ([]abi.Region, error) {
	query, _ := json.Marshal(map[string]string{"kind": abi.QueryRegions, "address": address}) // Plain data always encodes.
	answer, err := o.instance.Query(query)
	if err != nil {
		return nil, err
	}
	var named struct{ Regions []abi.Region }
	isMalformed := func(r abi.Region) bool { return !r.Valid() }
	if json.Unmarshal(answer, &named) != nil || len(named.Regions) == 0 || slices.ContainsFunc(named.Regions, isMalformed) {
		return nil, abi.Refuse(abi.Invalid, "%.100q names no part of the document", address)
	}
	return named.Regions, nil
}

// maxListedTargets bounds the addresses that MovedTargets gives. A sort can scatter a mandate over many rows.
const maxListedTargets = 1000

// MovedTargets returns the addresses of an agent's mandate at the head, or nil if it has not moved or is lost.
func (s *Service) MovedTargets(ctx context.Context, ref lease.Ref) (addresses []string, err error) {
	at, err := s.authorize(ctx, ref, access.ReadPrivate, "query")
	if err != nil || at.Task == nil || coversAll(at.Task.Mandate) {
		return nil, err
	}
	err = s.withHead(ctx, at, func(o *opened) error {
		mandate, err := s.carryMandate(ctx, at, o, at.Task, o.version)
		if problem.Is(err, preconditionFailed) || reflect.DeepEqual(mandate, at.Task.Mandate) {
			return nil // A mandate that is lost refuses the next edit, and not this read.
		}
		if err != nil {
			return err
		}
		addresses = nil
		for _, region := range mandate[:min(len(mandate), maxListedTargets)] {
			current, err := o.valueOf(region)
			if err != nil {
				return err
			}
			addresses = append(addresses, current.Address)
		}
		return nil
	})
	return addresses, application.Explain(err)
}

func coversAll(mandate []abi.Region) bool { return slices.Contains(mandate, abi.Region{}) }

func hasBox(r abi.Region) bool { return r.Box != nil }

// carryMandate returns where a task may write in a version, which is at most the one that the instance holds.
func (s *Service) carryMandate(
	ctx context.Context, at lease.Handle, o *opened, task *access.Task, version int64,
) ([]abi.Region, error) {
	if task == nil {
		return wholeDocument, nil
	}
	mandate, reportsMoves := task.Mandate, o.engine.Manifest.Has(abi.Rebase)
	if coversAll(mandate) || !reportsMoves && !slices.ContainsFunc(mandate, hasBox) {
		return mandate, nil
	}
	c := carrier{head: o.version}
	span := history.Span{PageID: at.PageID, First: task.Base + 1, Last: version, Limit: logStretch}
	for {
		stretch, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]history.Revision, error) {
			if page.ContentOf(tx, span.PageID).Oldest > task.Base {
				return nil, mandateMoved("the versions since this task began are no longer kept")
			}
			return span.Rearranging(tx), nil
		})
		if err != nil || len(stretch) == 0 {
			return mandate, err
		}
		for _, r := range stretch {
			// A whole version may take a renaming back, and leave the new name to other content.
			if r.Kind != history.Edit && !reflect.DeepEqual(mandate, task.Mandate) {
				return nil, mandateMoved("the document was replaced at version %d, after this task's targets had moved", r.Version)
			}
			if r.Kind != history.Edit || !reportsMoves {
				err = checkInPlace(mandate, r)
			}
			if err == nil {
				mandate, err = c.carry(mandate, r.Effects.Moves...)
			}
			if err != nil {
				return nil, err
			}
			if len(mandate) == 0 {
				return nil, mandateMoved("this task's targets were removed at version %d", r.Version)
			}
			span.First = r.Version + 1
		}
	}
}

// checkInPlace refuses a mandate whose boxes a revision may have rearranged without saying how.
func checkInPlace(mandate []abi.Region, r history.Revision) error {
	for _, written := range writtenBy(r) {
		for _, region := range mandate {
			if written.Box == nil && region.Box != nil && region.Meets(written) {
				return mandateMoved("the document was rearranged at version %d, so this task's targets may have moved", r.Version)
			}
		}
	}
	return nil
}

func mandateMoved(format string, args ...any) error {
	return problem.Conflict(preconditionFailed, format, args...).With("reason", "mandate_moved")
}

// checkMandate refuses an agent's batch that wrote or moved what its person did not allow. What changed as a result is free.
func checkMandate(mandate []abi.Region, applied abi.Applied) error {
	if coversAll(mandate) {
		return nil
	}
	for _, region := range slices.Concat(applied.Written, abi.Touched(applied.Moves)) {
		if !region.Within(mandate) {
			return problem.New(http.StatusForbidden, outOfMandate, "these commands write outside the targets of this task").
				With("region", region).With("mandate", mandate[:min(len(mandate), maxListedTargets)])
		}
	}
	return nil
}

func writtenBy(r history.Revision) []abi.Region {
	if r.Kind != history.Edit {
		return wholeDocument
	}
	return r.Effects.Written
}
