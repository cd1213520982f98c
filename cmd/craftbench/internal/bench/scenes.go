package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"

	"github.com/crafthost/crafthost/cmd/craftbench/internal/sample"
	"github.com/crafthost/crafthost/host/api"
)

const (
	edits   = "POST /pages/doc/craft/edits"
	queries = "POST /pages/doc/craft/query"
)

var blobHash = regexp.MustCompile(`[0-9a-f]{64}`)

// counter returns a function that puts a new number into a format each time.
func counter() func(format string) string {
	var count atomic.Int64
	return func(format string) string { return fmt.Sprintf(format, count.Add(1)) }
}

func (v *visit) write(name string, content []byte) { check(os.WriteFile(v.file(name), content, 0o600)) }

func (v *visit) head() string { return field(v.http("GET /pages/doc/craft/status", "", ""), "version") }

// review times an agent's proposal from its making to its acceptance.
func (v *visit) review(tool func(tool, arguments, want string) []byte, commands, shown string) {
	proposal, arguments := "", fmt.Sprintf(`{"request_id":"offer","base_version":%s,"commands":%s}`, v.head(), commands)
	v.once("Propose a change", byMCP, func() {
		proposal = field(tool("craft_propose", arguments, "open"), "id")
	})
	v.once("Show its difference", byCLI, func() { v.cli(shown, "craft", "proposal", "diff", "doc", proposal) })
	v.once("Accept it", byCLI, func() { v.cli("version", "craft", "proposal", "accept", "doc", proposal) })
}

func ordersScene(v *visit, cells int) {
	rows, next := cells/10, counter()
	v.once("First start, installing Sheet", byCLI, func() { v.serve(v.built("sheet")) })
	v.write("orders.csv", sample.Orders(rows).CSV())
	v.once("Import CSV", byCLI, func() { v.cli("doc", "doc", "create", "doc", "--app", "sheet", "--from", "orders.csv") })
	const setCount = `{"kind":"cell.set","sheet":"Sheet1","cell":"F500","input":"10%[1]d"}`
	viewport := func() { v.http(queries, `{"query":{"kind":"viewport","sheet":"Sheet1","range":"A900:J950"}}`, "SO-") }
	v.often("Read a viewport", byHTTP, viewport)
	v.often("Set a cell", byHTTP, func() { v.http(edits, next(`{"commands":[`+setCount+`]}`), "changed") })
	v.often("Set a cell", byCLI, func() {
		v.write("commands.json", []byte(next("["+setCount+"]")))
		v.cli("version", "doc", "apply", "doc", "--file", "commands.json")
	})
	tool, head := v.agent(), v.head()
	v.often("Set a cell", byMCP, func() {
		head = field(tool("workbook_apply", next(`{"request":{"mutation_id":"m%[1]d","base_rev":`+head+`,"command":`+setCount+`}}`), "rev"), "rev")
	})
	v.often("Read 500 cells", byMCP, func() {
		tool("craft_read", `{"query":{"kind":"range.get","sheet":"Sheet1","range":"A900:J950"}}`, "SO-")
	})
	v.review(tool, `[{"kind":"cell.set","sheet":"Sheet1","cell":"E7","input":"Proposed"}]`, "Proposed")
	v.once("Find a text", byHTTP, func() { v.http(queries, `{"query":{"kind":"text.find","find":"SO-0009000"}}`, "A9000") })
	v.once("Insert a row at the top", byHTTP, func() { v.http(edits, `{"commands":[{"kind":"rows.insert","sheet":"Sheet1","row":1}]}`, "version") })
	v.once("Sort by customer", byHTTP, func() {
		v.http(edits, fmt.Sprintf(`{"commands":[{"kind":"range.sort","sheet":"Sheet1","range":"A3:J%d","keys":[{"column":"C"}]}]}`, rows+1), "version")
	})
	v.once("Export xlsx", byCLI, func() { v.cli("", "doc", "export", "doc", "orders.xlsx") })
	v.once("Import that", byCLI, func() { v.cli("again", "doc", "create", "again", "--app", "sheet", "--from", "orders.xlsx") })
	v.once("Restore the first version", byCLI, func() { v.cli("version", "doc", "restore", "doc", "--version", "1") })
	v.restart(viewport)
}

func albumScene(v *visit, pictures int) {
	next := counter()
	v.once("First start, installing Word", byCLI, func() { v.serve(v.built("word")) })
	v.write("album.md", must(sample.Album(pictures)))
	v.once("Import Markdown", byCLI, func() { v.cli("source", "doc", "create", "source", "--app", "word", "--from", "album.md") })
	v.once("Export docx", byCLI, func() { v.cli("", "doc", "export", "source", "album.docx") })
	v.once("Import that", byCLI, func() { v.cli("doc", "doc", "create", "doc", "--app", "word", "--from", "album.docx") })
	const typing = `[{"kind":"text.insert","text":"Draft %d. "}]`
	v.often("Type a phrase", byHTTP, func() { v.http(edits, next(`{"commands":`+typing+`}`), "version") })
	v.http("PUT /pages/doc/craft/shared", "{}", "")
	last := fmt.Sprint("Plate ", pictures)
	v.often("Draw the shared version", byHTTP, func() { v.http("GET /pages/doc/craft/shared", "", last) })
	native := v.read(api.OnPage{Page: "doc"}, 1)
	picture := string(blobHash.Find(v.http("GET /pages/doc/craft/shared", "", last)))
	v.often("Fetch one of its pictures", byHTTP, func() { v.http("GET /pages/doc/craft/shared/blobs/"+picture, "", "iVBOR") })
	v.once("Save it whole", byHTTP, func() { v.http("POST /pages/doc/craft/replace", string(native), "version") })
	tool := v.agent()
	v.often("Read its outline", byMCP, func() { tool("craft_read", `{"query":{"kind":"outline"}}`, last) })
	v.review(tool, next(typing), "Draft")
	v.restart(func() { v.http(queries, `{"query":{"kind":"wordCount"}}`, "words") })
}

func historyScene(v *visit, versions int) {
	const writers = 4
	next := counter()
	v.serve(v.built("sheet"))
	v.create("doc", "sheet", "orders.csv", sample.Orders(1000).CSV())
	edit := func() {
		v.http(edits, next(`{"commands":[{"kind":"cell.set","sheet":"Sheet1","cell":"F500","input":"%d"}]}`), "version")
	}
	together(writers, versions-1, edit)
	middle := fmt.Sprint(versions / 2)
	v.often("Set a cell", byHTTP, edit)
	v.often("List versions from the middle", byHTTP, func() { v.http("GET /pages/doc/craft/history?before="+middle, "", "edit") })
	v.often("Export the middle version", byCLI, func() { v.cli("", "doc", "export", "doc", "middle.csv", "--version", middle) })
	v.often("Compare it with the head", byHTTP, func() { v.http("GET /pages/doc/craft/diff?from="+middle, "", "F500") })
	v.often("Read the head's status", byHTTP, func() { v.head() })
	v.often("Read the head whole", byHTTP, func() { v.http("GET /pages/doc/workbook", "", "SO-") })
	v.restart(edit)
	v.once("Verify the document", byCLI, func() { v.cli("matches its hashes", "doc", "verify", "doc") })
	v.once("Verify the journal", byCLI, func() { v.cli("whole", "audit", "verify") })
	v.once("Delete the older half", byCLI, func() { v.cli("eleted", "doc", "compact", "doc", "--before", middle, "--yes") })
}

func libraryScene(v *visit, pages int) {
	next := counter()
	v.serve(v.built("sheet"))
	create := func() { v.http(next("POST /documents?applicationId=sheet&slug=page-%d"), "", "version") }
	together(clientCount, pages, create)
	v.often("Create a sheet", byHTTP, create)
	var edited atomic.Int64
	v.once("Make 2,000 edits to 8 sheets, 16 at a time", byHTTP, func() {
		together(clientCount, 2000, func() {
			v.http(fmt.Sprintf("POST /pages/page-%d/craft/edits", 1+edited.Add(1)%sheetCount),
				next(`{"commands":[{"kind":"cell.set","sheet":"Sheet1","cell":"A1","input":"%d"}]}`), "version")
		})
	})
	firstFifty := func() { v.http("GET /pages?limit=50", "", "page-") }
	v.often("List the latest 50", byHTTP, firstFifty)
	v.often("Search by name", byHTTP, func() { v.http("GET /pages?q=page-777", "", "page-777") })
	v.often("List all", byCLI, func() { v.cli("page-777", "doc", "list") })
	member, memberServer := *v, *v.server
	memberServer.Token = field(v.http("POST /users", `{"email":"reader@example.com","role":"member","token":true}`, ""), "token")
	member.server = &memberServer
	v.http("PUT /pages/page-777/grants", `{"subject_type":"user","subject":"reader@example.com","level":"read"}`, "")
	v.often("List the one that a member reaches", byHTTP, func() { member.http("GET /pages", "", "page-777") })
	v.often("Show the quotas", byHTTP, func() { v.http("GET /quotas", "", "page-") })
	v.often("List the journal", byHTTP, func() { v.http("GET /audit", "", "document.") })
	v.once("Verify the journal", byCLI, func() { v.cli("whole", "audit", "verify") })
	v.restart(firstFifty)
	v.once("Back up", byCLI, func() { v.cli("", "backup", "all.backup") })
	v.stop()
	restore := []string{"restore", "all.backup"}
	if v.data += "-restored"; v.postgres != nil {
		restore = append(restore, "--database", must(v.postgres.Create("restored")))
	}
	v.once("Restore", byCLI, func() { v.cli("reader@example.com", restore...) })
}

func dashboardScene(v *visit, pushes int) {
	v.once("First start, installing Panels", byCLI, func() { v.serve(v.built("panels")) })
	file := v.createSamplePage()
	page, panel := "/pages/"+file.Slug, file.Panels[0].ID
	payload := string(must(os.ReadFile(filepath.Join(v.root, "samples", "warehouse", panel+".json"))))
	push := func() { v.http("PUT "+page+"/panels/"+panel+"/data", payload, "") }
	v.http("PATCH /page-limits", `{"panel_burst":300}`, "")
	together(1, pushes, push)
	v.often("Push a panel", byHTTP, push)
	v.often("Read the page", byHTTP, func() { v.http("GET "+page, "", panel) })
	v.often("Read the page", byCLI, func() { v.cli(panel, "page", "get", file.Slug) })
	v.often("Read a panel's history", byHTTP, func() { v.http("GET "+page+"/panels/"+panel+"/data", "", "seq") })
}
