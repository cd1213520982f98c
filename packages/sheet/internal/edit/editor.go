// Package edit carries out commands on a workbook, and undoes them.
package edit

import (
	"errors"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/recalc"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// Editor changes one workbook, a batch of commands at a time.
type Editor struct {
	book     *book.Book
	engine   *recalc.Engine
	formulas formula.Cache
	sizer    native.Sizer
	report
	// onTrial says that the commands will be rolled back, and that there is no clock to validate them by.
	onTrial bool

	// What Rollback restores. The cells are in the workbook's journal.
	before       book.Book
	bookChanged  bool
	styleCount   int
	sheetsBefore map[*book.Sheet]book.Sheet
}

type sheet = request.Sheet

type command func(*Editor, request.Fields) error

var errNoSuchCommand = errors.New("Sheet has no such command") //nolint:staticcheck // a proper name

// commandFor is a switch, not a map, so that an instance starts with nothing to set up.
func commandFor(kind string) command {
	switch kind {
	case "cell.set":
		return (*Editor).setCell
	case "range.set":
		return (*Editor).setRange
	case "range.array":
		return (*Editor).setArray
	case "range.clear":
		return (*Editor).clearRange
	case "range.fill":
		return (*Editor).fillRange
	case "range.copy":
		return (*Editor).copyRange
	case "range.move":
		return (*Editor).moveRange
	case "range.sort":
		return (*Editor).sortRange
	case "range.reorder":
		return (*Editor).reorderRange
	case "range.style":
		return (*Editor).styleRange
	case "range.merge":
		return (*Editor).mergeRange
	case "range.unmerge":
		return (*Editor).unmergeRange
	case "rows.insert", "columns.insert":
		return (*Editor).insertLines
	case "rows.delete", "columns.delete":
		return (*Editor).deleteLines
	case "rows.set", "columns.set":
		return (*Editor).setLines
	case "sheet.add":
		return (*Editor).addSheet
	case "sheet.copy":
		return (*Editor).copySheet
	case "sheet.delete":
		return (*Editor).deleteSheet
	case "sheet.rename":
		return (*Editor).renameSheet
	case "sheet.move":
		return (*Editor).moveSheet
	case "sheet.set":
		return (*Editor).setSheet
	case "sheet.restore":
		return (*Editor).restoreSheet
	case "name.set":
		return (*Editor).setName
	case "name.rename":
		return (*Editor).renameName
	case "name.delete":
		return (*Editor).deleteName
	case "table.set":
		return (*Editor).setTable
	case "table.delete":
		return (*Editor).deleteTable
	case "filter.set":
		return (*Editor).setFilter
	case "filter.clear":
		return (*Editor).clearFilter
	case "conditional.add":
		return (*Editor).addConditional
	case "conditional.clear":
		return (*Editor).clearConditionals
	case "validation.set":
		return (*Editor).setValidation
	case "validation.clear":
		return (*Editor).clearValidations
	case "note.set":
		return (*Editor).setNote
	case "link.set":
		return (*Editor).setLink
	case "text.replace":
		return (*Editor).replaceText
	case "protection.set":
		return (*Editor).setProtection
	case "workbook.set":
		return (*Editor).setWorkbook
	case "workbook.recalculate":
		return (*Editor).recalculateWorkbook
	}
	return nil
}

// New returns an editor for a workbook whose values are up to date.
func New(b *book.Book) *Editor {
	return &Editor{book: b, engine: recalc.New(b, abi.Moment{}), formulas: formula.Cache{Syntax: calc.Syntax}}
}

// Import calculates a workbook that was just read, and returns notes on its formulas.
func (e *Editor) Import(now abi.Moment) ([]abi.Note, error) {
	e.Context().SetMoment(now)
	defer e.Context().SetMoment(abi.Moment{}) // as it is once the workbook is opened again
	return e.engine.Import()
}

// Context evaluates formulas against the workbook between batches.
func (e *Editor) Context() *calc.Context { return e.engine.Context }

// Begin starts a batch, and forgets how to undo the one before.
func (e *Editor) Begin(now abi.Moment) {
	e.bookChanged, e.styleCount, e.sheetsBefore = false, e.book.Styles.Len(), nil
	e.resetReport()
	e.engine.Begin(now)
}

// Run performs one command.
func (e *Editor) Run(args *guest.Args) error {
	run := commandFor(args.Kind)
	if run == nil {
		return errNoSuchCommand
	}
	if len(e.growths) > 0 && args.Kind != "cell.set" && args.Kind != "range.set" {
		e.followGrowths()
	}
	if err := run(e, request.Fields{Args: args, Book: e.book}); err != nil {
		return err
	}
	if e.headersWritten {
		e.syncTableHeaders()
		if err := e.checkHeadings(); err != nil && args.Kind != "sheet.restore" {
			return err
		}
	}
	return e.book.CheckSize(0)
}

// Finish recalculates, and reports on the batch. The report lasts until the next Begin.
func (e *Editor) Finish() (abi.Applied, error) {
	if e.book.Settings.AsDisplayed && e.linesChanged() {
		e.engine.Rearrange() // the format of a row or column rounds the cells that have none
	}
	e.followGrowths()
	e.engine.Recalculate()
	if err := e.book.CheckSize(0); err != nil {
		return abi.Applied{}, err
	}
	applied := e.applied()
	applied.Size, applied.Result = int64(e.Size()), e.result()
	return applied, nil
}

func (e *Editor) linesChanged() bool {
	for s, before := range e.sheetsBefore {
		if !slices.Equal(s.Rows, before.Rows) || !slices.Equal(s.Columns, before.Columns) {
			return true
		}
	}
	return false
}

// Size returns an upper bound on the length of the native bytes.
func (e *Editor) Size() int { return e.sizer.Size(e.book) }

// Rollback undoes everything since Begin.
func (e *Editor) Rollback() {
	if e.bookChanged {
		*e.book = e.before
		e.sizer.Forget(nil)
	}
	for s, before := range e.sheetsBefore {
		*s = before
		e.sizer.Forget(s)
	}
	e.book.Styles.Truncate(e.styleCount)
	e.sizer.ForgetStyles(e.styleCount)
	e.engine.Rollback()
}

// changeBook must come before any change to the workbook's own fields.
func (e *Editor) changeBook() {
	if !e.bookChanged {
		e.before, e.bookChanged = *e.book, true
	}
	e.sizer.Forget(nil)
}

// changeSheet must come before any change to a sheet's own fields.
func (e *Editor) changeSheet(s *book.Sheet) {
	if _, saved := e.sheetsBefore[s]; !saved {
		if e.sheetsBefore == nil {
			e.sheetsBefore = map[*book.Sheet]book.Sheet{}
		}
		e.sheetsBefore[s] = *s
	}
	e.sizer.Forget(s)
}

// sheet reads the sheet of a command that uses its addresses.
func (e *Editor) sheet(fields request.Fields) sheet {
	s := fields.Sheet("sheet")
	e.use(s.Name)
	return s
}

// appended, replaced and without return changed copies, since Rollback needs the originals.
func appended[T any](list []T, elements ...T) []T { return append(slices.Clip(list), elements...) }

func replaced[T any](list []T, index int, element T) []T {
	list = slices.Clone(list)
	list[index] = element
	return list
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// mapped returns copies of the elements, as change leaves them, without those for which it returns false.
func mapped[T any](list []T, change func(*T) bool) (result []T) {
	for _, element := range list {
		if change(&element) {
			result = append(result, element)
		}
	}
	return result
}
