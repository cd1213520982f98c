package document

import (
	"cmp"
	"context"
	"slices"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
)

// maxReadLag is how far back a read set is checked. Anything older is refused.
const maxReadLag = 4096

// Read is a part of the document that an edit was worked out from, and the version at which it was read.
type Read struct {
	Address string
	Version int64
}

// checkReads refuses an edit whose inputs have changed since they were read, even by the same writer.
func (s *Service) checkReads(ctx context.Context, at lease.Handle, head *opened, reads []Read) error {
	if len(reads) == 0 {
		return nil
	}
	reads = slices.SortedStableFunc(slices.Values(reads), func(a, b Read) int { return cmp.Compare(a.Version, b.Version) })
	for _, read := range reads {
		if read.Version < max(at.HistoryFrom, 1) || read.Version > head.version {
			return outdated(head.version, "the read set names version %d, which you cannot have read", read.Version)
		}
	}
	since, err := s.changesSince(ctx, at, reads[0].Version, head.version, maxReadLag)
	if err != nil {
		return err
	}
	if last := lastWhole(since); last >= 0 {
		return readChanged(reads[0], since[last], head.version)
	}
	var past *opened
	if slices.ContainsFunc(since, hasMoves) {
		// An address means what it did when it was read, which only that version can say.
		past, err = s.rebuild(ctx, at, reads[0].Version)
		if err != nil {
			return err
		}
		defer past.instance.Close()
	}
	c := carrier{head: head.version}
	for _, read := range reads {
		after, _ := slices.BinarySearchFunc(since, read.Version+1, compareVersion)
		reader := head
		if slices.ContainsFunc(since[after:], hasMoves) {
			reader, err = past, s.advance(ctx, past, at.PageID, since[after].Previous)
		}
		if err == nil {
			err = checkRead(read, reader, since[after:], &c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func hasMoves(r history.Revision) bool { return len(r.Effects.Moves) > 0 }

func compareVersion(r history.Revision, version int64) int { return cmp.Compare(r.Version, version) }

// checkRead follows one part through the edits after its reading.
func checkRead(read Read, reader *opened, edits []history.Revision, c *carrier) error {
	regions, err := reader.regions(read.Address)
	if err != nil {
		return err
	}
	for _, r := range edits {
		for _, move := range r.Effects.Moves {
			if move.Removes() && slices.ContainsFunc(regions, move.From.Meets) {
				return readChanged(read, r, c.head)
			}
			regions, err = c.carry(regions, move)
			if err != nil {
				return err
			}
		}
		if len(regions) == 0 || anyMeet(regions, r.Effects.Written) || anyMeet(regions, r.Effects.Changed) {
			return readChanged(read, r, c.head)
		}
	}
	return nil
}

func readChanged(read Read, by history.Revision, head int64) error {
	return problem.Conflict(preconditionFailed, "%s changed at version %d, after it was read", read.Address, by.Version).
		With("reason", "read_set_changed").With("head_rev", head)
}
