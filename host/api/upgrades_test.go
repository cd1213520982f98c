package api_test

import (
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// release makes a package the default, as if it had come with the executable, and lets the host act on that.
func release(t *testing.T, h *hosttest.Host, pkg *craftpkg.Package) {
	h.Tamper(`UPDATE packages SET development = FALSE`)
	h.Tamper(`UPDATE applications SET default_pin = $1`, pkg.Pin)
	pkgtest.Expect(t, h.Documents.UpgradePending(t.Context()))
}

func status(p *Person, slug string) *Reply {
	return p.Do("GET /pages/"+slug+"/craft/status", nil).Want(200)
}

func startBehind(t *testing.T, newer *craftpkg.Package) (*hosttest.Host, *Person) {
	t.Parallel()
	h := hosttest.Start(t, withoutClean(t), newer)
	ada := h.Add("ada", "member")
	create(ada, "doc")
	return h, ada
}

func TestDocumentsFollowTheRelease(t *testing.T) {
	newer := hosttest.Notes(t)
	h, ada := startBehind(t, newer)
	set(ada, "a", "kept").Want(200)
	edited := h.Count(`SELECT edited_at FROM documents`)
	h.Clock.Advance(time.Minute)
	release(t, h, newer)

	status(ada, "doc").Has("enginePin", newer.Pin, "version", "3", "upgradable", nil)
	ada.Do("GET /pages/doc/craft/history", nil).Has("versions.0.kind", "upgrade", "versions.0.actorLabel", "Crafthost")
	export(ada).Holds("a=kept\n")
	verify(ada).Has("ok", true)
	if h.Count(`SELECT edited_at FROM documents`) != edited {
		t.Error("the upgrade counts as an edit")
	}

	ada.Do("POST /pages/doc/craft/restore", J{"version": "2"}).Want(200)
	release(t, h, newer)
	status(ada, "doc").Has("enginePin", withoutClean(t).Pin, "upgradable", true)
	ada.Do("GET /upgrades", nil).Has("total", 1, "documents.0.reason", "restored", "documents.0.to", "1.0.0")
}

func TestAnUpgradeWaitsWhileTheDocumentIsInUse(t *testing.T) {
	newer := hosttest.Notes(t)
	h, ada := startBehind(t, newer)
	session := ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
	release(t, h, newer)
	ada.Do("GET /pages/doc/craft/upgrade", nil).Has("reason", "in_use")

	holder := holding(ada)
	ada.Do("DELETE /pages/doc/craft/editor-sessions/"+session, nil).Want(204)
	release(t, h, newer)
	ada.Do("GET /pages/doc/craft/upgrade", nil).Has("reason", "in_use")

	holder.lease("release").Want(200)
	release(t, h, newer)
	status(ada, "doc").Has("enginePin", newer.Pin)
}

func TestAnAdminsChoiceOfPinMovesNoDocument(t *testing.T) {
	newer := hosttest.Notes(t)
	h, ada := startBehind(t, newer)
	h.Owner.Do("PUT /applications/notes/default", J{"pin": newer.Pin}).Want(200)
	release(t, h, newer)
	status(ada, "doc").Has("version", "1", "upgradable", nil)
}

func TestAnUpgradeThatDiffersOrFailsWaitsForAPerson(t *testing.T) {
	newer := hosttest.Build(t, "testdata/guests/notes-2")
	h, ada := startBehind(t, newer)
	set(ada, "a", "quiet").Want(200)
	create(ada, "poisoned")
	ada.Do("POST /pages/poisoned/craft/edits", setting("poison", "X")).Want(200)
	create(h.Owner, "loud")
	h.Owner.Do("POST /pages/loud/craft/edits", setting("a", "LOUD")).Want(200)
	release(t, h, newer)

	status(h.Owner, "loud").Has("enginePin", newer.Pin)
	h.Add("bob", "member").Do("GET /upgrades", nil).Has("total", 0)
	for _, manager := range []*Person{ada, h.Owner} {
		manager.Do("GET /upgrades", nil).Has("total", 2, "documents.0.reason", "differs", "documents.0.notes.0.message", "quiet is now QUIET",
			"documents.1.slug", "poisoned", "documents.1.reason", "failed")
	}
	h.Owner.Do("GET /audit?action=document.admin_read", nil).Has("#", 2)

	// The notes quote a version that a later editor may not read.
	set(ada, "a", "QUIETER").Want(200)
	addEditor(h, ada, "later").Do("GET /pages/doc/craft/upgrade", nil).Want(200).Lacks("quiet")
	h.Clock.Advance(2 * time.Hour)
	release(t, h, newer)
	status(ada, "doc").Has("enginePin", newer.Pin)
}

func TestAnUpgradeThatCannotBeComparedWaitsForAPerson(t *testing.T) {
	newer := hosttest.Notes(t)
	h, ada := startBehind(t, newer)
	set(ada, "_misbehave", "trap").Want(200)
	release(t, h, newer)
	ada.Do("GET /pages/doc/craft/upgrade", nil).Want(200, "not compared").Has("reason", "differs")
	ada.Do("POST /pages/doc/craft/upgrade", J{}).Want(200).Has("enginePin", newer.Pin)
}
