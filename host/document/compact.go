package document

import (
	"context"
	"errors"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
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
	FreedBytes    quota.Bytes  `json:"freedBytes" jsonschema:"negative when the oldest version needs more room alone than its history did"`
}

var errNothingKept = errors.New("a dry run, or a compaction that gains nothing, is undone")

// Compact deletes the versions before a cutoff, but never the head or the shared version.
func (s *Service) Compact(ctx context.Context, ref lease.Ref, cutoff Cutoff, dryRun bool) (Compaction, error) {
	plan, err := store.Reading(ctx, s.store, func(tx *store.Tx) (compactionPlan, error) { return planCompaction(tx, ref, cutoff) })
	if err != nil {
		return Compaction{}, err
	}
	result := Compaction{DryRun: dryRun, Oldest: lease.Number(plan.Before), SharedVersion: lease.Number(plan.Spared)}
	roots, blobs, err := s.standAlone(ctx, plan)
	if err != nil {
		return Compaction{}, application.Explain(err)
	}
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		now, err := planCompaction(tx, ref.Pinned(plan.at), Cutoff{Version: plan.Before})
		if err != nil {
			return err
		}
		if now.Pruning != plan.Pruning || !slices.EqualFunc(now.roots, plan.roots, func(a, b history.Revision) bool { return a.Version == b.Version }) {
			return problem.Conflict("conflict", "the document's history changed during compaction; run it again")
		}
		before := history.UsedBytes(tx, plan.PageID)
		result.Deleted = plan.Delete(tx, roots, blobs)
		used := history.UsedBytes(tx, plan.PageID)
		if result.Deleted == 0 && used >= before {
			return errNothingKept
		}
		result.FreedBytes = quota.Bytes(before - used)
		if dryRun {
			return errNothingKept
		}
		quota.Settle(tx, plan.PageID, used)
		tx.Exec(`UPDATE documents SET oldest = $2 WHERE page_id = $1`, plan.PageID, plan.Before)
		tx.Exec(`UPDATE attempts SET charged = FALSE WHERE page_id = $1 AND version < $2`, plan.PageID, plan.Before)
		now.at.Record(tx, "document.compacted", audit.Detail{"before": plan.Before, "deleted": result.Deleted})
		return nil
	})
	if errors.Is(err, errNothingKept) {
		err = nil
	}
	return result, err
}

type compactionPlan struct {
	history.Pruning
	at    lease.Handle
	roots []history.Revision
}

func planCompaction(tx *store.Tx, ref lease.Ref, cutoff Cutoff) (plan compactionPlan, err error) {
	if plan.at, err = ref.Enter(tx, application.Closed, access.Manage); err != nil {
		return plan, err
	}
	content, pageID := plan.at.Content, plan.at.PageID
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

// standAlone gives each root a checkpoint that needs no earlier one, and collects the blobs that they need.
func (s *Service) standAlone(ctx context.Context, plan compactionPlan) (roots []history.Checkpoint, blobs map[string]bool, err error) {
	blobs = map[string]bool{}
	for _, revision := range plan.roots {
		w, err := s.reopen(ctx, plan.at, revision)
		if err != nil {
			return nil, nil, err
		}
		w.instance.Close()
		for _, hash := range w.refersTo {
			blobs[hash] = true
		}
		if upload := revision.Effects.Upload; upload != nil {
			blobs[upload.Blob] = true
		}
		root := history.Standalone(revision.Pin, w.native)
		root.Version = revision.Version
		roots = append(roots, root)
	}
	return roots, blobs, nil
}
