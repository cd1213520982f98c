package api_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

// Beside the secret of the head, these are what a reader must never get.
const (
	concealed = "concealed text"
	older     = "older text"
)

// A door is a way to the shared version: a reader's grant, or a public link.
type door struct {
	*Person
	path string
}

func (d door) get(route string) *Reply { return d.Do("GET "+d.path+"/craft/"+route, nil) }

func (d door) ask(query J) *Reply { return d.Do("POST "+d.path+"/craft/query", J{"query": query}) }

func edit(p *Person, commands ...J) {
	p.Do("POST /pages/doc/craft/edits", J{"commands": commands}).Want(200)
}

// publish makes a link to "doc", and returns its door and its id.
func publish(h *hosttest.Host, owner *Person, options J) (door, string) {
	link := owner.Do("POST /pages/doc/public", options).Want(201)
	return door{h.Stranger(), "/public/pages/" + link.Text("token")}, link.Text("id")
}

// shareEveryWay shares the head, and returns the doors of a reader, a commenter and a link's visitor.
func shareEveryWay(h *hosttest.Host, owner *Person) []door {
	owner.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	visitor, _ := publish(h, owner, J{})
	doors := []door{visitor}
	for _, level := range []string{"read", "comment"} {
		person := h.Add(level, "member")
		grant(owner, person, level)
		doors = append(doors, door{person, "/pages/doc"})
	}
	return doors
}

// unpacked returns a file's content, or that of all its parts if it is a zip.
func unpacked(t *testing.T, file string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	if err != nil {
		return file
	}
	var all strings.Builder
	for _, entry := range archive.File {
		part, err := entry.Open()
		if err == nil {
			_, err = io.Copy(&all, part)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return all.String()
}

var hashes = regexp.MustCompile(`[0-9a-f]{64}`)

// withParts returns an export, and each blob that it names and the door gives.
func withParts(t *testing.T, d door, extension string) string {
	t.Helper()
	content := unpacked(t, d.get("export?fileName=out."+extension).Content())
	for _, hash := range hashes.FindAllString(content, -1) {
		if blob := d.get("shared/blobs/" + hash); blob.Status != 404 {
			content += unpacked(t, blob.Content())
		}
	}
	return content
}

// wantOnlyShared exports through a door in each format.
func wantOnlyShared(t *testing.T, d door, shared string, extensions ...string) {
	t.Helper()
	for _, extension := range extensions {
		file := withParts(t, d, extension)
		if !strings.Contains(file, shared) {
			t.Errorf("the .%s from %s lacks %q", extension, d.path, shared)
		}
		for _, private := range []string{secret, concealed, older} {
			if strings.Contains(file, private) {
				t.Errorf("the .%s from %s holds %q", extension, d.path, private)
			}
		}
	}
}

func TestReadersGetAWholeWorkbookAndNothingElse(t *testing.T) {
	t.Parallel()
	h := hosttest.Start(t, hosttest.Build(t, "packages/sheet"))
	ada := h.Add("ada", "member")
	ada.Do("POST /documents?applicationId=sheet&slug=doc", nil).Want(201)
	edit(ada, cell("A1", older), cell("A1500", "last row"), cell("A2", concealed),
		J{"kind": "rows.set", "sheet": "Sheet1", "row": 2, "hidden": true},
		J{"kind": "sheet.add", "name": "Salaries"},
		with(cell("A1", concealed), "sheet", "Salaries"),
		J{"kind": "sheet.set", "sheet": "Salaries", "hidden": true})
	// The page keeps an imported file as a blob, and the workbook may keep parts of it.
	upload := ada.Do("GET /pages/doc/craft/export?fileName=in.xlsx", nil).Content()
	ada.Do("POST /pages/doc/craft/replace?fileName=in.xlsx", upload).Want(200)
	edit(ada, cell("A1", "first row"))
	doors := shareEveryWay(h, ada)
	edit(ada, cell("A1", secret))

	column := J{"kind": "range.get", "sheet": "Sheet1", "range": "A1:A1500"}
	door{ada, "/pages/doc"}.ask(column).Want(200, secret, concealed)
	for _, d := range doors {
		d.ask(column).Want(200, "first row", "last row").Has("version", "4").Lacks(secret, concealed)
		d.ask(J{"kind": "workbook"}).Want(200, "Sheet1").Lacks("Salaries")
		d.ask(J{"kind": "concealed"}).Want(200).Lacks("Salaries")
		d.ask(with(column, "sheet", "Salaries")).Want(422).Lacks(concealed)
		d.get("shared/blobs/" + digest(upload)).Want(404)
		wantOnlyShared(t, d, "last row", "xlsx", "csv", "json")
	}

	// What is concealed in a version does not include what was there before it.
	ada.Do("PUT /pages/doc/craft/shared", J{"version": "4", "withConcealed": true}).Want(200)
	reader := doors[1]
	reader.ask(column).Want(200, concealed).Lacks(secret)
	if strings.Contains(withParts(t, reader, "json"), older) {
		t.Error("the reader got a cell that was overwritten before the shared version")
	}
}

// picture returns a PNG, and the Markdown that embeds it.
func picture(t *testing.T, width int) (file, markdown string) {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		t.Fatal(err)
	}
	return encoded.String(), "![dot](data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()) + ")"
}

func TestReadersGetAWholeWordDocumentAndNothingElse(t *testing.T) {
	t.Parallel()
	h := hosttest.Start(t, hosttest.Build(t, "packages/word"))
	ada := h.Add("ada", "member")
	shown, shownMarkdown := picture(t, 1)
	later, laterMarkdown := picture(t, 2)
	upload := "The rent is " + concealed + ".\n\n" + shownMarkdown + "\n"
	ada.Do("POST /documents?applicationId=word&slug=doc&fileName=in.md", upload).Want(201)
	edit(ada, J{"kind": "text.replaceAll", "find": concealed, "replace": "agreed", "track": "Legal"})
	doors := shareEveryWay(h, ada)
	door{ada, "/pages/doc"}.ask(J{"kind": "changes"}).Want(200, concealed)
	ada.Do("POST /pages/doc/craft/replace?fileName=in.md", secret+"\n\n"+laterMarkdown+"\n").Want(200)
	ada.Do("GET /pages/doc/craft/blobs/"+digest(later), nil).Holds(later)

	for _, d := range doors {
		d.ask(J{"kind": "text"}).Want(200, "The rent is agreed.").Lacks(secret)
		d.ask(J{"kind": "changes"}).Want(200).Lacks(concealed, "Legal")
		d.get("shared/blobs/" + digest(shown)).Holds(shown)
		d.get("shared/blobs/" + digest(later)).Want(404)
		d.get("shared/blobs/" + digest(upload)).Want(404)
		wantOnlyShared(t, d, "agreed", "docx", "md", "html", "json")
	}
}

var entryA = J{"kind": "get", "key": "a"}

func TestAReaderFollowsWhatIsSharedUntilTheGrantEnds(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := door{sharedWithReader(h, ada), "/pages/doc"}
	bob.ask(entryA).Want(403)
	export(bob.Person).Want(403)
	bob.get("shared/status").Want(404)

	ada.Do("PUT /pages/doc/craft/shared", J{"withConcealed": true}).Want(200)
	hidden := with(entryA, "key", "_b")
	bob.ask(hidden).Want(200, secret)
	bob.get("reach").Has("sharesConcealed", true)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	bob.ask(hidden).Lacks(secret)
	bob.get("reach").Has("sharesConcealed", nil)

	set(ada, "a", "next").Want(200)
	bob.ask(entryA).Want(200, "shown")
	// Whether a version exists does not show.
	missing := exportVersion(bob.Person, 99).Want(403)
	for _, version := range []int{1, 2, 4} {
		exportVersion(bob.Person, version).Want(403, string(missing.Body))
		bob.Do("POST /pages/doc/craft/query", J{"version": fmt.Sprint(version), "query": entryA}).Want(403)
	}
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	export(bob.Person).Holds("a=next\n").Has("version", "4")
	bob.ask(entryA).Want(200, "next")

	revoke(ada, bob.Person)
	bob.ask(entryA).Want(404)
	export(bob.Person).Want(404)
}

func TestAGovernedDocumentIsReadButNotExportedOrPublished(t *testing.T) {
	t.Parallel()
	governed := hosttest.Rebuilt(t, hosttest.Notes(t), func(m *hosttest.Manifest) { m.Governed = true })
	h := hosttest.Start(t, governed)
	ada := h.Add("ada", "member")
	create(ada, "doc")
	bob := door{sharedWithReader(h, ada), "/pages/doc"}
	attachment := ada.Do("POST /pages/doc/craft/blobs", "attached").Want(201).Text("hash")
	edit(ada, J{"kind": "attach", "key": "file", "blob": attachment})
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	door{ada, "/pages/doc"}.get("shared/blobs/" + attachment).Holds("attached")
	bob.get("shared/blobs/" + attachment).Want(404)
	bob.ask(entryA).Want(200, "shown")
	bob.get("shared/status").Has("actor.rights", []string{"view"})
	for _, route := range []string{"export?fileName=a.txt", "export?fileName=a.json", "preview"} {
		bob.get(route).Want(403, "export grant")
	}
	ada.Do("POST /pages/doc/public", J{}).Want(409).Has("code", "governed")
}
