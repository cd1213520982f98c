package native

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
)

// Change is a field whose JSON differs. Of a list, it is one entry. A value that is absent is empty.
type Change struct {
	// Path holds the names of the fields that lead to it, outermost first.
	Path          []string
	Before, After string
}

// BookChanges lists what differs in two workbooks, other than in their sheets.
func BookChanges(older, newer *book.Book) []Change {
	changes := compare(nil, nil, encode(older, older, bookFields), encode(newer, newer, bookFields))
	kept := func(of, in *book.Book) (names []string) {
		for _, s := range of.Sheets {
			if in.Sheet(s.Name) != nil {
				names = append(names, s.Name)
			}
		}
		return names
	}
	if before, after := kept(older, newer), kept(newer, older); !slices.EqualFunc(before, after, strings.EqualFold) {
		changes = append(changes, Change{[]string{"order of sheets"}, strings.Join(before, ", "), strings.Join(after, ", ")})
	}
	return changes
}

// SheetChanges lists what differs in two sheets, other than their cells.
func SheetChanges(older *book.Book, before *book.Sheet, newer *book.Book, after *book.Sheet) []Change {
	withStyles := func(c *Codec, s *book.Sheet) {
		sheetFields(c, s)
		list(c, "styles_of_rows_or_columns", &c.styles, (*Codec).style)
	}
	return compare(nil, nil, encode(older, before, withStyles), encode(newer, after, withStyles))
}

// StyleChanges lists what differs in two styles.
func StyleChanges(before, after *book.Style) []Change {
	a, b := *before, *after
	return compare(nil, nil, encode(nil, &a, StyleFields), encode(nil, &b, StyleFields))
}

// compare adds the changes from one JSON value to another, either of which may be absent.
func compare(changes []Change, path []string, a, b []byte) []Change {
	both := func(opening byte) bool { return (a == nil || a[0] == opening) && (b == nil || b[0] == opening) }
	count := len(changes)
	switch {
	case bytes.Equal(a, b):
		return changes
	case both('{'):
		before, after := members(a), members(b)
		names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			changes = compare(changes, append(slices.Clip(path), name), before[name], after[name])
		}
	case both('['):
		before, after := elements(a), elements(b)
		gone, added := Surplus(before, after), Surplus(after, before)
		for i := range max(len(gone), len(added)) {
			changes = append(changes, Change{path, entry(before, gone, i), entry(after, added, i)})
		}
	}
	if len(changes) == count { // A plain value, or a list in another order.
		return append(changes, Change{path, string(a), string(b)})
	}
	return changes
}

func members(object []byte) map[string][]byte {
	all := map[string][]byte{}
	r := jsonio.NewReader(object)
	for r.Object(); r.Member(); {
		name := string(r.Key())
		all[name] = r.Raw()
	}
	return all
}

func elements(array []byte) (all []string) {
	r := jsonio.NewReader(array)
	for r.Array(); r.Element(); {
		all = append(all, string(r.Raw()))
	}
	return all
}

// Surplus returns the positions of the entries that others lacks. Repeats count.
func Surplus(entries, others []string) (positions []int) {
	counts := map[string]int{}
	for _, other := range others {
		counts[other]++
	}
	for i, text := range entries {
		counts[text]--
		if counts[text] < 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

func entry(entries []string, positions []int, i int) string {
	if i < len(positions) {
		return entries[positions[i]]
	}
	return ""
}
