package access_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/store"
)

const everyRight = "reach preview observe latest original oversee export edit fill rename approve run share manage " +
	"publish move unfile"

var rightNamed = map[string]access.Right{
	"reach": access.Reach, "preview": access.Preview, "observe": access.Observe, "latest": access.ReadPrivate,
	"original": access.ReadOriginal, "oversee": access.Oversee, "export": access.Export, "edit": access.Edit,
	"fill": access.Fill, "rename": access.Rename, "approve": access.Approve, "run": access.Run,
	"share": access.Share, "manage": access.Manage, "publish": access.Publish, "move": access.Move,
	"unfile": access.Unfile,
}

// outcome is a decision in a form that compares and prints. A refusal is the zero outcome.
type outcome struct {
	rights      string
	historyFrom int64
	byRole      bool
}

func decide(tx *store.Tx, caller access.Caller, page string) outcome {
	decision, err := access.Decide(tx, caller, page, access.Reach)
	if err != nil {
		return outcome{}
	}
	held := slices.DeleteFunc(strings.Fields(everyRight), func(name string) bool { return !decision.Can(rightNamed[name]) })
	return outcome{strings.Join(held, " "), decision.HistoryFrom, decision.ByRole}
}

// office is a workspace in which ada owns the document "doc" and the governed one "ledger", and bob has nothing.
type office struct {
	*accesstest.Workspace
	t *testing.T
}

func newOffice(t *testing.T) office {
	t.Parallel()
	o := office{accesstest.New(t), t}
	o.Add("ada", access.Member)
	o.Add("bob", access.Member)
	o.AddDocument("ada", "doc", false)
	o.AddDocument("ada", "ledger", true)
	return o
}

func (o office) want(caller access.Caller, page string, want outcome) {
	o.t.Helper()
	var got outcome
	o.Must(func(tx *store.Tx) error {
		got = decide(tx, caller, page)
		return nil
	})
	if got != want {
		o.t.Errorf("on %s:\n got %+v\nwant %+v", page, got, want)
	}
}

const view = "reach preview observe latest"

func TestWhatEachLevelGives(t *testing.T) {
	o := newOffice(t)
	o.Add("vera", access.Viewer)
	for _, c := range []struct {
		level                      access.Level
		document, governed, viewer string
	}{
		{"produce", "reach", "reach", "reach"},
		{"comment", "reach preview", "reach preview", "reach preview"},
		{"read", "reach preview observe", "reach preview observe", "reach preview observe"},
		{"view", view + " export", view, view},
		{"export", view + " export", view + " export", view + " export"},
		{"approve", view + " export approve", view + " approve", view},
		{"run", view + " export run", view + " run", view},
		{"write", view + " export edit", view + " edit", "reach preview observe"},
	} {
		check := func(name, page, rights string) {
			t.Helper()
			want := outcome{rights: rights}
			if strings.Contains(rights, "latest") {
				want.historyFrom = 1
			}
			o.Grant("ada", page, "user/"+name, c.level)
			o.want(o.Caller(name), page, want)
			o.Revoke("ada", page, "user/"+name, c.level)
			o.want(o.Caller(name), page, outcome{})
		}
		check("bob", "doc", c.document)
		check("bob", "ledger", c.governed)
		check("vera", "ledger", c.viewer)
	}
}

func TestAnAdminsRoleDoesNotOpenAGovernedDocument(t *testing.T) {
	o := newOffice(t)
	admin := o.Caller(accesstest.Founder)
	o.want(admin, "doc", outcome{rights: view + " oversee export manage move unfile", byRole: true})
	o.want(admin, "ledger", outcome{rights: "reach oversee manage move unfile"})
	o.want(o.Caller("ada"), "ledger", outcome{rights: everyRight})

	o.AdvanceHeads()
	o.Grant(accesstest.Founder, "ledger", "user/"+accesstest.Founder, "view")
	o.want(admin, "ledger", outcome{rights: view + " oversee manage move unfile", historyFrom: 2})
}

func TestHistoryStartsWhereAGrantReachedThePerson(t *testing.T) {
	o := newOffice(t)
	bob := o.Caller("bob")
	o.AddCrew("team")
	o.Grant("ada", "ledger", "crew/team", "view")
	o.Grant("ada", "ledger", "crew/team", "write")
	o.AdvanceHeads()
	o.Change("bob", access.MemberChange{Role: access.Viewer})
	o.SetCrewMember("team", "bob", true)
	o.want(bob, "ledger", outcome{rights: view, historyFrom: 2})

	// A promotion starts what the write grant opens, and takes nothing from what the view grant did.
	o.AdvanceHeads()
	o.Change("bob", access.MemberChange{Role: access.Member})
	o.want(bob, "ledger", outcome{rights: view + " edit", historyFrom: 2})
	o.Revoke("ada", "ledger", "crew/team", "view")
	o.want(bob, "ledger", outcome{rights: view + " edit", historyFrom: 3})
}

func TestATokenThatOnlyReadsChangesNothing(t *testing.T) {
	o := newOffice(t)
	var token access.TokenInfo
	o.Must(func(tx *store.Tx) (err error) {
		request := access.TokenRequest{Name: "reports", Scopes: access.Scopes{access.ScopeRead}}
		token, err = access.CreateToken(tx, o.Caller("ada"), request)
		return err
	})
	o.want(access.NewCaller(token.Token, ""), "ledger", outcome{rights: view + " original oversee export"})
}

// startTask returns the claim of an agent that works for someone on a page, from version 1.
func (o office) startTask(name, page string) access.Caller {
	secret := access.NewSecret("task")
	o.Must(func(tx *store.Tx) error {
		decision, err := access.Decide(tx, o.Caller(name), page, access.Reach)
		tx.Exec(`INSERT INTO tasks (id, page_id, user_id, agent_id, agent_name, credential_id,
				instruction, targets, mandate, base_version, created_at, expires_at)
			VALUES ($1, $2, $3, 'agent', 'Clerk', $4, '', '[]', '[]', 1, 0, 0)`,
			store.NewID("task"), decision.PageID, decision.UserID, decision.IssueTaskCredential(tx, secret, 0))
		return err
	})
	return access.NewAgentCaller(secret)
}

func TestWhatAnAgentBorrows(t *testing.T) {
	o := newOffice(t)
	agent := o.startTask("ada", "ledger")
	o.want(agent, "ledger", outcome{rights: "reach observe latest export edit", historyFrom: 1})
	o.want(agent, "doc", outcome{})
	o.want(o.startTask(accesstest.Founder, "doc"), "doc", outcome{})

	for _, level := range []access.Level{"write", "approve", "run"} {
		o.Grant("ada", "ledger", "user/bob", level)
	}
	o.want(o.startTask("bob", "ledger"), "ledger", outcome{rights: "reach observe latest edit", historyFrom: 1})
}

func TestAnEngineIsToldTheRightsOfAGrant(t *testing.T) {
	o := newOffice(t)
	o.Grant("ada", "ledger", "user/bob", "approve")
	o.Must(func(tx *store.Tx) error {
		decision, err := access.Decide(tx, o.Caller("bob"), "ledger", access.Approve)
		if got := decision.Actor().Rights; !slices.Equal(got, []abi.Right{abi.RightView, abi.RightApprove}) {
			t.Errorf("the actor has %v", got)
		}
		return err
	})
}

func TestAHiddenPageIsAsAMissingOne(t *testing.T) {
	o := newOffice(t)
	for _, page := range []string{"doc", "missing", "@missing"} {
		err := o.Try(func(tx *store.Tx) error {
			_, err := access.Decide(tx, o.Caller("bob"), page, access.Edit)
			return err
		})
		if !errors.Is(err, access.ErrNoPage) {
			t.Errorf("%s: %v", page, err)
		}
	}
}

func TestBadGrantsAreRefusedByName(t *testing.T) {
	o := newOffice(t)
	o.Must(func(tx *store.Tx) error {
		_, err := access.Agents.Add(tx, o.Caller(accesstest.Founder), access.Naming{Slug: "clerk"})
		return err
	})
	issue := func(subject string, level access.Level) error {
		return o.Try(func(tx *store.Tx) error {
			_, err := access.IssueGrant(tx, o.Caller("ada"), "doc", accesstest.To(subject, level))
			return err
		})
	}
	pkgtest.Expect(t, issue("user/bob", "own"), "view, export, approve, run", `"own"`)
	pkgtest.Expect(t, issue("user/bob", ""), "level is required")
	pkgtest.Expect(t, issue("agent/clerk", "approve"), "for people")
	pkgtest.Expect(t, issue("agent/clerk", "run"), "for people")
}
