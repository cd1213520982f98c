package api

import (
	"net/http"
	"regexp"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
)

const (
	// maxSnapshotBody holds the largest native bytes in base64.
	maxSnapshotBody   = 45 << 20
	maxEditorRevision = 256
	// issuer is the value that existing editors require of a receipt.
	issuer = "crewship"
)

var attemptPattern = regexp.MustCompile(`^([A-Za-z0-9_-]{8,64})?$`)

// The inputs and outputs of the routes for an editor that holds the whole document.
type (
	// Initialization gives an empty page its document.
	Initialization struct {
		OnPage
		ApplicationID string `json:"application_id"`
		Bytes         []byte `json:"bytes,omitempty" jsonschema:"native bytes; a blank document when left out"`
	}
	// Bound is the custody and base under which an editor writes.
	Bound struct {
		document.Binding
		Generation  lease.Number `json:"generation"`
		BaseVersion lease.Number `json:"baseVersion"`
	}
	// Attempt is a save without its bytes.
	Attempt struct {
		Bound
		document.Snapshot
		AttemptID string `json:"attemptId,omitempty" jsonschema:"8 to 64 letters, digits, _ or -; new for each save"`
	}
	// Saving is a whole document to store.
	Saving struct {
		OnPage
		Attempt
		Bytes []byte `json:"bytes"`
	}
	// Reconciling asks about a save whose reply was lost.
	Reconciling struct {
		OnPage
		Attempt
		Bytes []byte `json:"bytes,omitempty" jsonschema:"not needed, and never stored"`
	}
	// Targeting is a bound request about an earlier version.
	Targeting struct {
		OnPage
		Bound
		TargetVersion lease.Number `json:"targetVersion"`
	}
	// BoundSharing is Sharing under a lease.
	BoundSharing struct {
		Targeting
		Concealment
	}
	// Stamp closes every receipt of these routes.
	Stamp struct {
		Version    lease.Number `json:"version"`
		Durability string       `json:"durability"`
		IssuedBy   string       `json:"issuedBy"`
		Phase      string       `json:"phase" jsonschema:"committed or shared"`
	}
	// Saved is the receipt of a save.
	Saved struct {
		Attempt
		Stamp
		CandidateHash string `json:"candidateHash"`
		Unchanged     bool   `json:"unchanged,omitempty" jsonschema:"the bytes equal the head, so version is baseVersion"`
	}
	// AtVersion names one version of a page's document.
	AtVersion struct {
		OnPage
		Version lease.Number `json:"-" path:"version" jsonschema:"the version's number"`
	}
)

var savesWhole = route.Spec{Admitted: true, Saves: true, Limit: maxSnapshotBody}

// The routes for an editor that holds the whole document.
var (
	Initialize = define("initialize", "POST /pages/{page}/craft/initialize", "Give an empty page its document, and take its lease",
		route.Spec{Status: http.StatusCreated, Limit: maxSnapshotBody},
		func(c *call, in Initialization) (document.Initialized, error) {
			return c.Documents.Initialize(c, c.ref(in.OnPage), in.ApplicationID, in.Bytes)
		})

	ReadDocument = define("readDocument", "GET /pages/{page}/craft/document", "Read the latest native bytes", admittedReadsWhole,
		func(c *call, in OnPage) (document.Private, error) { return c.Documents.Read(c, c.ref(in), 0) })

	Save           = define("save", "POST /pages/{page}/craft/document/save", "Save the whole document", savesWhole, saving(history.Save))
	ImportSnapshot = define("importSnapshot", "POST /pages/{page}/craft/document/import", "Save the whole document, recorded as an import", savesWhole, saving(history.Import))

	Reconcile = define("reconcile", "POST /pages/{page}/craft/document/reconcile", "Get a lost receipt, or make sure that its save never commits",
		route.Spec{Admitted: true, Limit: maxSnapshotBody},
		func(c *call, in Reconciling) (Saved, error) {
			return in.perform(c, in.OnPage, func(r document.Request) (document.Receipt, error) { return c.Documents.Reconcile(c, r, in.Snapshot) })
		})

	RestoreBound = define("restoreBound", "POST /pages/{page}/craft/document/restore", "Make an earlier version the newest, under your lease",
		route.Spec{Admitted: true, Saves: true},
		func(c *call, in Targeting) (Stamp, error) {
			receipt, err := c.Documents.Restore(c, in.request(c, in.OnPage), int64(in.TargetVersion))
			return stamp(receipt.Version, "committed"), err
		})

	ShareBound = define("shareBound", "POST /pages/{page}/craft/document/share", "Choose the version that readers see, under your lease", admitted,
		func(c *call, in BoundSharing) (Stamp, error) {
			version, err := c.Documents.Share(c, in.request(c, in.OnPage), int64(in.TargetVersion), in.WithConcealed)
			return stamp(version, "shared"), err
		})

	ListVersions = define("listVersions", "GET /pages/{page}/craft/document/versions", "List the versions, newest first", admitted, listHistory)

	ReadVersion = define("readVersion", "GET /pages/{page}/craft/document/versions/{version}", "Read one version's native bytes", admittedReadsWhole,
		func(c *call, in AtVersion) (document.Private, error) {
			return c.Documents.Read(c, c.ref(in.OnPage), int64(in.Version))
		})
)

func stamp(version lease.Number, phase string) Stamp {
	return Stamp{Version: version, Durability: document.Durable, IssuedBy: issuer, Phase: phase}
}

func (b Bound) request(c *call, on OnPage) document.Request {
	return document.Request{Ref: c.ref(on), Claim: lease.Claim{Generation: b.Generation}, Base: int64(b.BaseVersion), Binding: &b.Binding}
}

// perform checks an attempt's form, has do carry it out, and repeats it in the receipt.
func (a Attempt) perform(c *call, on OnPage, do func(document.Request) (document.Receipt, error)) (Saved, error) {
	if !attemptPattern.MatchString(a.AttemptID) {
		return Saved{}, problem.BadRequest("attemptId must be 8 to 64 letters, digits, _ or -")
	}
	if len(a.EditorRevision) > maxEditorRevision {
		return Saved{}, problem.BadRequest("editorRevision is longer than the limit of %d bytes", maxEditorRevision)
	}
	request := a.request(c, on)
	request.Attempt = a.AttemptID
	receipt, err := do(request)
	return Saved{Attempt: a, Stamp: stamp(receipt.Version, "committed"), CandidateHash: a.ContentHash, Unchanged: receipt.Unchanged}, err
}

func saving(kind history.Kind) func(*call, Saving) (Saved, error) {
	return func(c *call, in Saving) (Saved, error) {
		return in.perform(c, in.OnPage, func(r document.Request) (document.Receipt, error) {
			return c.Documents.Save(c, r, kind, in.Snapshot, in.Bytes)
		})
	}
}
