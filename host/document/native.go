package document

import (
	"context"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// stored is a checkpoint with its native bytes.
type stored struct {
	history.Checkpoint
	native []byte
}

// load decodes the newest checkpoint at or before a version.
func (s *Service) load(ctx context.Context, pageID string, version int64) (stored, error) {
	loaded, err := s.decode(ctx, pageID, version, func(version int64) []byte { return s.recent.find(pageID, version) })
	if err == nil {
		s.recent.keep(pageID, loaded.Version, loaded.native, len(loaded.native))
	}
	return loaded, err
}

func (s *Service) decode(ctx context.Context, pageID string, version int64, known func(int64) []byte) (stored, error) {
	chain, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Chain, error) { return history.ReadChain(tx, pageID, version, known) })
	if err != nil {
		return stored{}, err
	}
	native, err := chain.Native()
	return stored{chain.Checkpoint, native}, err
}

// compress makes a checkpoint of native bytes, against the newest one at or before a version.
func (s *Service) compress(ctx context.Context, pageID string, version int64, pin string, native []byte) (history.Checkpoint, error) {
	if version == 0 {
		return history.Standalone(pin, native), nil
	}
	base, err := s.load(ctx, pageID, version)
	if problem.Of(err) != nil {
		// Damaged history must not stop a new version, which is how one recovers from it.
		return history.Standalone(pin, native), nil
	}
	if err != nil {
		return history.Checkpoint{}, err
	}
	return base.Next(base.native, pin, native), nil
}

// native returns a version's native bytes. Stored ones need no engine.
func (s *Service) native(ctx context.Context, at lease.Handle, version int64) (native []byte, err error) {
	isStored, err := store.Reading(ctx, s.store, func(tx *store.Tx) (bool, error) { return history.HasCheckpoint(tx, at.PageID, version), nil })
	if err != nil {
		return nil, err
	}
	if isStored {
		loaded, err := s.load(ctx, at.PageID, version)
		return loaded.native, err
	}
	err = s.withVersion(application.Salvaging(ctx), at, version, func(o *opened) error {
		native, err = o.snapshot()
		return err
	})
	return native, err
}
