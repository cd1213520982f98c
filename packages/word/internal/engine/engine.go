// Package engine joins Word's parts into an application.
package engine

import (
	"iter"
	"runtime/debug"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/word/internal/bound"
	"github.com/crafthost/crafthost/packages/word/internal/clean"
	"github.com/crafthost/crafthost/packages/word/internal/docx"
	"github.com/crafthost/crafthost/packages/word/internal/edit"
	"github.com/crafthost/crafthost/packages/word/internal/markdown"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/plaintext"
	"github.com/crafthost/crafthost/packages/word/internal/props"
	"github.com/crafthost/crafthost/packages/word/internal/query"
	"github.com/crafthost/crafthost/packages/word/internal/shown"
	"github.com/crafthost/crafthost/packages/word/internal/view"
)

// Application is Word.
var Application = guest.Application{
	Open:   open,
	Import: importFile,
	// Every version of the native format so far opens as it is.
	Migrate: func(_ abi.Migration, native []byte) (guest.Document, []abi.Note, error) {
		d, err := load(native)
		if err != nil {
			return nil, nil, err
		}
		bound.Adopt(d)
		docx.RecordValues(d)
		return &document{model: d}, nil, nil
	},
}

type document struct {
	model *model.Document
	batch *edit.Batch
}

func load(native []byte) (*model.Document, error) {
	if len(native) == 0 {
		return props.Blank()
	}
	// All that it allocates stays in use, so collecting meanwhile would only slow it down.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	d, err := model.Open(native)
	if err != nil {
		return nil, err
	}
	shown.Refresh(d)
	return d, nil
}

func open(native []byte) (guest.Document, error) {
	d, err := load(native)
	if err != nil {
		return nil, err
	}
	return &document{model: d}, nil
}

func importFile(request abi.Conversion, file []byte, blobs guest.Blobs) (guest.Document, []abi.Note, error) {
	var report conversion.Report
	var d *model.Document
	var err error
	switch request.Format {
	case "docx", "dotx":
		d, err = docx.Import(file, blobs, &report)
	case "md":
		d, err = markdown.Import(file, request.Options["encoding"], blobs, &report)
	case "txt":
		d, err = plaintext.Import(file, request.Options["encoding"], &report)
	default:
		err = abi.Refuse(abi.Unsupported, "Word cannot import the format %.64q", request.Format)
	}
	if err != nil {
		return nil, nil, err
	}
	bound.Adopt(d)
	docx.RecordValues(d)
	clean.Inspect(d, blobs)
	clean.NotePictures(d, blobs)
	return &document{model: d}, report.Notes(), nil
}

func (d *document) Export(request abi.Conversion, blobs guest.Blobs) (file []byte, notes []abi.Note, err error) {
	var report conversion.Report
	current, err := bound.Agreeing(d.model)
	if err != nil {
		return nil, nil, err
	}
	if current != d.model {
		report.Note(abi.NoteDiffers, "A content control took the text of another that is bound to the same data")
	}
	switch request.Format {
	case "docx":
		file, err = docx.Export(current, blobs, &report)
	case "md":
		switch request.Options["pictures"] {
		case "omit":
			blobs = nil
		case "", "embed":
		default:
			return nil, nil, abi.Refuse(abi.Invalid, "the option pictures is embed or omit")
		}
		file, err = markdown.Export(current, blobs, &report)
	case "txt":
		file = plaintext.Export(current, &report)
	case "html":
		file, err = view.HTML(current, blobs, &report)
	default:
		err = abi.Refuse(abi.Unsupported, "Word cannot export the format %.64q", request.Format)
	}
	return file, report.Notes(), err
}

func (d *document) Begin(now abi.Moment)          { d.batch = edit.Begin(d.model, now) }
func (d *document) Run(command *guest.Args) error { return d.batch.Run(command) }
func (d *document) Finish() (abi.Applied, error)  { return d.batch.Finish() }
func (d *document) Rollback()                     { d.model.Rollback() }
func (d *document) Snapshot(w *jsonio.Writer)     { d.model.Snapshot(w) }
func (d *document) Blobs() []string               { return model.Blobs(d.model.Root) }
func (d *document) Render() (abi.Node, error)     { return view.Preview(d.model), nil }

func (d *document) Query(asked *guest.Args, answer *jsonio.Writer) error {
	return query.Answer(d.model, asked, answer)
}

func (d *document) Passages(from string) iter.Seq[abi.Passage] { return query.Passages(d.model, from) }

// MigrateBlobs reads from the parts what an import notes about them.
func (d *document) MigrateBlobs(blobs guest.Blobs) (err error) {
	if err := blobs.Require(clean.ReadableParts(d.model)); err != nil {
		return err
	}
	if d.model, err = docx.WithPartTexts(d.model, blobs); err != nil {
		return err
	}
	clean.Inspect(d.model, blobs)
	return nil
}

func (d *document) Clean(now abi.Moment, blobs guest.Blobs) (guest.Document, error) {
	cleaned, err := clean.Clean(d.model, now, blobs)
	if err != nil {
		return nil, err
	}
	return &document{model: cleaned}, nil
}

func (d *document) Diff(native []byte) (abi.Node, error) {
	older, err := load(native)
	if err != nil {
		return abi.Node{}, err
	}
	return view.Diff(older, d.model), nil
}
