package document

import (
	"context"
	"math"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// maxLag is how many revisions behind the head an edit may be based, unless it is rebased.
	maxLag = 256
	anyLag = math.MaxInt
	// maxChangesBytes bounds what the revisions since a base hold in memory.
	maxChangesBytes = 64 << 20
	// maxCarrySteps bounds the work of carrying regions through moves, for one request.
	maxCarrySteps = 50_000_000
)

func (r *Request) lagLimit() int {
	if r.Rebase {
		return anyLag
	}
	return maxLag
}

// changesSince returns every revision after one version up to another, oldest first, or refuses.
func (s *Service) changesSince(ctx context.Context, at lease.Handle, since, head int64, most int) ([]history.Revision, error) {
	var revisions []history.Revision
	var size int64
	span := history.Span{PageID: at.PageID, First: since + 1, Last: head, Limit: logStretch}
	for last := since; last != head; {
		stretch, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]history.Revision, error) {
			return span.Oldest(tx), nil
		})
		if err != nil {
			return nil, err
		}
		for i := range stretch {
			size += stretch[i].Size()
		}
		revisions = append(revisions, stretch...)
		isKept := since >= at.HistoryFrom && len(stretch) > 0 && isUnbroken(last, stretch)
		if !isKept || len(revisions) > most || size > maxChangesBytes {
			return nil, outdated(head, "the changes since version %d are too many, or no longer kept", since)
		}
		last = stretch[len(stretch)-1].Version
		span.First = last + 1
	}
	return revisions, nil
}

// isUnbroken is false where a compaction has left only the shared version.
func isUnbroken(after int64, revisions []history.Revision) bool {
	for i := range revisions {
		if revisions[i].Previous != after {
			return false
		}
		after = revisions[i].Version
	}
	return true
}

// editsSince is changesSince for a batch's base, which no version may have replaced.
func (s *Service) editsSince(ctx context.Context, at lease.Handle, base, head int64, most int) ([]history.Revision, error) {
	since, err := s.changesSince(ctx, at, base, head, most)
	last := lastWhole(since)
	if err != nil || last < 0 {
		return since, err
	}
	return nil, refuseReplaced(since[last], head)
}

func refuseReplaced(by history.Revision, head int64) error {
	return outdated(head, "%s replaced the whole document at version %d", by.Author(), by.Version)
}

// lastWhole returns the index of the newest revision that replaced the whole document, or -1.
func lastWhole(revisions []history.Revision) int {
	for i := len(revisions) - 1; i >= 0; i-- {
		if revisions[i].Kind != history.Edit {
			return i
		}
	}
	return -1
}

func (e *edit) isOwn(r history.Revision) bool { return e.session != "" && r.SessionID == e.session }

// others returns the edits since the batch's base that other sessions made.
func (e *edit) others() []history.Revision {
	return slices.DeleteFunc(slices.Clone(e.since), e.isOwn)
}

// carrier carries regions through moves, and gives up on a job that is out of all proportion.
type carrier struct {
	head  int64
	steps int
}

func (c *carrier) carry(regions []abi.Region, moves ...abi.Move) ([]abi.Region, error) {
	for _, move := range moves {
		c.steps += len(regions)
		for _, region := range regions {
			if move.Order != nil && region.Meets(move.From) {
				c.steps += len(move.Order)
			}
		}
		if c.steps > maxCarrySteps {
			return nil, outdated(c.head, "too much has moved to follow")
		}
		regions = move.Carry(regions)
	}
	return regions, nil
}

func anyMeet(these, those []abi.Region) bool {
	return slices.ContainsFunc(those, func(theirs abi.Region) bool { return slices.ContainsFunc(these, theirs.Meets) })
}
