package workbook

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

var createsOrFinds = route.Spec{Status: http.StatusCreated, OtherStatus: http.StatusOK}

// The routes for workbooks.
var (
	Create = api.Define(Dialect, "createWorkbook", "POST /workbooks",
		"Create an empty page for a workbook", createsOrFinds, create)

	Read = api.Define(Dialect, "readWorkbook", "GET /pages/{page}/workbook",
		"Read the workbook's native form, revision and generation", route.Spec{Whole: true}, read)

	Import = api.Define(Dialect, "importWorkbook", "POST /pages/{page}/workbook/operations",
		"Replace the workbook with a native snapshot", route.Spec{Limit: api.MaxSnapshotBody}, importSnapshot)

	Edit = api.Define(Dialect, "editWorkbook", "POST /pages/{page}/workbook/edits",
		"Edit cells from an editor session, all or nothing", route.Spec{Limit: api.MaxEditBody, Frequent: true}, edit)

	OpenSession = api.Define(Dialect, "openWorkbookSession", "POST /pages/{page}/workbook/sessions",
		"Open or renew an editor session", createsOrFinds, api.Call.OpenSession)

	CloseSession = api.Define(Dialect, "closeWorkbookSession", "DELETE /pages/{page}/workbook/sessions/{session}",
		"Close one of your editor sessions", route.Spec{}, closeSession)

	ListCommits = api.Define(Dialect, "workbookCommits", "GET /pages/{page}/workbook/commits",
		"List the revisions after one", route.Spec{}, listCommits)

	GetStatus = api.Define(Dialect, "workbookStatus", "GET /pages/{page}/workbook/operations/{attempt}",
		"Get the receipt of one of your operations", route.Spec{}, getStatus)

	Share = api.Define(Dialect, "shareWorkbook", "POST /pages/{page}/workbook/editors",
		"Give a member a write grant on the workbook", route.Spec{}, share)
)

func create(c api.Call, in page.Spec) (EmptyPage, error) {
	in.ReservedFor = applicationID
	return store.Writing(c, c.Store, func(tx *store.Tx) (EmptyPage, error) {
		summary, created, err := page.Reserve(tx, c.Caller(), in)
		c.SetStatus(http.StatusOK)
		if created {
			c.SetStatus(http.StatusCreated)
		}
		return EmptyPage{summary.ID, summary.Slug, summary.Name}, err
	})
}

func read(c api.Call, in api.OnPage) (Head, error) {
	head, err := c.Documents.Read(c, c.Ref(in), 0)
	return Head{head.PageID, int64(head.Version), head.Epoch, head.LastWhole, head.Bytes}, err
}

// request turns a 0, which would mean "any" to the write path, into a number that no document has.
func (m Mutation) request(ref lease.Ref) document.Request {
	return document.Request{
		Ref: ref, Attempt: m.MutationID, Base: cmp.Or(*m.BaseRev, -1), Epoch: cmp.Or(*m.Generation, -1),
	}
}

func importSnapshot(c api.Call, in ImportRequest) (Receipt, error) {
	if in.Command.Kind != "import" || len(in.Command.Snapshot) == 0 {
		return Receipt{}, problem.BadRequest(`command must be {"kind": "import", "snapshot": …}`)
	}
	if len(in.Command.Snapshot) > abi.MaxNativeBytes {
		return Receipt{}, problem.TooLarge("snapshot is larger than the limit of %d MiB", abi.MaxNativeBytes>>20)
	}
	request, source := in.request(c.Ref(in.OnPage)), document.Source{Content: in.Command.Snapshot}
	if *in.BaseRev != 0 || *in.Generation != 0 {
		receipt, err := c.Documents.Replace(c, request, source)
		return receiptOf(receipt), err
	}
	request.Base, request.Epoch = 0, 0
	receipt, err := c.Documents.Fill(c, request, applicationID, source)
	return receiptOf(receipt), err
}

func edit(c api.Call, in EditRequest) (Receipt, error) {
	sequence, own := strings.CutPrefix(in.MutationID, in.SessionID+":")
	if !own || sequence == "" {
		return Receipt{}, problem.BadRequest("mutation_id must be the session_id, a colon and a sequence number")
	}
	request := in.request(c.Ref(in.OnPage))
	request.Claim.SharedSession = in.SessionID
	receipt, err := c.Documents.Edit(c, request, in.Ops)
	return receiptOf(receipt), err
}

func closeSession(c api.Call, in api.OnSession) (ClosedSession, error) {
	err := c.Store.Write(c, func(tx *store.Tx) error { return c.Ref(in.OnPage).CloseShared(tx, in.Session) })
	return ClosedSession{in.Session, true}, err
}

func getStatus(c api.Call, in api.OnAttempt) (OperationStatus, error) {
	outcome, err := c.Documents.Outcome(c, c.Ref(in.OnPage), in.Attempt)
	// A revision is pushed as part of its commit, so one that has a receipt has been sent.
	return OperationStatus{receiptOf(outcome.Receipt), "sent", int64(outcome.Head), outcome.Epoch}, err
}

func receiptOf(r document.Receipt) Receipt {
	return Receipt{
		PageID: r.PageID, MutationID: r.AttemptID, Rev: int64(r.Version), Generation: r.Epoch,
		Hash: r.Hash, Unchanged: r.Unchanged, Durability: r.Durability, Result: r.Result,
		Effects: append([]abi.Region{}, effects(r.Written, r.Moves, r.Outdates)...),
	}
}

func share(c api.Call, in NewEditor) (Shared, error) {
	return store.Writing(c, c.Store, func(tx *store.Tx) (Shared, error) {
		owner, err := c.Ref(in.OnPage).Enter(tx, application.Closed, access.Manage)
		if err != nil {
			return Shared{}, err
		}
		editor, err := owner.FindMember(tx, in.Editor)
		if err != nil {
			return Shared{}, err
		}
		shared := Shared{
			Page: owner.Slug, Editor: editor.Email, EditorUserID: editor.ID, Published: !owner.HasEditors(tx),
		}
		grant := access.GrantRequest{SubjectType: access.SubjectUser, Subject: editor.ID, Level: access.LevelWrite}
		if _, err := access.IssueGrant(tx, c.Caller(), in.Page, grant); err != nil {
			return Shared{}, err
		}
		// A suspended member has no standing, and so no history.
		decision, _ := access.DecideFor(tx, editor.ID, owner.PageID, access.Reach)
		shared.PublishedRev = decision.HistoryFrom
		return shared, nil
	})
}

// listCommits reports a revision as cells only when all that it did was set cells.
func listCommits(c api.Call, in api.Feed) (Feed, error) {
	general, err := c.Commits(in)
	feed := Feed{
		HeadRev: int64(general.Head), Generation: general.Epoch, MinSince: general.MinSince, Commits: []Commit{},
	}
	for _, commit := range general.Commits {
		entry := Commit{
			Rev: int64(commit.Version), Kind: kindSnapshot, ActorLabel: commit.ActorLabel,
			Own: commit.Own, SessionID: commit.SessionID, MutationID: commit.AttemptID, Ops: cellsSet(commit.Commands),
		}
		if entry.Ops != nil {
			entry.Kind = kindCells
		}
		feed.Commits = append(feed.Commits, entry)
	}
	return feed, err
}

func cellsSet(batch json.RawMessage) (cells []Cell) {
	var commands []struct {
		Kind string `json:"kind"`
		Cell
	}
	if json.Unmarshal(batch, &commands) != nil {
		return nil
	}
	for _, command := range commands {
		if command.Kind != "cell.set" {
			return nil
		}
		cells = append(cells, command.Cell)
	}
	return cells
}
