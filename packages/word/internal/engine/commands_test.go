package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
)

func TestCommands(t *testing.T) {
	const table = "| a | b |\n| --- | --- |\n| c | d |\n"
	for name, test := range map[string]struct{ before, commands, after string }{
		"typing at both ends": {"one\n\n*two*", `{"kind":"caret.docEnd"},{"kind":"text.insert","text":"!\nthree"},{"kind":"caret.docStart"},
			{"kind":"text.insert","text":"1"},{"kind":"text.insert","text":"2 "}`, "12 one\n\n*two!*\n\n*three*\n"},
		"typing after a heading":    {"# H", `{"kind":"caret.docEnd"},{"kind":"text.insert","text":"\nbody"}`, "# H\n\nbody\n"},
		"typing after a table":      {table, `{"kind":"caret.docEnd"},{"kind":"text.insert","text":"e"}`, table + "\ne\n"},
		"typing after a link":       {"[a](b)", `{"kind":"caret.docEnd"},{"kind":"text.insert","text":"c"}`, "[a](b)c\n"},
		"typing in a link":          {"[ab](c)", `{"kind":"caret.set","block":"$0","quote":"a"},{"kind":"text.insert","text":"-"}`, "[a-b](c)\n"},
		"splitting a list item":     {"1. ab", `{"kind":"caret.set","block":"$0","offset":1},{"kind":"text.insert","text":"\n"},{"kind":"text.insert","text":"x"}`, "1. a\n2. xb\n"},
		"offsets count code points": {"😀é!", `{"kind":"text.replace","block":"$0","from":1,"to":2,"text":"e"}`, "😀e!\n"},
		"replacing across runs":     {"**Ca**t, cat, cats", `{"kind":"text.replaceAll","find":"cat","replace":"dog","wholeWord":true}`, "**dog**, dog, cats\n"},
		"replacing with its own":    {"aaa", `{"kind":"text.replaceAll","find":"a","replace":"aa"}`, "aaaaaa\n"},
		"second occurrence":         {"a a a", `{"kind":"text.replace","block":"$0","quote":"a","occurrence":2,"text":"b"}`, "a b a\n"},
		"formatting two paragraphs": {"a b\n\nc d", `{"kind":"text.format","block":"$0","from":2,"endBlock":"$1","to":1,"bold":true}`, "a **b**\n\n**c** d\n"},
		"clearing and unlinking":    {"**a** [b](c)", `{"kind":"text.format","block":"$0","clear":true,"link":null,"code":true}`, "`a b`\n"},
		"text extends a list":       {"1. a\n2. c", `{"kind":"block.insert","after":"$0","text":"b"}`, "1. a\n2. b\n3. c\n"},
		"inserting Markdown":        {"a", `{"kind":"block.insert","at":"start","markdown":"## H[^n]\n\n[^n]: Note."}`, "## H[^1]\n\na\n\n[^1]: Note.\n"},
		"inserting nodes":           {"a", `{"kind":"block.insert","nodes":[{"type":"paragraph","content":[{"type":"text","text":"b"}]}]}`, "a\n\nb\n"},
		"rewriting an item":         {"1. a\n2. b[^n]\n\n[^n]: N", `{"kind":"block.replace","block":"$1","markdown":"1. *c*![](object:0)"}`, "1. a\n2. <em>c</em>[^1]\n\n[^1]: N\n"},
		"moving":                    {"a\n\nb\n\nc", `{"kind":"block.move","blocks":["$2","$1"],"before":"$0"}`, "c\n\nb\n\na\n"},
		"deleting everything":       {"a\n\nb", `{"kind":"block.delete","blocks":["$0","$1"]}`, ""},
		"joining":                   {"# a\n\nb", `{"kind":"block.join","block":"$0"}`, "# ab\n"},
		"headings and lists": {"# a\n\nb\n\nc\n\n- d", `{"kind":"block.format","blocks":["$0"],"heading":0},{"kind":"block.format","blocks":["$1"],"list":"number"},
			{"kind":"block.format","blocks":["$2"],"sameListAs":"$1"},{"kind":"block.format","blocks":["$3"],"list":"none","style":"Heading 3"}`, "a\n\n1. b\n2. c\n\n### d\n"},
		"a new table": {"x", `{"kind":"table.insert","header":true,"rows":[["a","b"],["c"]]}`, "x\n\n| a | b |\n| --- | --- |\n| c |  |\n"},
		"rows": {table, `{"kind":"table.insertRow","table":"$0","row":1,"cells":["e"]},{"kind":"table.deleteRow","table":"$0","row":2},
			{"kind":"table.setCell","table":"$0","row":1,"column":1,"text":"f\ng"}`, "| a | b |\n| --- | --- |\n| e | f<br>g |\n"},
		"columns": {table, `{"kind":"table.insertColumn","table":"$0","cells":["e","f"]},{"kind":"table.deleteColumn","table":"$0","column":0}`, "| b | e |\n| --- | --- |\n| d | f |\n"},
		"merging": {table, `{"kind":"table.mergeCells","table":"$0","row":0,"column":1,"rows":2,"columns":1},{"kind":"table.deleteRow","table":"$0","row":0},
			{"kind":"table.insertRow","table":"$0","row":0,"cells":["e","f"]}`, "| e | f |\n| --- | --- |\n| c | **b**<br>d |\n"},
		"a note": {"ab", `{"kind":"note.insert","block":"$0","offset":1,"text":"N","endnote":true}`, "a[^i]b\n\n[^i]: N\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := fromMarkdown(t, test.before)
			s.apply(test.commands)
			same(t, s.exported("md"), test.after)
			s.checkRoundTrips()
		})
	}
}

func TestEditsAppearInTheExport(t *testing.T) {
	s := sample(t)
	s.apply(`{"kind":"text.replaceAll","find":"days","replace":"weeks"},
		{"kind":"text.format","block":"00000001","bold":false},
		{"kind":"text.format","block":"00000002","quote":"thi","color":"#FF0000"},
		{"kind":"text.format","block":"00000006","quote":"שלום","fontSize":14.2},
		{"kind":"text.replace","block":"0000000A","quote":"Name","text":"Example"},
		{"kind":"picture.set","block":"0000000B","alt":"\"New\"","height":20},
		{"kind":"bookmark.add","block":"00000004","name":"end"},
		{"kind":"page.set","orientation":"landscape"},
		{"kind":"page.setFooter","text":"Page {page}"},
		{"kind":"comment.reply","comment":"$COMMENT","author":"Sales Team","text":"Fine."},
		{"kind":"comment.resolve","comment":"$COMMENT"}`)
	parts := s.parts()
	body := parts["word/document.xml"]
	holds(t, body, `<w:b w:val="0"/>`, `<w:color w:val="FF0000"/><w:lang w:val="en-GB"/>`, `<w:szCs w:val="28"/>`,
		`<w:sdtPr><w:id w:val="3"/></w:sdtPr><w:sdtContent><w:r><w:t>Example`, `descr="&quot;New&quot;"`, `cx="508002" cy="254000"`,
		`w:name="end"`, `<w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/>`, `<w:commentRangeStart w:id="7"/><w:commentRangeStart w:id="8"/>`)
	if count := strings.Count(body, "Boxed weeks"); count != 2 {
		t.Errorf("the text box and its fallback hold the edit %d times", count)
	}
	holds(t, parts["word/footnotes.xml"], "Calendar weeks.")
	holds(t, parts["word/comments.xml"], "Too few days?", `w:initials="ST"`)
	holds(t, parts["word/commentsExtended.xml"], `paraIdParent`, `w15:done="1"`)
	holds(t, parts["word/footer1.xml"], " PAGE ")
	s.checkRoundTrips()
}

func TestDeletingAFieldsTextDeletesTheField(t *testing.T) {
	for quote, want := range map[string]int{"a1": 0, "1b": 0, "a1b": 0, "1": 3} {
		s := fromMarkdown(t, "")
		s.apply(`{"kind":"page.setFooter","text":"a{page}b"}`)
		s.apply(`{"kind":"text.replaceAll","find":"` + quote + `","replace":"x"}`)
		if got := strings.Count(s.native(), "fieldBoundary"); got != want {
			t.Errorf("replacing %s left %d parts of the field, not %d", quote, got, want)
		}
	}
}

func TestAcceptAndReject(t *testing.T) {
	for command, want := range map[string]string{
		`{"kind":"change.accept"}`:                              "\nNew **words** joined.\n",
		`{"kind":"change.reject"}`:                              "\nOld *words*\n\njoined.\n",
		`{"kind":"change.reject","author":"Editor"}`:            "\nOldNew *words*\n\njoined.\n",
		`{"kind":"change.reject","block":"00000003","index":1}`: "\n**words**\n\njoined.\n",
	} {
		s := sample(t)
		s.apply(command)
		holds(t, s.exported("md"), want)
		s.checkRoundTrips()
	}
}

func TestTrackedEditsCanGoEitherWay(t *testing.T) {
	const source = "# Head\n\none two\n\ngone\n\n| a |\n| --- |\n| b |\n\nend\n"
	const commands = `{"kind":"text.replace","block":"$1","quote":"one","text":"1\n2"TRACK},{"kind":"block.delete","blocks":["$2"]TRACK},
		{"kind":"table.insertRow","table":"$3","cells":["c"]TRACK},{"kind":"table.deleteRow","table":"$3","row":1TRACK},
		{"kind":"block.replace","block":"$0","markdown":"## New"TRACK},{"kind":"table.insert","rows":[["t"]]TRACK}`
	direct := fromMarkdown(t, source)
	direct.apply(strings.ReplaceAll(commands, "TRACK", ""))
	for verdict, want := range map[string]string{"accept": direct.exported("md"), "reject": source} {
		s := fromMarkdown(t, source)
		s.apply(strings.ReplaceAll(commands, "TRACK", `,"track":"Editor"`))
		s.checkRoundTrips()
		s.apply(`{"kind":"change.` + verdict + `"}`)
		same(t, s.exported("md"), want)
		same(t, s.ask(`{"kind":"changes"}`), `{"changes":[],"total":0}`)
	}
}

func TestCommandsRefuse(t *testing.T) {
	s := sample(t)
	before := s.native()
	for command, cause := range map[string]string{
		`{"kind":"block.format","blocks":["00000004"],"sameListAs":"nowhere"}`:  "no block with the id",
		`{"kind":"block.format","blocks":["00000004"],"sameListAs":"00000001"}`: "that is in a list",
		`{"kind":"sheet.add"}`:                                                                               "no such command",
		`{"kind":"text.insert","text":"a","bold":true}`:                                                      `unknown field "bold"`,
		`{"kind":"text.insert","text":"\u0000"}`:                                                             "control character",
		`{"kind":"caret.set","block":"nowhere"}`:                                                             "no block with the id",
		`{"kind":"caret.set","block":"$TABLE"}`:                                                              "not a paragraph",
		`{"kind":"caret.set","block":"00000006","offset":6}`:                                                 "split a character",
		`{"kind":"caret.set","block":"00000006","offset":9}`:                                                 "split a character",
		`{"kind":"caret.set","block":"00000004","offset":9}`:                                                 "ends at offset 8",
		`{"kind":"text.replace","block":"00000002","quote":"y","text":""}`:                                   `"occurrence"`,
		`{"kind":"text.format","block":"00000002","link":"javascript:alert(1)"}`:                             "expected an http",
		`{"kind":"block.format","blocks":["00000002"],"style":"Missing"}`:                                    "no paragraph style",
		`{"kind":"block.delete","blocks":["00000008"]}`:                                                      "table of contents",
		`{"kind":"block.move","blocks":["$TABLE"],"after":"00000007"}`:                                       "into itself",
		`{"kind":"block.insert","nodes":[{"type":"paragraph","attrs":{"id":"00000001"}}]}`:                   "is taken",
		`{"kind":"block.insert","markdown":"[a](javascript:b)"}`:                                             "would lose",
		`{"kind":"note.insert","block":"0000000E","text":"a"}`:                                               "only from the body",
		`{"kind":"table.mergeCells","table":"$TABLE","row":0,"column":0,"rows":2,"columns":2}`:               "cuts through",
		`{"kind":"page.set","marginLeft":1440}`:                                                              "no room",
		`{"kind":"caret.set","block":"00000004"},{"kind":"change.accept"},{"kind":"text.insert","text":"a"}`: "set the caret again",
	} {
		_, err := s.try(`{"kind":"text.insert","text":"first "},` + command)
		refused(t, err, cause)
		same(t, s.native(), before)
	}
}

func scopes(regions []abi.Region) (all []string) {
	for _, region := range regions {
		all = append(all, region.Scope)
	}
	return all
}

func TestRegions(t *testing.T) {
	for command, want := range map[string]struct{ written, uses string }{
		`{"kind":"text.replace","block":"00000004","text":"a\nb"}`:                                      {written: "00000004"},
		`{"kind":"text.replaceAll","find":"Boxed","replace":"a"}`:                                       {written: "0000000E"},
		`{"kind":"block.format","blocks":["00000004"],"heading":2}`:                                     {written: "00000004"},
		`{"kind":"comment.add","block":"00000004","author":"A","text":"b"}`:                             {written: "00000004"},
		`{"kind":"block.move","blocks":["00000004"],"after":"00000001"}`:                                {"00000004", "00000001"},
		`{"kind":"block.insert","after":"00000007","text":"a"}`:                                         {"$TABLECELL", "00000007"},
		`{"kind":"table.setCell","table":"$TABLE","row":1,"column":0,"text":"a"}`:                       {"00000007", "$TABLE"},
		`{"kind":"block.delete","blocks":["0000000D"]}`:                                                 {written: "0000000D 0000000E $TEXTBOX"},
		`{"kind":"block.delete","blocks":["$SECTION"]}`:                                                 {written: "*"},
		`{"kind":"text.replace","block":"00000004","text":" joined."}`:                                  {},
		`{"kind":"text.format","block":"00000004","bold":false}`:                                        {},
		`{"kind":"block.move","blocks":["00000004"],"after":"00000003"}`:                                {},
		`{"kind":"caret.docEnd"},{"kind":"text.replaceAll","find":"§","replace":""}`:                    {},
		`{"kind":"text.insert","text":"a"},{"kind":"text.replace","block":"00000001","to":1,"text":""}`: {},
	} {
		s := sample(t)
		written, uses := strings.Fields(s.expanded(want.written)), strings.Fields(s.expanded(want.uses))
		if slices.Sort(written); want.written == "*" {
			written = []string{""}
		}
		if applied := s.apply(command); !slices.Equal(scopes(applied.Written), written) || !slices.Equal(applied.Uses, uses) {
			t.Errorf("%s wrote %q and used %q, want %q and %q", command, scopes(applied.Written), applied.Uses, written, uses)
		}
	}
}

func TestAHugeEditWritesTheWholeDocument(t *testing.T) {
	s := imported(t, "txt", []byte(strings.Repeat("a\n", abi.MaxRegions+1)))
	if applied := s.apply(`{"kind":"text.replaceAll","find":"a","replace":"b"}`); !slices.Equal(scopes(applied.Written), []string{""}) {
		t.Errorf("wrote %d regions", len(applied.Written))
	}
}
