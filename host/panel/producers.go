package panel

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
)

// Push stores a payload that a person's credential sends.
func (s *Service) Push(ctx context.Context, caller access.Caller, at Address, push Push) (Receipt, error) {
	receipt, err := s.accept(ctx, func(tx *store.Tx) (admitted, error) {
		decision, err := enter(tx, caller, at.Page, access.Reach)
		if err != nil {
			return admitted{}, err
		}
		panel, err := findRow(tx, decision.PageID, at.Panel)
		if err != nil {
			return admitted{}, err
		}
		return admitted{row: panel, actorID: decision.UserID, via: "push:" + panel.key}, mayProduce(tx, decision, panel)
	}, push)
	return receipt, s.reportRefusal(ctx, err, at.Panel, func(tx *store.Tx) (audit.Source, bool) {
		return findSender(tx, caller, at.Page)
	})
}

// findSender names the page and the person of a push that was refused, even where that page is hidden from them.
func findSender(tx *store.Tx, caller access.Caller, page string) (source audit.Source, found bool) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return source, false
	}
	source = audit.Source{WorkspaceID: person.WorkspaceID, ActorID: person.UserID}
	found = tx.Query(`SELECT id FROM pages WHERE workspace_id = $1 AND $2 IN (slug, '@' || id) AND deleted_at = 0`,
		person.WorkspaceID, page).First(&source.PageID)
	return source, found
}

var errDeadToken = problem.NotFound("this token is wrong, revoked or expired")

// PushForRun stores a payload that a routine sends with the token of one of its runs.
func (s *Service) PushForRun(ctx context.Context, token, name string, push Push) (Receipt, error) {
	receipt, err := s.accept(ctx, func(tx *store.Tx) (admitted, error) {
		if err := hold.Require(tx); err != nil {
			return admitted{}, err
		}
		run, live := s.routines.Redeem(tx, token)
		if !live {
			return admitted{}, errDeadToken
		}
		panel, err := findRow(tx, run.PageID, name)
		if err == nil && (panel.routineID != run.RoutineID || !slices.Contains(run.Produces, name)) {
			err = problem.Forbidden("the routine %s is not the producer of the panel %s", run.Routine, name)
		}
		return admitted{row: panel, actorID: run.RoutineID, runID: run.ID}, err
	}, push)
	return receipt, s.reportRefusal(ctx, err, name, func(tx *store.Tx) (audit.Source, bool) {
		run, live := s.routines.Redeem(tx, token)
		return audit.Source{WorkspaceID: run.WorkspaceID, PageID: run.PageID, ActorID: run.RoutineID}, live
	})
}

// reportRefusal journals a push that was refused for want of authority, and tells the page's owner.
// It returns the refusal.
func (s *Service) reportRefusal(
	ctx context.Context, refusal error, panel string, identify func(*store.Tx) (audit.Source, bool),
) error {
	if p := problem.Of(refusal); p == nil || p.Status != http.StatusForbidden && !errors.Is(refusal, access.ErrNoPage) {
		return refusal
	}
	if access.CheckSlug("", panel) != nil {
		panel = ""
	}
	// Hanging up must not be a way to go unreported.
	ctx = context.WithoutCancel(ctx)
	var source audit.Source
	var found bool
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		source, found = identify(tx)
		return nil
	})
	if err == nil && found && s.door.MayReport(source) {
		err = s.store.Write(ctx, func(tx *store.Tx) error {
			audit.Record(tx, source, "page.produce_denied", audit.Detail{"panel": panel})
			inbox.Post{
				WorkspaceID: source.WorkspaceID, PageID: source.PageID, Panel: panel, Kind: "pages.produce_denied",
				ActorID: source.ActorID,
				Message: "A push was refused, because its sender is not the panel's producer.",
			}.ToOwner(tx)
			return nil
		})
	}
	return cmp.Or(err, refusal)
}
