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
	Publish                        // make public links
	Move                           // put the page into a folder
	Unfile                         // take the page out of its folder
)

// rightNames is in the order of the rights.
var rightNames = strings.Fields(`reach read_shared observe read_latest read_original oversee export edit fill rename
	approve run share manage publish move remove_from_folder`)

// Names lists a set of rights.
func (r Right) Names() []string {
	names := []string{}
	for bit, name := range rightNames {
		if r&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

const (
	readRights    = Reach | Preview | Observe
	viewRights    = readRights | ReadPrivate
	moveRights    = Move | Unfile
	managerRights = Reach | Oversee | Manage | moveRights
	// changeRights need the scope pages:write, and a VIEWER has none but the moveRights of a page of their own.
	changeRights = Edit | Fill | Rename | Approve | Run | Share | Manage | Publish | moveRights

	// On a folder, Edit renames it and puts things into it, and Manage shares, moves and deletes it.
	folderWriterRights = Reach | Edit
	folderOwnerRights  = folderWriterRights | Oversee | Manage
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
	Publish:      "only a document's owner, or the person who owns a page of panels or a workspace admin, may do this",
	Move:         "only the page owner or a workspace admin may put it into a folder",
	Unfile:       "only the page owner, a workspace admin or someone who may edit its folder may take it out",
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
	// levelOwn is that of a folder's owner. Nobody can issue it.
	levelOwn Level = "own"
)

// editingLevels is the SQL list of those that count as read for a VIEWER.
const editingLevels = `('write', 'own')`

// gift is what a source of rights gives on each kind of page. An empty page counts as a document.
type gift struct{ document, governed, panels Right }

func everywhere(rights Right) gift { return gift{rights, rights, rights} }

// viewing adds to the level view. On a page of panels that is only read, since ReadPrivate opens its definition.
func viewing(more Right) gift {
	return gift{document: viewRights | Export | more, governed: viewRights | more, panels: readRights}
}

var (
	ownerGift      = everywhere(viewRights | managerRights | changeRights | Export | ReadOriginal)
	owningCrewGift = gift{
		document: ownerGift.document,
		governed: ownerGift.governed,
		panels:   viewRights | managerRights | Edit,
	}
	panelGift = everywhere(Reach)
	adminGift = gift{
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

// folderLevels is what a folder's grants give on its pages. Those who may edit it may also take a page out.
var folderLevels = func() []levelGift {
	arranging := gift{writeGift.document | Unfile, writeGift.governed | Unfile, writeGift.panels | Unfile}
	passed := slices.DeleteFunc(slices.Clone(levels), func(l levelGift) bool {
		return l.level == LevelProduce || l.level == LevelWrite
	})
	return append(passed, levelGift{LevelWrite, arranging}, levelGift{levelOwn, arranging})
}()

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
