package lease_test

import (
	"errors"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) {
	defer storetest.Stop()
	m.Run()
}

// desk is a workspace in which ada owns "doc", and bob may edit it through his crew.
type desk struct {
	*accesstest.Workspace
	t      *testing.T
	keeper *lease.Keeper
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	w := accesstest.New(t)
	w.Add("ada", access.Member)
	w.Add("bob", access.Member)
	w.AddCrew("team", "bob")
	w.AddDocument("ada", "doc", false)
	w.Grant("ada", "doc", "crew/team", access.LevelWrite)
	return desk{w, t, lease.NewKeeper(w.Store)}
}

func (d desk) ref(name string) lease.Ref { return lease.Ref{Caller: d.Caller(name), Page: "doc"} }

func (d desk) admit(name string) lease.Ref {
	d.t.Helper()
	ref := d.ref(name)
	d.Must(func(tx *store.Tx) error {
		admission, err := ref.Admit(tx)
		ref.Admission = admission.Token
		return err
	})
	return ref
}

func (d desk) acquire(ref lease.Ref) lease.Claim {
	d.t.Helper()
	status, err := d.keeper.Acquire(d.t.Context(), ref)
	if err != nil || !status.Mine {
		d.t.Fatalf("the lease was not acquired: %+v, %v", status, err)
	}
	return lease.Claim{Generation: *status.Generation}
}

func (d desk) openShared(ref lease.Ref) (claim lease.Claim, err error) {
	err = d.Try(func(tx *store.Tx) error {
		session, err := ref.OpenShared(tx, "")
		claim.SharedSession = session.ID
		return err
	})
	return claim, err
}

// write takes a write through the fence, as a commit does.
func (d desk) write(ref lease.Ref, claim lease.Claim) error {
	return d.Try(func(tx *store.Tx) error {
		handle, err := ref.Enter(tx, claim.Mode(), access.ReadPrivate)
		if err != nil {
			return err
		}
		passage, err := handle.Pass(tx, claim)
		if err == nil {
			passage.Commit(tx)
		}
		return err
	})
}

// want checks a refusal's code. Without one, there must be no error.
func (d desk) want(err error, code string) {
	d.t.Helper()
	if code == "" && err != nil || code != "" && !problem.Is(err, code) {
		d.t.Errorf("got %v (%+v), want %q", err, problem.Of(err), code)
	}
}

func second[T any](_ T, err error) error { return err }

func TestTheHolderShutsEveryOtherWriteOut(t *testing.T) {
	d := newDesk(t)
	ada, bob := d.admit("ada"), d.admit("bob")
	shared, err := d.openShared(bob)
	d.want(err, "")
	held := d.acquire(ada)
	d.want(d.write(ada, held), "")
	d.want(d.write(bob, held), lease.Held)
	d.want(d.write(bob, shared), lease.Held)
	d.want(d.write(d.ref("ada"), lease.Claim{}), lease.Held)
	d.want(second(d.keeper.Acquire(t.Context(), bob)), lease.Held)

	d.want(second(d.keeper.Release(t.Context(), ada, held.Generation)), "")
	d.want(d.write(ada, held), lease.Stale)
	d.want(d.write(bob, shared), "")
}

func TestALeaseLapsesUnlessItIsRenewed(t *testing.T) {
	d := newDesk(t)
	ada := d.admit("ada")
	held := d.acquire(ada)
	d.Clock.Advance(lease.Duration - time.Second)
	d.want(second(d.keeper.Renew(t.Context(), ada, held.Generation)), "")
	d.Clock.Advance(lease.Duration - time.Second)
	d.want(d.write(ada, held), "")

	d.Clock.Advance(time.Second)
	d.want(second(d.keeper.Renew(t.Context(), ada, held.Generation)), lease.Stale)
	d.want(d.write(d.ref("bob"), lease.Claim{}), "")
	// That write began a generation, so no clock can bring the old one back.
	d.Clock.Advance(-lease.Duration)
	d.want(d.write(ada, held), lease.Stale)
}

func TestAHandoffBeginsAGeneration(t *testing.T) {
	d := newDesk(t)
	ada, bob := d.admit("ada"), d.admit("bob")
	held := d.acquire(ada)
	ticket, err := store.Writing(t.Context(), d.Store, bob.RequestHandoff)
	d.want(err, "")
	d.want(second(d.keeper.Handoff(t.Context(), ada, held.Generation, "unknown")), "no_such_request")
	d.want(second(d.keeper.Handoff(t.Context(), ada, held.Generation, ticket.RequestID)), "")
	d.want(d.write(ada, held), lease.Held)
	d.want(d.write(bob, held), lease.Stale)
	d.want(d.write(bob, lease.Claim{Generation: held.Generation + 1}), "")
}

func TestAnAdmissionBelongsToOneCredential(t *testing.T) {
	d := newDesk(t)
	borrowed := d.admit("ada")
	borrowed.Caller = d.Caller("bob")
	d.want(second(d.keeper.Acquire(t.Context(), borrowed)), "not_admitted")
}

func TestAChangeOfRightsEndsSessionsForGood(t *testing.T) {
	d := newDesk(t)
	for name, undoAndRedo := range map[string]func(){
		"grant": func() {
			d.Revoke("ada", "doc", "crew/team", access.LevelWrite)
			d.Grant("ada", "doc", "crew/team", access.LevelWrite)
		},
		"crew": func() {
			d.SetCrewMember("team", "bob", false)
			d.SetCrewMember("team", "bob", true)
		},
		"suspension": func() {
			d.Change("bob", access.MemberChange{Suspended: new(true)})
			d.Change("bob", access.MemberChange{Suspended: new(false)})
		},
	} {
		t.Log(name)
		ada, bob := d.admit("ada"), d.admit("bob")
		shared, err := d.openShared(bob)
		d.want(err, "")
		held := d.acquire(bob)
		undoAndRedo()
		d.want(d.write(bob, held), "not_admitted")
		d.want(d.write(d.ref("bob"), shared), "editor_session_expired")
		d.want(d.write(ada, lease.Claim{}), "")
	}
}

func TestRevokingAGrantEndsOnlyItsPeoplesSessions(t *testing.T) {
	d := newDesk(t)
	d.Add("cy", access.Member)
	d.Grant("ada", "doc", "user/cy", access.LevelView)
	d.Grant("ada", "doc", "user/cy", access.LevelRun)
	d.Grant("ada", "doc", "user/ada", access.LevelView)
	ada, bob, cy := d.admit("ada"), d.admit("bob"), d.admit("cy")
	d.Revoke("ada", "doc", "user/cy", access.LevelRun)
	d.Revoke("ada", "doc", "user/ada", access.LevelView)
	d.want(d.write(cy, lease.Claim{}), "not_admitted")
	d.want(d.write(bob, lease.Claim{}), "")
	d.want(d.write(ada, lease.Claim{}), "")
}

func TestAnApproverPassesOnlyWithAOneShotCommand(t *testing.T) {
	d := newDesk(t)
	d.Add("cy", access.Member)
	d.Grant("ada", "doc", "user/cy", access.LevelApprove)
	cy := d.admit("cy")
	d.want(d.write(cy, lease.Claim{}), "")
	d.want(d.write(cy, lease.Claim{Generation: 1}), "forbidden")
	d.want(second(d.keeper.Acquire(t.Context(), cy)), "forbidden")
	d.want(second(d.openShared(cy)), "forbidden")
}

func TestASharedSessionEndsWhenIdleOrUpgraded(t *testing.T) {
	d := newDesk(t)
	bob := d.ref("bob")
	busy, _ := d.openShared(bob)
	idle, _ := d.openShared(bob)
	for range 2 {
		d.Clock.Advance(10 * time.Minute)
		d.want(d.write(bob, busy), "")
	}
	d.want(d.write(bob, idle), "editor_session_expired")
	d.Exec(`UPDATE documents SET epoch = epoch + 1`)
	d.want(d.write(bob, busy), "editor_session_expired")
}

func TestADrainLetsOnlyOpenEditorsWrite(t *testing.T) {
	d := newDesk(t)
	d.Add("cy", access.Member)
	bob := d.ref("bob")
	shared, _ := d.openShared(bob)
	d.Exec(`UPDATE applications SET enabled = FALSE, drain_until = $1`, d.Now().Add(time.Minute))
	d.want(d.write(bob, shared), "")
	d.want(d.write(bob, lease.Claim{}), "app_draining")

	// The mode must not tell an outsider that the page exists.
	err := d.Try(func(tx *store.Tx) error { return second(d.ref("cy").Enter(tx, application.Open, access.Edit)) })
	if !errors.Is(err, access.ErrNoPage) {
		t.Errorf("someone with no grant got %v", err)
	}
}
