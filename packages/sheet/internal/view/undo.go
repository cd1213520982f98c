package view

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// UndoFields are the fields of a command that the undo query takes. The rest can be larger than a query may be.
const UndoFields = "kind sheet to_sheet name to range row column count what protected keys header"

// Each page costs the host a rebuilt version, so pages are as large as leaves room for one more command.
const undoPageBytes = abi.MaxAnswerBytes - 3*pageBytes/2

// undoing lists the commands that lead back to this version from the next. Each is written only when its page is asked for.
type undoing struct {
	*query
	written  []abi.Region
	commands []func()
	refusal  error
}

// undo answers, on the version before an edit, with the commands that take that edit back.
func (q *query) undo() error {
	u := &undoing{query: q}
	commands, from := q.Objects("commands"), q.IntOr("from", 0, math.MaxInt32, 0)
	for _, args := range q.Objects("written") {
		u.written = append(u.written, args.Region("region"))
	}
	for _, args := range commands {
		for name := range strings.FieldsSeq(UndoFields) {
			if args.Has(name) {
				args.Read(name, func(r *jsonio.Reader) { r.Raw() }) // Which ones matter depends on the kind.
			}
		}
	}
	reversed := u.reverseMoves(commands)
	if !reversed && len(commands) == 1 {
		reversed = u.reverse(request.Fields{Args: commands[0], Book: q.book})
	}
	if !reversed {
		u.restoreWritten(commands)
	}
	if err := errors.Join(q.Err(), u.refusal); err != nil {
		return err
	}
	q.w.Key("commands").BeginArray()
	for ; from < len(u.commands) && len(q.w.Buffer) < undoPageBytes; from++ {
		u.commands[from]()
	}
	if q.w.EndArray(); from < len(u.commands) {
		q.count("next", from)
	}
	return nil
}

func (u *undoing) add(kind, sheet string, fields func()) {
	u.commands = append(u.commands, func() {
		u.w.BeginObject()
		u.text("kind", kind)
		if u.text("sheet", sheet); fields != nil {
			fields()
		}
		u.w.EndObject()
	})
}

// reverse handles a command that has an opposite, and reports whether it was one.
func (u *undoing) reverse(done request.Fields) bool {
	switch kind := done.String("kind"); kind {
	case "sheet.add", "sheet.copy":
		for _, region := range u.written {
			if u.book.Sheet(region.Scope) == nil {
				u.add("sheet.delete", region.Scope, nil)
			}
		}
	case "sheet.rename":
		s := done.Sheet("sheet")
		u.add(kind, done.String("name"), func() { u.text("name", s.Name) })
	case "name.set", "name.delete":
		u.restoreLayout(done.SheetOr("sheet", request.SheetAt(u.book, 0)).Sheet, "names")
	case "workbook.set":
		u.add(kind, "", u.settings)
	case "workbook.recalculate":
	case "protection.set":
		protected := !done.Bool("protected")
		u.add(kind, done.TextOr("sheet", ""), func() { u.w.Key("protected").Bool(protected) })
	case "sheet.move":
		s := done.Sheet("sheet")
		u.add(kind, s.Name, func() { u.count("position", s.Index+1) })
		spans := []place{{sheet: s.Sheet, area: address.Everything, onlySpans: true}}
		u.restoreLayouts(u.restoreReaders(spans, u.book.Sheets))
	case "sheet.delete":
		s := done.Sheet("sheet")
		u.add("sheet.add", "", func() { u.text("name", s.Name); u.count("position", s.Index+1) })
		u.restoreArea(s.Sheet, address.Everything)
		readers := u.restoreReaders([]place{{sheet: s.Sheet, area: address.Everything}}, u.book.Sheets)
		u.restoreLayouts(append(readers, s.Sheet))
	default:
		return false
	}
	return true
}

// restoreLayouts puts back all of the layout of some sheets, which may be listed twice.
func (u *undoing) restoreLayouts(sheets []*book.Sheet) {
	for _, s := range u.book.Sheets {
		if slices.Contains(sheets, s) {
			u.restoreLayout(s, "all")
		}
	}
}

// settings spells out what is false or zero, which the native format leaves out.
func (u *undoing) settings() {
	settings := u.book.Settings
	u.w.Key("settings").BeginObject()
	u.text("locale", settings.Locale)
	u.text("time_zone", settings.TimeZone)
	if u.w.Key("max_iterations"); settings.MaxIterations > 0 {
		u.w.Int(int64(settings.MaxIterations))
	} else {
		u.w.Null()
	}
	u.w.Key("date_1904").Bool(settings.Date1904)
	u.w.Key("precision_as_displayed").Bool(settings.AsDisplayed)
	u.w.Key("iterate").Bool(settings.Iterate)
	u.w.Key("max_change").Float(settings.MaxChange)
	u.count("active_sheet", settings.ActiveSheet)
	u.w.EndObject()
}

// rearranged returns the sheets that come back whole, and the places that the edit took from their readers.
func (u *undoing) rearranged(commands []*guest.Args) (whole []*book.Sheet, broken []place) {
	for _, region := range u.written {
		if region.Scope == "" {
			return u.book.Sheets, nil
		}
		if s := u.book.Sheet(region.Scope); s != nil && region.Box == nil {
			whole = append(whole, s)
		}
	}
	for _, args := range commands {
		done := request.Fields{Args: args, Book: u.book}
		switch done.String("kind") {
		case "name.set", "name.rename", "name.delete":
			return u.book.Sheets, nil
		case "rows.insert", "columns.insert", "rows.delete", "columns.delete", "range.move":
			s := done.Sheet("sheet")
			for _, moved := range [...]sheet{s, done.SheetOr("to_sheet", s)} {
				whole = append(whole, moved.Sheet)
				broken = append(broken, place{sheet: moved.Sheet, area: address.Everything})
			}
		case "range.sort", "range.reorder":
			s := done.Sheet("sheet").Sheet
			whole, broken = append(whole, s), append(broken, tableHeaders(s, done.Area("range"))...)
		case "table.set", "table.delete":
			if table, index := u.book.Table(done.String("name")); table != nil {
				s := u.book.Sheets[index]
				whole, broken = append(whole, s), append(broken, place{sheet: s, area: table.Area})
			} else if done.Has("sheet") {
				whole = append(whole, done.Sheet("sheet").Sheet)
			}
		}
	}
	return whole, broken
}

// layoutWrittenBy names the parts of a sheet's layout that a command can change without rearranging the sheet.
func (u *undoing) layoutWrittenBy(done request.Fields, kind string) []string {
	switch family, _, _ := strings.Cut(kind, "."); {
	case kind == "range.merge", kind == "range.unmerge":
		return []string{"merges"}
	case kind == "range.copy", kind == "range.clear" && done.TextOr("what", "contents") != "contents":
		if slices.ContainsFunc(u.written, isOfLines) {
			return []string{"lines", "merges", "rules", "notes"}
		}
		return []string{"merges", "rules", "notes"}
	case kind == "range.fill" && !done.Sheet("sheet").IsProtected():
		return []string{"rules"}
	case kind == "range.style" && hasWholeLines(done.Area("range")), family == "rows", family == "columns":
		return []string{"lines"}
	case family == "filter":
		return []string{"lines", "filters"}
	case family == "conditional", family == "validation":
		return []string{"rules"}
	case family == "note", family == "link":
		return []string{"notes"}
	case family == "sheet":
		return []string{"view"}
	}
	return nil
}

func isOfLines(region abi.Region) bool {
	if region.Box == nil {
		return true
	}
	area, hasCells := boxArea(region.Box)
	return !hasCells || hasWholeLines(area)
}

func hasWholeLines(area address.Area) bool {
	return area.Rows() == address.MaxRows || area.Columns() == address.MaxColumns
}

// restoreWritten puts back every region that the edit wrote.
func (u *undoing) restoreWritten(commands []*guest.Args) {
	var parts []string
	writesCells, onlyStyles := false, true
	for _, args := range commands {
		kind := args.String("kind")
		if strings.HasPrefix(kind, "sheet.") && kind != "sheet.set" || strings.HasPrefix(kind, "workbook.") || kind == "protection.set" {
			u.refusal = errors.New(kind + " can be undone only if it was a batch by itself")
		}
		parts = append(parts, u.layoutWrittenBy(request.Fields{Args: args, Book: u.book}, kind)...)
		writesCells = writesCells || strings.HasPrefix(kind, "cell.") || strings.HasPrefix(kind, "range.") || kind == "text.replace"
		onlyStyles = onlyStyles && kind == "range.style"
	}
	whole, broken := u.rearranged(commands)
	var rest, withSettings []*book.Sheet
	grew := false
	for _, s := range u.book.Sheets {
		if slices.Contains(whole, s) {
			u.restoreArea(s, address.Everything)
			continue
		}
		rest = append(rest, s)
		own := slices.DeleteFunc(slices.Clone(u.written), func(r abi.Region) bool { return r.Scope != s.Name })
		for _, region := range own {
			if *region.Box == (abi.Box{}) {
				withSettings = append(withSettings, s)
			}
			area, hasCells := boxArea(region.Box)
			if !hasCells || !writesCells {
				continue
			}
			u.restoreArea(s, area)
			if headers := tableHeaders(s, area); len(headers) > 0 && !onlyStyles {
				parts, broken = append(parts, "headers"), append(broken, headers...)
			}
			if mayHaveGrown(s, area) {
				parts, grew = append(parts, "tables", "rules"), true
			}
		}
		if len(own) > 0 && len(parts) > 0 {
			// A table gets its size back before its headers.
			slices.SortFunc(parts, func(a, b string) int { return strings.Compare(b, a) })
			parts = slices.Compact(parts)
			u.restoreLayout(s, slices.Clone(parts)...)
		}
	}
	layouts := slices.Concat(whole, u.restoreReaders(broken, rest))
	if grew || len(whole) > 0 {
		layouts = append(layouts, withSettings...) // A name or rule that grows with a table writes that box.
	}
	u.restoreLayouts(layouts)
}

// mayHaveGrown reports whether an area that was written holds a whole row below a table, or a whole column beside it.
func mayHaveGrown(s *book.Sheet, area address.Area) bool {
	return !s.IsProtected() && slices.ContainsFunc(s.Tables, func(table book.Table) bool {
		below, beside := table.Area, table.Area
		below.Top, below.Bottom = below.Bottom+1, below.Bottom+1
		beside.Left, beside.Right = beside.Right+1, beside.Right+1
		return area.Covers(below) || area.Covers(beside)
	})
}

// boxArea returns the cells of a region's box, without the headings.
func boxArea(box *abi.Box) (address.Area, bool) {
	return address.Everything.Intersect(request.AreaOf(*box))
}
