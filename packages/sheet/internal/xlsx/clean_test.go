package xlsx_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/sheet/internal/document"
	"github.com/crafthost/crafthost/packages/sheet/internal/sheettest"
)

// secret marks what must not get out.
const secret = "Zebra"

// stored is an open workbook with its blobs.
type stored struct {
	*testing.T
	doc   guest.Document
	blobs guest.Blobs
}

// store imports a file, or takes a blank workbook for nil, and edits it as convert does.
func store(t *testing.T, file []byte, commands ...string) stored {
	t.Helper()
	s := stored{t, must(document.Application.Open(nil)), guest.Blobs{}}
	if file != nil {
		imported, _, err := document.Application.Import(conversion, file, s.blobs)
		s.doc = must(document.Application.Open(guest.Snapshot(must(imported, err))))
	}
	return s.edit(commands...)
}

func (s stored) edit(commands ...string) stored {
	s.Helper()
	for _, command := range commands {
		command, isOptional := strings.CutPrefix(command, "?")
		if _, err := guest.Apply(s.doc, sheettest.Moment, []byte("["+command+"]")); err != nil && !isOptional {
			s.Fatal(err)
		}
	}
	return s
}

func (s stored) ask(query string) []byte { return must(guest.Query(s.doc, []byte(query))) }

func (s stored) concealed() []string {
	var answer struct{ Notes []string }
	must(0, json.Unmarshal(s.ask(`{"kind":"concealed"}`), &answer))
	return answer.Notes
}

func (s stored) export() []byte {
	file, _, err := s.doc.(guest.Exporter).Export(conversion, s.blobs)
	return must(file, err)
}

// lacks checks that a text is not in the native bytes, in a blob that they name, or in the export.
func (s stored) lacks(text string) stored {
	s.Helper()
	everything := unzip(s.export())
	everything["the native bytes"] = string(guest.Snapshot(s.doc))
	for _, hash := range s.doc.(guest.BlobHolder).Blobs() {
		everything["the blob "+hash] = string(s.blobs[hash])
	}
	for name, content := range everything {
		if index := strings.Index(content, text); index >= 0 {
			s.Errorf("%s holds %s", name, content[max(0, index-120):min(len(content), index+60)])
		}
	}
	return s
}

// drawn spells a preview without the formulas that it has as tips.
func drawn(n abi.Node) string {
	text := "<" + n.Tag + " " + n.Text
	for _, attribute := range n.Attributes {
		if attribute.Name != "title" && attribute.Value != "flagged" {
			text += " " + attribute.Name + "=" + attribute.Value
		}
	}
	for _, child := range n.Children {
		text += drawn(child)
	}
	return text + ">"
}

// cleaned checks that the copy draws the same, also once it is calculated again, and that it conceals nothing.
func (s stored) cleaned() stored {
	s.Helper()
	copied := stored{s.T, must(s.doc.(guest.Cleaner).Clean(sheettest.Moment, s.blobs)), s.blobs}
	want := drawn(must(s.doc.(guest.Renderer).Render()))
	equal(s.T, "the copy's preview", drawn(must(copied.doc.(guest.Renderer).Render())), want)
	if notes := copied.concealed(); len(notes) > 0 {
		s.Errorf("the copy conceals %q", notes)
	}
	must(guest.Apply(copied.doc, sheettest.Moment, []byte(`[{"kind":"workbook.recalculate"}]`)))
	equal(s.T, "the calculated copy's preview", drawn(must(copied.doc.(guest.Renderer).Render())), want)
	(&trip{T: s.T, file: copied.export(), parts: unzip(copied.export())}).checkPackage()
	return copied.lacks(secret)
}

func (s stored) conceals(phrases ...string) stored {
	s.Helper()
	notes := s.concealed()
	for _, phrase := range phrases {
		if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, phrase) }) {
			s.Errorf("none of %q says %q", notes, phrase)
		}
	}
	return s
}

func (s stored) shows(cell string, fragments ...string) stored {
	s.Helper()
	answer := string(s.ask(`{"kind":"cell.get","sheet":"Sheet1","cell":"` + cell + `"}`))
	(&trip{T: s.T, parts: parts{cell: answer}}).has(cell, fragments...)
	return s
}

func hideRow(row string) string { return command("rows.set", `"row":`+row+`,"hidden":true`) }

func format(cells, code string) string {
	return command("range.style", `"range":"`+cells+`","style":{"number_format":`+string(must(json.Marshal(code)))+`}`)
}

func rule(kind, fields string) string { return command(kind, `"rule":{`+fields+`}`) }

var hiddenSheet = []string{
	`{"kind":"sheet.add","name":"Zebras"}`,
	command("range.set", `"sheet":"Zebras","cell":"A1","inputs":[["Tea",7],["Zebra",8]]`),
	command("sheet.set", `"sheet":"Zebras","hidden":true`),
}

func TestCleanKeepsTheValuesOfWhatDependedOnAHiddenSheet(t *testing.T) {
	store(t, nil, append(hiddenSheet,
		`{"kind":"name.set","name":"Rate","formula":"=Zebras!$B$1"}`, `{"kind":"name.set","name":"Own","formula":"=Sheet1!$A$1"}`,
		set("A1", "=Rate*2"), set("A2", "=Own+1"), set("A3", `=INDIRECT("Zeb"&"ras!B2")`), set("A4", "=Zebras!B1:B2"),
		set("A6", `=HYPERLINK("#Zebras!A1","go")`), set("A7", "=SHEETS()"), set("B1", "Tea"), set("B2", "Rye"),
		rule("validation.set", `"ranges":["B1:B3"],"type":"list","formulas":["=Zebras!$A$1:$A$2"]`),
		rule("conditional.add", `"ranges":["A:A"],"type":"cellIs","operator":"greaterThan","formulas":["=Rate"],"style":{"font":{"bold":true}}`),
		command("link.set", `"range":"B2","location":"Zebras!A1"`))...).
		conceals("1 hidden sheet: Zebras", "1 hidden name", "5 formulas", "2 rules", "1 link").cleaned().
		shows("A1", `"input":"14"`).shows("A2", `"input":"=Own+1"`).shows("B2", `"choices":["Tea"]`, `"invalid":true`)
}

func TestCleanEmptiesHiddenLinesAndMaskedCells(t *testing.T) {
	store(t, nil,
		command("range.set", `"cell":"A1","inputs":[["Item","Zebra","Cost"],["Tea","Zebra",1],["Zebra",2,987654],["Jam",3,4],["Zebra",5,6]]`),
		command("table.set", `"name":"List","range":"A1:C5"`), command("columns.set", `"column":"B","hidden":true`),
		command("filter.set", `"range":"A1:C5","columns":[{"conditions":[{"operator":"notEqual","value":"Zebra"}]}]`),
		set("E1", "=SUM(List[Zebra])"), set("E2", "=SUM(C2:C5)"), set("E4", "=C2"), set("F1", "=SEQUENCE(4)"),
		set("G1", secret), set("G2", "987654"), format("G1", ";;;"), format("G2", `[Red]"***"`), set("G4", "0"), format("G4", `0;-0;"-"`),
		set("H1", secret), rule("conditional.add", `"ranges":["H1:H2"],"type":"containsText","text":"Zebra","style":{"number_format":";;;","fill":{"color":"#000000"}}`),
		rule("conditional.add", `"ranges":["C2:C5"],"type":"colorScale","stops":[{"type":"min","color":"#ff0000"},{"type":"max","color":"#0000ff"}]`),
		rule("conditional.add", `"ranges":["C2:C5"],"type":"dataBar","stops":[{"type":"min","color":"#ff0000"},{"type":"max"}]`),
		rule("conditional.add", `"ranges":["C2:C5"],"type":"iconSet","stops":[{"type":"percent","value":"=0"},{"type":"percentile","value":"=20"},{"type":"percentile","value":"=100"}]`),
		set("A20", secret), hideRow("20"), command("note.set", `"cell":"A1","text":"Zebra"`),
		set("A9", "Title"), command("range.merge", `"range":"A9:A10"`), hideRow("9")).
		conceals("3 hidden rows", "1 hidden column", "3 values that their format hides", "1 note", "filter's test").cleaned().
		lacks("987654").shows("E4", `"input":"=C2"`).shows("G4", `"value":0`).shows("A9", "Title").shows("C4", `"icon":1`).shows("C2", `"icon":0`)
}

func TestCleanRemovesWhatAFileCarriesUnseen(t *testing.T) {
	file := report(t, func(f *excelize.File) error {
		must(0, f.SetDocProps(&excelize.DocProperties{Creator: secret}))
		must(0, f.ProtectWorkbook(&excelize.WorkbookProtectionOptions{Password: "x", LockWindows: true}))
		must(f.NewStyle(&excelize.Style{CustomNumFmt: new(`0 "Zebra"`)}))
		return f.SetCellValue("Sheet1", "A3", secret)
	}).add(workbookPart, "customXml", "customXml/item1.xml", "application/xml", "<a>Zebra</a>").
		before(workbookPart, "</workbook>", `<extLst><ext uri="a"><b xmlns="b">Zebra</b></ext></extLst>`).
		replace(drawingPart, `name="Picture`, `hidden="1" title="Zebra" name="Picture`)
	copied := store(t, file.zip(), hideRow("3")).
		conceals("properties", "Pivot tables", "Custom XML", "passwords", "hidden objects").cleaned().lacks("PNG").lacks("HashValue")
	roundTrip(t, copied.export()).has(chartPart, "Sheet1!$B$2:$B$3", "<v>5</v>", "!<v>7</v>").has(contentTypesPart, "!pivot").
		has(firstSheet, "sparkline", "&amp;CPage").has(vmlPart, "FmlaLink")
}

func TestCleanLeavesAWorkbookThatConcealsNothing(t *testing.T) {
	original := store(t, nil, set("A1", "1"), set("A2", "=OFFSET(A1,0,0)"), hideRow("5"), format("A1", "0.0"))
	equal(t, "the number of notes", len(original.concealed()), 0)
	equal(t, "the copy", string(guest.Snapshot(original.cleaned().doc)), string(guest.Snapshot(original.doc)))
}

func TestCleanKeepsBarsAndIconsWithoutTheirValues(t *testing.T) {
	const icons = `"type":"iconSet","reverse":true,"stops":[{"type":"percent","value":"=0"},{"type":"percent","value":"=30"},{"type":"percent","value":"=60"}]`
	store(t, nil, command("range.set", `"cell":"A1","inputs":[[987650,987650],[987652,987652],[987658,987658]]`), format("B1:B2", ";;;"),
		rule("conditional.add", `"ranges":["A1:A3"],"type":"dataBar","hide_value":true,"stops":[{"type":"min","color":"#ff0000"},{"type":"max"}]`),
		rule("conditional.add", `"ranges":["B1:B3"],`+icons)).conceals("5 values").cleaned().lacks("987652").lacks("987650").
		shows("A2", `"bar":0.25`).shows("A3", `"bar":1`).shows("B1", `"icon":2`).shows("B3", `"icon":0`)
}

func TestCleanKeepsARuleThatJudgesEachRowByItself(t *testing.T) {
	copied := store(t, nil, command("range.set", `"cell":"A1","inputs":[[1],[2],[3]]`), hideRow("2"),
		rule("conditional.add", `"ranges":["A1:B3"],"type":"expression","formulas":["=$A1>1"],"style":{"font":{"bold":true}}`),
		rule("validation.set", `"ranges":["A1:A3"],"type":"custom","formulas":["=A1>0"],"show_prompt":false,"prompt":"Zebra"`)).
		conceals("switched off").cleaned()
	roundTrip(t, copied.export()).has(firstSheet, "$A1&gt;1", "A1&gt;0")
}

func TestCleanRemovesUnprintedHeadersAndThePicturesMetadata(t *testing.T) {
	file := report(t, nothingMore).before(firstSheet, "</headerFooter>", "<firstHeader>Zebra</firstHeader>")
	file["xl/media/image1.png"] += secret
	copied := store(t, file.zip()).conceals("switched off", "metadata").cleaned()
	equal(t, "the picture", unzip(copied.export())["xl/media/image1.png"], string(picture()))
}

func TestCleanRemovesThePicturesOfUnprintedHeaders(t *testing.T) {
	const (
		drawing = "xl/drawings/vmlDrawing1.vml"
		shapes  = `<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office">` +
			`<v:shape id="LHFIRST"><v:imagedata o:relid="id0" o:title="Zebra"/></v:shape>` +
			`<v:shape id="RFEVEN"><v:imagedata o:relid="id1"/></v:shape></xml>`
		headers = `<headerFooter differentOddEven="1"><evenFooter>&amp;R&amp;G</evenFooter>` +
			`<firstHeader>&amp;L&amp;G</firstHeader></headerFooter><legacyDrawingHF r:id="id0"/>`
	)
	file := rows(`<row><c><v>1</v></c></row>`).before(firstSheet, "</worksheet>", headers).
		add(firstSheet, "vmlDrawing", drawing, "application/vnd.openxmlformats-officedocument.vmlDrawing", shapes).
		add(drawing, "image", "xl/media/first.png", "image/png", secret).
		add(drawing, "image", "xl/media/even.png", "image/png", "Tea")
	copied := store(t, file.zip()).conceals("switched off").cleaned()
	roundTrip(t, copied.export()).has(drawing, "RFEVEN").has("xl/media/even.png", "Tea")
}

// withColumnFormulas has a table whose second column has a formula and a formula for its total.
func withColumnFormulas(cells, calculated, total string) []byte {
	const table = "xl/tables/table1.xml"
	return rows(`<row><c t="str"><v>A</v></c><c t="str"><v>B</v></c></row><row><c><v>1</v></c>`+cells+`</row>`).
		before(firstSheet, "</worksheet>", `<tableParts><tablePart r:id="id0"/></tableParts>`).
		add(firstSheet, "table", table, "", `<table `+namespaces+` id="1" name="T" displayName="T" ref="A1:B2">`+
			`<tableColumns><tableColumn id="1" name="A"/><tableColumn id="2" name="B" totalsRowFunction="custom">`+
			`<calculatedColumnFormula>`+calculated+`</calculatedColumnFormula>`+
			`<totalsRowFormula>`+total+`</totalsRowFormula></tableColumn></tableColumns></table>`).zip()
}

func TestAColumnKeepsNoFormulaThatItsCellsLose(t *testing.T) {
	const f = `LEN("Zebra")`
	file := withColumnFormulas(`<c><f>`+f+`</f></c>`, f, "1")
	hide := command("range.style", `"range":"B2","style":{"formula_hidden":true}`)
	store(t, file, hide, command("protection.set", `"protected":true`)).conceals("table column").cleaned()
	store(t, file, set("B2", "5")).conceals("table column").cleaned()
	store(t, withColumnFormulas(`<c><f>2</f></c>`, "2", f)).conceals("table column").cleaned()
	roundTrip(t, file).has("xl/tables/table1.xml", "Zebra")
	roundTrip(t, file, set("B2", "5")).has("xl/tables/table1.xml", "!Zebra")
	roundTrip(t, file, set("B2", "=A2*3")).has("xl/tables/table1.xml", "<calculatedColumnFormula>A2*3<")
}

func TestTheCleanedCopyHasNoPhoneticGuides(t *testing.T) {
	file := rows(`<row><c t="inlineStr"><is><t>Tea</t><rPh sb="0" eb="1"><t>Zebra</t></rPh></is></c></row>`).zip()
	store(t, file).conceals("Phonetic").cleaned()
}
