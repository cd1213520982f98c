package document

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// maxBasisLag is how far back a read set or a mandate is checked. Anything older is refused.
const maxBasisLag = 4096

// Read is a part of the document that an edit was worked out from, and the version at which it was read.
type Read struct {
	Address string
	Version int64
}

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
	if json.Unmarshal(answer, &named) != nil || len(named.Regions) == 0 || slices.ContainsFunc(named.Regions, func(r abi.Region) bool { return !r.Valid() }) {
		return nil, abi.Refuse(abi.Invalid, "%.100q names no part of the document", address)
	}
	return named.Regions, nil
}

// checkMandate refuses an agent's batch that wrote outside what its person allowed. What changed as a result is free.
func checkMandate(task *access.Task, applied abi.Applied) error {
	for _, region := range applied.Written {
		if task != nil && !region.Within(task.Mandate) {
			return problem.New(http.StatusForbidden, "effect_out_of_mandate", "these commands write outside the targets of this task").
				With("region", region).With("mandate", task.Mandate)
		}
	}
	return nil
}

// checkBasis refuses an edit whose inputs have changed since they were read, even by the same writer,
// and an agent's whose boxes may no longer be the parts that its person meant.
func (s *Service) checkBasis(ctx context.Context, at lease.Handle, o *opened, reads []Read) error {
	since := o.version
	for _, read := range reads {
		if read.Version < max(at.HistoryFrom, 1) || read.Version > o.version {
			return outdated(o.version, "the read set names version %d, which you cannot have read", read.Version)
		}
		since = min(since, read.Version)
	}
	var boxes []abi.Region
	if at.Task != nil {
		if boxes = slices.DeleteFunc(slices.Clone(at.Task.Mandate), func(r abi.Region) bool { return r.Box == nil }); len(boxes) > 0 {
			since = min(since, at.Task.Base)
		}
	}
	revisions, err := s.changesSince(ctx, at, since, o.version, maxBasisLag)
	if err != nil {
		return err
	}
	for _, r := range revisions {
		if len(boxes) == 0 || r.Version <= at.Task.Base {
			continue
		}
		rearranged := slices.DeleteFunc(slices.Clone(touchedBy(r)), func(region abi.Region) bool { return region.Box != nil })
		if anyMeet(boxes, rearranged) {
			return problem.Conflict(preconditionFailed, "the document was rearranged at version %d, so this task's targets may have moved", r.Version).With("reason", "mandate_moved")
		}
	}
	return o.checkReads(reads, revisions)
}

func (o *opened) checkReads(reads []Read, revisions []history.Revision) error {
	for _, read := range reads {
		regions, err := o.regions(read.Address)
		if err != nil {
			return err
		}
		for _, r := range revisions {
			if r.Version > read.Version && (anyMeet(regions, touchedBy(r)) || anyMeet(regions, r.Effects.Changed)) {
				return problem.Conflict(preconditionFailed, "%s changed at version %d, after it was read", read.Address, r.Version).
					With("reason", "read_set_changed").With("head_rev", o.version)
			}
		}
	}
	return nil
}

// changesSince returns every revision after one version up to another, newest first, or refuses.
func (s *Service) changesSince(ctx context.Context, at lease.Handle, since, head, most int64) ([]history.Revision, error) {
	if since == head {
		return nil, nil
	}
	revisions, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]history.Revision, error) {
		return history.Span{PageID: at.PageID, First: since + 1, Last: head, Limit: most}.Newest(tx), nil
	})
	reaches := len(revisions) > 0 && revisions[len(revisions)-1].Previous == since
	if err == nil && (!reaches || since < at.HistoryFrom) {
		err = outdated(head, "the changes since version %d are too many, or no longer kept", since)
	}
	return revisions, err
}

func touchedBy(r history.Revision) []abi.Region {
	if r.Kind != history.Edit {
		return []abi.Region{{}}
	}
	return r.Effects.Written
}

func anyMeet(these, those []abi.Region) bool {
	return slices.ContainsFunc(those, func(theirs abi.Region) bool {
		return slices.ContainsFunc(these, func(mine abi.Region) bool {
			_, meet := mine.Intersect(theirs)
			return meet
		})
	})
}

// checkAgentQuery reads the kind as strictly as an engine does, so that the two cannot see different ones.
func checkAgentQuery(at lease.Handle, manifest *craftpkg.Manifest, query []byte) error {
	if at.Task == nil {
		return nil
	}
	read, err := readBatch(slices.Concat([]byte("["), query, []byte("]")))
	if err != nil {
		return problem.BadRequest(`query must be one JSON object with a "kind"`)
	}
	for kind := range read.kinds {
		if err := checkDeclared(at, manifest.Queries, "query", kind); err != nil {
			return err
		}
	}
	return nil
}
