package edit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// rebasing rewrites one batch. Its author saw the base version, and then what each of their own commands did to it.
// So the steps of others are kept as leading from what the author sees before the current command to what that
// command will meet, and each of the author's own moves is worked into them.
type rebasing struct {
	news
	editor *Editor
	batch  *guest.Rebase
	// number counts the author's commands from 1, and kept those of the rewritten batch.
	number, kept int
	// waiting are the kept commands that the workbook has not been tried with yet.
	waiting []trial
	refusal error
}

type trial struct {
	number  int
	command *guest.Args
}

// clash is the error of a command that cannot do what its author meant.
type clash abi.Clash

func (c *clash) Error() string { return c.Message }

// gone is the clash of a command whose object no longer exists.
func gone(version int64, format string, args ...any) error {
	return &clash{Version: version, Message: fmt.Sprintf(format, args...)}
}

func clashAt(version int64, region abi.Region, format string, args ...any) error {
	return &clash{Version: version, Region: &region, Message: fmt.Sprintf(format, args...)}
}

// rebaserFor returns what rewrites a kind of command, and whether later commands depend on where it leaves things.
func rebaserFor(kind string) (rebase func(*rebasing, request.Fields) error, rearranges bool) {
	switch kind {
	case "cell.set":
		return (*rebasing).setCell, false
	case "range.set":
		return (*rebasing).setRange, false
	case "range.array":
		return (*rebasing).setArray, false
	case "range.clear", "range.unmerge", "validation.clear", "conditional.clear":
		return (*rebasing).clearRange, false
	case "range.fill":
		return (*rebasing).fillRange, false
	case "range.copy":
		return (*rebasing).copyRange, false
	case "range.move":
		return (*rebasing).moveRange, true
	case "range.sort":
		return (*rebasing).sortRange, true
	case "range.reorder":
		return (*rebasing).reorderRange, true
	case "range.style":
		return (*rebasing).styleRange, false
	case "range.merge":
		return (*rebasing).mergeRange, false
	case "rows.insert", "columns.insert":
		return (*rebasing).insertLines, true
	case "rows.delete", "columns.delete":
		return (*rebasing).deleteLines, true
	case "rows.set", "columns.set":
		return (*rebasing).setLines, false
	case "sheet.add":
		return (*rebasing).addSheet, true
	case "sheet.copy":
		return (*rebasing).copySheet, true
	case "sheet.delete":
		return (*rebasing).deleteSheet, true
	case "sheet.rename":
		return (*rebasing).renameSheet, true
	case "sheet.move":
		return (*rebasing).moveSheet, true
	case "sheet.set":
		return (*rebasing).setSheet, false
	case "sheet.restore":
		return (*rebasing).restoreSheet, false
	case "name.set", "name.rename", "name.delete":
		return (*rebasing).changeName, false
	case "table.set":
		return (*rebasing).setTable, false
	case "table.delete":
		return (*rebasing).deleteTable, false
	case "filter.set":
		return (*rebasing).setFilter, false
	case "filter.clear":
		return (*rebasing).clearFilter, false
	case "conditional.add", "validation.set":
		return (*rebasing).addRule, false
	case "note.set":
		return (*rebasing).setNote, false
	case "link.set":
		return (*rebasing).setLink, false
	case "text.replace":
		return (*rebasing).replaceText, false
	case "protection.set":
		return (*rebasing).setProtection, false
	case "workbook.set":
		return (*rebasing).setWorkbook, false
	case "workbook.recalculate":
		return (*rebasing).keep, false
	}
	return nil, false
}

// Rebase rewrites a batch that was made before some changes, so that it does to the workbook what its author meant.
func (e *Editor) Rebase(batch *guest.Rebase) error {
	r := &rebasing{news: readNews(e.book, batch.Changes), editor: e, batch: batch}
	defer r.endTrial()
	clashes := 0
	for command := range batch.Commands() {
		r.number++
		rebase, rearranges := rebaserFor(command.Kind)
		err := r.rebase(command, rebase)
		found, isClash := errors.AsType[*clash](err)
		switch {
		case r.refusal != nil && clashes > 0:
			return nil // The trial lacked the commands that clashed.
		case r.refusal != nil:
			return r.refusal
		case isClash:
			batch.Clash(abi.Clash(*found))
			clashes++
		case err != nil:
			return numbered(r.number, command, err)
		}
		if isClash && (rearranges || r.untoldAt != 0 || clashes == abi.MaxClashes) {
			break
		}
	}
	return nil
}

func numbered(number int, command *guest.Args, err error) error {
	return fmt.Errorf("command %d (%.64s): %w", number, command.Kind, err)
}

func (r *rebasing) rebase(command *guest.Args, rebase func(*rebasing, request.Fields) error) error {
	switch {
	case rebase == nil:
		return errNoSuchCommand
	case r.untoldAt != 0:
		return gone(r.untoldAt, "too much was moved at once to find what this command changes")
	}
	return rebase(r, request.Fields{Args: command, Book: &r.seen})
}

// keep adds a command to the rewritten batch, with its fields as they now are.
func (r *rebasing) keep(c request.Fields) error {
	r.kept++
	if r.kept > abi.MaxBatchCommands {
		return abi.Refuse(abi.TooLarge, "its cells now lie so far apart that the batch passes the limit of %d commands",
			abi.MaxBatchCommands)
	}
	r.batch.Keep(c.Args)
	r.waiting = append(r.waiting, trial{r.number, c.Clone()})
	return nil
}

// keepUnless keeps a command if nothing stands against it.
func (r *rebasing) keepUnless(c request.Fields, objections ...error) error {
	if err := cmp.Or(objections...); err != nil {
		return err
	}
	return r.keep(c)
}

// head returns the editor with the workbook as the current command will find it. To get there it tries out the
// commands kept so far, so it is asked only for what the changes cannot tell.
func (r *rebasing) head() *Editor {
	e := r.editor
	if len(r.waiting) > 0 && !e.onTrial {
		e.Begin(abi.Moment{})
		e.onTrial = true
	}
	for i := 0; i < len(r.waiting) && r.refusal == nil; i++ {
		if err := e.Run(r.waiting[i].command); err != nil {
			r.refusal = numbered(r.waiting[i].number, r.waiting[i].command, err)
		}
	}
	r.waiting = r.waiting[:0]
	return e
}

// atHead returns a sheet as the current command will find it, or any sheet once the trial has failed.
func (r *rebasing) atHead(b box) sheet {
	book := r.head().book
	return request.SheetAt(book, max(book.SheetIndex(b.sheet.Name), 0))
}

// keepTried keeps a command whose writes only running it can tell, and clashes if others wrote there.
func (r *rebasing) keepTried(c request.Fields) error {
	e := r.head()
	e.boxes, e.sheets, e.scopes = nil, nil, nil
	if err := r.keep(c); err != nil {
		return err
	}
	boxes := r.head().boxes
	for _, s := range e.sheets {
		boxes = append(boxes, box{s, allOfSheet})
	}
	for _, b := range boxes {
		if err := r.unwritten(box{r.now.Sheet(b.sheet.Name), b.area}); err != nil {
			return err
		}
	}
	return r.scopesUnwritten(e.scopes...)
}

func (r *rebasing) endTrial() {
	if r.editor.onTrial {
		r.editor.Rollback()
		r.editor.onTrial = false
	}
}
