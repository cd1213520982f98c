package document_test

import (
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestAGovernedDocumentChangesOnlyByCommandsAndUpgrades(t *testing.T) {
	t.Parallel()
	governed := hosttest.Rebuilt(t, listPackage(t), func(m *hosttest.Manifest) { m.Governed = true })
	lax := hosttest.Rebuilt(t, listPackage(t), func(m *hosttest.Manifest) { m.Version = "2.0.0" })
	h := hosttest.New(t, governed, lax)
	h.Run()
	h.Install(governed)
	s := furnish(t, h, "list&fileName=a.txt", "a b")
	s.do(s.bob, set(0, "A"))
	s.ada.Do("POST /documents?slug=forged&applicationId=list", `[{"Text":"a✓"}]`).Want(409).Has("code", "governed")
	s.ada.Do("POST /documents?slug=forged&applicationId=list&fileName=a.json", `[{"Text":"a✓"}]`).Want(409)

	refusesReplacement := func() {
		s.ada.Do("GET /pages/doc/craft/status", nil).Has("governed", true)
		s.ada.Do("POST /pages/doc/craft/replace?fileName=a.txt", "x").Want(409).Has("code", "governed")
		s.ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(409).Has("code", "governed")
		s.holds("A b")
	}
	refusesReplacement()
	h.Install(lax)
	s.Owner.Do("POST /pages/doc/craft/upgrade", J{"pin": lax.Pin}).Want(200).Has("version", "3")
	refusesReplacement()
}

func TestAGovernedDocumentIsClosedToAdminsAndLeavesOnlyByExport(t *testing.T) {
	t.Parallel()
	governed := hosttest.Rebuilt(t, listPackage(t), func(m *hosttest.Manifest) { m.Governed = true })
	s := furnish(t, hosttest.Start(t, governed), "list&fileName=a.txt", "secret")
	s.ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	for _, read := range []string{"view", "shared", "preview", "text", "commits?since=0", "export?fileName=a.txt"} {
		s.Owner.Do("GET /pages/doc/craft/"+read, nil).Want(403).Lacks("secret")
	}
	_, err := s.query(refOf(s.Owner), J{"kind": "actor"})
	refused(t, err, "forbidden")

	blob := s.bob.Do("POST /pages/doc/craft/blobs", "attachment").Want(201).Text("hash")
	files := []string{"export?fileName=a.txt", "export?fileName=a.json", "preview", "blobs/" + blob}
	s.bob.Do("GET /pages/doc/craft/view", nil).Want(200, "secret")
	for _, file := range files {
		s.bob.Do("GET /pages/doc/craft/"+file, nil).Want(403)
	}
	_, err = s.Documents.Read(t.Context(), refOf(s.bob), 0)
	refused(t, err, "forbidden")
	_, err = s.Documents.Candidate(t.Context(), refOf(s.bob), s.propose(s.agent(), 1, set(0, "x")))
	refused(t, err, "forbidden")
	_, err = s.query(refOf(s.bob), J{"kind": "authors"})
	refused(t, err, "forbidden", "the right export")
	_, err = s.Documents.Query(t.Context(), refOf(s.bob), 0, []byte(`{"kind":"actor","kind":"authors"}`))
	refused(t, err, "invalid_request")

	s.grant(s.bob, "export")
	for _, file := range files {
		s.bob.Do("GET /pages/doc/craft/"+file, nil).Want(200)
	}
	_, err = s.edit(document.Request{Ref: refOf(s.Owner)}, set(0, "x"))
	refused(t, err, "forbidden")
}

func TestAnAdminUpgradesAGovernedDocumentWithoutReadingIt(t *testing.T) {
	t.Parallel()
	govern := func(m *hosttest.Manifest) { m.Governed = true }
	older := hosttest.Rebuilt(t, hosttest.Notes(t), govern)
	newer := hosttest.Build(t, "testdata/guests/notes-2")
	s := furnish(t, hosttest.Start(t, older, newer), "notes&fileName=a.txt", "a=secret")
	s.ada.Do("POST /documents?slug=loud&applicationId=notes&fileName=a.txt", "a=LOUD").Want(201)
	s.Tamper(`UPDATE packages SET development = FALSE`)
	s.Tamper(`UPDATE applications SET default_pin = $1`, newer.Pin)
	pkgtest.Expect(t, s.Documents.UpgradePending(t.Context()))

	s.ada.Do("GET /pages/loud/craft/status", nil).Has("enginePin", newer.Pin)
	s.ada.Do("GET /upgrades", nil).Want(200, "secret").Has("total", 1)
	s.Owner.Do("GET /upgrades", nil).Want(200).Has("documents.0.reason", "differs").Lacks("secret")
	for _, dryRun := range []bool{true, false} {
		s.Owner.Do("POST /pages/doc/craft/upgrade", J{"dryRun": dryRun}).Want(200).Has("notes.0.kind", "differs").Lacks("secret")
	}
}
