package api

import (
	"io"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The inputs and outputs of the routes that need no admission.
type (
	// Upload is a file to convert.
	Upload struct {
		Body     io.Reader         `json:"-"`
		FileName string            `json:"fileName,omitempty" jsonschema:"its extension picks the format; without one, the body is native bytes"`
		Options  map[string]string `json:"option,omitempty" jsonschema:"the format's options, each sent as option.NAME=VALUE"`
	}
	// NewDocument is a page and its first version.
	NewDocument struct {
		page.Spec
		ApplicationID string `json:"applicationId" jsonschema:"the application's id, as the list of applications gives it"`
		Upload
	}
	// Created is the receipt of a new document.
	Created struct {
		ID   string `json:"id"`
		Slug string `json:"slug"`
		document.Receipt
	}
	// Replacement is a file that becomes a document's next version.
	Replacement struct {
		OnPage
		Precondition
		Upload
	}
	// OnVersion names a version, or the head.
	OnVersion struct {
		OnPage
		Version lease.Number `json:"version,omitempty" jsonschema:"a version's number; the latest when left out"`
	}
	// Sharing chooses what readers see.
	Sharing struct {
		OnVersion
		Concealment
	}
	// Concealment is the owner's choice about what is not in plain view.
	Concealment struct {
		WithConcealed bool `json:"withConcealed,omitempty" jsonschema:"also share what is not in plain view, such as hidden parts and tracked deletions"`
	}
	// Exporting asks for a version as a file.
	Exporting struct {
		OnVersion
		FileName string            `json:"fileName" jsonschema:"its extension picks the format; .json gives the native bytes"`
		Options  map[string]string `json:"option,omitempty" jsonschema:"the format's options, each sent as option.NAME=VALUE"`
	}
	// Paging asks for a stretch of history.
	Paging struct {
		OnPage
		Before lease.Number `json:"before,omitempty" jsonschema:"list the versions before this one"`
		Limit  int64        `json:"limit,omitempty" jsonschema:"at most 10000; 1000 when left out"`
	}
	// Restoring brings an earlier version back.
	Restoring struct {
		OnPage
		Precondition
		Version lease.Number `json:"version" jsonschema:"the version to bring back"`
	}
	// Comparison names two versions.
	Comparison struct {
		OnVersion
		From lease.Number `json:"from" jsonschema:"the earlier version"`
	}
	// TextPage names a page of a version's text.
	TextPage struct {
		OnVersion
		From string `json:"from,omitempty" jsonschema:"the next of the page before"`
	}
	// Upgrading moves a document to a newer engine.
	Upgrading struct {
		OnPage
		Pin    string `json:"pin,omitempty" jsonschema:"the pin to move to; the application's default when left out"`
		DryRun bool   `json:"dryRun,omitempty" jsonschema:"report what would differ, and change nothing"`
	}
	// Compacting deletes old history.
	Compacting struct {
		OnPage
		BeforeVersion lease.Number `json:"beforeVersion,omitempty" jsonschema:"delete the versions before this one"`
		BeforeTime    clock.Time   `json:"beforeTime,omitempty" jsonschema:"delete the versions made before this time"`
		DryRun        bool         `json:"dryRun,omitempty" jsonschema:"report what would go, and delete nothing"`
	}
	// NewBlob is content for a document to refer to.
	NewBlob struct {
		OnPage
		Body io.Reader `json:"-"`
	}
	// OnBlob names a blob.
	OnBlob struct {
		OnPage
		Hash string `json:"-" path:"hash" jsonschema:"its SHA-256 in hex"`
	}
	// StoredBlob is the name of a blob.
	StoredBlob struct {
		Hash string `json:"hash"`
	}
)

// The routes that change a document in one request, borrowing its lease.
var (
	CreateDocument = define("createDocument", "POST /documents", "Create a document, blank or from a file",
		route.Spec{Status: http.StatusCreated, Limit: abi.MaxFileBytes},
		func(c *call, in NewDocument) (Created, error) {
			source, err := in.source()
			if err != nil {
				return Created{}, err
			}
			receipt, err := c.Documents.Create(c, c.caller, in.Spec, in.ApplicationID, source)
			return Created{receipt.PageID, in.Slug, receipt}, err
		})

	Replace = define("replace", "POST /pages/{page}/craft/replace", "Make a file the document's next version", route.Spec{Limit: abi.MaxFileBytes},
		func(c *call, in Replacement) (document.Receipt, error) {
			source, err := in.source()
			if err != nil {
				return document.Receipt{}, err
			}
			if source.FileName == "" && len(source.Content) == 0 {
				return document.Receipt{}, problem.BadRequest("the body is empty, and there is no fileName")
			}
			return c.Documents.Replace(c, in.request(c, in.OnPage), source)
		})

	Restore = define("restore", "POST /pages/{page}/craft/restore", "Make an earlier version the newest", plain,
		func(c *call, in Restoring) (document.Receipt, error) {
			return c.Documents.Restore(c, in.request(c, in.OnPage), int64(in.Version))
		})

	Upgrade = define("upgrade", "POST /pages/{page}/craft/upgrade", "Move a document to a newer pin, as a new version", plain,
		func(c *call, in Upgrading) (document.Receipt, error) {
			return c.Documents.Upgrade(c, c.ref(in.OnPage), in.Pin, in.DryRun)
		})

	Compact = define("compact", "POST /pages/{page}/craft/compact", "Delete old versions for good, keeping the head and the shared version", plain,
		func(c *call, in Compacting) (document.Compaction, error) {
			if (in.BeforeVersion == 0) == (in.BeforeTime == 0) {
				return document.Compaction{}, problem.BadRequest("give either beforeVersion or beforeTime")
			}
			return c.Documents.Compact(c, c.ref(in.OnPage), document.Cutoff{Version: int64(in.BeforeVersion), Time: in.BeforeTime}, in.DryRun)
		})

	Share = define("share", "PUT /pages/{page}/craft/shared", "Choose the version that readers see", plain,
		func(c *call, in Sharing) (Stamp, error) {
			version, err := c.Documents.Share(c, document.Request{Ref: c.ref(in.OnPage)}, int64(in.Version), in.WithConcealed)
			return stamp(version, "shared"), err
		})

	Unshare = define("unshare", "DELETE /pages/{page}/craft/shared", "Leave readers no version to see", plain,
		func(c *call, in OnPage) (route.None, error) { return route.None{}, c.Documents.Unshare(c, c.ref(in)) })

	AddBlob = define("addBlob", "POST /pages/{page}/craft/blobs", "Upload a picture or other part for a later edit to refer to",
		route.Spec{Status: http.StatusCreated, Limit: abi.MaxBlobBytes},
		func(c *call, in NewBlob) (stored StoredBlob, err error) {
			content, err := route.ReadAll(in.Body)
			if err == nil {
				stored.Hash, err = c.Documents.AddBlob(c, c.ref(in.OnPage), content)
			}
			return stored, err
		})
)

// The routes that read a document in one request.
var (
	Export = define("export", "GET /pages/{page}/craft/export", "Write a version as a file", readsWhole, exportFile)

	Original = define("original", "GET /pages/{page}/craft/original", "Download the file that the document was made from", readsWhole,
		func(c *call, in OnPage) (document.File, error) { return c.Documents.Original(c, c.ref(in)) })

	GetBlob = define("getBlob", "GET /pages/{page}/craft/blobs/{hash}", "Download a picture or other part", readsWhole,
		func(c *call, in OnBlob) (document.File, error) {
			return c.Documents.Blob(c, c.ref(in.OnPage), in.Hash)
		})

	History = define("history", "GET /pages/{page}/craft/history", "List the versions, newest first", plain, listHistory)

	View = define("view", "GET /pages/{page}/craft/view", "Draw a version as HTML", readsWhole,
		func(c *call, in OnVersion) (document.View, error) {
			return c.Documents.Render(c, c.ref(in.OnPage), int64(in.Version))
		})

	Text = define("text", "GET /pages/{page}/craft/text", "List a version's searchable passages, with their addresses", readsWhole,
		func(c *call, in TextPage) (document.Text, error) {
			return c.Documents.Text(c, c.ref(in.OnPage), int64(in.Version), in.From)
		})

	DocumentStatus = define("documentStatus", "GET /pages/{page}/craft/status", "Show a document's version, engine, formats and quota", plain,
		func(c *call, in OnPage) (document.Status, error) { return c.Documents.Status(c, c.ref(in)) })

	PendingUpgrade = define("pendingUpgrade", "GET /pages/{page}/craft/upgrade", "Show why a document is not yet on this release's package", plain,
		func(c *call, in OnPage) (document.PendingUpgrade, error) {
			return c.Documents.PendingUpgrade(c, c.ref(in))
		})

	PendingUpgrades = define("pendingUpgrades", "GET /upgrades", "List the documents that you manage and that are not yet on this release's packages", plain,
		func(c *call, _ route.None) (document.PendingUpgrades, error) {
			return c.Documents.PendingUpgrades(c, c.caller)
		})

	Diff = define("diff", "GET /pages/{page}/craft/diff", "Draw what changed between two versions, as HTML", readsWhole,
		func(c *call, in Comparison) (document.View, error) {
			return c.Documents.Diff(c, c.ref(in.OnPage), int64(in.From), int64(in.Version))
		})

	VerifyDocument = define("verifyDocument", "POST /pages/{page}/craft/verify", "Replay a document's history and compare every hash", plain,
		func(c *call, in OnPage) (document.Verification, error) { return c.Documents.Verify(c, c.ref(in)) })
)

func (u Upload) source() (document.Source, error) {
	content, err := route.ReadAll(u.Body)
	return document.Source{FileName: u.FileName, Content: content, Options: u.Options}, err
}

func listHistory(c *call, in Paging) (document.Versions, error) {
	limit, err := limitOf(in.Limit, 1000, 10_000)
	if err != nil {
		return document.Versions{}, err
	}
	return c.Documents.History(c, c.ref(in.OnPage), int64(in.Before), limit)
}
