package access_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/library/folder"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

const mostFolders = 6

// modelFolder is the rules of docs/folders.md. The nil folder is the top.
type modelFolder struct {
	slug, owner string
	parent      *modelFolder
	grants      map[grantKey]bool
}

// passedKey is a grant as one folder passes it down.
type passedKey struct {
	grantKey
	folder string
}

func (f *modelFolder) name() string {
	if f == nil {
		return page.Unfiled
	}
	return f.slug
}

func (f *modelFolder) passes() (keys []passedKey) {
	for ; f != nil; f = f.parent {
		keys = append(keys, passedKey{grantKey{f.owner, "own"}, f.slug})
		for key := range f.grants {
			keys = append(keys, passedKey{key, f.slug})
		}
	}
	return keys
}

func (f *modelFolder) liesIn(other *modelFolder) bool {
	return f != nil && (f == other || f.parent.liesIn(other))
}

func (m *model) active(name string) bool { return m.people[name] != nil && !m.people[name].suspended }

// levelsOn returns a person's levels on a folder, in order.
func (m *model) levelsOn(name string, f *modelFolder) (levels []string) {
	for _, key := range f.passes() {
		if m.active(name) && m.names(key.subject, name) {
			levels = append(levels, string(m.countsAs(name, key.level)))
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// may reports whether a person may reach, edit or manage a folder.
func (m *model) may(name string, f *modelFolder, act string) bool {
	levels := m.levelsOn(name, f)
	switch {
	case !m.active(name):
		return false
	case m.people[name].role == access.Admin:
		return true
	case act == "reach":
		return len(levels) > 0
	}
	return slices.Contains(levels, "own") || act == "edit" && slices.Contains(levels, "write")
}

// settleInherited gives a page the grants that now reach it, and keeps the history of those that did before.
func (m *model) settleInherited(p *modelPage) {
	now := map[passedKey]*modelGrant{}
	for _, key := range p.folder.passes() {
		if p.closed {
			break
		}
		now[key] = p.inherited[key]
		if now[key] == nil {
			now[key] = &modelGrant{from: map[string]int64{}}
		}
		m.startHistories(key.grantKey, now[key])
	}
	p.inherited = now
}

// likely picks someone who passes a test, more often than not.
func (m *model) likely(passes func(name string) bool) string {
	name := pick(m, modelPeople)
	for try := 0; try < 4 && !passes(name); try++ {
		name = pick(m, modelPeople)
	}
	return name
}

func (m *model) anyPlace() *modelFolder { return pick(m, append([]*modelFolder{nil}, m.folders...)) }

func (m *model) changeFolder() {
	if len(m.folders) < 2+m.random.IntN(mostFolders-1) {
		m.createFolder()
		return
	}
	f, other := pick(m, m.folders), pick(m, modelPeople)
	actor := m.likely(func(name string) bool { return m.may(name, f, "manage") })
	subject := pick(m, []string{"user/" + other, "user/" + other, "crew/" + pick(m, modelCrews), "workspace"})
	switch choice := m.random.IntN(12); {
	case m.people[other] == nil:
	case choice == 0:
		m.deleteFolder(actor, f)
	case choice == 1 && subject != "workspace":
		m.transferFolder(actor, f, subject)
	case choice < 5:
		m.moveFolder(actor, f, m.anyPlace())
	case choice < 8 && len(f.grants) > 0:
		m.setFolderGrant(actor, f, pick(m, sortedKeys(f.grants)), false)
	default:
		m.setFolderGrant(actor, f, grantKey{subject, pick(m, modelLevels[1:])}, true)
	}
}

func (m *model) createFolder() {
	f := &modelFolder{slug: fmt.Sprint("folder", m.head), parent: m.anyPlace(), grants: map[grantKey]bool{}}
	mayCreate := func(name string) bool {
		return m.active(name) && m.people[name].role != access.Viewer && (f.parent == nil || m.may(name, f.parent, "edit"))
	}
	actor := m.likely(mayCreate)
	spec, allowed := folder.Spec{Naming: access.Naming{Slug: f.slug}}, mayCreate(actor)
	f.owner = pick(m, []string{"user/" + actor, "user/" + actor, "crew/" + pick(m, modelCrews)})
	if strings.HasPrefix(f.owner, "crew/") {
		spec.Owner = f.owner
		allowed = allowed && (m.people[actor].role == access.Admin || m.names(f.owner, actor))
	}
	if f.parent != nil {
		spec.Parent = f.parent.slug
	}
	made := m.attempt(allowed, func(tx *store.Tx) error {
		_, err := folder.Create(tx, m.Caller(actor), spec)
		return err
	})
	if made {
		m.folders = append(m.folders, f)
	}
}

func (m *model) deleteFolder(actor string, f *modelFolder) {
	empty := !slices.ContainsFunc(m.folders, func(other *modelFolder) bool { return other.parent == f }) &&
		!slices.ContainsFunc(m.pages, func(p *modelPage) bool { return p.folder == f && !p.deleted })
	deleted := m.attempt(empty && m.may(actor, f, "manage"), func(tx *store.Tx) error {
		return folder.Delete(tx, m.Caller(actor), f.slug)
	})
	if !deleted {
		return
	}
	m.folders = slices.DeleteFunc(m.folders, func(other *modelFolder) bool { return other == f })
	for _, p := range m.pages {
		if p.folder == f {
			p.folder = f.parent
		}
	}
}

func (m *model) transferFolder(actor string, f *modelFolder, owner string) {
	to, fit := m.holder(owner)
	done := m.attempt(fit && m.may(actor, f, "manage"), func(tx *store.Tx) error {
		_, err := folder.Transfer(tx, m.Caller(actor), f.slug, to)
		return err
	})
	if done {
		f.owner = owner
	}
}

func (m *model) setFolderGrant(actor string, f *modelFolder, key grantKey, granted bool) {
	change := access.RevokeFolderGrant
	if granted {
		change = access.IssueFolderGrant
	}
	done := m.attempt(m.may(actor, f, "manage"), func(tx *store.Tx) error {
		_, err := change(tx, m.Caller(actor), f.slug, accesstest.To(key.subject, key.level))
		return err
	})
	if done && granted {
		f.grants[key] = true
	} else if done {
		delete(f.grants, key)
	}
}

// reviewed makes a move in its two steps, and checks that the dry run foretold what the model then does.
// Standing is what a person has, and shown says whether the mover may learn of that person.
func (m *model) reviewed(
	allowed bool, move func(*store.Tx, page.Confirmation) (token string, shifts []access.Shift, err error),
	apply func(), standing func(name string) string, shown func(name string) bool,
) {
	var token string
	var shifts []access.Shift
	err := m.Try(func(tx *store.Tx) (err error) {
		token, shifts, err = move(tx, page.Confirmation{DryRun: true})
		return err
	})
	if errors.Is(err, page.ErrDryRun) != allowed {
		m.t.Fatalf("the model allows this move: %t; the host answered: %v", allowed, err)
	}
	if !allowed {
		return
	}
	m.attempt(true, func(tx *store.Tx) error {
		_, _, err := move(tx, page.Confirmation{Confirm: true, ReviewToken: token})
		return err
	})
	before := map[string]string{}
	for _, name := range modelPeople {
		before[name] = standing(name)
	}
	apply()
	m.settle()
	var got, want []string
	for _, name := range modelPeople {
		if after := standing(name); after != before[name] && shown(name) {
			want = append(want, accesstest.Email(name)+": "+before[name]+" → "+after)
		}
	}
	for _, shift := range shifts {
		if shift.Email != accesstest.Email(accesstest.Founder) {
			got = append(got, shift.Email+": "+inModelWords(shift.Before)+" → "+inModelWords(shift.After))
		}
	}
	if !slices.Equal(got, want) {
		m.t.Errorf("the dry run showed %q, want %q", got, want)
	}
	m.shifts += len(want)
}

var modelWords = strings.NewReplacer("read_shared", "preview", "read_", "", "remove_from_folder", "unfile")

func inModelWords(names []string) string { return modelWords.Replace(strings.Join(names, " ")) }

func (m *model) moveFolder(actor string, f, to *modelFolder) {
	allowed := m.may(actor, f, "manage") && (to == nil || m.may(actor, to, "edit")) && !to.liesIn(f)
	move := func(tx *store.Tx, step page.Confirmation) (string, []access.Shift, error) {
		moved, err := folder.Move(tx, m.Caller(actor), f.slug, folder.Moving{Parent: to.name(), Confirmation: step})
		return moved.ReviewToken, moved.Changes, err
	}
	m.reviewed(allowed, move, func() { f.parent = to },
		func(name string) string { return strings.Join(m.levelsOn(name, f), " ") }, func(string) bool { return true })
}

func (m *model) filePage() {
	p, to := pick(m, m.pages), m.anyPlace()
	mayMove := func(name string) bool {
		if to == nil {
			return !p.deleted && m.has(name, p, "unfile")
		}
		return !p.deleted && m.has(name, p, "move") && m.may(name, to, "edit")
	}
	actor := m.likely(mayMove)
	if m.random.IntN(5) == 0 {
		m.setInheritance(actor, p, m.random.IntN(3) > 0)
		return
	}
	move := func(tx *store.Tx, step page.Confirmation) (string, []access.Shift, error) {
		filing := page.Filing{Pages: []string{p.slug}, Folder: to.name(), Confirmation: step}
		filed, err := page.File(tx, m.Caller(actor), filing)
		if len(filed.Pages) == 0 {
			return "", nil, err
		}
		return filed.ReviewToken, filed.Pages[0].Changes, err
	}
	oversees := m.has(actor, p, "oversee")
	m.reviewed(mayMove(actor), move, func() { p.folder = to },
		func(name string) string { return m.expect(name, p).rights },
		func(name string) bool { return oversees || name == actor })
}

func (m *model) setInheritance(actor string, p *modelPage, inherits bool) {
	done := m.attempt(!p.deleted && m.has(actor, p, "manage"), func(tx *store.Tx) error {
		_, err := page.SetInheritance(tx, m.Caller(actor), p.slug, inherits)
		return err
	})
	if done {
		p.closed = !inherits
	}
}

// compareFolders checks a person's tree, its flags, and what each place in it lists.
func (m *model) compareFolders(tx *store.Tx, name string) {
	seen := func(f *modelFolder) string {
		if f == nil || !m.may(name, f, "reach") {
			return ""
		}
		return f.slug
	}
	var got, want []string
	for _, f := range m.folders {
		if seen(f) != "" {
			want = append(want, fmt.Sprintln(f.slug, seen(f.parent), m.may(name, f, "edit"), m.may(name, f, "manage")))
		}
	}
	folders, _ := folder.List(tx, m.Caller(name)) // Someone who is refused lists nothing.
	for _, f := range folders {
		got = append(got, fmt.Sprintln(f.Slug, f.Parent, f.CanAcceptPages, f.CanShare))
	}
	m.same("the folders", name, got, want)

	place := m.anyPlace()
	var inPlace, shared, rows []string
	for _, p := range m.pages {
		if p.deleted || !m.has(name, p, "reach") {
			continue
		}
		rows = append(rows, fmt.Sprintln(p.slug, seen(p.folder), m.has(name, p, "move"),
			p.folder != nil && m.has(name, p, "unfile")))
		if seen(p.folder) == seen(place) && (place == nil || seen(place) != "") {
			inPlace = append(inPlace, p.slug)
		}
		if p.owner != "user/"+name && m.granted(name, p) {
			shared = append(shared, p.slug)
		}
	}
	m.same(place.name(), name, listed(tx, m.Caller(name), page.Filter{Folder: place.name()}), inPlace)
	m.same("what is shared", name, listed(tx, m.Caller(name), page.Filter{Shared: true}), shared)
	m.same("the rows", name, listedRows(tx, m.Caller(name)), rows)
}

func (m *model) granted(name string, p *modelPage) bool {
	keys := slices.Collect(maps.Keys(p.grants))
	for key := range p.inherited {
		keys = append(keys, key.grantKey)
	}
	return slices.ContainsFunc(keys, func(key grantKey) bool { return m.names(key.subject, name) })
}

func listedRows(tx *store.Tx, caller access.Caller) (rows []string) {
	pages, _, _ := page.List(tx, caller, page.Filter{Window: page.Window{Limit: 50}})
	for _, p := range pages {
		var in string
		if p.Folder != nil {
			in = p.Folder.Slug
		}
		rows = append(rows, fmt.Sprintln(p.Slug, in, p.CanMove, p.CanRemoveFromFolder))
	}
	return rows
}

// compareReport checks what `page access` says of one page.
func (m *model) compareReport(tx *store.Tx, p *modelPage) {
	if p.deleted {
		return
	}
	report, err := page.AccessTo(tx, m.Caller(accesstest.Founder), p.slug, page.Window{})
	if err != nil {
		m.t.Error(err)
	}
	var got, want []string
	for _, h := range report.Subjects {
		if h.Email != accesstest.Email(accesstest.Founder) {
			got = append(got, h.Email+" "+inModelWords(h.Permissions))
		}
	}
	for _, name := range modelPeople {
		if rights := m.expect(name, p).rights; rights != "" {
			want = append(want, accesstest.Email(name)+" "+rights)
		}
	}
	m.same("the report", p.slug, got, want)
}
