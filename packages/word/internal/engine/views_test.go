package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	hostview "github.com/crafthost/crafthost/host/sandbox/view"
)

// view makes a call as the host does, and returns the HTML that the host makes of the reply.
func (s *subject) view(call abi.Call, body string) string {
	s.t.Helper()
	engine := guest.Engine{Application: Application}
	engine.Answer(abi.Open, abi.Frame{Header: []byte("{}"), Body: []byte(s.native())})
	reply := engine.Answer(call, abi.Frame{Header: []byte("{}"), Body: []byte(body)})
	html, err := hostview.HTML(reply.Body)
	if err != nil {
		s.t.Fatalf("%v: %s", err, reply.Header)
	}
	return html
}

func (s *subject) preview() string { return s.view(abi.Render, "") }

func TestPreview(t *testing.T) {
	html := sample(t).preview()
	holds(t, html, "<h1>Terms</h1>", "<em>rty </em>", ">Old</del>", ">New</ins>", "3(a) ", `dir="rtl"`, `colspan="2"`, `alt="A dot"`,
		"[chart]", "Boxed days", "Calendar days.", "Too few days?", "Confidential")
	lacks(t, html, "javascript", "tracker", "secret", "<script")
}

func TestPreviewOfAHugeDocumentIsCutOff(t *testing.T) {
	s := imported(t, "txt", []byte(strings.Repeat(strings.Repeat(`"a`, 5000)+"\n", 1300)))
	holds(t, s.preview()[12<<20:], "The preview stops here")
}

func TestDiffIsWordByWord(t *testing.T) {
	s := fromMarkdown(t, "Pay in thirty days.\n\none\n\ntwo\n\nthree\n\nfour\n\nfive\n\nGoes away.\n\nPlain.")
	older := s.native()
	holds(t, s.view(abi.Diff, older), "No changes.")
	s.apply(`{"kind":"text.replaceAll","find":"thirt","replace":"sixt"},{"kind":"block.delete","blocks":["$6"]},
		{"kind":"text.format","block":"$7","bold":true},{"kind":"block.insert","text":"Added."},{"kind":"page.set","columns":2}`)
	html := s.view(abi.Diff, older)
	holds(t, html, "<p>Pay in <del>thirty</del><ins>sixty</ins> days.</p><p>one</p>", "3 unchanged paragraphs", "<del>Goes away.</del>",
		"<mark>“Plain.”</mark> bold: <ins>yes</ins>", "<ins>Added.</ins>", "<mark>page set-up</mark> columns: <ins>2</ins>")
	lacks(t, html, "three")
}

func TestDiffFindsManyScatteredChanges(t *testing.T) {
	var older, newer strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&older, "Clause %d stays.\nClause %d is old.\n", i, i)
		fmt.Fprintf(&newer, "Clause %d stays.\nClause %d is new.\n", i, i)
	}
	html := imported(t, "txt", []byte("First.\n"+newer.String())).view(abi.Diff, imported(t, "txt", []byte(older.String())).native())
	if count := strings.Count(html, "is <del>old</del><ins>new</ins>."); count != 1000 {
		t.Errorf("found %d changes in %.500s", count, html)
	}
}
