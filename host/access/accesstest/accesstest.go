// Package accesstest sets up people, crews, pages and grants on a real database, without a server or an engine.
package accesstest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// Founder is the name of the workspace's first OWNER.
const Founder = "founder"

// Workspace is the first workspace of a new database. Its methods fail the test on any error.
type Workspace struct {
	*store.Store
	Clock  *clock.Manual
	t      testing.TB
	tokens map[string]string
}

// New opens one on the database that storetest.OnPostgres chooses.
func New(t testing.TB) *Workspace {
	location := filepath.Join(t.TempDir(), "test.db")
	if storetest.OnPostgres() {
		location = storetest.Database(t)
	}
	w := &Workspace{Clock: &clock.Manual{}, t: t, tokens: map[string]string{Founder: access.NewSecret("token")}}
	var err error
	w.Store, err = store.Open(location, w.Clock)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	w.Must(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO packages (pin, application_id, version, development, installed_at)
			VALUES ('pin', 'notes', '1.0.0', FALSE, 0)`)
		tx.Exec(`INSERT INTO applications (id, default_pin, enabled) VALUES ('notes', 'pin', TRUE)`)
		_, err := access.Found(tx, Email(Founder), w.tokens[Founder])
		return err
	})
	return w
}

// Email returns the address of the person with a name.
func Email(name string) string { return name + "@example.com" }

// Caller returns the claim of a person's token.
func (w *Workspace) Caller(name string) access.Caller { return access.NewCaller(w.tokens[name], "") }

// Try commits work, or returns its refusal.
func (w *Workspace) Try(work func(*store.Tx) error) error { return w.Write(w.t.Context(), work) }

// Must commits work.
func (w *Workspace) Must(work func(*store.Tx) error) {
	w.t.Helper()
	if err := w.Try(work); err != nil {
		w.t.Fatal(err)
	}
}

// Exec runs one statement.
func (w *Workspace) Exec(statement string, args ...any) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		tx.Exec(statement, args...)
		return nil
	})
}

// Add adds a member.
func (w *Workspace) Add(name string, role access.Role) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		joined, err := access.AddMember(tx, w.Caller(Founder), access.Newcomer{Email: Email(name), Role: role, Token: true})
		w.tokens[name] = joined.Token
		return err
	})
}

// Change alters a member.
func (w *Workspace) Change(name string, change access.MemberChange) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		_, _, err := access.ChangeMember(tx, w.Caller(Founder), Email(name), change)
		return err
	})
}

// AddCrew makes a crew with these members.
func (w *Workspace) AddCrew(slug string, members ...string) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		_, err := access.Crews.Add(tx, w.Caller(Founder), access.Naming{Slug: slug})
		return err
	})
	for _, name := range members {
		w.SetCrewMember(slug, name, true)
	}
}

// SetCrewMember puts someone into a crew, or takes them out.
func (w *Workspace) SetCrewMember(crew, name string, belongs bool) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		return access.SetCrewMember(tx, w.Caller(Founder), crew, Email(name), belongs)
	})
}

func (w *Workspace) addPage(owner, slug string, fill func(*store.Tx, access.Decision) error) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		spec := page.Spec{Naming: access.Naming{Slug: slug}}
		decision, err := spec.Plan(tx, w.Caller(owner))
		if err != nil {
			return err
		}
		spec.Insert(tx, decision)
		return fill(tx, decision)
	})
}

// AddDocument makes a page whose document is at version 1. It has no content, since rights never depend on any.
func (w *Workspace) AddDocument(owner, slug string, governed bool) {
	w.t.Helper()
	w.addPage(owner, slug, func(tx *store.Tx, decision access.Decision) error {
		tx.Exec(`INSERT INTO documents (page_id, application_id, pin, head, epoch, edited_at, governed)
			VALUES ($1, 'notes', 'pin', 1, 1, $2, $3)`, decision.PageID, tx.Now(), governed)
		page.Filled(tx, decision.PageID)
		return nil
	})
}

// AddPanels makes a page with one panel, which belongs to a crew.
func (w *Workspace) AddPanels(owner, slug, crew string) {
	w.t.Helper()
	w.addPage(owner, slug, func(tx *store.Tx, decision access.Decision) error {
		tx.Exec(`INSERT INTO panels (id, page_id, name, place, application_id, crew_id, registered, sla_seconds, definition)
			SELECT $1, $1, 'panel', 0, 'notes', id, FALSE, 60, '{}' FROM crews WHERE slug = $2`, decision.PageID, crew)
		_, err := page.Redefine(tx, decision, slug, "")
		return err
	})
}

// AdvanceHeads moves every document on by one version.
func (w *Workspace) AdvanceHeads() { w.Exec(`UPDATE documents SET head = head + 1`) }

// To describes a grant to "user/NAME", "crew/SLUG" or "workspace".
func To(subject string, level access.Level) access.GrantRequest {
	request := access.GrantRequest{Level: level}
	request.SubjectType, request.Subject, _ = strings.Cut(subject, "/")
	if request.SubjectType == access.SubjectUser {
		request.Subject = Email(request.Subject)
	}
	return request
}

// Grant issues a grant to a subject, named as for To.
func (w *Workspace) Grant(issuer, slug, subject string, level access.Level) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		_, err := access.IssueGrant(tx, w.Caller(issuer), slug, To(subject, level))
		return err
	})
}

// Revoke takes back what Grant issued.
func (w *Workspace) Revoke(manager, slug, subject string, level access.Level) {
	w.t.Helper()
	w.Must(func(tx *store.Tx) error {
		_, err := access.RevokeGrant(tx, w.Caller(manager), slug, To(subject, level))
		return err
	})
}
