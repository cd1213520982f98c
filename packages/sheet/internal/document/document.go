// Package document joins the parts of the engine into the application that the host calls.
package document

import (
	"cmp"
	"iter"
	"runtime"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/delimited"
	"github.com/crafthost/crafthost/packages/sheet/internal/edit"
	_ "github.com/crafthost/crafthost/packages/sheet/internal/functions" // every function
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/stale"
	"github.com/crafthost/crafthost/packages/sheet/internal/view"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx"
)

// Application is Sheet.
var Application = guest.Application{Open: open, Import: importFile, Migrate: migrate}

// workbook is an open document.
type workbook struct {
	*edit.Editor
	book *book.Book
}

// manyCells is where a collection after loading starts to pay.
const manyCells = 10_000

func newWorkbook(b *book.Book, editor *edit.Editor) *workbook {
	// In a guest the collector moves only when something is allocated. One that
	// loading left half done would slow every edit with its write barrier.
	if b.Cells() > manyCells {
		runtime.GC()
	}
	return &workbook{editor, b}
}

func read(data []byte) (*book.Book, error) {
	if len(data) > 0 {
		return native.Read(data)
	}
	b := book.New()
	_, err := b.AddSheet("Sheet1")
	return b, err
}

func open(data []byte) (guest.Document, error) {
	b, err := read(data)
	if err != nil {
		return nil, err
	}
	return newWorkbook(b, edit.New(b)), nil
}

func migrate(request abi.Migration, data []byte) (guest.Document, []abi.Note, error) {
	b, err := read(data)
	if err != nil {
		return nil, nil, err
	}
	xlsx.AdoptSettings(b)
	doc, notes, err := calculated(b, request.Moment, nil)
	stale.RecordUnaffected(b)
	return doc, notes, err
}

func importFile(request abi.Conversion, file []byte, blobs guest.Blobs) (_ guest.Document, notes []abi.Note, err error) {
	var b *book.Book
	switch request.Format {
	case "csv", "tsv":
		b, notes, err = delimited.Read(request, file)
	case "xlsx", "xlsm":
		b, notes, err = xlsx.Read(file, request.Options["locale"], blobs)
	default:
		err = unknownFormat(request)
	}
	if err != nil {
		return nil, nil, err
	}
	b.Settings.Locale = cmp.Or(request.Options["locale"], b.Settings.Locale)
	b.Settings.TimeZone = cmp.Or(request.Options["time-zone"], b.Settings.TimeZone)
	if err := cmp.Or(native.CheckSettings(&b.Settings), native.Check(b)); err != nil {
		return nil, nil, err
	}
	doc, notes, err := calculated(b, request.Moment, notes)
	stale.Record(b)
	return doc, notes, err
}

func unknownFormat(request abi.Conversion) error {
	return abi.Refuse(abi.Unsupported, "Sheet has no format %.64q", request.Format)
}

func calculated(b *book.Book, moment abi.Moment, notes []abi.Note) (guest.Document, []abi.Note, error) {
	editor := edit.New(b)
	more, err := editor.Import(moment)
	if err != nil {
		return nil, nil, err
	}
	return newWorkbook(b, editor), append(notes[:min(len(notes), abi.MaxNotes-len(more))], more...), nil
}

func (w *workbook) Query(query *guest.Args, answer *jsonio.Writer) error {
	return view.New(w.Context()).Query(query, answer)
}

func (w *workbook) Snapshot(data *jsonio.Writer) {
	data.Buffer = slices.Grow(data.Buffer, w.Size())
	native.Write(data, w.book)
}

func (w *workbook) Passages(from string) iter.Seq[abi.Passage] {
	return view.New(w.Context()).Passages(from)
}

func (w *workbook) Blobs() []string { return w.book.Blobs() }

func (w *workbook) Render() (abi.Node, error) { return view.New(w.Context()).Render(), nil }

func (w *workbook) Diff(data []byte) (abi.Node, error) {
	older, err := read(data)
	if err != nil {
		return abi.Node{}, err
	}
	return view.New(w.Context()).Diff(view.New(calc.NewContext(older, abi.Moment{}))), nil
}
