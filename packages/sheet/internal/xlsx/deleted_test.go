package xlsx_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/sheet/internal/document"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
)

const (
	recordsPart = "xl/pivotCache/pivotCacheRecords1_.xml"
	newerChart  = "xl/charts/chartEx1.xml"
)

// cached is report with the secret in A3, and with each copy of that cell that Excel would store.
func cached(t testing.TB) parts {
	p := report(t, func(f *excelize.File) error {
		must(0, f.SetDefinedName(&excelize.DefinedName{Name: "Last", RefersTo: "Sheet1!$A$3"}))
		must(0, f.SetCellValue("Sheet1", "A3", secret))
		must(0, f.SetCellHyperLink("Sheet1", "A3", "Other!A1", "Location", excelize.HyperlinkOpts{Display: new(secret)}))
		return f.AddShape("Sheet1", &excelize.Shape{Cell: "H1", Type: "rect"})
	})
	p[cachePart] = `<pivotCacheDefinition ` + namespaces + ` r:id="id0" recordCount="2"><cacheSource type="worksheet">` +
		`<worksheetSource ref="A1:B3" sheet="Sheet1"/></cacheSource><cacheFields count="3">` +
		`<cacheField name="Item"><sharedItems count="2"><s v="Tea"/><s v="Zebra"/></sharedItems></cacheField><cacheField name="Sold">` +
		`<sharedItems containsSemiMixedTypes="0" containsString="0" containsNumber="1" containsInteger="1" minValue="5" maxValue="7"/></cacheField>` +
		`<cacheField name="Kind" databaseField="0"><fieldGroup base="0"><discretePr><x v="1"/><x v="0"/></discretePr>` +
		`<groupItems><s v="Zebra"/><s v="Drinks"/></groupItems></fieldGroup></cacheField></cacheFields></pivotCacheDefinition>`
	p[chartPart] = regexp.MustCompile(`(\$A\$3</f>)(<strCache>.*?</strCache>)?`).
		ReplaceAllString(p[chartPart], `$1<strCache><ptCount val="2"/><pt idx="1"><v>Zebra</v></pt></strCache>`)
	p[chartPart] = regexp.MustCompile(`<f>Sheet1!\$B\$1</f>(<strCache>.*?</strCache>)?`).
		ReplaceAllLiteralString(p[chartPart], `<f>[0]!Last</f><strCache><pt idx="0"><v>Zebra</v></pt></strCache>`)
	p[drawingPart] = regexp.MustCompile(`<a:r>.*?</a:r>`).
		ReplaceAllLiteralString(p[drawingPart], `<a:fld id="{0A0A0A0A-1111-2222-3333-444444444444}" type="TxLink"><a:t>Zebra</a:t></a:fld>`)
	return p.replace(drawingPart, `textlink=""`, `textlink="$A$3"`).
		add(cachePart, "pivotCacheRecords", "xl/pivotCache/pivotCacheRecords1.xml", "", `<pivotCacheRecords `+namespaces+`><r><s v="Zebra"/></r></pivotCacheRecords>`).
		before(workbookPart, "</definedNames>", `<definedName name="_xlchart.v1.0" hidden="1">Sheet1!$A$2:$A$3</definedName>`).
		before(drawingPart, "</xdr:wsDr>", `<xdr:absoluteAnchor><xdr:pos x="0" y="0"/><xdr:ext cx="9" cy="9"/><xdr:contentPart xmlns:r="`+relationshipTypes+`" r:id="id2"/><xdr:clientData/></xdr:absoluteAnchor>`).
		add(drawingPart, "http://schemas.microsoft.com/office/2014/relationships/chartEx", newerChart, "application/vnd.ms-office.chartex+xml",
			`<chartSpace xmlns="http://schemas.microsoft.com/office/drawing/2014/chartex"><chartData><data id="0"><strDim type="cat"><f>_xlchart.v1.0</f>`+
				`<lvl ptCount="2"><pt idx="0">Tea</pt><pt idx="1">Zebra</pt></lvl></strDim></data></chartData></chartSpace>`)
}

func TestCopiesOfCellsAreFilledInOnExport(t *testing.T) {
	roundTrip(t, cached(t).zip(), set("B3", "9")).noted().
		has(cachePart, `<s v="Tea"/><s v="Zebra"/>`, `<s v="Zebra"/><s v="Drinks"/>`, `minValue="5" maxValue="9"`, "!refreshOnLoad").
		has(recordsPart, `<r><x v="0"/><n v="5"/></r><r><x v="1"/><n v="9"/></r>`).
		has(chartPart, `[0]!Last</f><strCache><ptCount val="1"/><pt idx="0"><v>Zebra</v>`).
		has(newerChart, `<pt idx="1">Zebra</pt>`).has(drawingPart, "<a:t>Zebra</a:t>")
}

func TestADeletedValueLeavesNoCopy(t *testing.T) {
	for _, deletion := range []string{
		set("A3", "Rye"), command("range.clear", `"range":"A3"`), command("rows.delete", `"row":3`),
		command("columns.delete", `"column":"A"`), command("sheet.delete", ""),
	} {
		t.Log(deletion)
		store(t, cached(t).zip(), deletion).lacks(secret)
	}
	store(t, cached(t).zip(), command("sheet.rename", `"name":"Sales"`)).lacks("Sheet1")
	store(t, cached(t).zip(), command("sheet.delete", "")).lacks("Sheet1")
}

func TestExcelRefreshesAPivotTableWhoseItemsChanged(t *testing.T) {
	roundTrip(t, cached(t).zip(), set("A3", "Rye"), set("B1", "Count")).noted().has(contentTypesPart, "!Records").
		has(cachePart, `ref="A1:B3"`, `refreshOnLoad="1"`, `saveData="0"`, `<s v="Tea"/><s v="(deleted item 2)"/>`, `name="Count"`, "!Sold", "!r:id")
	fromTable := report(t, func(f *excelize.File) error {
		return f.AddTable("Sheet1", &excelize.Table{Name: "Stock", Range: "A1:B3"})
	})
	fromTable[cachePart] = regexp.MustCompile(`<worksheetSource [^>]*>`).ReplaceAllString(fromTable[cachePart], `<worksheetSource name="Stock">`)
	roundTrip(t, fromTable.zip(), `{"kind":"table.delete","name":"Stock"}`).has(cachePart, `sheet="Sheet1" ref="A1:B3"`, "!Stock")
}

func TestAPivotTableKeepsDataThatIsOnlyInItsCache(t *testing.T) {
	roundTrip(t, cached(t).replace(cachePart, `sheet="Sheet1"`, `sheet="Elsewhere"`).zip(), set("A3", "Rye")).noted().
		has(cachePart, "Elsewhere", secret).has("xl/pivotCache/pivotCacheRecords1.xml", secret)
}

func TestACacheThatWasStoredWithItsDataLosesIt(t *testing.T) {
	file := cached(t)
	old := func(commands ...string) stored {
		s := store(t, file.zip())
		stripped := regexp.MustCompile(`(pivotCacheDefinition1.xml","blob":")\w+("[^}]*),\["checked","stripped"\]`)
		stored := stripped.ReplaceAllString(string(guest.Snapshot(s.doc)), "${1}"+s.blobs.Add([]byte(file[cachePart]))+"$2")
		s.doc = must(document.Application.Open([]byte(stored)))
		equal(t, "whether the cache is as it was stored", strings.Contains(stored, "stripped"), false)
		return s.edit(commands...)
	}
	(&trip{T: t, parts: unzip(old(set("A3", "Rye")).export())}).has(cachePart, "Tea", "!"+secret)
	old(command("sheet.delete", "")).lacks(secret)
}

func TestFiltersAndOtherFilesForgetDeletedValues(t *testing.T) {
	roundTrip(t, nil, command("range.set", `"cell":"A1","inputs":[["Item"],["Tea"],["Zebra"]]`),
		command("filter.set", `"range":"A1:A3","columns":[{"values":["Tea","Zebra"]}]`), set("A3", "")).has(firstSheet, `val="Tea"`, "!Zebra")
	const link = "xl/externalLink.xml"
	file := rows(`<row><c t="str"><f>[1]S!A1</f><v>Tea</v></c><c t="str"><f>[1]S!B1</f><v>Zebra</v></c></row>`).
		with("externalLink", "externalLink", `<externalBook><sheetNames><sheetName val="S"/></sheetNames><sheetDataSet><sheetData sheetId="0"><row r="1">`+
			`<cell r="A1" t="str"><v>Tea</v></cell><cell r="B1" t="str"><v>Zebra</v></cell></row></sheetData></sheetDataSet></externalBook>`).
		before(workbookPart, "</workbook>", `<externalReferences><externalReference r:id="id2"/></externalReferences>`).zip()
	roundTrip(t, file, set("B1", "")).has(link, "Tea", "!Zebra")
	store(t, file, set("B1", "")).conceals("other files").cleaned().shows("A1", `"input":"Tea"`)
}

func TestAPictureInACellGoesWithTheCell(t *testing.T) {
	const future = `<bk><extLst><ext uri="a"><rvb i="%d"/></ext></extLst></bk>`
	file := rows(`<row><c t="e" vm="1"><v>#VALUE!</v></c><c t="e" vm="2"><v>#VALUE!</v></c></row>`).
		with("sheetMetadata", "metadata", `<metadataTypes><metadataType name="XLRICHVALUE"/></metadataTypes><futureMetadata name="XLRICHVALUE">`+
			fmt.Sprintf(future+future, 0, 1)+`</futureMetadata><valueMetadata><bk><rc t="1" v="0"/></bk><bk><rc t="1" v="1"/></bk></valueMetadata>`).
		with("rdRichValue", "rvData", `<rv s="0"><v>0</v><v>Zebra</v></rv><rv s="0"><v>1</v><v>Tea</v></rv>`).
		with("rdRichValueStructure", "rvStructures", `<s t="_localImage"><k n="_rvRel:LocalImageIdentifier" t="i"/><k n="Text" t="s"/></s>`).
		with("richValueRel", "richValueRels", `<rel r:id="id0"/><rel r:id="id1"/>`).
		add("xl/richValueRel.xml", "image", "xl/media/a.png", "image/png", secret).
		add("xl/richValueRel.xml", "image", "xl/media/b.png", "image/png", "Tea").zip()
	roundTrip(t, file, set("A1", "")).has(contentTypesPart, "!a.png", "b.png").has("xl/rdRichValue.xml", "!Zebra", "Tea").has(firstSheet, `vm="2"`)
	roundTrip(t, file, command("rows.delete", `"row":1`)).has(contentTypesPart, "!png", "!ichValue")
	copied := store(t, file, command("columns.set", `"column":"A","hidden":true`)).cleaned()
	roundTrip(t, copied.export()).has(contentTypesPart, "!a.png", "b.png").has("xl/metadata.xml", `<rvb i="1"/>`)
}

func TestAllThatIsCarriedFollowsASheetsCopy(t *testing.T) {
	file := cached(t).replace(cachePart, `sheet="Sheet1"`, `sheet="Other"`).zip()
	result := roundTrip(t, file, command("sheet.copy", `"name":"Copy"`), command("sheet.copy", `"sheet":"Other","name":"Again"`),
		command("cell.set", `"sheet":"Copy","cell":"A3","input":"Rye"`), `{"kind":"name.rename","name":"Last","to":"Final"}`)
	result.has(chartPart, "[0]!Final").has("xl/charts/chart2.xml", "Copy!Last", "Copy!$B$2:$B$3", "<v>Rye</v>", "!Sheet1").
		has("xl/charts/chartEx2.xml", "_xlchart.v1.1", "Rye").has(newerChart, "_xlchart.v1.0", secret).has("xl/drawings/drawing2.xml", "<a:t>Rye</a:t>").
		has(workbookPart, `"_xlchart.v1.1" hidden="1">Copy!$A$2:$A$3`, `"Last" localSheetId="1">Copy!$A$3`, `<pivotCache cacheId="3"`).
		has("xl/pivotCache/pivotCacheDefinitionCopy3.xml", `sheet="Again"`).has("xl/pivotTables/pivotTable2.xml", `cacheId="3"`).has(cachePart, `sheet="Other"`)
	before := guest.Snapshot(store(t, file).doc)
	after := guest.Snapshot(store(t, file, command("sheet.copy", `"name":"Copy"`), command("sheet.delete", `"sheet":"Copy"`)).doc)
	equal(t, "the workbook once the copy is deleted", string(after), string(before))
}

func TestASparklineMovesWithItsCell(t *testing.T) {
	roundTrip(t, report(t, nothingMore).zip(), command("range.move", `"range":"A1:C3","to":"K1"`)).
		has(firstSheet, "Sheet1!L2:L3</xm:f><xm:sqref>M2</xm:sqref>").has(cachePart, `ref="K1:L3"`)
}

var concealingEdits = [][2]string{
	{"rows.set", `"row":#,"hidden":true`}, {"columns.set", `"column":"~","hidden":true`}, {"sheet.set", `"sheet":"Other","hidden":true`},
	{"range.style", `"range":"%","style":{"number_format":";;;"}`}, {"range.style", `"range":"%","style":{"number_format":"\"*\";;;\"x\""}`},
	{"cell.set", `"cell":"~#","input":"=SUM(%)+Other!~#"`}, {"cell.set", `"cell":"~#","input":"=COUNTA(OFFSET(A1,#,#))"`},
	{"filter.set", `"range":"%","columns":[{"values":["#"]}]`}, {"name.set", `"name":"Cell_#","formula":"=$~$#"`},
	{"conditional.add", `"rule":{"ranges":["%"],"type":"top10","rank":#,"style":{"font":{"bold":true}}}`},
	{"conditional.add", `"rule":{"ranges":["%"],"type":"expression","formulas":["=$~#<>\"\""],"style":{"fill":{"color":"\u0023ffff00"}}}`},
	{"validation.set", `"rule":{"ranges":["%"],"type":"list","formulas":["=$~$1:$~$#"]}`},
}

func TestNothingDeletedOrConcealedGetsOutAfterRandomEdits(t *testing.T) {
	files := append(samples(t), cached(t), cached(t))
	for seed := range 64 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		var commands []string
		for range 5 {
			commands = append(commands, randomEdit(random, edits), randomEdit(random, concealingEdits))
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(commands)
			s := store(t, files[seed%len(files)].zip(), commands...)
			for _, sheet := range must(native.Read(guest.Snapshot(s.doc))).Sheets {
				s.edit("?" + command("text.replace", `"sheet":"`+sheet.Name+`","find":"Zebra","replace":"Rye"`))
			}
			s.lacks(secret)
			s.edit("?"+set("B40", secret), "?"+set("C41", "=LEN(B40)"), "?"+hideRow("40")).cleaned()
		})
	}
}
