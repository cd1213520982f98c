package access

import (
	"slices"
	"strings"
)

// Right is something that a person may do with a page, or a set of such things.
type Right int64

// The rights.
const (
	Reach        Right = 1 << iota // know that the page exists
	Preview                        // read the shared version
	Observe                        // see who holds the lease
	ReadPrivate                    // read the latest content and history
	ReadOriginal                   // download the original upload
	Oversee                        // see the grants
	Export                         // take content out as a file
	Edit                           // change the content
	Fill                           // give an empty page its document, or its panels
	Rename                         // rename a page that holds no panels
	Approve                        // send the commands that need the right approve
	Run                            // send the commands that need the right run
	Share                          // choose the shared version
	Manage                         // issue grants; transfer, compact, upgrade or delete the page
	Publish                        // make public links to a page of panels
)

const (
	readRights    = Reach | Preview | Observe
	viewRights    = readRights | ReadPrivate
	managerRights = Reach | Oversee | Manage
	// changeRights need the scope pages:write, and a VIEWER never has one.
	changeRights = Edit | Fill | Rename | Approve | Run | Share | Manage | Publish
)

var refusals = map[Right]string{
	Preview:      "you may not read this page's shared version",
	Observe:      "you need a read, view or write grant to open this document",
	ReadPrivate:  "you need a view or write grant to read this document's latest version",
	ReadOriginal: "only the page owner may download the original upload",
	Oversee:      "only the page owner or a workspace admin may see this",
	Export:       "you need an export grant to take this document out as a file",
	Edit:         "you may not edit this page",
	Fill:         "only the page owner may give it its document or its panels",
	Rename:       "only the page owner may rename it",
	Approve:      "you need an approve grant on this document",
	Run:          "you need a run grant on this document",
	Share:        "only the page owner may share a version",
	Manage:       "only the page owner or a workspace admin may do this",
	Publish:      "only the person who owns a page of panels, or a workspace admin, may do this",
}

// Level is what a grant allows.
type Level string

// The levels.
const (
	LevelProduce Level = "produce"
	LevelComment Level = "comment"
	LevelRead    Level = "read"
	LevelView    Level = "view"
	LevelExport  Level = "export"
	LevelApprove Level = "approve"
	LevelRun     Level = "run"
	LevelWrite   Level = "write"
)

// gift is what a source of rights gives on each kind of page. An empty page counts as a document.
type gift struct{ document, governed, panels Right }

func everywhere(rights Right) gift { return gift{rights, rights, rights} }

// viewing adds to the level view. On a page of panels that is only read, since ReadPrivate opens its definition.
func viewing(more Right) gift {
	return gift{document: viewRights | Export | more, governed: viewRights | more, panels: readRights}
}

var (
	ownerGift      = everywhere(viewRights | managerRights | changeRights | Export | ReadOriginal)
	owningCrewGift = everywhere(viewRights | managerRights | Edit)
	panelGift      = everywhere(Reach)
	adminGift      = gift{
		document: managerRights | viewRights | Export,
		governed: managerRights,
		panels:   managerRights | viewRights | Edit | Publish,
	}
	writeGift = gift{document: viewRights | Edit | Export, governed: viewRights | Edit, panels: viewRights | Edit}
)

type levelGift struct {
	level Level
	gift
}

var levels = []levelGift{
	{LevelProduce, everywhere(Reach)},
	{LevelComment, everywhere(Reach | Preview)},
	{LevelRead, everywhere(readRights)},
	{LevelView, viewing(0)},
	{LevelExport, viewing(Export)},
	{LevelApprove, viewing(Approve)},
	{LevelRun, viewing(Run)},
	{LevelWrite, writeGift},
}

func (l Level) known() bool {
	return slices.ContainsFunc(levels, func(known levelGift) bool { return known.level == l })
}

func levelNames() string {
	var names []string
	for _, known := range levels {
		names = append(names, string(known.level))
	}
	return strings.Join(names, ", ")
}
