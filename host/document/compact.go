package document

import (
	"context"
	"errors"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Cutoff is where history should begin: at a version, or else at the first one made at or after a time.
type Cutoff struct {
	Version int64
	Time    clock.Time
}

// Compaction is what compacting deleted, or would.
type Compaction struct {
	DryRun        bool         `json:"dryRun"`
	Oldest        lease.Number `json:"oldest" jsonschema:"the version from which history is kept"`
	SharedVersion lease.Number `json:"sharedVersion,omitempty" jsonschema:"kept too"`
	Deleted       int64        `json:"deleted" jsonschema:"the number of versions"`
	OpenProposals int          `json:"openProposals,omitempty" jsonschema:"the number of undecided proposals that go with the versions that they were made on"`
	FreedBytes    quota.Bytes  `json:"freedBytes" jsonschema:"negative when the oldest version needs more room alone than its history did"`
}

var errNothingKept = errors.New("a dry run, or a compaction that gains nothing, is undone")

// Compact deletes the versions before a cutoff, but never the head or the shared version.
func (s *Service) Compact(ctx context.Context, ref lease.Ref, cutoff Cutoff, dryRun bool) (Compaction, error) {
	c := &compaction{Service: s, cutoff: cutoff, result: Compaction{DryRun: dryRun}}
	check := gateFor(ref, application.Closed, access.Manage).check
	_, err := fence.Change[passed, struct{}]{Check: check, Prepare: c.prepare, Commit: c.commit}.Run(ctx, s.path)
	if errors.Is(err, errNothingKept) {
		err = nil
	}
	return c.result, err
}

// compaction is one on its way through the fences.
type compaction struct {
	*Service
	cutoff Cutoff
	plan   compactionPlan
	// roots stand alone in place of the plan's, and refer to blobs.
	roots  []history.Checkpoint
	blobs  map[string]bool
	result Compaction
}

// prepare gives each root a checkpoint that needs no earlier one, and collects the blobs that they need.
func (c *compaction) prepare(ctx context.Context, at passed) (err error) {
	c.plan, err = store.Reading(ctx, c.store, func(tx *store.Tx) (compactionPlan, error) {
		return planCompaction(tx, at.PageID, c.cutoff)
	})
	if err != nil {
		return err
	}
	c.result.Oldest, c.result.SharedVersion = lease.Number(c.plan.Before), lease.Number(c.plan.Spared)
	c.roots, c.blobs = nil, map[string]bool{}
	for _, revision := range c.plan.roots {
		w, err := c.reopen(ctx, at.Handle, revision)
		if err != nil {
			return err
		}
		w.instance.Close()
		for _, hash := range w.refersTo {
			c.blobs[hash] = true
		}
		if upload := revision.Effects.Upload; upload != nil {
			c.blobs[upload.Blob] = true
		}
		root := history.Standalone(revision.Pin, w.native)
		root.Version = revision.Version
		c.roots = append(c.roots, root)
	}
	return nil
}

func (c *compaction) commit(tx *store.Tx, at passed) (none struct{}, err error) {
	plan := c.plan
	now, err := planCompaction(tx, at.PageID, Cutoff{Version: plan.Before})
	if err != nil {
		return none, err
	}
	sameVersion := func(a, b history.Revision) bool { return a.Version == b.Version }
	if now.Pruning != plan.Pruning || !slices.EqualFunc(now.roots, plan.roots, sameVersion) {
		return none, problem.Conflict("conflict", "the document's history changed during compaction; run it again")
	}
	before := history.UsedBytes(tx, at.PageID)
	open := len(history.OpenProposalIDs(tx, at.PageID, 0))
	c.result.Deleted = plan.Delete(tx, c.roots, c.blobs)
	c.result.OpenProposals = open - len(history.OpenProposalIDs(tx, at.PageID, 0))
	used := history.UsedBytes(tx, at.PageID)
	if c.result.Deleted == 0 && used >= before {
		return none, errNothingKept
	}
	c.result.FreedBytes = quota.Bytes(before - used)
	if c.result.DryRun {
		return none, errNothingKept
	}
	quota.Settle(tx, at.PageID, used)
	tx.Exec(`UPDATE documents SET oldest = $2 WHERE page_id = $1`, at.PageID, plan.Before)
	tx.Exec(`UPDATE attempts SET charged = FALSE WHERE page_id = $1 AND version < $2`, at.PageID, plan.Before)
	if c.result.OpenProposals > 0 {
		tx.Announce(at.PageID, "")
	}
	at.Record(tx, "document.compacted", audit.Detail{"before": plan.Before, "deleted": c.result.Deleted})
	return none, nil
}

type compactionPlan struct {
	history.Pruning
	roots []history.Revision
}

func planCompaction(tx *store.Tx, pageID string, cutoff Cutoff) (plan compactionPlan, err error) {
	content := page.ContentOf(tx, pageID)
	if cutoff.Version == 0 {
		cutoff.Version = history.FirstSince(tx, pageID, cutoff.Time, content.Version)
	}
	before := min(max(cutoff.Version, content.Oldest), content.Version)
	if next, found := history.After(tx, pageID, before-1); found && next.Previous < before {
		before = next.Version // The cutoff may be a number that was skipped.
	}
	plan.Pruning = history.Pruning{PageID: pageID, Before: before, Spared: content.SharedVersion}
	for _, version := range plan.Roots(tx) {
		revision, found := history.Find(tx, pageID, version)
		if !found {
			return plan, history.Damaged(version, "its revision is missing")
		}
		plan.roots = append(plan.roots, revision)
	}
	return plan, nil
}
