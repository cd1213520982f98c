package guest

import (
	"errors"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// smallBytes is the size up to which a request is small.
const smallBytes = 4096

// Engine answers the ABI's calls for one application and its one open document.
type Engine struct {
	Application Application
	document    Document
	undoable    bool
	// These are kept between calls, because allocating is a large part of a small edit.
	header  []byte
	command Args
	// actor is read again only when its text differs from the last request's.
	actor     *abi.Actor
	actorText []byte
}

// Answer performs one call. The reply lasts until the next.
func (e *Engine) Answer(call abi.Call, request abi.Frame) abi.Frame {
	header := jsonio.Writer{Buffer: e.header[:0]}
	header.BeginObject()
	reply, err := e.dispatch(call, &request, &header)
	if len(request.Attachments) > 0 {
		forgetNames()
	}
	if err != nil {
		reply = abi.Frame{}
		writeFailure(&header, err)
	}
	header.EndObject()
	reply.Header, e.header = header.Buffer, header.Buffer
	return reply
}

func writeFailure(header *jsonio.Writer, err error) {
	if needed, asks := errors.AsType[*needs](err); asks {
		header.Key("needs").Strings(needed.names)
	} else {
		writeRefusal(header.Key("error"), refusalOf(err))
	}
}

func (e *Engine) setActor(asked *requestHeader) error {
	if asked.sameActor || e.actor != nil && len(asked.actor)+len(e.actorText) == 0 {
		return nil
	}
	actor, err := readActor(asked.actor)
	if err == nil {
		e.actor, e.actorText = actor, slices.Clone(asked.actor)
	}
	return err
}

// dispatch adds members to header only when it succeeds.
func (e *Engine) dispatch(call abi.Call, request *abi.Frame, header *jsonio.Writer) (abi.Frame, error) {
	var asked requestHeader
	if err := asked.read(request.Header, e.actorText); err != nil {
		return abi.Frame{}, err
	}
	if err := e.setActor(&asked); err != nil {
		return abi.Frame{}, err
	}
	if len(asked.Blobs) > 0 {
		receive(attached(asked.Blobs, request.Attachments))
	}
	app := &e.Application
	switch {
	case call == abi.Ready:
		return abi.Frame{}, nil
	case call == abi.Open && app.Open != nil:
		doc, err := app.Open(request.Body)
		return e.adopt(header, doc, nil, nil, err)
	case call == abi.Import && app.Import != nil:
		blobs := Blobs{}
		doc, notes, err := app.Import(asked.Conversion, request.Body, blobs)
		return e.adopt(header, doc, notes, blobs, err)
	case call == abi.Migrate && app.Migrate != nil:
		return e.migrate(&asked, request, header)
	case call == abi.Render && asked.panel != "":
		if app.Panel == nil {
			return abi.Frame{}, abi.Refuse(abi.Unsupported, "this application draws no panels")
		}
		return viewReply(app.Panel(asked.panel, request.Body))
	case e.document == nil:
		return abi.Frame{}, abi.Refuse(abi.Unsupported, "this application cannot answer %s with no open document", call)
	}
	return e.onDocument(call, &asked, request, header)
}

func (e *Engine) onDocument(call abi.Call, asked *requestHeader, request *abi.Frame, header *jsonio.Writer) (abi.Frame, error) {
	switch call {
	case abi.Apply:
		e.command.Actor = e.actor
		applied, err := apply(e.document, asked.Moment, request.Body, &e.command)
		if len(request.Body) > smallBytes {
			e.command = Args{} // It would keep the batch alive.
		}
		e.undoable = err == nil
		if err == nil {
			writeApplied(header, &applied)
		}
		return abi.Frame{}, err
	case abi.Rollback:
		if !e.undoable {
			return abi.Frame{}, abi.Refuse(abi.Invalid, "there is no apply to roll back")
		}
		e.document.Rollback()
		e.undoable = false
		return abi.Frame{}, nil
	case abi.Query:
		answer, err := queryAs(e.document, e.actor, request.Body)
		return abi.Frame{Body: answer}, err
	case abi.Snapshot:
		return abi.Frame{Body: Snapshot(e.document)}, nil
	case abi.Export:
		if doc, ok := e.document.(Exporter); ok {
			return export(doc, asked.Conversion, request.Attachments, header)
		}
	case abi.Render:
		if doc, ok := e.document.(Renderer); ok {
			return viewReply(doc.Render())
		}
	case abi.Diff:
		if doc, ok := e.document.(Differ); ok {
			return viewReply(doc.Diff(request.Body))
		}
	case abi.Clean:
		if doc, ok := e.document.(Cleaner); ok {
			return e.clean(doc, asked.Conversion, request.Attachments, header)
		}
	case abi.Rebase:
		if doc, ok := e.document.(Rebaser); ok {
			return answerRebase(doc, e.actor, request.Body, header)
		}
	case abi.Passages:
		if doc, ok := e.document.(Searchable); ok {
			page, next := pageOfText(doc, asked.from)
			header.Key("next").String(next)
			return abi.Frame{Body: page}, nil
		}
	}
	return abi.Frame{}, abi.Refuse(abi.Unsupported, "this application has no %s call", call)
}

// adopt makes doc the open document. An import attaches every blob that doc refers to.
func (e *Engine) adopt(header *jsonio.Writer, doc Document, notes []abi.Note, imported Blobs, err error) (abi.Frame, error) {
	if err != nil {
		return abi.Frame{}, err
	}
	var reply abi.Frame
	if holder, ok := doc.(BlobHolder); ok {
		hashes := holder.Blobs()
		if len(hashes) > abi.MaxBlobs {
			return reply, abi.Refuse(abi.TooLarge, "the document has more than the limit of %d pictures and other parts", abi.MaxBlobs)
		}
		header.Key("blobs").Strings(hashes)
		if imported != nil {
			for _, hash := range hashes {
				reply.Attachments = append(reply.Attachments, imported[hash])
			}
		}
	}
	writeNotes(header, notes)
	e.document, e.undoable = doc, false
	return reply, nil
}

func (e *Engine) migrate(asked *requestHeader, request *abi.Frame, header *jsonio.Writer) (abi.Frame, error) {
	doc, notes, err := e.Application.Migrate(abi.Migration{Moment: asked.Moment, From: asked.from}, request.Body)
	if migrator, readsBlobs := doc.(BlobMigrator); readsBlobs && err == nil {
		err = migrator.MigrateBlobs(attached(asked.Blobs, request.Attachments))
	}
	return e.adopt(header, doc, notes, nil, err)
}

// clean makes the cleaned copy the open document, and attaches the blobs that are new in it.
func (e *Engine) clean(doc Cleaner, request abi.Conversion, attachments [][]byte, header *jsonio.Writer) (abi.Frame, error) {
	blobs := attached(request.Blobs, attachments)
	cleaned, err := doc.Clean(request.Moment, blobs)
	reply, err := e.adopt(header, cleaned, nil, nil, err)
	holder, holds := cleaned.(BlobHolder)
	if err != nil || !holds {
		return reply, err
	}
	for _, hash := range request.Blobs {
		delete(blobs, hash)
	}
	var added []string
	for _, hash := range holder.Blobs() {
		if content, isNew := blobs[hash]; isNew {
			added = append(added, hash)
			reply.Attachments = append(reply.Attachments, content)
		}
	}
	header.Key("added").Strings(added)
	return reply, nil
}

func export(doc Exporter, request abi.Conversion, attachments [][]byte, header *jsonio.Writer) (abi.Frame, error) {
	file, notes, err := doc.Export(request, attached(request.Blobs, attachments))
	if err != nil {
		return abi.Frame{}, err
	}
	if len(file) > abi.MaxFileBytes {
		return abi.Frame{}, abi.Refuse(abi.TooLarge, "the exported file is larger than the limit of %d MiB", abi.MaxFileBytes>>20)
	}
	writeNotes(header, notes)
	return abi.Frame{Body: file}, nil
}

// textPageBytes is where a page of passages ends.
const textPageBytes = 1 << 20

func pageOfText(doc Searchable, from string) (passages []byte, next string) {
	var page jsonio.Writer
	page.BeginArray()
	for passage := range doc.Passages(from) {
		if len(page.Buffer) >= textPageBytes {
			next = passage.Address
			break
		}
		page.BeginObject()
		page.Key("address").String(passage.Address)
		page.Key("text").String(passage.Text)
		page.EndObject()
	}
	page.EndArray()
	return page.Buffer, next
}

func viewReply(root abi.Node, err error) (abi.Frame, error) {
	if err != nil {
		return abi.Frame{}, err
	}
	var tree jsonio.Writer
	writeNode(&tree, &root)
	if len(tree.Buffer) > abi.MaxViewBytes {
		return abi.Frame{}, abi.Refuse(abi.TooLarge, "the view is larger than the limit of %d MiB", abi.MaxViewBytes>>20)
	}
	return abi.Frame{Body: tree.Buffer}, nil
}
