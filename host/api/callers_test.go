package api_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// The kinds of caller, and what each has on the page "doc".
const (
	owner     = "owner"     // a MEMBER who owns it
	readOnly  = "readOnly"  // the owner's token with pages:read alone
	writer    = "writer"    // a write grant
	crewmate  = "crewmate"  // a write grant through a crew
	viewer    = "viewer"    // a VIEWER with a write grant
	watcher   = "watcher"   // a view grant
	exporter  = "exporter"  // an export grant
	approver  = "approver"  // an approve grant
	runner    = "runner"    // a run grant
	reader    = "reader"    // a read grant
	commenter = "commenter" // a comment grant
	producer  = "producer"  // a produce grant
	admin     = "admin"     // an ADMIN with no grant
	member    = "member"    // a MEMBER with no grant
	suspended = "suspended" // suspended, with a write grant
	outsider  = "outsider"  // the OWNER of another workspace
	stranger  = "stranger"  // no credential
)

var (
	owners         = []string{owner}
	managers       = []string{owner, admin}
	admins         = []string{admin}
	editors        = []string{owner, writer, crewmate}
	commanders     = slices.Concat(editors, []string{approver, runner})
	watchers       = []string{watcher, exporter, approver, runner}
	privateReaders = slices.Concat(editors, watchers, []string{readOnly, admin})
	observers      = slices.Concat(privateReaders, []string{viewer, reader})
	previewers     = slices.Concat(observers, []string{commenter})
	reachers       = slices.Concat(previewers, []string{producer})
	members        = slices.Concat(reachers, []string{member})
	creators       = slices.Concat(editors, watchers, []string{reader, commenter, producer, admin, member})
	accounts       = slices.Concat(members, []string{suspended, outsider})
	callers        = slices.Concat(accounts, []string{stranger})
	accountHolders = slices.DeleteFunc(slices.Clone(accounts), func(name string) bool { return name == readOnly })
)

// secret is in the document's latest version, which is not the shared one.
const secret = "unpublished"

// scene is a fresh page, and one caller's approach to it.
type scene struct {
	*hosttest.Host
	t      *testing.T
	people map[string]*Person
	caller *editor
	pageID string
	// allowed says whether the row lets this caller through, so that only they need its set-up.
	allowed bool
	// made is the id of what a row's set-up made, and stands for "made" in its path.
	made string
}

// A row is one route. Those whom it allows get its status and text; everyone else gets the refusal for their kind.
type row struct {
	request string
	allowed []string
	status  int
	text    string
	// body prepares the scene, and returns what to send.
	body func(*scene) any
}

func just(body any) func(*scene) any { return func(*scene) any { return body } }

// held gives an allowed caller the lease first.
func held(body func(*editor) J) func(*scene) any {
	return func(s *scene) any {
		if s.allowed {
			s.caller.acquire().Want(200)
		}
		return body(s.caller)
	}
}

func generation(e *editor) J { return J{"generation": e.binding["generation"]} }
func saving(e *editor) J     { return e.capture(native("new")) }
func targeting(e *editor) J  { return with(e.binding, "targetVersion", "2") }

var documentRows = []row{
	{"GET /pages/doc", reachers, 200, `"slug":"doc"`, nil},
	{"DELETE /pages/doc", managers, 204, "", nil},
	{"GET /pages/doc/grants", []string{owner, readOnly, admin}, 200, `"subject":"writer@example.com"`, nil},
	{"PUT /pages/doc/grants", managers, 200, `"changed":1`, just(J{"subject_type": "workspace", "level": "read"})},
	{"DELETE /pages/doc/grants?subject_type=crew&subject=team", managers, 200, `"changed":1`, nil},
	{"POST /pages/doc/craft/sessions", observers, 201, `"application_id":"notes"`, just(J{})},
	{"POST /pages/doc/craft/sessions/reauthorize", observers, 200, `"renewed"`, nil},
	{"GET /pages/doc/craft/lease", observers, 200, `"holder":null`, nil},
	{"GET /pages/doc/craft/events", observers, 200, "", nil},
	{"PUT /pages/doc/craft/presence", privateReaders, 200, `"peers":[]`, just(J{"address": "a", "version": "3"})},
	{"GET /pages/doc/craft/editor?version=2", privateReaders, 200, `"version":"2"`, nil},
	{"POST /pages/doc/craft/lease", editors, 200, `"mine":true`, just(J{})},
	{"POST /pages/doc/craft/lease/acquire", editors, 200, `"can_write":true`, just(J{})},
	{"POST /pages/doc/craft/lease/renew", editors, 200, `"mine":true`, held(generation)},
	{"POST /pages/doc/craft/lease/release", editors, 200, `"holder":null`, held(generation)},
	{"POST /pages/doc/craft/lease/request-handoff", editors, 201, `"request_id"`, func(s *scene) any { holding(s.people[writer]); return J{} }},
	{"POST /pages/doc/craft/lease/handoff", editors, 200, `"display_name":"writer"`, func(s *scene) any {
		body := with(held(generation)(s).(J), "request_id", "none")
		if s.allowed {
			body["request_id"] = admit(s.people[writer]).Do("POST /pages/doc/craft/lease/request-handoff", J{}).Text("request_id")
		}
		return body
	}},
	{"GET /pages/doc/craft/document", privateReaders, 200, `"version":"3"`, nil},
	{"GET /pages/doc/craft/document/versions", privateReaders, 200, `"head":"3"`, nil},
	{"GET /pages/doc/craft/document/versions/2", privateReaders, 200, `"version":"2"`, nil},
	{"POST /pages/doc/craft/document/save", editors, 200, `"version":"4"`, held(saving)},
	{"POST /pages/doc/craft/document/import", editors, 200, `"version":"4"`, held(saving)},
	{"POST /pages/doc/craft/document/reconcile", editors, 410, "never will", held(saving)},
	{"POST /pages/doc/craft/document/restore", editors, 200, `"version":"4"`, held(targeting)},
	{"POST /pages/doc/craft/document/share", owners, 200, `"phase":"shared"`, held(targeting)},
	{"GET /pages/doc/craft/preview", previewers, 200, `"version":"2"`, nil},
	{"GET /pages/doc/craft/shared/status", previewers, 200, `"version":"2"`, nil},
	{"GET /pages/doc/craft/shared", previewers, 200, "a: published", nil},
	// Notes attaches the imported file to the document, so it is a part of the shared version.
	{"GET /pages/doc/craft/shared/blobs/" + digest("a=uploaded"), previewers, 200, `"bytes"`, nil},
	{"GET /pages/doc/craft/shared/blobs/" + digest("unused"), previewers, 404, "shows no such picture", func(s *scene) any {
		s.people[owner].Do("POST /pages/doc/craft/blobs", "unused").Want(201)
		return nil
	}},
	{"GET /pages/doc/craft/status", privateReaders, 200, `"sharedVersion":"2"`, nil},
	{"PUT /pages/doc/craft/shared", owners, 200, `"version":"3"`, nil},
	{"DELETE /pages/doc/craft/shared", owners, 204, "", nil},
	{"POST /pages/doc/craft/edits", editors, 200, `"version":"4"`, just(setting("b", "new"))},
	{"POST /pages/doc/craft/query", previewers, 200, "published", just(J{"query": J{"kind": "get", "key": "a"}})},
	{"POST /pages/doc/craft/query", privateReaders, 200, secret, just(J{"version": "3", "query": J{"kind": "get", "key": "a"}})},
	{"GET /pages/doc/craft/commits?since=2", privateReaders, 200, secret, nil},
	{"GET /pages/doc/craft/attempts/other", privateReaders, 404, "no attempt of yours", nil},
	{"POST /pages/doc/craft/editor-sessions", editors, 201, `"rev":3`, just(J{})},
	{"DELETE /pages/doc/craft/editor-sessions/ws_none", editors, 404, "no such editor session", nil},
	{"POST /pages/doc/craft/replace?fileName=new.txt", editors, 200, `"version":"4"`, just("b=new")},
	{"POST /pages/doc/craft/restore", editors, 200, `"version":"4"`, just(J{"version": "2"})},
	{"POST /pages/doc/craft/upgrade", managers, 200, `"unchanged":true`, just(J{})},
	{"GET /pages/doc/craft/upgrade", privateReaders, 404, "not_pending", nil},
	{"POST /pages/doc/craft/compact", managers, 200, `"deleted":1`, just(J{"beforeVersion": "3"})},
	{"POST /pages/doc/craft/blobs", commanders, 201, `"hash"`, just("picture")},
	{"GET /pages/doc/craft/blobs/" + digest("a=uploaded"), privateReaders, 200, `"bytes"`, nil},
	{"GET /pages/doc/craft/export?fileName=x.txt", previewers, 200, `"mediaType":"text/plain"`, nil},
	{"GET /pages/doc/craft/export?fileName=x.txt&version=2", previewers, 200, `"version":"2"`, nil},
	{"GET /pages/doc/craft/export?fileName=x.txt&version=3", privateReaders, 200, `"version":"3"`, nil},
	{"POST /pages/doc/public", owners, 201, `"url":"/p/`, nil},
	{"GET /pages/doc/public", managers, 200, `"tokens":[]`, nil},
	{"DELETE /pages/doc/public/lnk_none", managers, 404, "no public link with the id", nil},
	{"GET /pages/doc/craft/original", []string{owner, readOnly}, 200, `"name":"first.txt"`, nil},
	{"GET /pages/doc/craft/history", privateReaders, 200, `"shared":true`, nil},
	{"GET /pages/doc/craft/view", privateReaders, 200, secret, nil},
	{"GET /pages/doc/craft/text", privateReaders, 200, secret, nil},
	{"GET /pages/doc/craft/diff?from=2", privateReaders, 200, "<ins>" + secret, nil},
	{"POST /pages/doc/craft/verify", privateReaders, 200, `"ok":true`, nil},
	{"POST /pages/doc/craft/initialize", editors, 409, "holds a document already", just(J{"application_id": "notes"})},
	// A page that is only deleted is hidden from all who could not bring it back.
	{"POST /pages/doc/recover", managers, 200, `"slug":"doc"`, func(s *scene) any { s.people[owner].Do("DELETE /pages/doc", nil); return J{} }},
	{"POST /pages/doc/purge", managers, 200, `"freed_bytes"`, func(s *scene) any { s.people[owner].Do("DELETE /pages/doc", nil); return nil }},
}

var hostRows = []row{
	{"GET /openapi.json", accounts, 200, `"openapi":"3.1.0"`, nil},
	{"GET /auth/me", accounts, 200, `"email"`, nil},
	{"GET /events", accounts, 200, "", nil},
	{"GET /workspaces", accounts, 200, `"slug"`, nil},
	{"GET /applications", accounts, 200, `"id":"notes"`, nil},
	{"POST /auth/sign-in", callers, 401, "email or password is wrong", func(s *scene) any { return J{"email": s.pageID, "password": "wrong"} }},
	{"POST /auth/redeem", callers, 401, "link is wrong", just(J{"code": "wrong", "password": "long enough"})},
	{"POST /auth/check-link", callers, 401, "link is wrong", just(J{"code": "wrong"})},
	{"GET /search?q=absent", members, 200, `[]`, nil},
	{"POST /search/rebuild", admins, 200, `"pages"`, nil},
	{"GET /auth/methods", callers, 200, `"password":true`, nil},
	{"POST /public/pages/wrong/craft/query", callers, 404, "link is wrong", just(J{"query": J{"kind": "get"}})},
	{"GET /public/pages/wrong/craft/export?fileName=x.txt", callers, 404, "link is wrong", nil},
	{"GET /public/pages/wrong/craft/shared/blobs/" + digest("a=uploaded"), callers, 404, "link is wrong", nil},
	{"POST /auth/sign-out", accounts, 400, "not a sign-in", nil},
	{"POST /auth/password", accountHolders, 403, "current password is wrong", just(J{"current": "wrong", "new": "long enough"})},
	{"POST /tokens", accountHolders, 201, `"token":"crafthost_token_`, just(J{"name": "script"})},
	{"GET /tokens", accountHolders, 200, `"name":"first token"`, nil},
	{"DELETE /tokens/crd_none", accountHolders, 404, "no token with the id", nil},
	{"GET /users", members, 200, `"email":"writer@example.com"`, nil},
	{"GET /crews", members, 200, `"members":["crewmate@example.com"]`, nil},
	{"GET /agents", members, 200, "[", nil},
	{"GET /upgrades", members, 200, `"total":0`, nil},
	{"GET /pages", members, 200, "[", nil},
	{"POST /pages", creators, 201, `"owner":"user/`, func(s *scene) any { return J{"slug": s.pageID, "name": "New"} }},
	{"POST /documents?slug=doc&applicationId=notes", creators, 409, "is taken", nil},
	{"POST /workbooks", creators, 201, `"page_id"`, func(s *scene) any { return J{"slug": s.pageID, "name": "New"} }},
	{"POST /transfers", managers, 200, `"owner_name":"member"`, just(J{"page": "doc", "to": "member@example.com"})},
	{"POST /workspaces", admins, 409, "exists already", just(J{"slug": "other"})},
	{"POST /users", admins, 201, `"link":"http://`, just(J{"email": "new@example.com"})},
	{"PATCH /users/new@example.com", admins, 200, `"role":"VIEWER"`, just(J{"role": "viewer"})},
	{"POST /users/new@example.com/reset", admins, 201, "/welcome?code=", nil},
	{"POST /crews", admins, 201, `"slug":"new"`, just(J{"slug": "new"})},
	{"PUT /crews/new/members/new@example.com", admins, 204, "", nil},
	{"DELETE /crews/new/members/new@example.com", admins, 204, "", nil},
	{"DELETE /crews/new", admins, 204, "", nil},
	{"DELETE /users/new@example.com", admins, 204, "", nil},
	{"POST /users/new@example.com/erase", admins, 204, "", nil},
	{"POST /agents", admins, 201, `"slug":"new"`, just(J{"slug": "new"})},
	{"DELETE /agents/new", admins, 204, "", nil},
	{"POST /packages", admins, 200, `"id":"notes"`, func(s *scene) any { return pkgtest.Bytes(s.t, hosttest.Notes(s.t)) }},
	{"POST /packages/verify", admins, 200, `"ok":true`, nil},
	{"DELETE /packages/00000000", admins, 404, "not the pin", nil},
	{"PUT /applications/notes/default", admins, 200, `"default":true`, func(s *scene) any { return J{"pin": hosttest.Notes(s.t).Pin} }},
	{"POST /applications/none/disable", admins, 404, "no application", nil},
	{"POST /applications/notes/enable", admins, 200, `"mode":"open"`, nil},
	{"GET /quotas", admins, 200, `"slug":"doc"`, nil},
	{"PATCH /quotas", admins, 200, `"limitBytes":"2147483648"`, just(J{"workspace_limit": "2GiB"})},
	{"GET /audit", admins, 200, `"action":"page.grant_added"`, nil},
	{"POST /audit/verify", admins, 200, `"ok":true`, nil},
	{"POST /backup", nil, 200, "", nil},
	{"GET /hold", admins, 200, `"held":false`, nil},
	{"POST /hold/resume", admins, 200, `"held":false`, just(J{})},
}

// These answer everyone alike but for a missing credential, each in its own way, and have tests of their own.
var testedElsewhere = []string{"GET /pages/doc/craft/availability", "GET /pages/doc/craft/reach", "POST /pages/doc/draft-key"}

// tables holds every row that is tried against every kind of caller.
var tables = [][]row{documentRows, hostRows, folderRows, workbookRows, panelRows, agentRows}

func TestEveryRouteIsInATable(t *testing.T) {
	requests := slices.Clone(testedElsewhere)
	for _, r := range slices.Concat(tables...) {
		requests = append(requests, r.request)
	}
	for _, spec := range server.Routes() {
		if !slices.ContainsFunc(requests, func(request string) bool { return hosttest.RouteOf(request) == spec }) {
			t.Errorf("%s %s is in no table", spec.Method, spec.Path)
		}
	}
}

func TestDocumentRoutesForEveryCaller(t *testing.T) { tryEveryCaller(t, documentRows, notesStage) }

func TestHostRoutesForEveryCaller(t *testing.T) { tryEveryCaller(t, hostRows, notesStage) }

// A stage is the application that a table is tried on: a file to start from, and the edit that writes a text. Without a file, the page holds panels.
type stage struct {
	project, application, fileName string
	edit                           func(text string) J
	// inFolder has the callers' grants on a folder, and not on the page.
	inFolder bool
}

var notesStage = stage{"testdata/guests/notes", "notes", "first.txt", func(text string) J { return setting("a", text) }, false}

func tryEveryCaller(t *testing.T, rows []row, stage stage) {
	t.Parallel()
	h := hosttest.Start(t, hosttest.Build(t, stage.project))
	people, workspace := cast(h)
	for _, r := range rows {
		t.Run(r.request, func(t *testing.T) {
			s := &scene{Host: h, t: t, people: map[string]*Person{}}
			for name, person := range people {
				s.people[name] = person.In(t)
			}
			// A refusal must change nothing, and nor must a plain read, so those share one page. Any other gets its own.
			plainRead := strings.HasPrefix(r.request, "GET ") && r.body == nil
			for _, name := range slices.Concat(slices.DeleteFunc(slices.Clone(callers), r.allows), r.allowed) {
				s.allowed = r.allows(name)
				if s.allowed && !plainRead || s.pageID == "" || strings.Contains(r.request, "request-handoff") {
					s.reset(stage)
				}
				s.try(r, name, workspace)
			}
		})
	}
}

func (r row) allows(name string) bool { return slices.Contains(r.allowed, name) }

func cast(h *hosttest.Host) (people map[string]*Person, workspace string) {
	people = map[string]*Person{stranger: h.Stranger(), admin: h.Add(admin, "admin"), viewer: h.Add(viewer, "viewer")}
	for _, name := range slices.Concat(editors, watchers, []string{reader, commenter, producer, member, suspended}) {
		people[name] = h.Add(name, "member")
	}
	people[readOnly] = h.WithToken(people[owner].Do("POST /tokens", J{"name": "reports", "scopes": []string{"pages:read"}}).Text("token"))
	h.Owner.Do("POST /crews", J{"slug": "team"}).Want(201)
	h.Owner.Do("PUT /crews/team/members/crewmate@example.com", nil).Want(204)
	h.Owner.Do("PATCH /users/suspended@example.com", J{"suspended": true}).Want(200)
	workspace = h.Owner.Do("GET /workspaces", nil).Text("0.id")
	h.Owner.Do("POST /workspaces", J{"slug": "other"}).Want(201)
	people[outsider] = h.WithToken(h.Owner.Do("POST /users?workspace_id=other", J{"email": "outsider@example.com", "role": "owner", "token": true}).Text("token"))
	return people, workspace
}

// reset replaces "doc": version 2 is shared, and version 3 holds the secret.
func (s *scene) reset(stage stage) {
	s.people[admin].Do("DELETE /pages/doc", nil)
	o := s.people[owner]
	if stage.fileName == "" {
		s.fillWithPanels()
		s.grantAll()
		return
	}
	s.pageID = o.Do("POST /documents?slug=doc&applicationId="+stage.application+"&fileName="+stage.fileName, "a=uploaded").Want(201).Text("id")
	o.Do("POST /pages/doc/craft/edits", stage.edit("published")).Want(200)
	o.Do("PUT /pages/doc/craft/shared", nil).Want(200)
	if stage.inFolder {
		s.grantAllByFolder()
	} else {
		s.grantAll()
	}
	o.Do("POST /pages/doc/craft/edits", stage.edit(secret)).Want(200)
	s.Clock.Advance(time.Minute)
}

var callerLevels = map[string]string{
	writer: "write", viewer: "write", suspended: "write", reader: "read", commenter: "comment", producer: "produce",
	watcher: "view", exporter: "export", approver: "approve", runner: "run",
}

func (s *scene) grantAll() {
	o := s.people[owner]
	for name, level := range callerLevels {
		grant(o, s.people[name], level)
	}
	o.Do("PUT /pages/doc/grants", J{"subject_type": "crew", "subject": "team", "level": "write"}).Want(200)
}

func (s *scene) try(r row, name, workspace string) {
	s.t.Helper()
	s.caller = &editor{Person: s.people[name], binding: J{"sessionId": "cs_none"}}
	request := r.request + map[bool]string{true: "&", false: "?"}[strings.Contains(r.request, "?")] + "workspace_id=" + workspace
	spec := hosttest.RouteOf(r.request)
	if spec.Admitted {
		s.admit(name)
	}
	var body any
	if r.body != nil {
		body = r.body(s)
	}
	request = strings.Replace(request, "/made", "/"+s.made, 1)
	var reply *Reply
	if _, path, _ := strings.Cut(request, " "); spec.Streams() {
		_, reply = s.caller.TryListen(path)
	} else {
		reply = s.caller.Do(request, body)
	}
	s.t.Logf("%s: %d", name, reply.Status)
	if s.allowed {
		reply.Want(r.status, r.text)
		if !slices.Contains(privateReaders, name) {
			reply.Lacks(secret)
		}
		return
	}
	status, code := refusal(r, name)
	reply.Want(status).Has("code", code).Lacks(secret, s.pageID, "@example.com")
	if status == 404 && strings.Contains(request, "/pages/doc") && !spec.Streams() {
		missing := s.caller.Do(strings.Replace(request, "/pages/doc", "/pages/missing", 1), body)
		reply.Want(missing.Status, string(missing.Body))
	}
	if status == 404 && (strings.Contains(request, "/box") || strings.Contains(request, "=box")) {
		missing := s.caller.Do(strings.Replace(request, "box", "missing", 1), body)
		reply.Want(missing.Status, string(missing.Body))
	}
}

// admit gives the caller an admission if they may have one, and a binding that is right in every other way.
func (s *scene) admit(name string) {
	right := admit(s.people[owner]).read().binding
	if slices.Contains(observers, name) {
		s.caller = admit(s.people[name])
	}
	s.caller.binding = with(right, "sessionId", s.caller.binding["sessionId"], "generation", "1")
}

func refusal(r row, name string) (status int, code string) {
	aboutPage := strings.Contains(r.request, "/pages/doc") || r.request == "POST /transfers" || r.request == "POST /moves"
	aboutFolder := strings.Contains(r.request, "/folders/box") || strings.Contains(r.request, "folder=box")
	forHost := strings.Contains(r.request, " /packages") || strings.Contains(r.request, " /applications") || r.request == "POST /workspaces" ||
		r.request == "POST /backup" || strings.Contains(r.request, " /hold")
	onDeleted := strings.HasSuffix(r.request, "/recover") || strings.HasSuffix(r.request, "/purge")
	hidden := name == member && aboutPage || aboutFolder && !slices.Contains(folderReachers, name) ||
		onDeleted && name != readOnly
	switch {
	case name == stranger:
		return 401, "unauthenticated"
	case forHost:
		return 403, "forbidden"
	case name == suspended:
		return 403, "suspended"
	case name == outsider || hidden:
		return 404, "not_found"
	}
	return 403, "forbidden"
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
