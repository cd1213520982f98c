package document

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// A change of the whole document is checked in an instance of its own, so it never waits for the open one.

// whole is a new version of a whole document, in the instance that checked it.
type whole struct {
	*opened
	native   []byte
	refersTo []string
	blobs    history.Blobs
	effects  history.Effects
}

// openWhole opens stored native bytes, which is how one learns the blobs that they refer to.
func (s *Service) openWhole(ctx context.Context, at lease.Handle, version stored) (*whole, error) {
	o, blobs, err := s.open(ctx, at, version)
	return &whole{opened: o, native: version.native, refersTo: blobs}, err
}

// draftOf compresses a whole version. Once committed, its instance becomes the open document.
func (s *Service) draftOf(ctx context.Context, at lease.Handle, kind history.Kind, now abi.Moment, w *whole) (*draft, error) {
	checkpoint, err := s.compress(ctx, at.PageID, at.Content.Version, w.engine.Pin, w.native)
	if err != nil {
		w.instance.Close()
		return nil, err
	}
	return &draft{
		revision: new(history.NewWhole(kind, now, checkpoint, w.effects)), checkpoint: &checkpoint,
		blobs: w.blobs, refersTo: w.refersTo, governed: w.engine.Manifest.Governed, whole: w,
	}, nil
}

// Source is the content of a whole document. The zero Source is a blank one.
type Source struct {
	// FileName picks the format by its extension. Without one, Content is native bytes.
	FileName string
	Content  []byte
	Options  map[string]string
}

func (s Source) fingerprint(r Request) string {
	return r.fingerprintOf("source", s.FileName, history.Digest(s.Content), fmt.Sprintf("%q", s.Options))
}

// draftSource prepares the version that a source gives.
func (s *Service) draftSource(ctx context.Context, at lease.Handle, kind history.Kind, source Source) (_ *draft, err error) {
	now, w := application.NewMoment(s.store.Now()), new(whole)
	w.opened, err = s.start(ctx, at, at.Content.Pin, sandbox.Live, func(o *opened) error { return w.read(o, source, now) })
	if err != nil {
		return nil, err
	}
	return s.draftOf(ctx, at, kind, now, w)
}

// read has the engine take in a source. Native bytes are stored as they came; a converted file is kept beside its result.
func (w *whole) read(o *opened, source Source, now abi.Moment) (err error) {
	format := application.Native
	if source.FileName != "" {
		format, err = application.FormatOf(o.engine.Manifest, source.FileName, abi.Import)
		if err != nil {
			return err
		}
	}
	if err := application.CheckOptions(source.Options, format); err != nil {
		return err
	}
	if o.engine.Manifest.Governed && !format.Import && len(source.Content) > 0 {
		// Whoever writes native bytes could put any history in them.
		return errGoverned
	}
	var reply abi.Opened
	if source.FileName == "" {
		reply, err = o.instance.Open(source.Content)
	} else {
		reply, w.blobs, err = application.Load(o.instance, format, source.Options, now, source.Content)
	}
	if err != nil {
		return err
	}
	w.native, w.refersTo, w.effects.Notes = source.Content, reply.Blobs, reply.Notes
	if format.Import {
		w.keepUpload(source)
	}
	if format.Import || len(source.Content) == 0 {
		w.native, err = o.snapshot()
	}
	return err
}

func (w *whole) keepUpload(source Source) {
	if w.blobs == nil {
		w.blobs = history.Blobs{}
	}
	name := path.Base(strings.ReplaceAll(source.FileName, `\`, "/"))
	w.effects.Upload = &history.Upload{Name: name, Blob: w.blobs.Add(source.Content)}
	w.refersTo = append(w.refersTo, w.effects.Upload.Blob)
}

// replace is run for a save, an import or a restore.
func (s *Service) replace(ctx context.Context, r Request, fingerprint string, prepare drafter) (Receipt, error) {
	if err := r.requireBase(); err != nil {
		return Receipt{}, err
	}
	result, err := s.run(ctx, &write{gate: r.leaseGate(access.Edit, fingerprint), replaces: true}, prepare)
	return result.Receipt, err
}

// Replace makes a source the document's next version.
func (s *Service) Replace(ctx context.Context, r Request, source Source) (Receipt, error) {
	return s.replace(ctx, r, source.fingerprint(r), func(ctx context.Context, at lease.Handle) (*draft, error) {
		return s.draftSource(ctx, at, history.Import, source)
	})
}

// Snapshot is an editor's account of the native bytes that it captured.
type Snapshot struct {
	EditorRevision string `json:"editorRevision" jsonschema:"the editor's own name for this state"`
	ContentHash    string `json:"contentHash" jsonschema:"sha256:<hex> of the native bytes"`
}

// fingerprint leaves out whether it was a save or an import, which reconcile does not say.
func (s Snapshot) fingerprint(r Request) string {
	return r.fingerprintOf("snapshot", r.Binding.SessionID, r.Binding.EnginePin, s.EditorRevision, s.ContentHash)
}

// Save stores an editor's native bytes as a Save or an Import. Bytes that equal the head make no version.
func (s *Service) Save(ctx context.Context, r Request, kind history.Kind, snapshot Snapshot, native []byte) (Receipt, error) {
	if len(native) > abi.MaxNativeBytes {
		return Receipt{}, problem.TooLarge("bytes is larger than the limit of %d MiB", abi.MaxNativeBytes>>20)
	}
	if len(native) == 0 {
		return Receipt{}, problem.BadRequest("bytes is empty")
	}
	if history.ContentHash(native) != snapshot.ContentHash {
		return Receipt{}, problem.BadRequest("contentHash is not sha256: and the lower-case hex SHA-256 of bytes")
	}
	// A closing tab does not stay for the reply to its last save.
	ctx = context.WithoutCancel(ctx)
	return s.replace(ctx, r, snapshot.fingerprint(r), func(ctx context.Context, at lease.Handle) (*draft, error) {
		if r.Base == at.Content.Version {
			// A head that cannot be read is no reason to refuse its replacement.
			head, err := s.native(ctx, at, r.Base)
			if err == nil && bytes.Equal(head, native) {
				return &draft{parent: r.Base}, nil
			}
		}
		return s.draftSource(ctx, at, kind, Source{Content: native})
	})
}

// Restore makes an earlier version the newest, on the engine that wrote it.
func (s *Service) Restore(ctx context.Context, r Request, version int64) (Receipt, error) {
	r.Leaving = true
	fingerprint := r.fingerprintOf("restore", fmt.Sprint(version))
	return s.replace(ctx, r, fingerprint, func(ctx context.Context, at lease.Handle) (*draft, error) {
		source, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Revision, error) {
			return findVersion(tx, at, version)
		})
		if err != nil {
			return nil, err
		}
		restored, err := s.reopen(ctx, at, source)
		if err != nil {
			return nil, err
		}
		restored.effects.RestoredFrom = source.Version
		return s.draftOf(ctx, at, history.Restore, application.NewMoment(s.store.Now()), restored)
	})
}

// reopen opens a version from its native bytes.
func (s *Service) reopen(ctx context.Context, at lease.Handle, revision history.Revision) (*whole, error) {
	native, err := s.native(ctx, at, revision.Version)
	if err != nil {
		return nil, err
	}
	return s.openWhole(ctx, at, stored{history.Checkpoint{Version: revision.Version, Pin: revision.Pin}, native})
}
