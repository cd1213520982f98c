// Package carry moves what the engine does not interpret from a file into a workbook and back:
// whole parts such as charts, their relationships, and elements such as print set-up.
// The references inside them become links, which edits keep true.
package carry

import (
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// The kinds of book.Carried. They are stored in native files.
const (
	// kindPart is a part in a blob. Its Name is its name in the file, and its one attribute its type.
	kindPart = "part"
	// kindRelationship has the attributes id, type, target and external. Its Name is that of its source.
	kindRelationship = "relationship"
	// kindElement is XML. Its Name says where it goes.
	kindElement = "element"
)

// The sources of relationships that are not carried parts.
const (
	Self = ""  // the sheet or workbook that carries them
	Root = "/" // the package
)

// Where names a sheet in a note. The sheet may be nil.
func Where(sheet *book.Sheet) string {
	if sheet == nil {
		return ""
	}
	return formula.QuoteSheet(sheet.Name)
}
