package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// File is a document, or part of one, as a file.
type File struct {
	Version   lease.Number `json:"version,omitempty"`
	Name      string       `json:"name,omitempty"`
	MediaType string       `json:"mediaType,omitempty"`
	Bytes     []byte       `json:"bytes,omitempty"`
	Notes     []abi.Note   `json:"notes,omitempty" jsonschema:"what the conversion could not keep"`
}

// Export writes a version, or with 0 the head, in the format that the file's name asks for.
func (s *Service) Export(ctx context.Context, ref lease.Ref, version int64, fileName string, options map[string]string) (File, error) {
	at, revision, err := s.readVersion(ctx, ref, version, "export")
	if err != nil {
		return File{}, err
	}
	if err := at.Require(access.Export); err != nil {
		return File{}, err
	}
	format, err := s.exportFormat(at, revision.Pin, fileName, options)
	if err != nil {
		return File{}, err
	}
	file := File{Version: lease.Number(revision.Version), Name: fileName, MediaType: format.MediaType}
	if !format.Export {
		file.Bytes, err = s.native(ctx, at, revision.Version)
		return file, application.Explain(err)
	}
	if err := s.reserveFile(ctx, at.PageID); err != nil {
		return File{}, err
	}
	err = s.withVersion(ctx, at, revision.Version, func(o *opened) (err error) {
		// The revision's own moment makes every export of a version the same.
		file.Bytes, file.Notes, err = o.instance.Export(application.Conversion(format, options, revision.Moment), s.blobReader(ctx, at.PageID))
		return err
	})
	return file, application.Explain(err)
}

// blobReader gives an engine one page's blobs, and no other's.
func (s *Service) blobReader(ctx context.Context, pageID string) sandbox.Reader {
	return func(hash string) ([]byte, error) {
		return store.Reading(ctx, s.store, func(tx *store.Tx) ([]byte, error) { return history.ReadBlob(tx, pageID, hash) })
	}
}

// reserveFile waits for room to hold a page's blobs and a file that is made of them.
func (s *Service) reserveFile(ctx context.Context, pageID string) error {
	blobBytes, err := store.Reading(ctx, s.store, func(tx *store.Tx) (size int64, _ error) {
		tx.Query(`SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM blobs WHERE page_id = $1`, pageID).First(&size)
		return size, nil
	})
	if err != nil || blobBytes < limit.WholeAnswer/4 {
		return err
	}
	return limit.ReserveAnswer(ctx, limit.WholeAnswer+min(2*blobBytes, abi.MaxFileBytes))
}

// exportFormat lets native bytes out even when their package is damaged.
func (s *Service) exportFormat(
	at lease.Handle, pin, fileName string, options map[string]string,
) (format craftpkg.Format, err error) {
	manifest, damage := s.applications.Manifest(at.Content.ApplicationID, pin)
	switch {
	case damage == nil:
		format, err = application.FormatOf(manifest, fileName, abi.Export)
	case application.IsNative(fileName):
		format = application.Native
	default:
		err = damage
	}
	if err != nil {
		return format, err
	}
	return format, application.CheckOptions(options, format)
}

// Original returns the file that the document was last converted from, with that conversion's notes.
func (s *Service) Original(ctx context.Context, ref lease.Ref) (file File, err error) {
	var hash string
	at, err := s.read(ctx, ref, access.ReadOriginal, "original", func(tx *store.Tx, at lease.Handle) error {
		revision, found := history.LatestUpload(tx, at.PageID)
		if !found {
			return problem.NotFound("this document's history holds no uploaded file")
		}
		file = File{Version: lease.Number(revision.Version), Name: revision.Effects.Upload.Name, Notes: revision.Effects.Notes}
		hash = revision.Effects.Upload.Blob
		return nil
	})
	if err != nil {
		return File{}, err
	}
	if err := s.reserveFile(ctx, at.PageID); err != nil {
		return File{}, err
	}
	file.Bytes, err = s.blobReader(ctx, at.PageID)(hash)
	return file, err
}

// Blob returns a picture or other part by its hash.
func (s *Service) Blob(ctx context.Context, ref lease.Ref, hash string) (file File, err error) {
	_, err = s.read(ctx, ref, access.ReadPrivate, "blob", func(tx *store.Tx, at lease.Handle) (err error) {
		if err := at.Require(access.Export); err != nil {
			return err
		}
		file.Bytes, err = history.ReadBlob(tx, at.PageID, hash)
		return err
	})
	return file, err
}

// AddBlob stores content for a later edit or save to refer to, and returns its hash.
// It changes no version, so it needs no lease.
func (s *Service) AddBlob(ctx context.Context, ref lease.Ref, content []byte) (string, error) {
	blobs := history.Blobs{}
	hash := blobs.Add(content)
	return fence.Change[passed, string]{
		Check: gateFor(ref, application.Draining, anyCommand).check,
		Commit: func(tx *store.Tx, at passed) (string, error) {
			missing, size := blobs.Missing(tx, at.PageID)
			if len(missing) == 0 {
				return hash, nil
			}
			if err := quota.Charge(tx, at.PageID, size); err != nil {
				return "", err
			}
			missing.Insert(tx, at.PageID)
			at.Record(tx, "document.blob_added", audit.Detail{"bytes": len(content)})
			return hash, nil
		},
	}.Run(ctx, s.path)
}
