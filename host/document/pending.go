package document

import (
	"context"
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The reasons why an upgrade is pending.
const (
	reasonDiffers  = "differs"
	reasonFailed   = "failed"
	reasonRestored = "restored"
	reasonInUse    = "in_use"
	reasonQueued   = "queued"
)

// maxListedUpgrades bounds one listing.
const maxListedUpgrades = 200

// PendingUpgrade is a document that is behind the package that came with this release, where no admin has chosen a pin.
type PendingUpgrade struct {
	PageID        string     `json:"pageId"`
	Slug          string     `json:"slug"`
	Name          string     `json:"name"`
	ApplicationID string     `json:"applicationId"`
	From          string     `json:"from" jsonschema:"the version of the package that it is on"`
	To            string     `json:"to" jsonschema:"the version of the package that it would move to"`
	Pin           string     `json:"pin" jsonschema:"the pin that it would move to"`
	Reason        string     `json:"reason" jsonschema:"differs, failed or restored, which wait for a person; in_use or queued, which do not"`
	Failure       string     `json:"failure,omitempty"`
	Notes         []abi.Note `json:"notes,omitempty" jsonschema:"what would differ"`

	workspaceID     string
	head            int64
	restored, inUse bool
	// The host last tried at this version and time, or never.
	checked   int64
	checkedAt clock.Time
}

// findPending lists those that meet a condition on the document d and its page p, whose arguments start at $2.
// A document is in use while an upgrade would end an editor's session or a task, or void a proposal.
func findPending(tx *store.Tx, condition string, args ...any) []PendingUpgrade {
	all := store.All(tx.Query(`SELECT p.id, p.slug, p.name, p.workspace_id, a.id, own.version, target.version, target.pin, d.head,
			EXISTS (SELECT 1 FROM checkpoints c WHERE c.page_id = p.id AND c.pin = target.pin),
			EXISTS (SELECT 1 FROM sessions s WHERE s.page_id = p.id AND s.shared AND NOT s.retired AND s.expires_at > $1)
				OR EXISTS (SELECT 1 FROM tasks t WHERE t.page_id = p.id AND t.stopped_at = 0 AND t.expires_at > $1)
				OR EXISTS (SELECT 1 FROM proposals o WHERE o.page_id = p.id AND o.state = 'open' AND NOT EXISTS (
					SELECT 1 FROM revisions r WHERE r.page_id = p.id AND r.version > o.base_version
						AND (r.kind <> 'edit' OR o.actor = 'null'))),
			COALESCE(h.version, 0), COALESCE(h.checked_at, 0), COALESCE(h.failure, ''), COALESCE(h.notes, 'null')
		FROM documents d JOIN applications a ON a.id = d.application_id AND a.default_pin <> d.pin
		JOIN packages target ON target.pin = a.default_pin JOIN packages own ON own.pin = d.pin JOIN pages p ON p.id = d.page_id
		LEFT JOIN held_upgrades h ON h.page_id = p.id AND h.pin = target.pin
		WHERE a.enabled AND NOT a.pin_chosen AND NOT target.development AND p.deleted_at = 0
			AND NOT EXISTS (SELECT 1 FROM revocations r WHERE r.pin = target.pin) AND `+condition+`
		ORDER BY d.edited_at DESC, p.id`, append([]any{tx.Now()}, args...)...), func(u *PendingUpgrade) []any {
		return []any{
			&u.PageID, &u.Slug, &u.Name, &u.workspaceID, &u.ApplicationID, &u.From, &u.To, &u.Pin, &u.head, &u.restored, &u.inUse,
			&u.checked, &u.checkedAt, &u.Failure, store.JSON{Of: &u.Notes},
		}
	})
	return slices.DeleteFunc(all, func(u PendingUpgrade) bool { return application.Older(u.To, u.From) })
}

func (u *PendingUpgrade) reason(leased bool) string {
	switch {
	case u.restored:
		return reasonRestored
	case u.Failure != "":
		return reasonFailed
	case len(u.Notes) > 0:
		return reasonDiffers
	case u.inUse || leased:
		return reasonInUse
	}
	return reasonQueued
}

var errNotPending = problem.New(http.StatusNotFound, "not_pending", "this document waits for no upgrade")

// PendingUpgrade says why a document is behind. What would differ quotes it, so this is a private read.
func (s *Service) PendingUpgrade(ctx context.Context, ref lease.Ref) (pending PendingUpgrade, err error) {
	_, err = s.read(ctx, ref, access.Reach, "query", func(tx *store.Tx, at lease.Handle) error {
		// An admin manages a governed document without reading it.
		if !at.Can(access.Oversee) && !at.Can(access.ReadPrivate) {
			return at.Require(access.ReadPrivate)
		}
		found := findPending(tx, `d.page_id = $2`, at.PageID)
		if len(found) == 0 {
			return errNotPending
		}
		pending = found[0]
		pending.Reason = pending.reason(at.Content.Leased)
		if pending.checked < at.HistoryFrom || !at.Can(access.ReadPrivate) {
			pending.Failure, pending.Notes = "", nil
		}
		return nil
	})
	return pending, err
}

// PendingUpgrades lists the documents that are behind.
type PendingUpgrades struct {
	Total     int              `json:"total"`
	Documents []PendingUpgrade `json:"documents" jsonschema:"at most 200: first those that wait for a person, and the latest edited"`
}

// PendingUpgrades lists a workspace's to an admin, and to anyone else their own.
func (s *Service) PendingUpgrades(ctx context.Context, caller access.Caller) (PendingUpgrades, error) {
	all, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]PendingUpgrade, error) {
		person, err := access.Enter(tx, caller, access.Browse)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(findPending(tx, `p.workspace_id = $2`, person.WorkspaceID), func(u PendingUpgrade) bool {
			_, refused := access.Decide(tx, caller, "@"+u.PageID, access.Oversee)
			return refused != nil
		}), nil
	})
	if err != nil {
		return PendingUpgrades{}, err
	}
	slices.SortStableFunc(all, func(a, b PendingUpgrade) int { return a.rank() - b.rank() })
	list := PendingUpgrades{Total: len(all), Documents: []PendingUpgrade{}}
	for _, listed := range all[:min(len(all), maxListedUpgrades)] {
		pending, err := s.PendingUpgrade(ctx, lease.Ref{Caller: caller, Page: "@" + listed.PageID})
		if problem.Is(err, errNotPending.Code) {
			list.Total-- // It has just moved.
			continue
		}
		if err != nil {
			return PendingUpgrades{}, err
		}
		list.Documents = append(list.Documents, pending)
	}
	return list, nil
}

func (u *PendingUpgrade) rank() int {
	return slices.Index([]string{reasonDiffers, reasonFailed, reasonRestored, reasonInUse, reasonQueued}, u.reason(false))
}
