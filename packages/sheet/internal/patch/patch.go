// Package patch describes a change of layout by two sheets, the one that it was and the one that is wanted,
// so that it can be made on a third that others have changed elsewhere.
package patch

import (
	"slices"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
)

// Spelling turns a writer of items into a key that tells them apart.
func Spelling[T any](write func(*native.Codec, *T)) func(*T) string {
	return func(item *T) string {
		var w jsonio.Writer
		write(native.Writing(&w), item)
		return string(w.Buffer)
	}
}

// list is one of a sheet's lists. Keys spells its items.
type list struct {
	keys  func(*book.Sheet) []string
	copy  func(to, from *book.Sheet)
	merge func(now, was, wanted *book.Sheet) bool
}

func listOf[T any](field func(*book.Sheet) *[]T, keyOf func(*T) string) list {
	keys := func(s *book.Sheet) (keys []string) {
		for i := range *field(s) {
			keys = append(keys, keyOf(&(*field(s))[i]))
		}
		return keys
	}
	merge := func(now, was, wanted *book.Sheet) bool {
		present, old, fresh := keys(now), keys(was), keys(wanted)
		items := slices.Clone(*field(now))
		if slices.Equal(present, old) && !slices.Equal(old, fresh) {
			*field(now) = *field(wanted)
			return true
		}
		for _, gone := range native.Surplus(old, fresh) {
			index := slices.Index(present, old[gone])
			if index < 0 {
				return false
			}
			present, items = slices.Delete(present, index, index+1), slices.Delete(items, index, index+1)
		}
		for _, added := range native.Surplus(fresh, old) {
			items = slices.Insert(items, min(added, len(items)), (*field(wanted))[added])
		}
		*field(now) = items
		return true
	}
	return list{keys, func(to, from *book.Sheet) { *field(to) = *field(from) }, merge}
}

func fieldsOf[T any](fields func(*native.Codec, *T)) func(*T) string {
	return Spelling(func(c *native.Codec, item *T) { native.Object(c, item, fields) })
}

func lists() []list {
	name := fieldsOf(func(c *native.Codec, name *book.Name) { c.Names(&[]book.Name{*name}) })
	conditional := Spelling((*native.Codec).Conditional)
	return []list{
		listOf(func(s *book.Sheet) *[]address.Area { return &s.Merges }, (*address.Area).String),
		listOf(func(s *book.Sheet) *[]book.Name { return &s.Names }, name),
		listOf(func(s *book.Sheet) *[]book.Table { return &s.Tables }, Spelling((*native.Codec).Table)),
		listOf(func(s *book.Sheet) *[]book.Conditional { return &s.Conditionals }, conditional),
		listOf(func(s *book.Sheet) *[]book.Validation { return &s.Validations }, Spelling((*native.Codec).Validation)),
		listOf(func(s *book.Sheet) *[]book.Hyperlink { return &s.Hyperlinks }, fieldsOf(native.HyperlinkFields)),
		listOf(func(s *book.Sheet) *[]book.Note { return &s.Notes }, fieldsOf(native.NoteFields)),
		listOf(func(s *book.Sheet) *[]book.Carried { return &s.Carried }, Spelling((*native.Codec).Carried)),
	}
}

func filterOf(s *book.Sheet) string {
	return fieldsOf(native.LayoutFields)(&book.Sheet{Filter: s.Filter})
}

// OfBook returns a workbook's own lists as those of a sheet.
func OfBook(b *book.Book) *book.Sheet { return &book.Sheet{Names: b.Names, Carried: b.Carried} }

// Between returns two sheets that have only what moving cells can change, and only where the given two differ.
func Between(was, wanted *book.Sheet) (old, fresh *book.Sheet, differ bool) {
	old, fresh = &book.Sheet{}, &book.Sheet{}
	for _, each := range lists() {
		if !slices.Equal(each.keys(was), each.keys(wanted)) {
			each.copy(old, was)
			each.copy(fresh, wanted)
			differ = true
		}
	}
	if filterOf(was) != filterOf(wanted) {
		old.Filter, fresh.Filter, differ = was.Filter, wanted.Filter, true
	}
	if frozenDiffers(was, wanted) {
		old.View, fresh.View, differ = was.View, wanted.View, true
	}
	old.Rows, fresh.Rows = mergeLines(nil, wanted.Rows, was.Rows), mergeLines(nil, was.Rows, wanted.Rows)
	old.Columns = mergeLines(nil, wanted.Columns, was.Columns)
	fresh.Columns = mergeLines(nil, was.Columns, wanted.Columns)
	return old, fresh, differ || !slices.Equal(was.Rows, wanted.Rows) || !slices.Equal(was.Columns, wanted.Columns)
}

func frozenDiffers(a, b *book.Sheet) bool {
	return a.View.FrozenRows != b.View.FrozenRows || a.View.FrozenColumns != b.View.FrozenColumns
}

// Merge changes now as was differs from wanted. It reports false if now lacks something that has to be replaced.
func Merge(now, was, wanted *book.Sheet) bool {
	for _, each := range lists() {
		if !each.merge(now, was, wanted) {
			return false
		}
	}
	if filterOf(was) != filterOf(wanted) {
		if filterOf(now) != filterOf(was) {
			return false
		}
		now.Filter = wanted.Filter
	}
	if frozenDiffers(was, wanted) {
		if frozenDiffers(now, was) {
			return false
		}
		now.View.FrozenRows, now.View.FrozenColumns = wanted.View.FrozenRows, wanted.View.FrozenColumns
	}
	now.Rows = mergeLines(now.Rows, was.Rows, wanted.Rows)
	now.Columns = mergeLines(now.Columns, was.Columns, wanted.Columns)
	return true
}

func mergeLines(now, was, wanted book.Lines) (merged book.Lines) {
	var cuts []int
	for _, run := range slices.Concat(now, was, wanted) {
		cuts = append(cuts, run.First, run.Last+1)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := 1; i < len(cuts); i++ {
		first := cuts[i-1]
		line := wanted.At(first)
		if line == was.At(first) {
			line = now.At(first)
		}
		merged = merged.Append(first, cuts[i]-1, line)
	}
	return merged
}
