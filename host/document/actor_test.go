package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestAnEngineIsToldWhoAsks(t *testing.T) {
	s := listSite(t)
	person, err := s.query(refOf(s.bob), J{"kind": "actor"})
	if want := fmt.Sprintf(`{"id":%q,"kind":"human","rights":["view","export","write"]}`, s.bob.ID); err != nil || person != want {
		t.Errorf("got %s, %v; want %s", person, err, want)
	}
	agent, err := s.query(s.agent(), J{"kind": "actor"})
	want := fmt.Sprintf(`"kind":"agent","for":%q`, s.ada.ID)
	if err != nil || !strings.Contains(agent, want) || strings.Contains(agent, "approve") || strings.Contains(agent, "manage") {
		t.Errorf("the agent is %s, %v", agent, err)
	}
}

func TestTheActorIsHashedAndReplayedAndItsNameCanBeErased(t *testing.T) {
	s := listSite(t)
	s.do(s.bob, set(0, "A"))
	s.ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	s.ada.Do("GET /pages/doc/craft/shared", nil).Want(200, "by bob,")
	s.Owner.Do("POST /users/"+s.bob.ID+"/erase", nil).Want(204)
	s.ada.Do("GET /pages/doc/craft/shared", nil).Want(200, "by Erased person,")
	s.ada.Do("GET /pages/doc/craft/view", nil).Want(200, "by Erased person,")
	s.Run()
	s.ada.Do("GET /pages/doc/craft/view", nil).Want(200, "by Erased person,")
	s.holds("A b c d")

	s.Tamper(`UPDATE revisions SET effects = REPLACE(effects, $1, $2) WHERE version = 2`, s.bob.ID, s.ada.ID)
	s.ada.Do("POST /pages/doc/craft/verify", nil).Want(200, "do not match their hash")
}

func TestAnEngineGetsNoNameFromAnotherWorkspace(t *testing.T) {
	s := listSite(t)
	gone := s.Add("gone", "member")
	s.Owner.Do("DELETE /users/"+gone.ID, nil).Want(204)
	s.ada.Do("POST /pages/doc/craft/replace", encode([]J{{"By": gone.ID}, {"By": s.bob.ID}})).Want(200)
	if names, err := s.query(refOf(s.ada), J{"kind": "authors"}); err != nil || names != `["","bob"]` {
		t.Errorf("the names are %s, %v", names, err)
	}
}

func TestEachOperationNeedsItsRight(t *testing.T) {
	s := listSite(t)
	reviewer, viewer := s.grant(s.Add("reviewer", "member"), "approve"), s.grant(s.Add("viewer", "member"), "view")
	s.do(s.ada, set(0, "A"))
	for person, commands := range map[*hosttest.Person][]J{
		s.bob: {set(1, "B"), approve(0)}, reviewer: {approve(0), set(1, "B")}, viewer: {approve(0)}, s.Owner: {approve(0)},
	} {
		_, err := s.edit(document.Request{Ref: refOf(person)}, commands...)
		refused(t, err, "forbidden")
	}
	_, err := s.edit(document.Request{Ref: s.agent()}, approve(1))
	refused(t, err, "forbidden", "the right approve")
	_, err = s.edit(document.Request{Ref: refOf(s.ada)}, approve(0))
	refused(t, err, "engine_forbidden", "you wrote this row", `"details":{"why":"author"}`)

	s.do(reviewer, approve(0))
	_, err = s.edit(document.Request{Ref: refOf(reviewer)}, approve(0))
	refused(t, err, "engine_conflict", "approved already")
	s.holds("A✓ b c d")
}

func TestAnEngineReadsItsOwnFilesAndNoOthers(t *testing.T) {
	t.Parallel()
	list := listPackage(t)
	pkg, err := craftpkg.New(*list.Manifest, map[string][]byte{craftpkg.ModuleName: list.Module(), "fonts/a.txt": []byte("glyphs")})
	pkgtest.Expect(t, err)
	s := furnish(t, hosttest.Start(t, pkg), "list", "")
	if font, err := s.query(refOf(s.ada), J{"kind": "file", "path": "fonts/a.txt"}); err != nil || font != `"glyphs"` {
		t.Errorf("the file holds %s, %v", font, err)
	}
	_, err = s.query(refOf(s.ada), J{"kind": "file", "path": "fonts/b.txt"})
	refused(t, err, "engine_malformed_reply")
}
