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

// draftOf compresses a whole version. Once committed, its instance becomes the open document.
func (s *Service) draftOf(ctx context.Context, at lease.Handle, kind history.Kind, now abi.Moment, w whole) (*draft, error) {
	checkpoint, err := s.compress(ctx, at.PageID, at.Content.Version, w.engine.Pin, w.native)
	if err != nil {
		w.instance.Close()
		return nil, err
	}
	d := &draft{revision: new(history.NewWhole(kind, now, checkpoint, w.effects)), checkpoint: &checkpoint, blobs: w.blobs, refersTo: w.refersTo}
	d.settle = func(committed outcome, _ error) {
		if !committed.fresh {
			w.instance.Close()
			return
		}
		w.version = int64(committed.Version)
		s.recent.keep(committed.PageID, w.version, w.native, len(w.native))
		s.settleIn(committed.PageID, w.opened)
	}
	return d, nil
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

// fromSource prepares the version that a source gives.
func (s *Service) fromSource(kind history.Kind, source Source) func(context.Context, lease.Handle) (*draft, error) {
	return func(ctx context.Context, at lease.Handle) (*draft, error) {
		now := application.NewMoment(s.store.Now())
		var w whole
		var err error
		if w.opened, err = s.start(ctx, at.Content.ApplicationID, at.Content.Pin, sandbox.Live, func(o *opened) error {
			return w.read(o, source, now)
		}); err != nil {
			return nil, err
		}
		return s.draftOf(ctx, at, kind, now, w)
	}
}

// read has the engine take in a source. Native bytes are stored as they came; a converted file is kept beside its result.
func (w *whole) read(o *opened, source Source, now abi.Moment) (err error) {
	format := application.Native
	if source.FileName != "" {
		if format, err = application.FormatOf(o.engine.Manifest, source.FileName, abi.Import); err != nil {
			return err
		}
	}
	if err := application.CheckOptions(source.Options, format); err != nil {
		return err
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

// Replace makes a source the document's next version.
func (s *Service) Replace(ctx context.Context, r Request, source Source) (Receipt, error) {
	return s.run(ctx, &write{Request: r, right: access.Edit, fingerprint: source.fingerprint(r), prepare: s.fromSource(history.Import, source)})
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
	w := &write{Request: r, right: access.Edit, fingerprint: snapshot.fingerprint(r)}
	w.prepare = func(ctx context.Context, at lease.Handle) (*draft, error) {
		if r.Base == at.Content.Version {
			// A head that cannot be read is no reason to refuse its replacement.
			if head, err := s.native(ctx, at, r.Base); err == nil && bytes.Equal(head, native) {
				return &draft{parent: r.Base}, nil
			}
		}
		return s.fromSource(kind, Source{Content: native})(ctx, at)
	}
	// A closing tab does not stay for the reply to its last save.
	return s.run(context.WithoutCancel(ctx), w)
}

// Restore makes an earlier version the newest, on the engine that wrote it.
func (s *Service) Restore(ctx context.Context, r Request, version int64) (Receipt, error) {
	r.Leaving = true
	w := &write{Request: r, right: access.Edit, fingerprint: r.fingerprintOf("restore", fmt.Sprint(version))}
	w.prepare = func(ctx context.Context, at lease.Handle) (*draft, error) {
		source, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Revision, error) { return findVersion(tx, at, version) })
		if err != nil {
			return nil, err
		}
		restored, err := s.reopen(ctx, at, source)
		if err != nil {
			return nil, err
		}
		restored.effects.RestoredFrom = source.Version
		return s.draftOf(ctx, at, history.Restore, application.NewMoment(s.store.Now()), restored)
	}
	return s.run(ctx, w)
}

// reopen opens a version from its native bytes, which is how one learns the blobs that it refers to.
func (s *Service) reopen(ctx context.Context, at lease.Handle, revision history.Revision) (w whole, err error) {
	if w.native, err = s.native(ctx, at, revision.Version); err == nil {
		w.opened, w.refersTo, err = s.open(ctx, at.Content.ApplicationID, stored{history.Checkpoint{Version: revision.Version, Pin: revision.Pin}, w.native})
	}
	return w, err
}
