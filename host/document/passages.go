package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// TextOf names a document whose text the host reads for its own search. Nobody's rights are checked.
type TextOf struct{ WorkspaceID, PageID string }

// TakeText is given passages in order, and reports whether it wants more.
type TakeText func(...abi.Passage) bool

func (s *Service) enterAsHost(ctx context.Context, of TextOf) (lease.Handle, error) {
	ref := lease.Ref{Caller: access.HostCaller(of.WorkspaceID), Page: "@" + of.PageID}
	return store.Reading(ctx, s.store, func(tx *store.Tx) (lease.Handle, error) {
		return ref.Enter(tx, application.Closed, access.Reach)
	})
}

func (s *Service) givesText(ctx context.Context, at lease.Handle, pin string) (bool, error) {
	manifest, err := s.applications.Manifest(at.Content.ApplicationID, pin)
	return err == nil && manifest.Has(abi.Passages) && s.applications.MayRun(ctx, pin) == nil, err
}

// LatestText reads the head. Edits go on between its pages, so later passages may be of later versions.
func (s *Service) LatestText(ctx context.Context, of TextOf, take TakeText) error {
	at, err := s.enterAsHost(ctx, of)
	if err != nil {
		return err
	}
	if gives, err := s.givesText(ctx, at, at.Content.Pin); !gives {
		return err
	}
	if s.residents.has(of.PageID) {
		return readPassages(func(use func(*opened) error) error { return s.withHead(ctx, at, use) }, take)
	}
	// Nobody is using it, so it does not stay open.
	return readOnce(func() (*opened, error) { return s.rebuild(ctx, at, at.Content.Version) }, take)
}

// SharedText reads what readers get of a version.
func (s *Service) SharedText(ctx context.Context, of TextOf, version int64, withConcealed bool, take TakeText) error {
	at, err := s.enterAsHost(ctx, of)
	if err != nil {
		return err
	}
	revision, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Revision, error) {
		return findVersion(tx, at, version)
	})
	if err != nil {
		return err
	}
	c, err := s.copyToShare(ctx, at, revision, withConcealed)
	if err != nil {
		return err
	}
	if gives, err := s.givesText(ctx, at, c.pin); !gives {
		return err
	}
	return readOnce(func() (*opened, error) {
		o, _, err := s.open(ctx, at, stored{history.Checkpoint{Pin: c.pin}, c.native})
		return o, err
	}, take)
}

func readOnce(open func() (*opened, error), take TakeText) error {
	var o *opened
	err := sandbox.UntilRoom(func() (err error) {
		o, err = open()
		return err
	})
	if err != nil {
		return application.Explain(err)
	}
	defer o.instance.Close()
	return readPassages(func(use func(*opened) error) error { return use(o) }, take)
}

// maxTextPages ends an engine that never says that it is done.
const maxTextPages = 10_000

func readPassages(with func(use func(*opened) error) error, take TakeText) error {
	from := ""
	for range maxTextPages {
		var passages []abi.Passage
		var next string
		err := with(func(o *opened) (err error) {
			passages, next, err = o.instance.Passages(from)
			return err
		})
		if err != nil || !take(passages...) || next == "" {
			return application.Explain(err)
		}
		from = next
	}
	return nil
}

func (rs *residents) has(pageID string) bool {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	return rs.open[pageID] != nil
}
