package view

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/edit"
	"github.com/crafthost/crafthost/packages/sheet/internal/ordering"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// opposite is the command that moves back what another moved. It has no kind if nothing moved.
type opposite struct {
	kind, sheet string
	fields      func(*jsonio.Writer)
}

func isMove(command *guest.Args) bool {
	switch command.String("kind") {
	case "rows.insert", "columns.insert", "rows.delete", "columns.delete", "range.move":
		return true
	case "range.sort":
		return command.Has("keys")
	}
	return false
}

// reverseMoves handles a batch that only moves cells, and reports whether it could. It runs the batch and its
// opposite on a copy of the workbook, and so learns exactly what moving back leaves to be restored.
func (u *undoing) reverseMoves(commands []*guest.Args) bool {
	if len(commands) == 0 || slices.ContainsFunc(commands, func(command *guest.Args) bool { return !isMove(command) }) {
		return false
	}
	copied := u.book.Copy()
	opposites, done := rehearse(copied, commands)
	if !done {
		return false
	}
	for _, each := range opposites {
		u.add(each.kind, each.sheet, func() { each.fields(u.w) })
	}
	u.restoreDifferences(copied)
	return true
}

// rehearse runs some moves and then their opposites, which it returns. No result is calculated that they do not need.
func rehearse(b *book.Book, commands []*guest.Args) (opposites []opposite, done bool) {
	editor := edit.New(b)
	editor.Begin(abi.Moment{})
	for _, command := range commands {
		command.Kind = command.String("kind")
		back, found := oppositeOf(request.Fields{Args: command, Book: b})
		if !found || editor.Run(command) != nil {
			return nil, false
		}
		if back.kind != "" {
			opposites = slices.Insert(opposites, 0, back)
		}
	}
	for _, each := range opposites {
		if editor.Run(each.command()) != nil {
			return nil, false
		}
	}
	return opposites, true
}

func (o opposite) command() *guest.Args {
	var w jsonio.Writer
	w.BeginObject()
	o.fields(&w)
	w.EndObject()
	command := &guest.Args{Kind: o.kind}
	command.SetString("sheet", o.sheet)
	r := jsonio.NewReader(w.Buffer)
	for r.Object(); r.Member(); {
		name := string(r.Key())
		value := r.Raw()
		command.Set(name, func(w *jsonio.Writer) { w.Raw(value) })
	}
	return command
}

func oppositeOf(done request.Fields) (opposite, bool) {
	s := done.Sheet("sheet")
	switch done.Kind {
	case "range.sort":
		return oppositeOfSort(s.Sheet, done)
	case "range.move":
		source := done.Area("range")
		target := address.Sized(done.Cell("to"), source.Rows(), source.Columns())
		return opposite{done.Kind, done.SheetOr("to_sheet", s).Name, func(w *jsonio.Writer) {
			w.Key("range").String(target.String())
			w.Key("to").String(source.First().String())
			w.Key("to_sheet").String(s.Name)
		}}, true
	}
	return oppositeOfLines(s.Sheet, done), true
}

// maxReorderedRows keeps a list of rows within one page.
const maxReorderedRows = 2 * pageBytes / len("1048576,")

// oppositeOfSort puts the rows back in their order, which is far shorter than all of their cells.
func oppositeOfSort(s *book.Sheet, done request.Fields) (opposite, bool) {
	sort := ordering.Read(done)
	if err := sort.Check(); err != nil || !sort.Trim(s) {
		return opposite{}, err == nil
	}
	area := sort.Area
	if area.Rows() > maxReorderedRows {
		return opposite{}, false
	}
	placeOf := make([]int, area.Rows())
	for i, row := range sort.Order(s) {
		placeOf[row-area.Top] = area.Top + i
	}
	return opposite{"range.reorder", s.Name, func(w *jsonio.Writer) {
		w.Key("range").String(area.String())
		w.Key("rows").BeginArray()
		for _, row := range placeOf {
			w.Int(int64(row + 1))
		}
		w.EndArray()
	}}, true
}

func oppositeOfLines(s *book.Sheet, done request.Fields) opposite {
	lines, verb, _ := strings.Cut(done.Kind, ".")
	kind, count := lines+".insert", done.IntOr("count", 1, address.MaxRows, 1)
	if verb == "insert" {
		kind = lines + ".delete"
	}
	keepsReferences := kind == "rows.insert" && len(s.Tables) > 0
	return opposite{kind, s.Name, func(w *jsonio.Writer) {
		w.Key("count").Int(int64(count))
		if lines == "rows" {
			w.Key("row").Int(int64(done.Int("row", 1, address.MaxRows)))
		} else {
			w.Key("column").String(address.ColumnName(done.Column("column")))
		}
		if keepsReferences {
			w.Key("keep_references").Bool(true)
		}
	}}
}
