package access_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/store"
)

var (
	modelPeople = []string{"ada", "bob", "cy", "di", "ed"}
	modelCrews  = []string{"red", "blue"}
	modelRoles  = []access.Role{access.Viewer, access.Member, access.Member, access.Admin}
	modelLevels = []access.Level{"produce", "comment", "read", "view", "export", "approve", "run", "write", "write"}
)

// model is the rules of docs/people.md and docs/pages.md, written plainly and without SQL.
type model struct {
	*accesstest.Workspace
	t      *testing.T
	random *rand.Rand
	// people lacks those who have left.
	people  map[string]*modelPerson
	pages   []*modelPage
	folders []*modelFolder
	head    int64
	search  *search.Service
	// shifts counts the changes of access that moves have made.
	shifts int
}

type modelPerson struct {
	role      access.Role
	suspended bool
	crews     map[string]bool
}

type modelPage struct {
	slug, kind string
	// owner is user/NAME or crew/SLUG.
	owner, panelCrew string
	deleted          bool
	grants           map[grantKey]*modelGrant
	folder           *modelFolder
	// closed is set when it does not inherit.
	closed    bool
	inherited map[passedKey]*modelGrant
}

type grantKey struct {
	subject string
	level   access.Level
}

type modelGrant struct {
	issuer string
	// from is where history starts for each person whom the grant now reaches at its own level.
	from map[string]int64
}

func (m *model) names(subject, name string) bool {
	crew, isCrew := strings.CutPrefix(subject, "crew/")
	return subject == "workspace" || subject == "user/"+name || isCrew && m.people[name].crews[crew]
}

func (m *model) countsAs(name string, level access.Level) access.Level {
	if (level == "write" || level == "own") && m.people[name].role == access.Viewer {
		return "read"
	}
	return level
}

func grantRights(level access.Level, kind string) string {
	const read, view = "reach preview observe", "reach preview observe latest"
	export := map[string]string{"document": " export"}[kind]
	switch {
	case level == "produce":
		return "reach"
	case level == "comment":
		return "reach preview"
	case level == "write" || level == "own":
		return view + " edit" + export
	case level == "read" || kind == "panels":
		return read
	case level == "view":
		return view + export
	}
	return view + " " + string(level) + export
}

func (m *model) expect(name string, p *modelPage) outcome {
	person := m.people[name]
	if person == nil || person.suspended {
		return outcome{}
	}
	var rights []string
	var starts []int64
	give := func(words string, from int64) {
		rights = append(rights, strings.Fields(words)...)
		if strings.Contains(words, "latest") {
			starts = append(starts, from)
		}
	}
	if p.owner == "user/"+name || m.names(p.owner, name) && p.kind != "panels" {
		give(everyRight, 0)
	} else if m.names(p.owner, name) {
		give("reach preview observe latest oversee edit manage move unfile", 0)
	}
	if person.crews[p.panelCrew] {
		give("reach", 0)
	}
	for key, grant := range p.grants {
		if m.names(key.subject, name) {
			give(grantRights(m.countsAs(name, key.level), p.kind), grant.from[name])
		}
	}
	for key, grant := range p.inherited {
		if m.names(key.subject, name) {
			give(grantRights(m.countsAs(name, key.level), p.kind), grant.from[name])
		}
		if m.names(key.subject, name) && (key.level == "write" || key.level == "own") {
			give("unfile", 0)
		}
	}
	var want outcome
	if len(starts) > 0 && p.kind != "panels" {
		want.historyFrom = slices.Min(starts)
	}
	if person.role == access.Admin {
		want.byRole = len(starts) == 0 && p.kind != "governed"
		give(map[string]string{
			"document": "reach oversee manage preview observe latest export",
			"governed": "reach oversee manage",
			"panels":   "reach oversee manage preview observe latest edit publish",
		}[p.kind]+" move unfile", 0)
	}
	unchanging := strings.Fields("reach preview observe latest original oversee export")
	if p.owner == "user/"+name {
		unchanging = append(unchanging, "move", "unfile")
	}
	want.rights = strings.Join(slices.DeleteFunc(strings.Fields(everyRight), func(right string) bool {
		return !slices.Contains(rights, right) || person.role == access.Viewer && !slices.Contains(unchanging, right)
	}), " ")
	return want
}

func (m *model) has(name string, p *modelPage, right string) bool {
	return slices.Contains(strings.Fields(m.expect(name, p).rights), right)
}

// settle ends the grants whose issuers could no longer issue them, and starts the history of those newly reached.
func (m *model) settle() {
	for _, p := range m.pages {
		maps.DeleteFunc(p.grants, func(_ grantKey, grant *modelGrant) bool { return !m.has(grant.issuer, p, "manage") })
		for key, grant := range p.grants {
			m.startHistories(key, grant)
		}
		m.settleInherited(p)
	}
}

func (m *model) startHistories(key grantKey, grant *modelGrant) {
	for _, name := range modelPeople {
		if m.people[name] == nil || !m.names(key.subject, name) || m.countsAs(name, key.level) != key.level {
			delete(grant.from, name)
		} else if grant.from[name] == 0 {
			grant.from[name] = m.head
		}
	}
}

func pick[T any](m *model, choices []T) T { return choices[m.random.IntN(len(choices))] }

// attempt does work that the model allows or refuses, and reports whether it was done.
func (m *model) attempt(allowed bool, work func(*store.Tx) error) bool {
	m.t.Helper()
	if err := m.Try(work); (err == nil) != allowed {
		m.t.Fatalf("the model allows this: %t; the host answered: %v", allowed, err)
	}
	return allowed
}

func (m *model) join(name string) {
	m.people[name] = &modelPerson{role: pick(m, modelRoles), crews: map[string]bool{}}
	m.Add(name, m.people[name].role)
}

func (m *model) changePerson() {
	name := pick(m, modelPeople)
	person := m.people[name]
	switch choice := m.random.IntN(10); {
	case person == nil:
		m.join(name)
	case choice == 0:
		m.remove(name)
	case choice == 1 || person.suspended && choice < 6:
		person.suspended = !person.suspended
		m.Change(name, access.MemberChange{Suspended: &person.suspended})
	case choice < 5:
		person.role = pick(m, modelRoles)
		m.Change(name, access.MemberChange{Role: person.role})
	default:
		crew := pick(m, modelCrews)
		person.crews[crew] = !person.crews[crew]
		m.SetCrewMember(crew, name, person.crews[crew])
	}
}

func (m *model) remove(name string) {
	owns := slices.ContainsFunc(m.pages, func(p *modelPage) bool { return p.owner == "user/"+name && !p.deleted }) ||
		slices.ContainsFunc(m.folders, func(f *modelFolder) bool { return f.owner == "user/"+name })
	if owns && m.random.IntN(2) == 0 && m.handOverAll(name) {
		m.settle()
		owns = false
	}
	removed := m.attempt(!owns, func(tx *store.Tx) error {
		keep := func(*store.Tx, access.Person, string) {}
		return access.RemoveMember(tx, m.Caller(accesstest.Founder), accesstest.Email(name), keep)
	})
	if !removed {
		return
	}
	delete(m.people, name)
	for _, p := range m.pages {
		maps.DeleteFunc(p.grants, func(key grantKey, _ *modelGrant) bool { return key.subject == "user/"+name })
	}
	for _, f := range m.folders {
		maps.DeleteFunc(f.grants, func(key grantKey, _ bool) bool { return key.subject == "user/"+name })
	}
}

// handOverAll has the founder give all of someone's pages and folders to someone else.
func (m *model) handOverAll(name string) bool {
	heir := "user/" + m.likely(m.active)
	to, fit := m.holder(heir)
	if heir == "user/"+name {
		return false
	}
	done := m.attempt(fit, func(tx *store.Tx) error {
		_, err := page.Transfer(tx, m.Caller(accesstest.Founder), page.Handover{From: accesstest.Email(name), To: to})
		return err
	})
	for _, p := range m.pages {
		if done && p.owner == "user/"+name && !p.deleted {
			p.owner = heir
		}
	}
	for _, f := range m.folders {
		if done && f.owner == "user/"+name {
			f.owner = heir
		}
	}
	return done
}

// holder returns how a request names an owner, and whether they can own anything.
func (m *model) holder(owner string) (to string, fit bool) {
	name, isPerson := strings.CutPrefix(owner, "user/")
	if !isPerson {
		return owner, true
	}
	return accesstest.Email(name), m.active(name) && m.people[name].role != access.Viewer
}

func sortedKeys[T any](grants map[grantKey]T) []grantKey {
	return slices.SortedFunc(maps.Keys(grants), func(a, b grantKey) int {
		return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
}

func (m *model) same(what, whose string, got, want []string) {
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		m.t.Errorf("%s of %s: got %q, want %q", what, whose, got, want)
	}
}

func (m *model) changePage() {
	p, other := pick(m, m.pages), pick(m, modelPeople)
	actor := m.likely(func(name string) bool { return m.has(name, p, "manage") })
	subject := pick(m, []string{"user/" + other, "user/" + other, "crew/" + pick(m, modelCrews), "workspace"})
	switch choice := m.random.IntN(16); {
	case m.people[other] == nil:
	case p.deleted || choice == 0:
		m.deleteOrRecover(actor, p)
	case choice == 1 && subject != "workspace":
		m.transfer(actor, p, subject)
	case choice < 5:
		m.revoke(actor, p)
	default:
		m.grant(actor, p, grantKey{subject, pick(m, modelLevels)})
	}
}

func (m *model) grant(actor string, p *modelPage, key grantKey) {
	issued := m.attempt(m.has(actor, p, "manage"), func(tx *store.Tx) error {
		_, err := access.IssueGrant(tx, m.Caller(actor), p.slug, accesstest.To(key.subject, key.level))
		return err
	})
	if !issued {
		return
	}
	if p.grants[key] == nil {
		p.grants[key] = &modelGrant{from: map[string]int64{}}
	}
	p.grants[key].issuer = actor
}

func (m *model) revoke(actor string, p *modelPage) {
	if len(p.grants) == 0 || !m.has(actor, p, "manage") {
		return
	}
	key := pick(m, sortedKeys(p.grants))
	m.Revoke(actor, p.slug, key.subject, key.level)
	delete(p.grants, key)
}

func (m *model) deleteOrRecover(actor string, p *modelPage) {
	done := m.attempt(m.has(actor, p, "manage"), func(tx *store.Tx) error {
		if !p.deleted {
			return page.Delete(tx, m.Caller(actor), p.slug)
		}
		_, err := page.Recover(tx, m.Caller(actor), p.slug, "")
		return err
	})
	if !done {
		return
	}
	p.deleted = !p.deleted
	if name, isPerson := strings.CutPrefix(p.owner, "user/"); isPerson && m.people[name] == nil {
		p.owner = "user/" + actor
	}
}

func (m *model) transfer(actor string, p *modelPage, owner string) {
	to, fit := m.holder(owner)
	allowed := fit && m.has(actor, p, "manage") && (p.kind != "panels" || m.has(actor, p, "publish"))
	done := m.attempt(allowed, func(tx *store.Tx) error {
		_, err := page.Transfer(tx, m.Caller(actor), page.Handover{Page: p.slug, To: to})
		return err
	})
	if done {
		p.owner = owner
	}
}

// compare checks a person's decisions and listings, and the condition for one right, against the model.
func (m *model) compare(tx *store.Tx, name, right string) {
	var live, deleted, holding []string
	for _, p := range m.pages {
		want := m.expect(name, p)
		if m.has(name, p, right) {
			holding = append(holding, p.slug)
		}
		if p.deleted && m.has(name, p, "oversee") {
			deleted = append(deleted, p.slug)
		}
		if p.deleted {
			want = outcome{}
		} else if want.rights != "" {
			live = append(live, p.slug)
		}
		if got := decide(tx, m.Caller(name), p.slug); got != want {
			m.t.Errorf("%s on %s:\n got %+v\nwant %+v", name, p.slug, got, want)
		}
	}
	m.same("the list", name, listed(tx, m.Caller(name), page.Filter{}), live)
	m.same("the deleted list", name, listed(tx, m.Caller(name), page.Filter{Deleted: true}), deleted)
	if person, err := access.Enter(tx, m.Caller(name), access.Browse); err == nil {
		query := `SELECT p.slug FROM pages p WHERE ` + access.Holds(rightNamed[right])
		m.same("the pages with "+right, name, store.Column[string](tx.Query(query, person.Arguments()...)), holding)
	}
}

func listed(tx *store.Tx, caller access.Caller, filter page.Filter) (slugs []string) {
	pages, _, _ := page.List(tx, caller, filter) // Someone who is refused lists nothing.
	for _, p := range pages {
		slugs = append(slugs, p.Slug)
	}
	return slugs
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{
		Workspace: accesstest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0)),
		people: map[string]*modelPerson{}, head: 1,
	}
	for _, crew := range modelCrews {
		m.AddCrew(crew)
	}
	for i, kind := range []string{"document", "document", "governed", "panels", "panels"} {
		name := modelPeople[i]
		m.people[name] = &modelPerson{role: access.Member, crews: map[string]bool{}}
		m.Add(name, access.Member)
		p := &modelPage{slug: fmt.Sprint(kind, i), kind: kind, owner: "user/" + name, grants: map[grantKey]*modelGrant{}}
		m.pages = append(m.pages, p)
		if kind == "panels" {
			p.panelCrew = pick(m, modelCrews)
			m.AddPanels(name, p.slug, p.panelCrew)
		} else {
			m.AddDocument(name, p.slug, kind == "governed")
		}
	}
	m.openSearch()
	return m
}

func TestDecidingListingAndSearchingAgreeWithAPlainModel(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, seed)
			for step := range 400 {
				m.head++
				m.AdvanceHeads()
				pick(m, []func(){m.changePerson, m.changePage, m.changeFolder, m.filePage})()
				m.settle()
				name := pick(m, modelPeople)
				m.Must(func(tx *store.Tx) error {
					m.compare(tx, name, pick(m, strings.Fields(everyRight)))
					m.compareFolders(tx, name)
					m.compareReport(tx, pick(m, m.pages))
					return nil
				})
				if step%4 == 0 {
					m.compareSearch(name)
				}
				if t.Failed() {
					t.Fatalf("after step %d", step)
				}
			}
			if m.shifts < 10 {
				t.Errorf("moves changed someone's access only %d times, which shows too little", m.shifts)
			}
		})
	}
}
