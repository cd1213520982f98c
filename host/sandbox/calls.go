package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Open loads native bytes, or a blank document when there are none.
func (i *Instance) Open(native []byte) (abi.Opened, error) {
	reply, err := i.call(abi.Open, abi.Frame{Body: native}, nil, nil)
	return reply.opened(), err
}

// Actor is an abi.Actor as JSON text, which a replay repeats byte for byte. It is empty when the host itself asks.
type Actor []byte

// EncodeActor returns an actor's text.
func EncodeActor(actor abi.Actor) Actor {
	encoded, _ := json.Marshal(actor) //nolint:errchkjson // It holds only strings.
	return encoded
}

func (a Actor) header() []byte {
	if len(a) == 0 {
		return nil
	}
	return slices.Concat([]byte(`{"actor":`), a, []byte("}"))
}

// Apply is ApplyAs with no actor.
func (i *Instance) Apply(now abi.Moment, batch []byte) (abi.Applied, error) {
	return i.ApplyAs(nil, now, batch)
}

// ApplyAs runs a JSON array of commands, all or nothing.
func (i *Instance) ApplyAs(actor Actor, now abi.Moment, batch []byte) (abi.Applied, error) {
	if tooManyCommands(batch) {
		return abi.Applied{}, abi.Refuse(abi.TooLarge, "the batch has more than the limit of %d commands", abi.MaxBatchCommands)
	}
	header := strconv.AppendInt(append(i.spare.header[:0], `{"time":`...), now.Time, 10)
	header = strconv.AppendInt(append(header, `,"seed":`...), now.Seed, 10)
	if len(actor) > 0 {
		header = append(append(header, `,"actor":`...), actor...)
	}
	reply, err := i.call(abi.Apply, abi.Frame{Header: append(header, '}'), Body: batch}, nil, checkApplied)
	return reply.Applied, err
}

func tooManyCommands(batch []byte) bool {
	if len(batch) <= 2*abi.MaxBatchCommands || len(batch) > abi.MaxBatchBytes {
		return false
	}
	r, count := jsonio.NewReader(batch), 0
	for r.Array(); r.Element(); count++ {
		r.Raw()
	}
	return count > abi.MaxBatchCommands
}

// Rollback undoes the last Apply.
func (i *Instance) Rollback() error {
	_, err := i.call(abi.Rollback, abi.Frame{}, nil, nil)
	return err
}

// Query is QueryAs with no actor.
func (i *Instance) Query(query []byte) ([]byte, error) { return i.QueryAs(nil, query) }

// QueryAs answers one JSON query with one JSON value.
func (i *Instance) QueryAs(actor Actor, query []byte) ([]byte, error) {
	reply, err := i.call(abi.Query, abi.Frame{Header: actor.header(), Body: query}, nil, checkAnswer)
	return reply.body, err
}

// Passages returns a page of the document's text, from an address or with "" from the start, and where the next begins.
func (i *Instance) Passages(from string) (passages []abi.Passage, next string, err error) {
	header := encodeHeader(map[string]string{"from": from})
	reply, err := i.call(abi.Passages, abi.Frame{Header: header}, nil, func(p *reply) (err error) {
		passages, err = p.readPassages(from)
		return err
	})
	return passages, reply.next, err
}

// Snapshot returns the document's native bytes.
func (i *Instance) Snapshot() ([]byte, error) {
	reply, err := i.call(abi.Snapshot, abi.Frame{}, nil, checkNotEmpty)
	if len(reply.body) > abi.MaxNativeBytes {
		return nil, tooLarge("the document", abi.MaxNativeBytes)
	}
	return reply.body, err
}

// Import makes a foreign file the open document, and returns its blobs by their verified hashes.
func (i *Instance) Import(conversion abi.Conversion, file []byte) (abi.Opened, map[string][]byte, error) {
	conversion.Blobs = nil
	reply, err := i.call(abi.Import, abi.Frame{Header: encodeHeader(conversion), Body: file}, nil, checkBlobs)
	if err != nil {
		return abi.Opened{}, nil, err
	}
	blobs, err := reply.blobsOf(reply.Blobs)
	return reply.opened(), blobs, err
}

// Export writes the document in a foreign format. It calls blob for each blob that the guest
// asks for, so blob must give only this document's, and returns that function's errors wrapped.
func (i *Instance) Export(conversion abi.Conversion, blob Reader) ([]byte, []abi.Note, error) {
	conversion.Blobs = nil
	reply, err := i.call(abi.Export, abi.Frame{Header: encodeHeader(conversion)}, blob, nil)
	return reply.body, reply.notes, err
}

// Clean replaces the open document with a copy that conceals nothing, and returns the blobs that are
// new in it by their verified hashes. It calls blob as Export does.
func (i *Instance) Clean(now abi.Moment, blob Reader) (abi.Opened, map[string][]byte, error) {
	reply, err := i.call(abi.Clean, abi.Frame{Header: encodeHeader(abi.Cleaning{Moment: now})}, blob, checkAdded)
	if err != nil {
		return abi.Opened{}, nil, err
	}
	added, err := reply.blobsOf(reply.added)
	return reply.opened(), added, err
}

// Migrate makes an older version's native bytes the open document. It calls blob as Export does.
func (i *Instance) Migrate(migration abi.Migration, native []byte, blob Reader) (abi.Opened, error) {
	migration.Blobs = nil
	reply, err := i.call(abi.Migrate, abi.Frame{Header: encodeHeader(migration), Body: native}, blob, nil)
	return reply.opened(), err
}

// Render returns the encoded view tree of a panel's payload, or of the open document. The caller checks the tree.
func (i *Instance) Render(rendering abi.Rendering, payload []byte) ([]byte, error) {
	reply, err := i.call(abi.Render, abi.Frame{Header: encodeHeader(rendering), Body: payload}, nil, checkNotEmpty)
	return reply.body, err
}

// Diff returns the encoded view tree of what changed since older native bytes. The caller checks the tree.
func (i *Instance) Diff(older []byte) ([]byte, error) {
	reply, err := i.call(abi.Diff, abi.Frame{Body: older}, nil, checkNotEmpty)
	return reply.body, err
}

// shape is what differs between calls.
type shape struct {
	export       string
	length       length
	quotable     bool   // whoever makes the call may read all of the document
	readsNames   bool   // its result is never stored, so it may hold actors' names
	request      string // what a refusal calls the request's body
	requestLimit int
	replyLimit   int // of the body and attachments
}

var shapes = func() map[abi.Call]shape {
	shapes := map[abi.Call]shape{
		abi.Ready:    {},
		abi.Open:     {length: bulk, request: "the document", requestLimit: abi.MaxNativeBytes},
		abi.Apply:    {length: elastic, quotable: true, request: "the batch", requestLimit: abi.MaxBatchBytes},
		abi.Rollback: {length: elastic},
		abi.Query: {
			length: elastic, quotable: true, request: "the query", requestLimit: abi.MaxQueryBytes,
			replyLimit: abi.MaxAnswerBytes, readsNames: true,
		},
		abi.Snapshot: {length: bulk, replyLimit: abi.MaxFrameBytes - abi.MaxHeaderBytes},
		abi.Import: {
			length: bulk, quotable: true, request: "the file", requestLimit: abi.MaxFileBytes,
			replyLimit: abi.MaxFrameBytes - abi.MaxHeaderBytes,
		},
		abi.Export:  {length: bulk, replyLimit: abi.MaxFileBytes, readsNames: true},
		abi.Clean:   {length: bulk, replyLimit: abi.MaxFrameBytes - abi.MaxHeaderBytes},
		abi.Migrate: {length: bulk, request: "the document", requestLimit: abi.MaxNativeBytes},
		abi.Render: {
			length: bulk, request: "the payload", requestLimit: abi.MaxNativeBytes,
			replyLimit: abi.MaxViewBytes, readsNames: true,
		},
		abi.Diff: {
			length: bulk, request: "the older document", requestLimit: abi.MaxNativeBytes,
			replyLimit: abi.MaxViewBytes, readsNames: true,
		},
		abi.Rebase: {
			length: elastic, quotable: true, request: "the batch", requestLimit: abi.MaxChangesBytes + abi.MaxBatchBytes + 64,
			replyLimit: abi.MaxBatchBytes,
		},
		abi.Passages: {length: bulk, replyLimit: abi.MaxTextBytes},
	}
	for call, each := range shapes {
		each.export = call.ExportName()
		shapes[call] = each
	}
	return shapes
}()

// spare is what an instance keeps for its next call, because allocating is a large part of a small edit.
type spare struct {
	header [320]byte
	start  [80]byte
	parts  [2][]byte
	reply  reply
}

// framingBytes is room for a frame's count and lengths.
const framingBytes = 4 * (3 + abi.MaxBlobs)

// callOnce sends a request and leaves its reply in the instance's spare. That may only say what the guest needs.
func (i *Instance) callOnce(call abi.Call, request abi.Frame, check func(*reply) error) error {
	e, shape := i.engine, shapes[call]
	switch {
	case call != abi.Ready && !e.manifest.Has(call):
		return abi.Refuse(abi.Unsupported, "the application %s has no %s call", e.manifest.ID, call)
	case len(request.Body) > shape.requestLimit:
		return tooLarge(shape.request, shape.requestLimit)
	case len(request.Header) > abi.MaxHeaderBytes:
		return tooLarge("the request's header", abi.MaxHeaderBytes)
	case request.Header == nil:
		request.Header = []byte("{}")
	}
	defer clear(i.spare.parts[:])
	parts := append(append(i.spare.parts[:0], request.AppendStart(i.spare.start[:0]), request.Body), request.Attachments...)
	state := callState{
		deadline: e.limits.deadline(shape.length), quotable: shape.quotable,
		request: parts, replyLimit: framingBytes + abi.MaxHeaderBytes + shape.replyLimit,
	}
	encoded, err := i.run(shape.export, state, func() (uint32, error) { return i.process.call(i.context, shape.export) })
	if err != nil {
		return err
	}
	answer := &i.spare.reply
	err = answer.parse(encoded, shape.replyLimit)
	if err == nil && answer.refusal != nil {
		return answer.refusal
	}
	if err == nil && check != nil && len(answer.needs) == 0 {
		err = check(answer)
	}
	if err != nil {
		return i.malformed(call, err)
	}
	i.bloated = i.bloated || sizeOf(request.Attachments)+sizeOf(answer.attachments) > manyBlobBytes
	return nil
}

// malformed ends an instance whose reply breaks the ABI. The cause may quote the guest, so only the log gets it.
func (i *Instance) malformed(call abi.Call, cause error) error {
	i.engine.report(call.ExportName(), &guestLog{}, cause)
	i.Close()
	return faultf(FaultMalformed, "gave a malformed reply to %s; a host logs the details with --log-engine-output", call)
}

// manyBlobBytes is so much that opening the document again is cheaper than keeping the memory that carried it.
const manyBlobBytes = 16 << 20

func sizeOf(blobs [][]byte) (size int) {
	for _, blob := range blobs {
		size += len(blob)
	}
	return size
}

func tooLarge(what string, limit int) error {
	return abi.Refuse(abi.TooLarge, "%s is larger than the limit of %s", what, sizeText(int64(limit)))
}

func encodeHeader[T abi.Conversion | abi.Migration | abi.Rendering | abi.Cleaning | map[string]string](header T) []byte {
	encoded, _ := json.Marshal(header) //nolint:errchkjson // These types hold only strings and integers.
	return encoded
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
