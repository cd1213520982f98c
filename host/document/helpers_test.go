package document_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type J = hosttest.JSON

// site is a host on which ada owns "doc", and bob may write to it. Its tests call the service itself.
type site struct {
	*hosttest.Host
	t        *testing.T
	ada, bob *hosttest.Person
}

func listPackage(t *testing.T) *craftpkg.Package { return hosttest.Build(t, "testdata/guests/list") }

// listSite starts with the rows a, b, c and d.
func listSite(t *testing.T) site {
	t.Parallel()
	return furnish(t, hosttest.Start(t, listPackage(t)), "list&fileName=a.txt", "a b c d")
}

func furnish(t *testing.T, h *hosttest.Host, source, content string) site {
	s := site{h, t, h.Add("ada", "member"), h.Add("bob", "member")}
	h.Owner.Do("POST /agents", J{"slug": "scribe", "name": "Scribe"}).Want(201)
	h.Owner.Do("POST /agents/enable", nil).Want(204)
	s.ada.Do("POST /documents?slug=doc&applicationId="+source, content).Want(201)
	s.grant(s.bob, "write")
	return s
}

func (s site) grant(to *hosttest.Person, level string) *hosttest.Person {
	s.ada.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": to.Email, "level": level}).Want(200)
	return to
}

func refOf(p *hosttest.Person) lease.Ref {
	return lease.Ref{Caller: access.NewCaller(p.Token, ""), Page: "doc"}
}

// agent starts a task of ada's for the targets, or with none, for the whole document.
func (s site) agent(targets ...string) lease.Ref {
	consent := J{"agent": "scribe", "whole_document": len(targets) == 0, "targets": targets}
	token := s.ada.Do("POST /pages/doc/craft/tasks", consent).Want(202).Text("token")
	return lease.Ref{Caller: access.NewAgentCaller(token), Page: "doc", Admission: token}
}

// session opens a shared editor session.
func (s site) session(p *hosttest.Person) lease.Claim {
	opened, err := store.Writing(s.t.Context(), s.Store, func(tx *store.Tx) (lease.SharedSession, error) {
		return refOf(p).OpenShared(tx, "")
	})
	pkgtest.Expect(s.t, err)
	return lease.Claim{SharedSession: opened.ID}
}

func set(row int, text string) J    { return J{"kind": "set", "row": row, "text": text} }
func insert(row int, text string) J { return J{"kind": "insert", "row": row, "text": text} }
func remove(row int) J              { return J{"kind": "delete", "row": row} }
func approve(row int) J             { return J{"kind": "approve", "row": row} }

func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

func (s site) edit(r document.Request, commands ...J) (document.Receipt, error) {
	return s.Documents.Edit(s.t.Context(), r, encode(commands))
}

// do makes an edit on the head, which must succeed.
func (s site) do(p *hosttest.Person, commands ...J) document.Receipt {
	s.t.Helper()
	receipt, err := s.edit(document.Request{Ref: refOf(p)}, commands...)
	pkgtest.Expect(s.t, err)
	return receipt
}

func rebased(ref lease.Ref, base int64) document.Request {
	return document.Request{Ref: ref, Base: base, Rebase: true}
}

func (s site) query(ref lease.Ref, query J) (string, error) {
	answer, err := s.Documents.Query(s.t.Context(), ref, 0, encode(query))
	return string(answer.Result), err
}

// holds checks the head, and that replaying the log gives it.
func (s site) holds(text string) {
	s.t.Helper()
	file, err := s.Documents.Export(s.t.Context(), refOf(s.ada), 0, "a.txt", nil)
	pkgtest.Expect(s.t, err)
	if string(file.Bytes) != text {
		s.t.Fatalf("the document holds %q, want %q", file.Bytes, text)
	}
	s.verify()
}

func (s site) verify() {
	s.t.Helper()
	verification, err := s.Documents.Verify(s.t.Context(), refOf(s.ada))
	if err != nil || !verification.OK {
		s.t.Fatalf("verify: %v %v", verification.Faults, err)
	}
}

// refused checks an error's code, and that its message and details hold the texts.
func refused(t *testing.T, err error, code string, texts ...string) {
	t.Helper()
	refusal := problem.Of(err)
	if refusal == nil || refusal.Code != code {
		t.Fatalf("got %v (%+v), want the code %s", err, refusal, code)
	}
	whole := refusal.Message + string(encode(refusal.Details))
	for _, text := range texts {
		if !strings.Contains(whole, text) {
			t.Fatalf("want %q in %s", text, whole)
		}
	}
}
