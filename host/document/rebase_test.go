package document_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestARebasedEditFollowsItsRow(t *testing.T) {
	s := listSite(t)
	s.do(s.bob, insert(0, "new"))
	s.do(s.bob, remove(2))
	s.do(s.bob, insert(1, "newer"))

	_, err := s.edit(document.Request{Ref: refOf(s.ada), Base: 1}, set(2, "C"))
	refused(t, err, "precondition_failed", `"snapshot_required":true`)
	_, err = s.edit(document.Request{Ref: refOf(s.ada), Base: 1, Claim: s.session(s.ada)}, set(2, "C"))
	refused(t, err, "precondition_failed", "rearranged", `"snapshot_required":true`)
	_, err = s.edit(rebased(refOf(s.ada), 0), set(2, "C"))
	refused(t, err, "invalid_request", "--base")

	request := rebased(refOf(s.ada), 1)
	request.Attempt = "once"
	for range 2 {
		receipt, err := s.edit(request, set(2, "C"))
		pkgtest.Expect(t, err)
		if receipt.Version != 5 || string(receipt.Rebased) != `[{"kind":"set","row":3,"text":"C"}]` {
			t.Fatalf("version %d has the commands %s", receipt.Version, receipt.Rebased)
		}
	}
	s.holds("new newer a C d")
}

func TestAClashSaysWhatHappenedAndWhere(t *testing.T) {
	s := listSite(t)
	s.do(s.bob, set(2, "theirs"))
	s.do(s.bob, remove(0))
	_, err := s.edit(rebased(refOf(s.ada), 1), set(3, "fine"), set(2, "mine"))
	refused(t, err, "precondition_failed", "bob changed 1 at version 2", `"value":"theirs"`, `"command":1`, `"snapshot_required":false`)
	_, err = s.edit(rebased(refOf(s.ada), 1), set(0, "mine"))
	refused(t, err, "precondition_failed", "is gone", "bob, at version 3", `"gone":true`)
	s.holds("b theirs d")
}

func TestAWindowFollowsItsOwnMovesAndNeverClashesWithItself(t *testing.T) {
	s := listSite(t)
	window := rebased(refOf(s.ada), 1)
	window.Claim = s.session(s.ada)
	s.do(s.bob, set(3, "theirs"))
	for _, command := range []J{insert(0, "mine"), set(0, "first"), set(0, "second")} {
		_, err := s.edit(window, command)
		pkgtest.Expect(t, err)
	}
	_, err := s.edit(window, set(3, "over theirs"))
	refused(t, err, "precondition_failed", "bob changed 4")
	_, err = s.edit(rebased(refOf(s.ada), 1), set(0, "from elsewhere"))
	refused(t, err, "precondition_failed", "ada changed 1")
	s.holds("mine second b c theirs")
}

func TestARebaseStopsAtWhatItCannotSee(t *testing.T) {
	s := listSite(t)
	s.do(s.bob, insert(0, "new"))
	late := s.grant(s.Add("late", "member"), "write")
	s.do(s.bob, insert(0, "newer"))
	_, err := s.edit(rebased(refOf(late), 1), set(0, "x"))
	refused(t, err, "precondition_failed", "no longer kept")
	_, err = s.edit(rebased(refOf(s.ada), 9), set(0, "x"))
	refused(t, err, "precondition_failed", "based on version 9")

	s.ada.Do("PUT /pages/doc/craft/shared", J{"version": "2"}).Want(200)
	s.do(s.bob, insert(0, "newest"))
	s.ada.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "4"}).Want(200)
	_, err = s.edit(rebased(refOf(s.ada), 1), set(0, "x"))
	refused(t, err, "precondition_failed", "no longer kept")

	s.bob.Do("POST /pages/doc/craft/replace?fileName=a.txt", "x y").Want(200)
	_, err = s.edit(rebased(refOf(s.ada), 4), set(0, "x"))
	refused(t, err, "precondition_failed", "replaced the whole document")
}

func TestARebaseReachesPastASharedSessionsLag(t *testing.T) {
	s := listSite(t)
	for range 150 {
		s.do(s.bob, insert(0, "new"))
		s.do(s.bob, remove(0))
	}
	s.do(s.bob, insert(0, "new"))
	_, err := s.edit(rebased(refOf(s.ada), 1), set(0, "A"))
	pkgtest.Expect(t, err)
	s.holds("new A b c d")
}

func TestARebaseOverTooManyChangesAsksForANewRead(t *testing.T) {
	s := listSite(t)
	s.do(s.bob, set(0, "A"))
	region := abi.Region{Scope: strings.Repeat("x", abi.MaxScopeBytes)}
	written := slices.Repeat([]abi.Region{region}, abi.MaxChangesBytes/abi.MaxScopeBytes)
	s.Tamper(`UPDATE revisions SET effects = $1 WHERE version = 2`, string(encode(J{"written": written})))
	_, err := s.edit(rebased(refOf(s.ada), 1), set(1, "B"))
	refused(t, err, "precondition_failed", "too much has changed", `"snapshot_required":true`)
}

func TestAnEngineWithoutRebaseIsComparedByRegion(t *testing.T) {
	t.Parallel()
	s := furnish(t, hosttest.Start(t, hosttest.Notes(t)), "notes&fileName=a.txt", "a=1")
	s.do(s.bob, J{"kind": "set", "key": "a", "text": "2"})
	_, err := s.edit(rebased(refOf(s.bob), 1), J{"kind": "set", "key": "a", "text": "2"})
	refused(t, err, "precondition_failed")
	_, err = s.edit(rebased(refOf(s.ada), 1), J{"kind": "set", "key": "b", "text": "3"})
	pkgtest.Expect(t, err)
	s.holds("a=2\nb=3\n")
}

func TestALyingGuestFailsOneRequestAndChangesNothing(t *testing.T) {
	s := listSite(t)
	agent := s.agent("2")
	s.do(s.bob, insert(0, "new"))
	for _, lie := range []string{"sizes", "order", "inverted", "many", "result", "details", "name", "file", "again"} {
		_, err := s.edit(document.Request{Ref: refOf(s.ada)}, set(1, "lie "+lie))
		refused(t, err, "engine_malformed_reply", "nothing was changed")
		s.holds("new a b c d")
	}
	// Ada has the right to approve, and did not ask to.
	for _, lie := range []string{"approve", "unknown", "broken", "version"} {
		_, err := s.edit(rebased(refOf(s.ada), 1), set(1, "lie "+lie))
		refused(t, err, "engine_malformed_reply", "nothing was changed")
		s.holds("new a b c d")
	}
	_, err := s.edit(rebased(agent, 1), set(2, "lie elsewhere"))
	refused(t, err, "effect_out_of_mandate")
	s.holds("new a b c d")
	if receipt := s.do(s.bob, set(0, "next")); receipt.Version != 3 {
		t.Errorf("the next version is %d", receipt.Version)
	}
}
