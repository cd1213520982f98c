package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

var errLastVisible = errors.New("a workbook needs at least one visible sheet")

func errNoSheet(name string) error { return fmt.Errorf("there is no sheet named %.64q", name) }

func errSheetExists(name string) error {
	return fmt.Errorf("there is already a sheet named %.64q", name)
}

func (e *Editor) addSheet(fields request.Fields) error {
	_, err := e.newSheet(fields, fields.TextOr("name", freeSheetName(e.book)), len(e.book.Sheets))
	return err
}

func freeSheetName(b *book.Book) (name string) {
	for number := len(b.Sheets) + 1; name == "" || b.Sheet(name) != nil; number++ {
		name = "Sheet" + strconv.Itoa(number)
	}
	return name
}

// newSheet adds a sheet at the command's position, or else at index.
func (e *Editor) newSheet(fields request.Fields, name string, index int) (*book.Sheet, error) {
	index = fields.IntOr("position", 1, len(e.book.Sheets)+1, index+1) - 1
	if err := cmp.Or(fields.Err(), e.permitStructure(), checkNewSheetName(name)); err != nil {
		return nil, err
	}
	e.changeBook()
	added, err := e.book.AddSheet(name)
	if err == nil {
		e.reorder(added, index)
		e.movedScope(name, name, sheetAdded)
		e.wroteSheet(added)
	}
	return added, err
}

// reorder puts a sheet at an index or, with -1, takes it out. The active sheet stays the same if it can.
func (e *Editor) reorder(s *book.Sheet, index int) {
	e.changeBook()
	b := e.book
	active := b.Sheets[b.Settings.ActiveSheet]
	if b.Sheets = without(b.Sheets, func(other *book.Sheet) bool { return other == s }); index >= 0 {
		b.Sheets = slices.Insert(b.Sheets, index, s)
	}
	if b.Settings.ActiveSheet = slices.Index(b.Sheets, active); b.Settings.ActiveSheet < 0 {
		b.Settings.ActiveSheet = max(e.visibleSheetOtherThan(s), 0)
	}
	e.engine.Restructure()
}

func (e *Editor) visibleSheetOtherThan(s *book.Sheet) int {
	return slices.IndexFunc(e.book.Sheets, func(other *book.Sheet) bool { return other != s && other.Visibility == "" })
}

// bySheetRef makes a rewriting of the references that name sheets of this workbook.
func bySheetRef(change func(*formula.Ref)) rewriting {
	r := byRef(func(ref formula.Ref, _ *site) formula.Ref {
		if ref.Book == "" && ref.Sheet != "" {
			change(&ref)
		}
		return ref
	})
	r.steady = alwaysSteady
	return r
}

func renaming(old, name string) rewriting {
	return bySheetRef(func(ref *formula.Ref) {
		for _, end := range [...]*string{&ref.Sheet, &ref.LastSheet} {
			if strings.EqualFold(*end, old) {
				*end = name
			}
		}
	})
}

func (e *Editor) renameSheet(fields request.Fields) error {
	s, name := e.sheet(fields), fields.String("name")
	if err := cmp.Or(fields.Err(), e.permitStructure(), checkNewSheetName(name)); err != nil || name == s.Name {
		return err
	}
	if other := e.book.Sheet(name); other != nil && other != s.Sheet {
		return errSheetExists(name)
	}
	e.movedScope(s.Name, name, sheetRenamed)
	e.rewrite(renaming(s.Name, name))
	e.changeSheet(s.Sheet)
	s.Name = name
	return nil
}

func (e *Editor) deleteSheet(fields request.Fields) error {
	s := e.sheet(fields)
	if err := cmp.Or(fields.Err(), e.permitStructure()); err != nil {
		return err
	}
	if e.visibleSheetOtherThan(s.Sheet) < 0 {
		return errLastVisible
	}
	e.rewrite(e.leavingSpans(s, func(int, int) bool { return true }))
	e.rewrite(byTree(func(f *formula.Formula, _ *book.Sheet) *formula.Formula { return withoutSheet(f, s.Name) }))
	e.reorder(s.Sheet, -1)
	for i := range s.Tables {
		e.removedTable(s.Sheet, &s.Tables[i])
		e.breakLostColumns(s.Tables[i].Name)
	}
	e.removedSheet(s)
	e.dropOrphans(s.Sheet)
	return nil
}

// withoutSheet turns all that a formula has from a sheet into #REF!.
func withoutSheet(f *formula.Formula, name string) *formula.Formula {
	isLost := func(ref formula.Ref) bool { return ref.Book == "" && strings.EqualFold(ref.Sheet, name) }
	if !slices.ContainsFunc(f.Refs, isLost) {
		return f
	}
	root := f.Root.Map(func(n *formula.Node) *formula.Node {
		if n.Ref == formula.NoRef || !isLost(f.Refs[n.Ref]) {
			return n
		}
		return &formula.Node{Kind: formula.Reference, Ref: n.Ref, Space: n.Space}
	})
	refs := slices.Clone(f.Refs)
	for i := range refs {
		if isLost(refs[i]) {
			refs[i] = formula.Ref{Shape: formula.Broken}
		}
	}
	return f.WithRoot(root).WithRefs(refs)
}

// leavingSpans makes the spans of sheets that end at s end at its neighbour, if it leaves them.
func (e *Editor) leavingSpans(s sheet, leaves func(own, other int) bool) rewriting {
	return bySheetRef(func(ref *formula.Ref) {
		for _, ends := range [...][2]*string{{&ref.Sheet, &ref.LastSheet}, {&ref.LastSheet, &ref.Sheet}} {
			if other := e.book.SheetIndex(*ends[1]); other >= 0 && strings.EqualFold(*ends[0], s.Name) && leaves(s.Index, other) {
				*ends[0] = e.book.Sheets[s.Index+cmp.Compare(other, s.Index)].Name
			}
		}
		if strings.EqualFold(ref.Sheet, ref.LastSheet) {
			ref.LastSheet = ""
		}
	})
}

func (e *Editor) moveSheet(fields request.Fields) error {
	s, index := e.sheet(fields), fields.Int("position", 1, len(e.book.Sheets))-1
	if err := cmp.Or(fields.Err(), e.permitStructure()); err != nil || index == s.Index {
		return err
	}
	e.rewrite(e.leavingSpans(s, func(own, other int) bool { return own < other && index >= other || own > other && index <= other }))
	e.reorder(s.Sheet, index)
	e.movedScope(s.Name, s.Name, sheetMoved, strconv.Itoa(s.Index))
	return nil
}

func (e *Editor) setSheet(fields request.Fields) error {
	s := fields.Sheet("sheet")
	view, color, visibility := s.View, s.TabColor, s.Visibility
	if fields.Has("view") {
		fields.Read("view", func(r *jsonio.Reader) { native.Object(native.Reading(r), &view, native.ViewFields) })
	}
	if fields.Null("tab_color") {
		color = book.Color{}
	} else if fields.Has("tab_color") {
		fields.Read("tab_color", func(r *jsonio.Reader) { native.Reading(r).Color(&color) })
	}
	if hidden := fields.Flag("hidden"); fields.Has("hidden") && hidden != (visibility != "") {
		if visibility = ""; hidden {
			visibility = "hidden"
		}
	}
	viewChanged := !native.Same(&view, &s.View, native.ViewFields)
	if err := fields.Err(); err != nil || !viewChanged && color == s.TabColor && visibility == s.Visibility {
		e.aimed(s.Sheet, settingsBox)
		return err
	}
	if visibility != s.Visibility {
		if err := e.showOrHide(s); err != nil {
			return err
		}
	}
	e.changeSheet(s.Sheet)
	s.View, s.TabColor, s.Visibility = view, color, visibility
	e.wroteSettings(s.Sheet)
	return nil
}

func (e *Editor) showOrHide(s sheet) error {
	if other := e.visibleSheetOtherThan(s.Sheet); s.Visibility == "" && other < 0 {
		return errLastVisible
	} else if s.Visibility == "" && e.book.Settings.ActiveSheet == s.Index {
		e.changeBook()
		e.book.Settings.ActiveSheet = other
	}
	return e.permitStructure()
}

func (e *Editor) setWorkbook(fields request.Fields) error {
	settings := e.book.Settings
	fields.Read("settings", func(r *jsonio.Reader) { native.Object(native.Reading(r), &settings, native.SettingsFields) })
	e.aimedAt("") // The active sheet is given by its position.
	if err := cmp.Or(fields.Err(), native.CheckSettings(&settings)); err != nil || settings == e.book.Settings {
		return err
	}
	if settings.ActiveSheet >= len(e.book.Sheets) || e.book.Sheets[settings.ActiveSheet].Visibility != "" && settings.ActiveSheet != e.book.Settings.ActiveSheet {
		return errors.New("the active sheet must be a visible one")
	}
	e.changeBook()
	// These change what typed text means, or the numbers themselves.
	old := e.book.Settings
	if settings.Locale != old.Locale || settings.Date1904 != old.Date1904 || settings.AsDisplayed != old.AsDisplayed {
		e.everything = true
	}
	e.book.Settings = settings
	e.wroteScope(settingsScope)
	e.outdate("")
	e.engine.SettingsChanged()
	return nil
}

func (e *Editor) recalculateWorkbook(fields request.Fields) error {
	e.recalculated = true
	e.engine.Restructure()
	return fields.Err()
}
