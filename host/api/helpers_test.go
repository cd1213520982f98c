package api_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type (
	J      = hosttest.JSON
	Person = hosttest.Person
	Reply  = hosttest.Reply
)

var with = hosttest.With

// startWithDocument runs a host on which ada owns the blank Notes document "doc".
func startWithDocument(t *testing.T) (h *hosttest.Host, ada *Person) {
	t.Helper()
	t.Parallel()
	h = hosttest.Start(t, hosttest.Notes(t))
	ada = h.Add("ada", "member")
	create(ada, "doc")
	return h, ada
}

func create(p *Person, slug string) *Reply {
	return p.Do("POST /documents?applicationId=notes&slug="+slug, nil).Want(201)
}

func grant(issuer, to *Person, level string) *Reply {
	return issuer.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": to.Email, "level": level}).Want(200)
}

func revoke(issuer, from *Person) *Reply {
	return issuer.Do("DELETE /pages/doc/grants?subject_type=user&subject="+from.Email, nil).Want(200)
}

// addEditor makes a member with a write grant on "doc".
func addEditor(h *hosttest.Host, owner *Person, name string) *Person {
	editor := h.Add(name, "member")
	grant(owner, editor, "write")
	return editor
}

func setting(key, text string) J {
	return J{"commands": []J{{"kind": "set", "key": key, "text": text}}}
}

func set(p *Person, key, text string) *Reply {
	return p.Do("POST /pages/doc/craft/edits", setting(key, text))
}

func misbehave(p *Person, slug, how string) *Reply {
	return p.Do("POST /pages/"+slug+"/craft/edits", J{"commands": []J{{"kind": "set", "key": "half", "text": "done"}, {"kind": "misbehave", "how": how}}})
}

func export(p *Person) *Reply { return p.Do("GET /pages/doc/craft/export?fileName=out.txt", nil) }

func exportVersion(p *Person, version any) *Reply {
	return p.Do(fmt.Sprintf("GET /pages/doc/craft/export?fileName=out.txt&version=%v", version), nil)
}

func verify(p *Person) *Reply { return p.Do("POST /pages/doc/craft/verify", nil).Want(200) }

// native is a Notes document whose one entry, "a", has a text.
func native(text string) string { return `{"version":1,"entries":{"a":"` + text + `"}}` }

// editor is an admission to "doc", with what its next save will say.
type editor struct {
	*Person
	binding J
	saves   int
}

func admit(p *Person) *editor {
	admission := p.Do("POST /pages/doc/craft/sessions", J{}).Want(201)
	return &editor{Person: p.With("X-Craft-Session", admission.Text("session_token")), binding: J{"sessionId": admission.Text("session_id")}}
}

// holding admits a person, takes the lease and reads the head.
func holding(p *Person) *editor {
	e := admit(p)
	e.acquire().Want(200).Has("mine", true)
	return e.read()
}

func (e *editor) acquire() *Reply {
	status := e.Do("POST /pages/doc/craft/lease/acquire", J{})
	if status.Status == 200 {
		e.binding["generation"] = status.Text("generation")
	}
	return status
}

func (e *editor) read() *editor {
	head := e.Do("GET /pages/doc/craft/document", nil).Want(200)
	e.binding["baseVersion"] = head.Text("version")
	for _, name := range []string{"workspaceId", "pageId", "applicationId", "enginePin"} {
		e.binding[name] = head.Text(name)
	}
	return e
}

func (e *editor) status() *Reply { return e.Do("GET /pages/doc/craft/lease", nil) }

func (e *editor) lease(action string) *Reply {
	return e.Do("POST /pages/doc/craft/lease/"+action, J{"generation": e.binding["generation"]})
}

// capture returns a new attempt at saving native bytes.
func (e *editor) capture(content string) J {
	e.saves++
	return with(e.binding, "bytes", []byte(content), "contentHash", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))),
		"editorRevision", fmt.Sprint("r", e.saves), "attemptId", fmt.Sprintf("%s-%d", e.binding["sessionId"], e.saves))
}

func (e *editor) send(attempt J) *Reply {
	receipt := e.Do("POST /pages/doc/craft/document/save", attempt)
	if receipt.Status == 200 {
		e.binding["baseVersion"] = receipt.Text("version")
	}
	return receipt
}

func (e *editor) save(text string) *Reply { return e.send(e.capture(native(text))) }

func (e *editor) reconcile(attempt J) *Reply {
	return e.Do("POST /pages/doc/craft/document/reconcile", without(attempt, "bytes"))
}

func without(object J, name string) J {
	rest := with(object)
	delete(rest, name)
	return rest
}

func (e *editor) target(action, version string) *Reply {
	return e.Do("POST /pages/doc/craft/document/"+action, with(e.binding, "targetVersion", version))
}
