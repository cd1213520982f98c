package document

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

var errMustRecord = errors.New("this read goes in the journal")

// read runs work in the transaction that authorises it. A read of private content
// that only an admin's role allows is journalled before anything is returned.
func (s *Service) read(ctx context.Context, ref lease.Ref, right access.Right, what string, work func(*store.Tx, lease.Handle) error) (at lease.Handle, err error) {
	authorized := func(record bool) func(*store.Tx) error {
		return func(tx *store.Tx) (err error) {
			at, err = ref.Enter(tx, application.Closed, right)
			if err != nil {
				return err
			}
			const action = "document.admin_read"
			detail := audit.Detail{"what": what, "head": at.Content.Version}
			// Scrolling through one version is one read, however many queries it takes.
			due := at.ByRole && (what != "query" || !audit.JustRecorded(tx, at.PageID, at.UserID, action, detail))
			if due && !record {
				return errMustRecord
			}
			err = work(tx, at)
			if err == nil && due {
				at.Record(tx, action, detail)
			}
			return err
		}
	}
	err = s.store.Read(ctx, authorized(false))
	if errors.Is(err, errMustRecord) {
		err = s.store.Write(ctx, authorized(true))
	}
	if err == nil {
		sandbox.JobOf(ctx).Begin(at.UserID)
	}
	return at, err
}

func (s *Service) authorize(ctx context.Context, ref lease.Ref, right access.Right, what string) (lease.Handle, error) {
	return s.read(ctx, ref, right, what, func(*store.Tx, lease.Handle) error { return nil })
}

// readVersion authorises a private read of one version. Zero means the head.
func (s *Service) readVersion(ctx context.Context, ref lease.Ref, version int64, what string) (at lease.Handle, revision history.Revision, err error) {
	at, err = s.read(ctx, ref, access.ReadPrivate, what, func(tx *store.Tx, at lease.Handle) (err error) {
		revision, err = findVersion(tx, at, version)
		return err
	})
	return at, revision, err
}

// Native is one version's native bytes, and the engine and editor that they belong to.
type Native struct {
	Version       lease.Number `json:"version"`
	Bytes         []byte       `json:"bytes"`
	ApplicationID string       `json:"applicationId"`
	EnginePin     string       `json:"enginePin"`
	EditorBundle  string       `json:"editorBundle" jsonschema:"the bundle digest in hex; empty when the package has no editor"`
	EditorURL     string       `json:"editorURL"`
}

// Private is Native for someone who may read the latest content.
type Private struct {
	Native
	PageID      string      `json:"pageId"`
	WorkspaceID string      `json:"workspaceId"`
	ContentHash string      `json:"contentHash"`
	Epoch       int64       `json:"epoch"`
	Quota       quota.Usage `json:"quota"`
	// LastWhole is the newest version at or before this one that replaced the whole document.
	LastWhole int64 `json:"-"`
}

// Read returns a version, or with 0, the head.
func (s *Service) Read(ctx context.Context, ref lease.Ref, version int64) (result Private, err error) {
	var revision history.Revision
	at, err := s.read(ctx, ref, access.ReadPrivate, "document", func(tx *store.Tx, at lease.Handle) (err error) {
		if err := at.Require(access.Export); err != nil {
			return err
		}
		revision, err = findVersion(tx, at, version)
		result.Quota, result.LastWhole = quota.Of(tx, at.PageID), history.LastWhole(tx, at.PageID, revision.Version)
		return err
	})
	if err != nil {
		return Private{}, err
	}
	native, err := s.native(ctx, at, revision.Version)
	if err != nil {
		return Private{}, application.Explain(err)
	}
	result.Native = s.describe(ctx, at, revision.Version, revision.Pin, native)
	result.PageID, result.WorkspaceID, result.Epoch, result.ContentHash = at.PageID, at.WorkspaceID, revision.Epoch, history.ContentHash(native)
	return result, nil
}

func (s *Service) describe(ctx context.Context, at lease.Handle, version int64, pin string, native []byte) Native {
	result := Native{Version: lease.Number(version), Bytes: native, ApplicationID: at.Content.ApplicationID, EnginePin: pin}
	result.EditorBundle, result.EditorURL = s.Editor(result.ApplicationID, pin, s.applications.MayRun(ctx, pin) != nil)
	return result
}

// Answer is an engine's answer to a query, and the version that it is about.
type Answer struct {
	Version lease.Number    `json:"version"`
	Result  json.RawMessage `json:"result"`
}

// Query asks the engine about a version, or with 0, the head. It sees only what is durable.
func (s *Service) Query(ctx context.Context, ref lease.Ref, version int64, query []byte) (answer Answer, err error) {
	var at lease.Handle
	ask := func(o *opened) (err error) {
		actor := at.Actor()
		if err := checkQuery(o.engine.Manifest, &actor, query); err != nil {
			return err
		}
		answer.Version = lease.Number(o.version)
		answer.Result, err = o.instance.QueryAs(sandbox.EncodeActor(actor), query)
		return err
	}
	if version != 0 {
		var revision history.Revision
		at, revision, err = s.readVersion(ctx, ref, version, "query")
		if err == nil {
			err = s.withVersion(ctx, at, revision.Version, ask)
		}
		return answer, application.Explain(err)
	}
	at, err = s.authorize(ctx, ref, access.ReadPrivate, "query")
	if err != nil {
		return Answer{}, err
	}
	err = s.withHead(ctx, at, ask)
	// The wait for a turn can be long, and what was written meanwhile is only for those who still may read it.
	if err == nil && int64(answer.Version) != at.Content.Version && !at.ByRole {
		_, err = s.authorize(ctx, ref.Pinned(at), access.ReadPrivate, "query")
	}
	return answer, application.Explain(err)
}
