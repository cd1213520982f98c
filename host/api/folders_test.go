package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/library/folder"
)

// move takes both steps of a move, and returns the answer to the first.
func move(p *Person, request string, body J) *Reply {
	review := p.Do(request, with(body, "dry_run", true)).Want(200)
	p.Do(request, with(body, "confirm", true, "review_token", review.Text("review_token"))).Want(200)
	return review
}

func file(p *Person, folder string, pages ...string) *Reply {
	return move(p, "POST /moves", J{"pages": pages, "folder": folder})
}

func addFolder(p *Person, slug, parent string) string {
	return p.Do("POST /folders", J{"slug": slug, "parent": parent}).Want(201).Text("id")
}

func grantFolder(p *Person, folder string, to *Person, level string) {
	p.Do("PUT /folders/"+folder+"/grants", J{"subject_type": "user", "subject": to.ID, "level": level}).Want(200)
}

func TestAnInheritedGrantOpensNoOlderHistory(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	addFolder(ada, "team", "")
	addFolder(ada, "inner", "team")
	grantFolder(ada, "team", bob, "write")
	set(ada, "a", "before it was filed").Want(200)
	set(ada, "a", "filed").Want(200)
	file(ada, "inner", "doc")
	set(bob, "a", "by bob").Want(200)
	bob.Do("GET /pages/doc/craft/history", nil).Has("versions.#", 2, "versions.1.version", "3")
	bob.Do("GET /pages/doc/craft/view?version=2", nil).Want(404)

	// Within the folder that grants it, his history stays. Once it has left, it starts anew.
	file(ada, "team", "doc")
	bob.Do("GET /pages/doc/craft/view?version=3", nil).Want(200, "filed")
	ada.Do("PUT /pages/doc/inheritance", J{"inherits": false}).Has("inherits", false, "total", 2)
	bob.Do("GET /pages/doc", nil).Want(404)
	ada.Do("PUT /pages/doc/inheritance", J{"inherits": true}).Has("total", 3)
	bob.Do("GET /pages/doc/craft/history", nil).Has("versions.#", 1, "versions.0.version", "4")
}

func TestAMoveShowsItsEffectsAndEndsTheEditorsOfThoseWhoLose(t *testing.T) {
	h, ada := startWithDocument(t)
	bob, cy, di := h.Add("bob", "member"), h.Add("cy", "member"), h.Add("di", "member")
	addFolder(ada, "old", "")
	addFolder(ada, "new", "")
	grantFolder(ada, "old", bob, "write")
	grantFolder(ada, "old", di, "view")
	grantFolder(ada, "new", di, "view")
	grantFolder(ada, "new", cy, "read")
	file(ada, "old", "doc")
	losing, keeping := holding(bob), admit(di)

	filing := J{"pages": []string{"doc"}, "folder": "new"}
	review := ada.Do("POST /moves", with(filing, "dry_run", true)).Has("pages.0.changes.#", 2,
		"pages.0.changes.0.email", "bob@example.com", "pages.0.changes.0.after.#", 0,
		"pages.0.changes.1.email", "cy@example.com", "pages.0.changes.1.gains.1", "read_shared")
	losing.Do("GET /pages/doc/craft/lease", nil).Has("mine", true)
	cy.Do("GET /pages/doc", nil).Want(404)
	ada.Do("POST /moves", with(filing, "confirm", true)).Want(400, "send dry_run first")

	grantFolder(ada, "new", cy, "view")
	ada.Do("POST /moves", with(filing, "confirm", true, "review_token", review.Text("review_token"))).
		Want(409).Has("code", "review_outdated")
	ada.Do("POST /moves", with(filing, "dry_run", true, "acl_version", 1)).Want(409)
	ada.Do("POST /moves", with(filing, "dry_run", true, "pages_version", 1)).Want(409)
	losing.Do("GET /pages/doc/craft/lease", nil).Has("mine", true)

	file(ada, "new", "doc")
	keeping.Do("GET /pages/doc/craft/lease", nil).Want(200).Has("holder", nil)
	file(ada, "old", "doc")
	losing.Do("GET /pages/doc/craft/lease", nil).Want(403).Has("code", "not_admitted")
	h.Owner.Do("GET /audit?action=page.moved", nil).Has("#", 3)

	// So does a folder's move, and a revocation.
	addFolder(ada, "inner", "old")
	file(ada, "inner", "doc")
	losing = holding(bob)
	move(ada, "POST /folders/inner/move", J{"parent": "new"}).
		Has("changes.0.email", "bob@example.com", "changes.0.loses.0", "write")
	losing.Do("GET /pages/doc/craft/lease", nil).Want(404)
	ada.Do("DELETE /folders/new/grants?subject_type=user&subject="+di.ID, nil).Has("changed", 1)
	grantFolder(ada, "new", di, "view")
	keeping.Do("GET /pages/doc/craft/lease", nil).Want(403).Has("code", "not_admitted")
}

func TestSeveralPagesMoveTogetherOrNotAtAll(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	create(bob, "theirs")
	bob.Do("PUT /pages/theirs/grants", J{"subject_type": "workspace", "level": "write"}).Want(200)
	create(ada, "second")
	addFolder(ada, "box", "")
	ada.Do("POST /moves", J{"pages": []string{"doc", "theirs"}, "folder": "box", "dry_run": true}).Want(403)
	ada.Do("POST /moves", J{"pages": make([]string, 101), "folder": "box", "dry_run": true}).Want(400, "1 to 100")
	ada.Do("GET /folders/box", nil).Has("page_count", 0)
	file(ada, "box", "doc", "second", "doc").Has("pages.#", 2)
	ada.Do("GET /folders/box", nil).Has("page_count", 2)
}

func TestFoldersAndTheirPagesTellNothingToThoseWhoDoNotReachThem(t *testing.T) {
	h, ada := startWithDocument(t)
	bob, cy, di := h.Add("bob", "member"), h.Add("cy", "member"), h.Add("di", "member")
	outerID := addFolder(ada, "layoffs", "")
	addFolder(ada, "letters", "layoffs")
	grantFolder(ada, "letters", bob, "write")
	grant(ada, cy, "view")
	file(ada, "letters", "doc")
	bob.Do("GET /folders", nil).Has("#", 1, "0.can_rename", true, "0.can_share", false).Lacks("layoffs", outerID)
	bob.Do("GET /pages?folder=layoffs", nil).Want(404, "no such folder")
	cy.Do("GET /pages?folder=~unfiled", nil).Has("#", 1).Lacks("letters")

	bob.Do("POST /documents?applicationId=notes&slug=mine&folder=letters", nil).Want(201)
	bob.Do("GET /pages/mine/access", nil).Has("folder.slug", "letters", "subjects.0.email", "ada@example.com",
		"subjects.0.sources.#", 2).Lacks("layoffs", outerID)

	// The next that di hears of is the page that she is given, and not the one that moved before it.
	events := di.Listen("/events")
	file(bob, "~unfiled", "doc").Has("pages.0.changes.#", 1, "pages.0.changes.0.email", "bob@example.com")
	given := bob.Do("GET /pages/mine", nil).Text("id")
	bob.Do("PUT /pages/mine/grants", J{"subject_type": "user", "subject": di.ID, "level": "read"}).Want(200)
	events.Await("page.access_recheck").Has("page_id", given)

	grantFolder(ada, "letters", di, "read")
	file(ada, "letters", "doc")
	file(bob, "~unfiled", "doc").Has("pages.0.withheld", 1).Lacks("di@example.com")
}

func TestACycleOrTooDeepATreeIsRefusedAndChangesNothing(t *testing.T) {
	h := start(t)
	parent := ""
	for depth := range folder.MaxDepth {
		addFolder(h.Owner, fmt.Sprint("f", depth), parent)
		parent = fmt.Sprint("f", depth)
	}
	addFolder(h.Owner, "two", "")
	addFolder(h.Owner, "levels", "two")
	before := string(h.Owner.Do("GET /folders", nil).Body)
	h.Owner.Do("POST /folders", J{"slug": "deeper", "parent": parent}).Want(409, "17 deep, and the limit is 16")
	for _, c := range [][3]string{{"f3", "f3", "folder_cycle"}, {"f3", "f9", "folder_cycle"}, {"two", "f14", "folder_too_deep"}} {
		for _, step := range []J{{"dry_run": true}, {"confirm": true, "review_token": "any"}} {
			h.Owner.Do("POST /folders/"+c[0]+"/move", with(step, "parent", c[1])).Want(409).Has("code", c[2])
		}
	}
	h.Owner.Do("POST /folders", J{"slug": "two"}).Want(409).Has("code", "slug_taken")
	h.Owner.Do("POST /folders", J{"slug": "~unfiled"}).Want(400)
	h.Owner.Do("PATCH /folders/two", J{"name": strings.Repeat("n", 201)}).Want(400)
	h.Owner.Do("PUT /folders/two/grants", J{"subject_type": "workspace", "level": "own"}).Want(400)
	h.Owner.Do("PUT /folders/two/grants", J{"subject_type": "workspace", "level": "produce"}).Want(400, "on a page")
	h.Owner.Do("DELETE /folders/two", nil).Want(409, "still holds folders")
	h.Owner.Do("POST /folders/two/move", J{"parent": "f13", "dry_run": true}).Want(200)
	h.Owner.Do("GET /folders", nil).Want(200, before)
	move(h.Owner, "POST /folders/two/move", J{"parent": "f13"})
	h.Owner.Do("POST /folders", J{"slug": "deeper", "parent": "levels"}).Want(409)
}

func TestADeletedPageOutlivesItsFolder(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	addFolder(ada, "outer", "")
	addFolder(ada, "inner", "outer")
	grantFolder(ada, "inner", bob, "write")
	file(ada, "inner", "doc")
	bob.Do("POST /pages", J{"slug": "closed", "folder": "inner"}).Want(201)
	bob.Do("PUT /pages/closed/inheritance", J{"inherits": false}).Want(200)
	ada.Do("DELETE /folders/inner", nil).Want(409, "still holds pages, counting")
	ada.Do("DELETE /pages/doc", nil).Want(204)
	ada.Do("DELETE /folders/inner", nil).Want(409, "closed to you")
	file(bob, "~unfiled", "closed")
	ada.Do("DELETE /folders/inner", nil).Want(204)
	ada.Do("POST /pages/doc/recover", J{}).Want(200)
	ada.Do("GET /pages", nil).Has("0.folder.slug", "outer")
	bob.Do("GET /pages/doc", nil).Want(404)
}

func TestLeavingAndErasureCoverFolders(t *testing.T) {
	h, ada := startWithDocument(t)
	grace := h.Add("grace", "member")
	h.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	h.Owner.Do("PUT /crews/ops/members/"+ada.ID, nil).Want(204)
	addFolder(grace, "hers", "")
	grantFolder(grace, "hers", ada, "write")
	addFolder(ada, "shared", "")
	grantFolder(ada, "shared", grace, "write")
	ada.Do("POST /documents?applicationId=notes&slug=filed&folder=shared", nil).Want(201)
	grace.Do("PUT /pages/filed/opened", nil).Want(204)

	h.Owner.Do("POST /users/"+grace.ID+"/erase", nil).Want(409, "still owns folders (hers)")
	h.Owner.Do("POST /transfers", J{"from": grace.ID, "to": "crew/ops"}).Want(200)
	h.Owner.Do("POST /users/"+grace.ID+"/erase", nil).Want(204)
	ada.Do("GET /folders/hers/grants", nil).Has("grants.0.subject", "ops", "grants.1.granted_by", "Erased person").
		Lacks("grace")
	for _, rows := range []string{"folder_grants WHERE subject_id", "inherited_grants WHERE subject_id", "page_visits WHERE user_id"} {
		if h.Count(`SELECT COUNT(*) FROM `+rows+` = '`+grace.ID+`'`) != 0 {
			t.Errorf("there are still %s is hers", rows)
		}
	}
	h.Owner.Do("DELETE /crews/ops", nil).Want(409, "still owns folders, such as hers")
	ada.Do("POST /folders/hers/transfer", J{"to": ada.ID}).Has("owner_name", "ada")
	h.Owner.Do("DELETE /crews/ops", nil).Want(204)
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}

func TestACrewOwnsADocument(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	h.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	h.Owner.Do("PUT /crews/ops/members/"+bob.ID, nil).Want(204)
	ada.Do("POST /transfers", J{"page": "doc", "to": "crew/ops"}).Has("0.owner", "crew/ops")
	ada.Do("GET /pages/doc", nil).Want(404)
	set(bob, "a", "ours").Want(200)
	bob.Do("PUT /pages/doc/craft/shared", nil).Want(200)
	bob.Do("PATCH /pages/doc", J{"name": "Renamed"}).Want(200)
	bob.Do("GET /pages/doc/access?limit=1&offset=1", nil).Has("total", 2, "subjects.#", 1,
		"subjects.0.sources.0.kind", "owning_crew", "subjects.0.sources.0.through", "crew/ops")
	grant(bob, ada, "read")
	awaitHits(t, ada, "ours", 1).Has("0.in", "shared")
}

func TestAGrantLeavesTheOwningCrewsEditorsOpen(t *testing.T) {
	h, ada := startWithDocument(t)
	h.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	h.Owner.Do("PUT /crews/ops/members/"+ada.ID, nil).Want(204)
	ada.Do("POST /transfers", J{"page": "doc", "to": "crew/ops"}).Want(200)
	editor := holding(ada)
	ada.Do("PUT /pages/doc/grants", J{"subject_type": "workspace", "level": "read"}).Want(200)
	editor.Do("GET /pages/doc/craft/lease", nil).Want(200).Has("mine", true)
}
