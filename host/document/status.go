package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// Status is where a document stands, without its content.
type Status struct {
	Version         lease.Number      `json:"version"`
	Epoch           int64             `json:"epoch"`
	SharedVersion   lease.Number      `json:"sharedVersion,omitempty"`
	SharesConcealed bool              `json:"sharesConcealed,omitempty" jsonschema:"readers get the shared version as it is, and not its cleaned copy"`
	EnginePin       string            `json:"enginePin"`
	EditorBundle    string            `json:"editorBundle"`
	EditorURL       string            `json:"editorURL"`
	Revoked         bool              `json:"revoked,omitempty" jsonschema:"its pin is revoked, so it can only be upgraded, or exported as native bytes"`
	Formats         []craftpkg.Format `json:"formats,omitempty"`
	Queries         []string          `json:"queries,omitempty" jsonschema:"the kinds that its engine declares"`
	Quota           quota.Usage       `json:"quota"`
	Upload          string            `json:"upload,omitempty" jsonschema:"the name of the original upload, for the owner"`
	Upgradable      bool              `json:"upgradable,omitempty" jsonschema:"it is not yet on the package that came with this release"`
	Governed        bool              `json:"governed,omitempty" jsonschema:"it changes only by commands and upgrades"`
	CanEdit         bool              `json:"canEdit"`
	CanShare        bool              `json:"canShare"`
	CanManage       bool              `json:"canManage"`
	CanStartTask    bool              `json:"canStartTask"`
	Actor           abi.Actor         `json:"actor" jsonschema:"the caller, as an engine is told"`
}

// Status describes a document to someone who may read its latest content.
func (s *Service) Status(ctx context.Context, ref lease.Ref) (Status, error) {
	var applicationID string
	status, err := store.Reading(ctx, s.store, func(tx *store.Tx) (Status, error) {
		at, err := ref.Enter(tx, application.Closed, access.ReadPrivate)
		if err != nil {
			return Status{}, err
		}
		applicationID = at.Content.ApplicationID
		var upload string
		if revision, found := history.LatestUpload(tx, at.PageID); found && at.Can(access.ReadOriginal) {
			upload = revision.Effects.Upload.Name
		}
		return Status{
			Version: lease.Number(at.Content.Version), SharedVersion: lease.Number(at.Content.SharedVersion), EnginePin: at.Content.Pin, Upload: upload,
			Quota: quota.Of(tx, at.PageID), CanEdit: at.Can(access.Edit), CanShare: at.Can(access.Share), CanManage: at.Can(access.Manage),
			Revoked: at.Content.Revoked, CanStartTask: at.Can(access.Edit) && at.AgentsEnabled(tx),
			Governed: at.Content.Governed, SharesConcealed: at.Content.SharesConcealed, Upgradable: len(findPending(tx, `d.page_id = $2`, at.PageID)) > 0,
			Actor: at.Actor(), Epoch: at.Content.Epoch,
		}, nil
	})
	if err != nil {
		return Status{}, err
	}
	status.EditorBundle, status.EditorURL = s.Editor(applicationID, status.EnginePin, status.Revoked)
	if manifest, err := s.applications.Manifest(applicationID, status.EnginePin); err == nil && !status.Revoked {
		status.Formats = manifest.Formats
		for _, query := range manifest.Queries {
			status.Queries = append(status.Queries, query.Kind)
		}
	}
	return status, nil
}

// Editor returns the digest and address of a pin's editor. A package that is damaged or revoked offers none.
func (s *Service) Editor(applicationID, pin string, revoked bool) (digest, url string) {
	manifest, err := s.applications.Manifest(applicationID, pin)
	if err != nil || manifest.Editor == "" || revoked {
		return "", ""
	}
	return manifest.Editor, s.editorURL(manifest.Editor)
}
