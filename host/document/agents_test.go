package document_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestAMandateFollowsMoves(t *testing.T) {
	s := listSite(t)
	agent := s.agent("2")
	s.do(s.bob, insert(0, "new"))
	targets, err := s.Documents.MovedTargets(t.Context(), agent)
	if err != nil || !slices.Equal(targets, []string{"3"}) {
		t.Fatalf("the targets are %v, %v", targets, err)
	}
	for _, outside := range []J{set(2, "where it was"), remove(3)} {
		_, err = s.edit(document.Request{Ref: agent}, outside)
		refused(t, err, "effect_out_of_mandate")
	}
	_, err = s.edit(document.Request{Ref: agent}, set(3, "C"))
	pkgtest.Expect(t, err)
	s.holds("new a b C d")

	s.do(s.bob, remove(3))
	_, err = s.edit(document.Request{Ref: agent}, set(3, "D"))
	refused(t, err, "precondition_failed", "mandate_moved", "removed at version 4")
}

func TestAMandateIsLostWithTheVersionsThatMovedIt(t *testing.T) {
	s := listSite(t)
	agent := s.agent("2")
	s.do(s.bob, insert(0, "new"))
	s.do(s.bob, set(0, "newer"))
	s.ada.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "3"}).Want(200)
	_, err := s.edit(document.Request{Ref: agent}, set(2, "where it was"))
	refused(t, err, "precondition_failed", "mandate_moved")
}

func TestAReadSetFollowsMoves(t *testing.T) {
	s := listSite(t)
	agent := s.agent()
	derive := func(reads ...document.Read) error {
		request := rebased(agent, 1)
		request.ReadSet = reads
		_, err := s.edit(request, set(3, "derived"))
		return err
	}
	s.do(s.bob, insert(0, "new"))
	s.do(s.bob, set(1, "A"))
	s.do(s.bob, insert(3, "between"))
	// Row 1 was written, but it is not the row that was read under that number.
	pkgtest.Expect(t, derive(document.Read{Address: "1", Version: 1}, document.Read{Address: "1", Version: 3}))
	refused(t, derive(document.Read{Address: "0", Version: 1}), "precondition_failed", "read_set_changed", "version 3")
	refused(t, derive(document.Read{Address: "1:2", Version: 1}), "precondition_failed", "read_set_changed", "version 4")
	s.do(s.bob, remove(2))
	refused(t, derive(document.Read{Address: "1:2", Version: 4}), "precondition_failed", "read_set_changed", "version 6")
	s.holds("new A between c derived")
}

func (s site) propose(agent lease.Ref, base int64, commands ...J) string {
	s.t.Helper()
	offer := document.Offer{RequestID: string(encode(commands)), Base: base, Commands: encode(commands)}
	proposal, err := s.Documents.Propose(s.t.Context(), agent, offer)
	pkgtest.Expect(s.t, err)
	return proposal.ID
}

func (s site) review(id string) document.Review {
	s.t.Helper()
	review, err := s.Documents.Review(s.t.Context(), refOf(s.bob), id)
	pkgtest.Expect(s.t, err)
	return review
}

func (s site) accept(id, drawn string) error {
	_, err := s.Documents.Accept(s.t.Context(), document.Request{Ref: refOf(s.bob)}, id, drawn)
	return err
}

func TestProposalsOnDifferentRowsAreAllAccepted(t *testing.T) {
	s := listSite(t)
	agent := s.agent()
	first, second, rival := s.propose(agent, 1, insert(0, "new")), s.propose(agent, 1, set(2, "C")), s.propose(agent, 1, set(2, "rival"))
	pkgtest.Expect(t, s.accept(first, ""))
	pkgtest.Expect(t, s.accept(second, ""))
	refused(t, s.accept(rival, ""), "stale", "bob (proposed by Scribe) changed 3 at version 3")
	refused(t, s.accept(second, ""), "already_decided")
	s.holds("new a b C d")
	authors, err := s.query(refOf(s.ada), J{"kind": "authors"})
	if err != nil || authors != `["Scribe","","","Scribe",""]` {
		t.Errorf("the authors are %s, %v", authors, err)
	}
	s.bob.Do("GET /pages/doc/craft/commits?since=2", nil).Has("commits.0.own", false, "commits.0.commands.0.row", 3)
}

func TestAcceptingCommitsWhatWasDrawnOrNothing(t *testing.T) {
	s := listSite(t)
	id := s.propose(s.agent("2"), 1, set(2, "C"))
	seen := s.review(id)
	s.do(s.ada, insert(2, "new"))
	refused(t, s.accept(id, seen.Drawn), "review_again")
	s.holds("a b new c d")

	seen = s.review(id)
	if seen.Version != 2 || !strings.Contains(seen.HTML, "C after new") {
		t.Fatalf("version %d is drawn as %s", seen.Version, seen.HTML)
	}
	s.do(s.ada, set(0, "out of sight"))
	pkgtest.Expect(t, s.accept(id, seen.Drawn))
	s.holds("out of sight b new C d")
}

func TestAnAcceptedProposalIsStillHeldToItsMandate(t *testing.T) {
	s := listSite(t)
	id := s.propose(s.agent("2"), 1, set(2, "lie elsewhere"))
	s.do(s.ada, insert(1, "new"))
	refused(t, s.accept(id, ""), "stale", "outside the targets")
	s.holds("a new b c d")
}

func TestAProposalWithTargetsOutlivesARestoreOfItsBase(t *testing.T) {
	s := listSite(t)
	id := s.propose(s.agent("2"), 1, set(2, "C"))
	s.do(s.ada, remove(0))
	s.ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(200)
	s.do(s.ada, insert(0, "new"))
	pkgtest.Expect(t, s.accept(id, ""))
	s.holds("new a b C d")
}

func TestCompactionCountsTheProposalsThatItDeletesAndLeavesTheRestWhole(t *testing.T) {
	s := listSite(t)
	agent := s.agent("2")
	deleted := s.propose(agent, 1, set(2, "early"))
	s.do(s.ada, insert(0, "new"))
	kept, lying := s.propose(agent, 2, set(3, "C")), s.propose(agent, 2, set(3, "lie elsewhere"))
	s.do(s.ada, insert(1, "newer"))
	for _, dryRun := range []bool{true, false} {
		s.ada.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "2", "dryRun": dryRun}).Has("openProposals", 1)
	}
	refused(t, s.accept(deleted, ""), "not_found")
	refused(t, s.accept(lying, ""), "stale", "outside the targets")
	pkgtest.Expect(t, s.accept(kept, ""))
	s.holds("new newer a b C d")
}

func TestAProposalThatCannotBeDrawnIsNotStale(t *testing.T) {
	t.Parallel()
	blind := hosttest.Rebuilt(t, listPackage(t), func(m *hosttest.Manifest) {
		m.Capabilities = slices.DeleteFunc(slices.Clone(m.Capabilities), func(c abi.Call) bool { return c == abi.Diff })
	})
	s := furnish(t, hosttest.Start(t, blind), "list&fileName=a.txt", "a b")
	id := s.propose(s.agent(), 1, set(0, "A"))
	refused(t, s.accept(id, "some drawing"), "review_again")
	pkgtest.Expect(t, s.accept(id, ""))
	s.holds("A b")
}
