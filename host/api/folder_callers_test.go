package api_test

import (
	"slices"
	"testing"
)

// The stage has the document in the folder "box", which its owner owns too.
var (
	folderReachers = slices.DeleteFunc(slices.Clone(reachers), func(name string) bool { return name == producer })
	folderWriters  = slices.Concat(editors, admins)
	overseers      = []string{owner, readOnly, admin}
	folderStage    = stage{notesStage.project, notesStage.application, notesStage.fileName, notesStage.edit, true}
)

var folderRows = []row{
	{"GET /folders", members, 200, "[", nil},
	{"POST /folders", creators, 201, `"can_share":true`, func(s *scene) any { return J{"slug": s.pageID} }},
	{"GET /folders/box", folderReachers, 200, `"page_count":1`, nil},
	{"PATCH /folders/box", folderWriters, 200, `"name":"Crate"`, just(J{"name": "Crate"})},
	{"GET /folders/box/grants", overseers, 200, `"subject":"writer@example.com"`, nil},
	{"PUT /folders/box/grants", managers, 200, `"changed":1`, just(J{"subject_type": "workspace", "level": "read"})},
	{"DELETE /folders/box/grants?subject_type=crew&subject=team", managers, 200, `"changed":1`, nil},
	{"POST /folders/box/move", managers, 200, `"review_token"`, just(J{"parent": "~unfiled", "dry_run": true})},
	{"POST /folders/box/transfer", managers, 200, `"owner":"crew/team"`, just(J{"to": "crew/team"})},
	{"DELETE /folders/box", managers, 409, "still holds pages", nil},
	{"GET /pages?folder=box", folderReachers, 200, `"slug":"doc"`, nil},
	{"POST /moves", managers, 200, `"changed":false`, just(J{"pages": []string{"doc"}, "folder": "box", "dry_run": true})},
	{"POST /moves", folderWriters, 200, `"changed":true`,
		just(J{"pages": []string{"doc"}, "folder": "~unfiled", "dry_run": true})},
	{"GET /pages/doc/access", overseers, 200, `"kind":"folder"`, nil},
	{"PUT /pages/doc/inheritance", managers, 200, `"inherits":false`, just(J{"inherits": false})},
	{"PUT /pages/doc/opened", slices.DeleteFunc(slices.Clone(reachers), func(name string) bool { return name == readOnly }),
		204, "", nil},
}

func TestFolderRoutesForEveryCaller(t *testing.T) { tryEveryCaller(t, folderRows, folderStage) }

// Each level gives the same through a folder as on the page itself.
func TestDocumentRoutesForEveryCallerThroughAFolder(t *testing.T) {
	aboutOwnGrants := func(r row) bool {
		return r.request == "GET /pages/doc/grants" || r.request == "DELETE /pages/doc/grants?subject_type=crew&subject=team"
	}
	tryEveryCaller(t, slices.DeleteFunc(slices.Clone(documentRows), aboutOwnGrants), folderStage)
}

// grantAllByFolder is grantAll through a new folder. Only produce is granted on the page.
func (s *scene) grantAllByFolder() {
	o := s.people[owner]
	s.people[admin].Do("DELETE /folders/box", nil)
	addFolder(o, "box", "")
	for name, level := range callerLevels {
		if name == producer {
			grant(o, s.people[name], level)
		} else {
			grantFolder(o, "box", s.people[name], level)
		}
	}
	o.Do("PUT /folders/box/grants", J{"subject_type": "crew", "subject": "team", "level": "write"}).Want(200)
	file(o, "box", "doc")
}
