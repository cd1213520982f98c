package document

import (
	"context"

	"github.com/crafthost/crafthost/host/lease"
)

// VersionEditor is the editor that can show one version: that of the pin that wrote it.
type VersionEditor struct {
	Version      lease.Number `json:"version"`
	EditorBundle string       `json:"editorBundle" jsonschema:"its digest in hex; empty when the pin offers none"`
	EditorURL    string       `json:"editorURL"`
}

// EditorOf names the editor of a version, or with 0, of the head.
func (s *Service) EditorOf(ctx context.Context, ref lease.Ref, version int64) (VersionEditor, error) {
	at, revision, err := s.readVersion(ctx, ref, version, "editor")
	if err != nil {
		return VersionEditor{}, err
	}
	refused := s.applications.MayRun(ctx, revision.Pin) != nil
	digest, url := s.Editor(at.Content.ApplicationID, revision.Pin, refused)
	return VersionEditor{lease.Number(revision.Version), digest, url}, nil
}
