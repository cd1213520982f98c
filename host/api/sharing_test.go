package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// typeAndClear leaves a secret in the history, and returns its version.
func typeAndClear(p *Person) string {
	version := set(p, "a", secret).Want(200).Text("version")
	set(p, "a", "").Want(200)
	return version
}

func wantHistoryAfter(editor *Person, version string) {
	exportVersion(editor, version).Want(404)
	editor.Do("GET /pages/doc/craft/diff?from="+version, nil).Want(404)
	editor.Do("GET /pages/doc/craft/view?version="+version, nil).Want(404)
	editor.Do("POST /pages/doc/craft/restore", J{"version": version}).Want(404)
	editor.Do("POST /pages/doc/craft/query", J{"version": version, "query": J{"kind": "get", "key": "a"}}).Want(404)
	editor.Do("GET /pages/doc/craft/commits?since="+version, nil).Want(410)
	editor.Do("GET /pages/doc/craft/history", nil).Has("versions.#", 1)
	export(editor).Holds("a=\n")
}

func TestHistoryStartsAtEachPersonsOwnGrant(t *testing.T) {
	h, ada := startWithDocument(t)
	steady, former := addEditor(h, ada, "steady"), addEditor(h, ada, "former")
	revoke(ada, former)
	version := typeAndClear(ada)

	wantHistoryAfter(addEditor(h, ada, "later"), version)
	grant(ada, former, "write")
	wantHistoryAfter(former, version)
	grant(ada, steady, "write")
	exportVersion(steady, version).Holds("a=" + secret + "\n")
	exportVersion(ada, version).Holds("a=" + secret + "\n")
}

func TestHistoryStartsWhenAGrantReachesThePerson(t *testing.T) {
	h, ada := startWithDocument(t)
	h.Owner.Do("POST /crews", J{"slug": "team"}).Want(201)
	joiner, founder, viewer := h.Add("joiner", "member"), h.Add("founder", "member"), h.Add("viewer", "viewer")
	h.Owner.Do("PUT /crews/team/members/"+founder.Email, nil).Want(204)
	ada.Do("PUT /pages/doc/grants", J{"subject_type": "crew", "subject": "team", "level": "write"}).Want(200)
	grant(ada, viewer, "write")
	version := typeAndClear(ada)

	h.Owner.Do("PUT /crews/team/members/"+joiner.Email, nil).Want(204)
	wantHistoryAfter(joiner, version)
	h.Owner.Do("PATCH /users/"+viewer.Email, J{"role": "member"}).Want(200)
	wantHistoryAfter(viewer, version)

	ada.Do("PUT /pages/doc/grants", J{"subject_type": "workspace", "level": "write"}).Want(200)
	exportVersion(founder, version).Want(200)
	version = typeAndClear(ada)
	wantHistoryAfter(h.Add("newcomer", "member"), version)
}

// sharedWithReader gives "doc" a drawn and a concealed entry, and returns someone with a read grant.
func sharedWithReader(h *hosttest.Host, ada *Person) *Person {
	set(ada, "a", "shown").Want(200)
	set(ada, "_b", secret).Want(200)
	reader := h.Add("reader", "member")
	grant(ada, reader, "read")
	return reader
}

func preview(p *Person) *Reply { return p.Do("GET /pages/doc/craft/preview", nil) }

func TestReadersGetTheCleanedCopy(t *testing.T) {
	h, ada := startWithDocument(t)
	reader := sharedWithReader(h, ada)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200).Has("version", "3")
	preview(reader).Holds(native("shown")).Has("version", "3")
	reader.Do("GET /pages/doc/craft/shared", nil).Want(200, "a: shown")

	ada.Do("PUT /pages/doc/craft/shared", J{"withConcealed": true}).Want(200)
	ada.Do("GET /pages/doc/craft/status", nil).Has("sharesConcealed", true)
	if !strings.Contains(preview(reader).Content(), secret) {
		t.Error("the owner chose to share what is concealed, and the reader did not get it")
	}
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	h.Run()
	preview(reader).Holds(native("shown"))

	// Being able to edit later versions does not open the one behind the copy.
	set(ada, "_b", "").Want(200)
	grant(ada, reader, "write")
	exportVersion(reader, 3).Want(404)
	preview(reader).Holds(native("shown"))
}

func withoutClean(t *testing.T) *craftpkg.Package {
	return hosttest.Rebuilt(t, hosttest.Notes(t), func(m *hosttest.Manifest) {
		m.Version = "0.9.0"
		m.Capabilities = slices.DeleteFunc(slices.Clone(m.Capabilities), func(call abi.Call) bool { return call == abi.Clean })
	})
}

func TestSharingWhatNoEngineCanCleanTakesTheOwnersChoice(t *testing.T) {
	t.Parallel()
	older := withoutClean(t)
	h := hosttest.Start(t, older, hosttest.Notes(t))
	ada := h.Add("ada", "member")
	create(ada, "doc")
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	reader := sharedWithReader(h, ada)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(409, "cannot_clean", "_b", "--with-concealed")
	preview(reader).Has("version", "1")

	// A version that was shared before there was any cleaning is closed until an engine can do it.
	h.Tamper(`UPDATE documents SET shared_version = 3`)
	preview(reader).Want(409, "cannot_clean").Lacks("_b")
	h.Owner.Do("PUT /applications/notes/default", J{"pin": hosttest.Notes(t).Pin}).Want(200)
	preview(reader).Holds(native("shown")).Has("enginePin", hosttest.Notes(t).Pin)
}

func TestAReleasedPackageCleansThoughItIsNotTheDefault(t *testing.T) {
	t.Parallel()
	h := hosttest.Start(t, withoutClean(t), hosttest.Notes(t))
	h.Owner.Do("PUT /applications/notes/default", J{"pin": withoutClean(t).Pin}).Want(200)
	h.Tamper(`UPDATE packages SET development = FALSE`)
	ada := h.Add("ada", "member")
	create(ada, "doc")
	reader := sharedWithReader(h, ada)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	preview(reader).Holds(native("shown"))
}

func TestAnEnginesRefusalToCleanReachesOnlyTheOwner(t *testing.T) {
	h, ada := startWithDocument(t)
	reader := sharedWithReader(h, ada)
	set(ada, "_stubborn", secret).Want(200)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(422, secret)
	preview(reader).Want(404)
	h.Tamper(`UPDATE documents SET shared_version = 4`)
	preview(reader).Want(409).Lacks(secret)
}
