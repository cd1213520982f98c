package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// The workbook routes are the general ones in a spreadsheet's words, for one application.
const workbookApplication = agent.WorkbookApplication

// The routes for workbooks.
var (
	CreateWorkbook = define("createWorkbook", "POST /workbooks", "Create an empty page for a workbook", createsOrFinds,
		writing(func(tx *store.Tx, c *call, in page.Spec) (WorkbookPage, error) {
			in.ReservedFor = workbookApplication
			summary, created, err := page.Reserve(tx, c.caller, in)
			if c.status = http.StatusOK; created {
				c.status = http.StatusCreated
			}
			return WorkbookPage{summary.ID, summary.Slug, summary.Name}, err
		}))

	ReadWorkbook = define("readWorkbook", "GET /pages/{page}/workbook", "Read the workbook's native form, revision and generation", readsWhole,
		func(c *call, in OnPage) (Workbook, error) {
			read, err := c.Documents.Read(c, c.workbook(in), 0)
			return Workbook{read.PageID, int64(read.Version), read.Epoch, read.LastWhole, read.Bytes}, err
		})

	ImportWorkbook = define("importWorkbook", "POST /pages/{page}/workbook/operations", "Replace the workbook with a native snapshot",
		route.Spec{Limit: maxSnapshotBody}, importWorkbook)

	EditWorkbook = define("editWorkbook", "POST /pages/{page}/workbook/edits", "Edit cells from an editor session, all or nothing", route.Spec{Limit: maxEditBody, Frequent: true},
		func(c *call, in WorkbookEdit) (WorkbookReceipt, error) {
			if sequence, own := strings.CutPrefix(in.MutationID, in.SessionID+":"); !own || sequence == "" {
				return WorkbookReceipt{}, problem.BadRequest("mutation_id must be the session_id, a colon and a sequence number")
			}
			request := in.request(c, in.OnPage)
			request.Claim.SharedSession = in.SessionID
			receipt, err := c.Documents.Edit(c, request, in.Ops)
			return workbookReceipt(receipt), err
		})

	OpenWorkbookSession = define("openWorkbookSession", "POST /pages/{page}/workbook/sessions", "Open or renew an editor session", createsOrFinds,
		func(c *call, in SessionRequest) (EditorSession, error) { return in.open(c, c.workbook(in.OnPage)) })

	CloseWorkbookSession = define("closeWorkbookSession", "DELETE /pages/{page}/workbook/sessions/{session}", "Close one of your editor sessions", plain,
		writing(func(tx *store.Tx, c *call, in OnSession) (ClosedSession, error) {
			return ClosedSession{in.Session, true}, c.workbook(in.OnPage).CloseShared(tx, in.Session)
		}))

	WorkbookCommits = define("workbookCommits", "GET /pages/{page}/workbook/commits", "List the revisions after one", plain,
		func(c *call, in Feed) (WorkbookFeed, error) {
			feed, err := in.read(c, c.workbook(in.OnPage))
			return workbookFeed(feed), err
		})

	WorkbookStatus = define("workbookStatus", "GET /pages/{page}/workbook/operations/{attempt}", "Get the receipt of one of your operations", plain,
		func(c *call, in OnAttempt) (OperationStatus, error) {
			outcome, err := c.Documents.Outcome(c, c.workbook(in.OnPage), in.Attempt)
			// A revision is pushed as part of its commit, so one that has a receipt has been sent.
			return OperationStatus{workbookReceipt(outcome.Receipt), "sent", int64(outcome.Head), outcome.Epoch}, err
		})

	ShareWorkbook = define("shareWorkbook", "POST /pages/{page}/workbook/editors", "Give a member a write grant on the workbook", plain, writing(shareWorkbook))
)

func (c *call) workbook(on OnPage) lease.Ref {
	ref := c.ref(on)
	ref.Application = workbookApplication
	return ref
}

// request turns a 0, which would mean "any" to the write path, into a number that no document has.
func (m Mutation) request(c *call, on OnPage) document.Request {
	return document.Request{Ref: c.workbook(on), Attempt: m.MutationID, Base: cmp.Or(*m.BaseRev, -1), Epoch: cmp.Or(*m.Generation, -1)}
}

func importWorkbook(c *call, in WorkbookImport) (WorkbookReceipt, error) {
	if in.Command.Kind != "import" || len(in.Command.Snapshot) == 0 {
		return WorkbookReceipt{}, problem.BadRequest(`command must be {"kind": "import", "snapshot": …}`)
	}
	if len(in.Command.Snapshot) > abi.MaxNativeBytes {
		return WorkbookReceipt{}, problem.TooLarge("snapshot is larger than the limit of %d MiB", abi.MaxNativeBytes>>20)
	}
	request, source := in.request(c, in.OnPage), document.Source{Content: in.Command.Snapshot}
	if *in.BaseRev != 0 || *in.Generation != 0 {
		receipt, err := c.Documents.Replace(c, request, source)
		return workbookReceipt(receipt), err
	}
	request.Base, request.Epoch = 0, 0
	receipt, err := c.Documents.Fill(c, request, workbookApplication, source)
	return workbookReceipt(receipt), err
}

func shareWorkbook(tx *store.Tx, c *call, in NewEditor) (SharedWorkbook, error) {
	owner, err := c.workbook(in.OnPage).Enter(tx, application.Closed, access.Manage)
	if err != nil {
		return SharedWorkbook{}, err
	}
	editor, err := owner.FindMember(tx, in.Editor)
	if err != nil {
		return SharedWorkbook{}, err
	}
	shared := SharedWorkbook{Page: owner.Slug, Editor: editor.Email, EditorUserID: editor.ID, Published: !owner.HasEditors(tx)}
	grant := access.GrantRequest{SubjectType: access.SubjectUser, Subject: editor.ID, Level: access.LevelWrite}
	if _, err := access.IssueGrant(tx, c.caller, in.Page, grant); err != nil {
		return SharedWorkbook{}, err
	}
	// A suspended member has no standing, and so no history.
	decision, _ := access.DecideFor(tx, editor.ID, owner.PageID, access.Reach)
	shared.PublishedRev = decision.HistoryFrom
	return shared, nil
}

func workbookReceipt(r document.Receipt) WorkbookReceipt {
	return WorkbookReceipt{
		PageID: r.PageID, MutationID: r.AttemptID, Rev: int64(r.Version), Generation: r.Epoch,
		Hash: r.Hash, Unchanged: r.Unchanged, Durability: r.Durability, Effects: append([]abi.Region{}, r.Written...),
		Result: r.Result,
	}
}

// workbookFeed reports a revision as cells only when all that it did was set cells.
func workbookFeed(feed document.Commits) WorkbookFeed {
	translated := WorkbookFeed{HeadRev: int64(feed.Head), Generation: feed.Epoch, MinSince: feed.MinSince, Commits: []WorkbookCommit{}}
	for _, commit := range feed.Commits {
		entry := WorkbookCommit{
			Rev: int64(commit.Version), Kind: "snapshot", ActorLabel: commit.ActorLabel,
			Own: commit.Own, SessionID: commit.SessionID, MutationID: commit.AttemptID,
		}
		if entry.Ops = cellsSet(commit.Commands); entry.Ops != nil {
			entry.Kind = "cells"
		}
		translated.Commits = append(translated.Commits, entry)
	}
	return translated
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

// workbookRefusal gives a refusal the status and the list of conflicts that workbook clients expect.
func workbookRefusal(p *problem.Problem) *problem.Problem {
	translated := p.With("code", p.Code)
	if p.Code == quota.Exceeded {
		translated.Status = http.StatusTooManyRequests
	}
	conflicts, _ := p.Details["conflicts"].([]document.Conflict)
	if len(conflicts) == 0 {
		return translated
	}
	cells, listed := []CellConflict{}, map[Cell]bool{}
	for _, conflict := range conflicts {
		var current []Cell
		_ = json.Unmarshal(conflict.Value, &current) // A value of another shape names no cells.
		for _, cell := range current {
			if !listed[cell] {
				listed[cell] = true
				cells = append(cells, CellConflict{cell, conflict.Version, conflict.ActorLabel})
			}
		}
	}
	translated.Details["conflicts"] = cells
	return translated
}
