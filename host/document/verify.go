package document

import (
	"bytes"
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// Verification is the result of checking a document's whole history.
type Verification struct {
	OK          bool         `json:"ok"`
	Head        lease.Number `json:"head"`
	Revisions   int          `json:"revisions"`
	Checkpoints int          `json:"checkpoints"`
	Blobs       int          `json:"blobs"`
	Faults      []string     `json:"faults"`
}

const maxFaults = 100

// verifier follows a document's history from what is on disk, trusting nothing held in memory.
type verifier struct {
	*Service
	at          lease.Handle
	result      Verification
	checkpoints map[int64]bool
	// latest is the last checkpoint, and replayed the instance that has gone on from it.
	latest   stored
	replayed *opened
	previous int64
	// lost is set from a fault until the next checkpoint.
	lost bool
}

// Verify replays every kept revision and compares each hash, and then the result with the open document.
func (s *Service) Verify(ctx context.Context, ref lease.Ref) (Verification, error) {
	v := &verifier{Service: s, result: Verification{Faults: []string{}}}
	defer v.forget()
	var blobs []string
	var err error
	v.at, err = s.read(ctx, ref, access.ReadPrivate, "verify", func(tx *store.Tx, at lease.Handle) error {
		v.checkpoints, blobs = history.CheckpointVersions(tx, at.PageID), history.BlobHashes(tx, at.PageID)
		return nil
	})
	if err != nil {
		return Verification{}, err
	}
	if err := s.walk(ctx, history.Span{PageID: v.at.PageID, First: 1, Last: v.at.Content.Version}, func(revision history.Revision) error {
		return v.note(v.check(ctx, revision))
	}); err != nil {
		return Verification{}, err
	}
	if err := v.note(v.checkHead(ctx)); err != nil {
		return Verification{}, err
	}
	for _, hash := range blobs {
		_, err := s.blobReader(ctx, v.at.PageID)(hash)
		if err := v.note(err); err != nil {
			return Verification{}, err
		}
	}
	v.result.Head, v.result.Blobs, v.result.OK = lease.Number(v.at.Content.Version), len(blobs), len(v.result.Faults) == 0
	return v.result, nil
}

// note records a fault of the document's, and returns any other error.
func (v *verifier) note(err error) error {
	fault := problem.Of(application.Explain(err))
	if fault == nil || fault.Code == store.Unavailable {
		return err
	}
	if len(v.result.Faults) < maxFaults {
		v.result.Faults = append(v.result.Faults, fault.Message)
	}
	v.forget()
	v.lost = true
	return nil
}

func (v *verifier) forget() {
	if v.replayed != nil {
		v.replayed.instance.Close()
		v.replayed = nil
	}
}

func (v *verifier) check(ctx context.Context, revision history.Revision) error {
	previous := v.previous
	v.previous = revision.Version
	v.result.Revisions++
	if revision.Version > v.at.Content.Oldest && revision.Previous != previous {
		_ = v.note(history.Damaged(revision.Previous, "its revision is missing"))
	}
	follows := revision.Kind == history.Edit && previous != 0 && previous == revision.Previous
	switch {
	case follows && !v.lost:
		if err := v.replay(ctx, revision); err != nil {
			return err
		}
	case !v.checkpoints[revision.Version] && !v.lost:
		return history.Damaged(revision.Version, "its checkpoint is missing")
	default:
		v.forget()
	}
	if !v.checkpoints[revision.Version] {
		return nil
	}
	return v.checkCheckpoint(ctx, revision)
}

func (v *verifier) replay(ctx context.Context, revision history.Revision) (err error) {
	if v.replayed == nil {
		v.replayed, _, err = v.open(ctx, v.at, v.latest)
		if err != nil {
			return err
		}
	}
	applied, err := v.replayed.replay(revision)
	if err == nil && !same(applied.Changed, revision.Effects.Changed) {
		return history.Damaged(revision.Version, "replaying its commands has other effects than it recorded")
	}
	return err
}

func (v *verifier) checkCheckpoint(ctx context.Context, revision history.Revision) (err error) {
	v.result.Checkpoints++
	before := v.latest
	v.latest, err = v.decode(ctx, v.at.PageID, revision.Version, func(version int64) []byte {
		if version == before.Version {
			return before.native
		}
		return nil
	})
	if err != nil {
		return err
	}
	v.lost = false
	if revision.Kind != history.Edit && revision.Hash != v.latest.Hash {
		return history.Damaged(revision.Version, "its checkpoint is not the content that its receipt names")
	}
	return v.compare(v.latest.native, "its checkpoint")
}

func (v *verifier) checkHead(ctx context.Context) error {
	if v.previous != v.at.Content.Version {
		return history.Damaged(v.at.Content.Version, "its revision is missing")
	}
	if v.lost {
		return nil
	}
	return v.withVersion(ctx, v.at, v.previous, func(o *opened) error {
		live, err := o.snapshot()
		if err != nil {
			return err
		}
		return v.compare(live, "the open document")
	})
}

func (v *verifier) compare(native []byte, what string) error {
	if v.replayed == nil {
		return nil
	}
	replayed, err := v.replayed.snapshot()
	if err == nil && !bytes.Equal(replayed, native) {
		return history.Damaged(v.replayed.version, "replaying the log does not give %s", what)
	}
	return err
}
