package backup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func stored(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(hosttest.Path("testdata/formats/" + name))
	pkgtest.Expect(t, err)
	return content
}

// answers is what the first release said about it.
type answers struct {
	AskedAt clock.Time `json:"asked_at"`
	Tokens  map[string]string
	Answers []struct {
		As, Request  string
		Body, Answer any
	}
}

func oldAnswers(t *testing.T) (old answers) {
	pkgtest.Expect(t, json.Unmarshal(stored(t, "answers.json"), &old))
	return old
}

// backThen prepares a host whose calendar stands where it did for those answers, so that nothing has expired.
func backThen(t *testing.T, db database) *hosttest.Host {
	h := prepare(t, db)
	h.Clock.StepWall(oldAnswers(t).AskedAt.Sub(h.Clock.Wall()))
	return h
}

func copyFolder(t *testing.T, name string, h *hosttest.Host) {
	pkgtest.Expect(t, os.CopyFS(string(h.Config.Data), os.DirFS(hosttest.Path("testdata/formats/"+name))))
}

func TestADataFolderOfSchema8Opens(t *testing.T) {
	t.Parallel()
	h := backThen(t, sqlite)
	copyFolder(t, "schema-8-lamps", h)
	runRestored(t, h)
	expectOldAnswers(t, h)
}

func TestAPostgreSQLDatabaseOfSchema8Opens(t *testing.T) {
	t.Parallel()
	h := backThen(t, storetest.Database)
	storetest.RunScript(t, h.Config.Database, hosttest.Path("testdata/formats/schema-8-lamps.sql"))
	h.Owner = h.Stranger().With("Authorization", "Bearer "+oldAnswers(t).Tokens["owner"])
	h.Run()
	h.Owner.Do("POST /hold/resume", J{}).Want(200)
	expectOldAnswers(t, h, "epoch")
}

func TestAFolderOfSchema8IsBackedUpAsItIs(t *testing.T) {
	t.Parallel()
	old := backThen(t, sqlite)
	copyFolder(t, "schema-8-lamps", old)
	file := mustTake(t, old)
	after, _ := os.ReadFile(old.Config.Data.Path(datadir.Database))
	if !bytes.Equal(after, stored(t, "schema-8-lamps/crafthost.db")) {
		t.Error("the backup changed the database")
	}
	expectOldHost(t, file, sqlite)
}

func TestABackupOfFormat1Restores(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) { expectOldHost(t, stored(t, "format-1.backup"), db) })
}

func expectOldHost(t *testing.T, file []byte, db database) {
	h := backThen(t, db)
	_, err := restore(t, file, h)
	pkgtest.Expect(t, err)
	runRestored(t, h)
	h.Owner.Do("POST /hold/resume", J{}).Want(200)
	expectOldAnswers(t, h, "epoch")
}

// The first release stored a proposal as native bytes, and not as commands.
func TestOpenProposalsOfTheFirstReleaseAreAccepted(t *testing.T) {
	t.Parallel()
	h := backThen(t, sqlite)
	copyFolder(t, "schema-8", h)
	runRestored(t, h)
	for _, want := range []struct{ page, drawn, version, file, content string }{
		{"plan", "75", "5", "plan.csv", "rent,10\ntravel,75\nfood,20\ntotal,105\n"},
		{"letter", "ninety", "3", "letter.txt", "Please pay within ninety days.\n"},
	} {
		craft := " /pages/" + want.page + "/craft"
		acceptOldProposal(h.Owner, want.page, want.drawn).Has("receipt.version", want.version)
		h.Owner.Do("GET"+craft+"/export?fileName="+want.file, nil).Holds(want.content)
		h.Owner.Do("POST"+craft+"/verify", nil).Has("ok", true)
	}
}

// acceptOldProposal lists, draws and accepts a page's one proposal.
func acceptOldProposal(p *Person, page string, drawn ...string) *hosttest.Reply {
	reviewer, proposals := admit(p, page), " /pages/"+page+"/craft/proposals"
	listed := reviewer.Do("GET"+proposals, nil).Want(200)
	listed.Has("proposals.#", 1, "proposals.0.state", "open", "proposals.0.summary", "A small change")
	proposal := proposals + "/" + listed.Text("proposals.0.id")
	reviewer.Do("GET"+proposal+"/diff", nil).Want(200, drawn...)
	return reviewer.Do("POST"+proposal+"/accept", J{}).Want(200).Has("proposal.state", "accepted")
}

// expectOldAnswers asks all that the first release was asked. An answer may have gained members since.
func expectOldAnswers(t *testing.T, h *hosttest.Host, except ...string) {
	old := oldAnswers(t)
	as := func(name string) *Person { return h.Stranger().With("Authorization", "Bearer "+old.Tokens[name]) }
	for _, asked := range old.Answers {
		caller := as(asked.As)
		if hosttest.RouteOf(asked.Request).Admitted {
			caller = admit(caller, strings.Split(asked.Request, "/")[2])
		}
		var got any
		pkgtest.Expect(t, json.Unmarshal(caller.Do(asked.Request, asked.Body).Want(200).Body, &got))
		// The journal has grown at its newer end.
		if entries, isList := got.([]any); isList && asked.Request == "GET /audit" {
			got = slices.DeleteFunc(entries, func(entry any) bool { return strings.HasPrefix(entry.(J)["action"].(string), "host.") })
		}
		if lost := lacking(got, asked.Answer, except); lost != "" {
			t.Errorf("%s: %s", asked.Request, lost)
		}
	}
	as("away").Do("GET /pages", nil).Want(403, "suspended")
	as("reports").Do("DELETE /pages/hall", nil).Want(403, "scope")
	h.Stranger().Do("POST /auth/sign-in", J{"email": "admin@example.com", "password": "a password of this folder"}).Want(200)
	as("writer").Do("POST /pages/hall/craft/edits", J{"commands": []J{{"kind": "toggle"}}}).Want(200).Has("unchanged", nil)
	acceptOldProposal(as("writer"), "porch")
	h.Owner.Do("POST /packages/verify", nil).Has("ok", true, "packages", 1)
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}

// lacking names the first part of want that got does not have.
func lacking(got, want any, except []string) string {
	switch want := want.(type) {
	case J:
		object, _ := got.(J)
		for name, member := range want {
			if lost := lacking(object[name], member, except); lost != "" && !slices.Contains(except, name) {
				return "." + name + lost
			}
		}
		return ""
	case []any:
		if list, _ := got.([]any); len(list) == len(want) {
			for i := range want {
				if lost := lacking(list[i], want[i], except); lost != "" {
					return fmt.Sprintf(".%d%s", i, lost)
				}
			}
			return ""
		}
	}
	if reflect.DeepEqual(got, want) {
		return ""
	}
	return fmt.Sprintf(" is %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
}

func TestNativeDocumentsOfVersion1Open(t *testing.T) {
	t.Parallel()
	for _, application := range []string{"word", "sheet"} {
		t.Run(application, func(t *testing.T) {
			t.Parallel()
			h, native := hosttest.Start(t, hosttest.Build(t, "packages/"+application)), stored(t, application+"-1.json")
			h.Owner.Do("POST /documents?slug=doc&applicationId="+application, nil).Want(201)
			h.Owner.Do("POST /pages/doc/craft/blobs", stored(t, "word-1.blob")).Want(201)
			h.Owner.Do("POST /pages/doc/craft/replace?fileName=old.json", native).Want(200)
			var got, want any
			pkgtest.Expect(t, json.Unmarshal(native, &want))
			pkgtest.Expect(t, json.Unmarshal([]byte(h.Owner.Do("GET /pages/doc/craft/export?fileName=new.json", nil).Content()), &got))
			if lost := lacking(got, want, []string{"version"}); lost != "" {
				t.Error(lost)
			}
		})
	}
}
