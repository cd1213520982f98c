package soak

import (
	"encoding/json"
	"fmt"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
)

func (c caller) create(application, slug string) api.OnPage {
	c.t.Helper()
	must(c, api.CreateDocument, api.NewDocument{Spec: page.Spec{Naming: access.Naming{Slug: slug}}, ApplicationID: application})
	return api.OnPage{Page: slug}
}

// setting is an edit of one entry of a Notes document.
func setting(on api.OnPage, attempt, key, text string) api.Commands {
	return api.Commands{
		OnPage: on, Precondition: api.Precondition{AttemptID: attempt},
		Commands: json.RawMessage(fmt.Sprintf(`[{"kind":"set","key":%q,"text":%q}]`, key, text)),
	}
}

// latestKey is the one entry that a save leaves in a Notes document.
const latestKey = "latest"

func (c caller) readLatest(on api.OnPage) (version lease.Number, text string, err error) {
	answer, err := call(c, api.Query, api.Question{OnVersion: api.OnVersion{OnPage: on}, Query: json.RawMessage(`{"kind":"get","key":"` + latestKey + `"}`)})
	var entry struct{ Text string }
	if err == nil {
		err = json.Unmarshal(answer.Result, &entry)
	}
	return answer.Version, entry.Text, err
}

// editor is an admission to a Notes document, which saves it whole.
type editor struct {
	api.OnPage
	admission string
	binding   document.Binding
}

func (c caller) admit(on api.OnPage) editor {
	c.t.Helper()
	admission := must(c, api.Admit, on)
	head := must(c.withAdmission(admission.Token), api.ReadDocument, on)
	return editor{on, admission.Token, document.Binding{
		WorkspaceID: head.WorkspaceID, PageID: head.PageID, ApplicationID: head.ApplicationID, EnginePin: head.EnginePin, SessionID: admission.SessionID,
	}}
}

func (e editor) acquire(c caller) (generation lease.Number, err error) {
	status, err := call(c.withAdmission(e.admission), api.AcquireLease, e.OnPage)
	if err != nil {
		return 0, err
	}
	return *status.Generation, nil
}

func (e editor) capture(generation, base lease.Number, attempt, text string) api.Saving {
	native := fmt.Appendf(nil, `{"version":1,"entries":{%q:%q}}`, latestKey, text)
	return api.Saving{OnPage: e.OnPage, Bytes: native, Attempt: api.Attempt{
		AttemptID: attempt, Bound: api.Bound{Binding: e.binding, Generation: generation, BaseVersion: base},
		Snapshot: document.Snapshot{EditorRevision: attempt, ContentHash: history.ContentHash(native)},
	}}
}

func (e editor) save(c caller, saving api.Saving) (api.Saved, error) {
	return call(c.withAdmission(e.admission), api.Save, saving)
}

// commits returns every version of a document but its first.
func (c caller) commits(on api.OnPage) (all []document.Commit) {
	c.t.Helper()
	for {
		feed := must(c, api.ListCommits, api.Feed{OnPage: on, Since: new(int64(len(all) + 1)), Limit: 200})
		if len(feed.Commits) == 0 {
			return all
		}
		all = append(all, feed.Commits...)
	}
}

func (c caller) verifyDocuments(pages ...api.OnPage) {
	c.t.Helper()
	for _, on := range pages {
		if result := must(c, api.VerifyDocument, on); !result.OK {
			c.t.Fatalf("%s does not verify: %q", on.Page, result.Faults)
		}
	}
}

func (c caller) verifyPackages() {
	c.t.Helper()
	if result := must(c, api.VerifyPackages, route.None{}); !result.OK {
		c.t.Fatalf("the packages do not verify: %q", result.Faults)
	}
}

func (c caller) verifyJournal() (entries int64) {
	c.t.Helper()
	result := must(c, api.VerifyAudit, route.None{})
	if !result.OK {
		c.t.Fatalf("the journal does not verify: %q", result.Faults)
	}
	return result.Entries
}
