package api

import (
	"encoding/json"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxEditBody leaves room for the members around the largest batch.
const maxEditBody = abi.MaxBatchBytes + 4<<10

// The inputs and outputs of the routes for editing by commands.
type (
	// Precondition is what a change may insist on.
	Precondition struct {
		BaseVersion lease.Number `json:"baseVersion,omitempty" jsonschema:"the version that the change was made on; a conflict if the document has moved on"`
		Epoch       int64        `json:"epoch,omitempty" jsonschema:"the epoch that came with that version; a conflict if an upgrade or a restored backup has advanced it"`
		AttemptID   string       `json:"attemptId,omitempty" jsonschema:"a name for this change, so that sending it again returns the first receipt"`
	}
	// Commands is one batch, with the custody that it comes under.
	Commands struct {
		OnPage
		Precondition
		Commands   json.RawMessage `json:"commands" jsonschema:"an array of at most 10000 commands"`
		SessionID  string          `json:"sessionId,omitempty" jsonschema:"a shared editor session, whose edits conflict by region"`
		Generation lease.Number    `json:"generation,omitempty" jsonschema:"the exclusive lease that X-Craft-Session holds"`
		Rebase     bool            `json:"rebase,omitempty" jsonschema:"if the document has moved on since the base version, follow what moved, and refuse only what clashes"`
	}
	// Question is a query of one version.
	Question struct {
		OnVersion
		Query json.RawMessage `json:"query" jsonschema:"an object with a kind"`
	}
	// Feed asks for what came after a version.
	Feed struct {
		OnPage
		Since *int64 `json:"since" jsonschema:"list the versions after this one"`
		Limit int64  `json:"limit,omitempty" jsonschema:"at most 200; 100 when left out"`
	}
	// OnAttempt names one of the caller's attempts.
	OnAttempt struct {
		OnPage
		Attempt string `json:"-" path:"attempt" jsonschema:"the attempt's id"`
	}
	// SessionRequest opens a shared session, or renews one.
	SessionRequest struct {
		OnPage
		SessionID string `json:"session_id,omitempty" jsonschema:"renew this session instead"`
		Protocol  *int64 `json:"protocol,omitempty" jsonschema:"the editor bridge's version: 1"`
	}
	// EditorSession is a shared session.
	EditorSession struct {
		SessionID    string     `json:"session_id"`
		PageID       string     `json:"page_id"`
		ActorLabel   string     `json:"actor_label"`
		Rev          int64      `json:"rev"`
		Generation   int64      `json:"generation" jsonschema:"the document's epoch"`
		Protocol     int64      `json:"protocol"`
		ExpiresAt    clock.Time `json:"expires_at"`
		BundleDigest string     `json:"bundle_digest"`
		EditorURL    string     `json:"editor_url,omitempty"`
	}
	// OnSession names a shared session.
	OnSession struct {
		OnPage
		Session string `json:"-" path:"session" jsonschema:"the session's id"`
	}
)

const bridgeProtocol = 1

var createsOrFinds = route.Spec{Status: http.StatusCreated, OtherStatus: http.StatusOK}

// The routes for editing any application's documents by commands.
var (
	Edit = define("edit", "POST /pages/{page}/craft/edits", "Apply a JSON array of commands as one revision", route.Spec{Limit: maxEditBody, Saves: true, Frequent: true},
		func(c *call, in Commands) (document.Receipt, error) {
			if in.Generation != 0 {
				if in.SessionID != "" {
					return document.Receipt{}, problem.BadRequest("give sessionId or generation, not both")
				}
				c.requireAdmission()
			}
			request := in.request(c, in.OnPage)
			request.Claim = lease.Claim{Generation: in.Generation, SharedSession: in.SessionID}
			request.Rebase = in.Rebase
			return c.Documents.Edit(c, request, in.Commands)
		})

	Query = define("query", "POST /pages/{page}/craft/query", "Ask the engine about a part of the document", route.Spec{Limit: abi.MaxQueryBytes, Frequent: true, OnlyReads: true}, answerQuery)

	ListCommits = define("listCommits", "GET /pages/{page}/craft/commits", "List the commands of the versions after one", plain,
		func(c *call, in Feed) (document.Commits, error) { return in.read(c, c.ref(in.OnPage)) })

	GetAttempt = define("getAttempt", "GET /pages/{page}/craft/attempts/{attempt}", "Get the receipt of one of your attempts", plain,
		func(c *call, in OnAttempt) (document.Outcome, error) {
			return c.Documents.Outcome(c, c.ref(in.OnPage), in.Attempt)
		})

	OpenSession = define("openSession", "POST /pages/{page}/craft/editor-sessions", "Open or renew a shared editor session", createsOrFinds,
		func(c *call, in SessionRequest) (EditorSession, error) { return in.open(c, c.ref(in.OnPage)) })

	CloseSession = define("closeSession", "DELETE /pages/{page}/craft/editor-sessions/{session}", "Close one of your shared editor sessions", plain,
		doing(func(tx *store.Tx, c *call, in OnSession) error { return c.ref(in.OnPage).CloseShared(tx, in.Session) }))
)

func (p Precondition) request(c *call, on OnPage) document.Request {
	return document.Request{Ref: c.ref(on), Base: int64(p.BaseVersion), Epoch: p.Epoch, Attempt: p.AttemptID}
}

func (f Feed) read(c *call, ref lease.Ref) (document.Commits, error) {
	limit, err := limitOf(f.Limit, document.UsualCommits, document.MaxCommits)
	if err != nil {
		return document.Commits{}, err
	}
	if *f.Since < 0 {
		return document.Commits{}, problem.BadRequest("since must not be negative")
	}
	return c.Documents.Commits(c, ref, *f.Since, limit)
}

func (r SessionRequest) open(c *call, ref lease.Ref) (EditorSession, error) {
	if r.Protocol != nil && *r.Protocol != bridgeProtocol {
		return EditorSession{}, problem.BadRequest("protocol must be %d", bridgeProtocol)
	}
	session, err := store.Writing(c, c.Store, func(tx *store.Tx) (lease.SharedSession, error) { return ref.OpenShared(tx, r.SessionID) })
	if err != nil {
		return EditorSession{}, err
	}
	if r.SessionID != "" {
		c.status = http.StatusOK
	}
	self, err := c.self()
	content := session.Handle.Content
	answer := EditorSession{
		SessionID: session.ID, PageID: session.Handle.PageID, ActorLabel: self.Name,
		Rev: content.Version, Generation: content.Epoch, Protocol: bridgeProtocol, ExpiresAt: session.ExpiresAt,
	}
	answer.BundleDigest, answer.EditorURL = c.Documents.Editor(content.ApplicationID, content.Pin, content.Revoked)
	return answer, err
}
