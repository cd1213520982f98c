package document_test

import (
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/clock"
)

// spy is a clock that notices when an edit asks the time for its engine, and can act just then.
type spy struct {
	clock.Clock
	edits atomic.Int64
	act   atomic.Pointer[func()]
}

func (c *spy) Wall() clock.Time {
	stack := string(debug.Stack())
	if strings.Contains(stack, "document.(*Service).draftEdit(") && !strings.Contains(stack, "store.(*Store).Read") {
		c.edits.Add(1)
		if act := c.act.Swap(nil); act != nil {
			(*act)()
		}
	}
	return c.Clock.Wall()
}

func spiedSite(t *testing.T) (site, *spy) {
	t.Parallel()
	h := hosttest.New(t, listPackage(t))
	watching := &spy{Clock: h.Clock}
	h.Config.Clock = watching
	h.Run()
	h.Install(listPackage(t))
	return furnish(t, h, "list&fileName=a.txt", "a b"), watching
}

func TestTheLastCheckEndsWithAnyOtherWrite(t *testing.T) {
	for name, test := range map[string]struct {
		change func(site)
		code   string
	}{
		"grant": {func(s site) {
			s.ada.Do("DELETE /pages/doc/grants?subject_type=user&subject="+s.bob.Email, nil).Want(200)
		}, "not_found"},
		"role": {func(s site) { s.Owner.Do("PATCH /users/"+s.bob.Email, J{"role": "viewer"}).Want(200) }, "forbidden"},
		"page": {func(s site) { s.ada.Do("DELETE /pages/doc", nil) }, "not_found"},
		"lease": {func(s site) {
			admission := s.ada.Do("POST /pages/doc/craft/sessions", J{}).Text("session_token")
			s.ada.With("X-Craft-Session", admission).Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200)
		}, "lease_held"},
	} {
		t.Run(name, func(t *testing.T) {
			s, watching := spiedSite(t)
			s.do(s.bob, set(0, "first"))
			s.do(s.bob, set(0, "second"))
			test.change(s)
			_, err := s.edit(document.Request{Ref: refOf(s.bob)}, set(0, "third"))
			refused(t, err, test.code)
			if edits := watching.edits.Load(); edits != 2 {
				t.Errorf("%d edits reached the engine", edits)
			}
		})
	}
}

func TestARightThatEndsWhileTheEngineWorksCommitsNothing(t *testing.T) {
	s, watching := spiedSite(t)
	s.grant(s.bob, "approve")
	s.do(s.bob, set(1, "B"))
	// Bob may still write, so he passes the fences again, and only the command's own right stops him.
	watching.act.Store(new(func() {
		s.ada.Do("DELETE /pages/doc/grants?subject_type=user&level=approve&subject="+s.bob.Email, nil).Want(200)
	}))
	_, err := s.edit(document.Request{Ref: refOf(s.bob)}, approve(0))
	refused(t, err, "forbidden", "the right approve")
	s.holds("a B")
}

func TestARepeatThatSkipsTheFirstCheckStillGetsItsReceipt(t *testing.T) {
	s, _ := spiedSite(t)
	request := document.Request{Ref: refOf(s.bob), Attempt: "once"}
	for range 3 {
		if receipt, err := s.edit(request, insert(0, "new")); err != nil || receipt.Version != 2 {
			t.Fatalf("got version %d, %v", receipt.Version, err)
		}
	}
	s.holds("new a b")
}
