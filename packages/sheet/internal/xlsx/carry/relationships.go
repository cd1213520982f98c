package carry

import (
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// lacks reports whether the element itself names a relationship that is not there.
func lacks(related *ooxml.Relationships, e *markup.Element) bool {
	for _, a := range e.Attributes {
		if a.Space == markup.Relationships && a.Value != "" && related.ByID(a.Value).ID == "" {
			return true
		}
	}
	return false
}

// NamedRelationships returns the ids of the relationships that a tree names.
func NamedRelationships(root *markup.Element) map[string]bool {
	ids := map[string]bool{}
	root.Walk(func(e *markup.Element) {
		for _, a := range e.Attributes {
			if a.Space == markup.Relationships {
				ids[a.Value] = true
			}
		}
	})
	return ids
}

// IsRichData recognises the kinds of relationship that lead to the pictures and data types in cells.
func IsRichData(kind string) bool {
	return strings.HasPrefix(kind, "rd") || strings.HasPrefix(kind, "rich")
}
