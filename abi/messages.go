package abi

import "fmt"

// Moment is all that an engine may know of time and chance. The host records
// it with each revision, so that a replay computes the same values.
type Moment struct {
	Time int64 `json:"time"` // Unix milliseconds
	Seed int64 `json:"seed"` // below 2^53, so that any JSON reader keeps it exactly
}

// Conversion is the header of an import or export request.
type Conversion struct {
	Moment
	Format  string            `json:"format"`
	Options map[string]string `json:"options,omitempty"`
	// Blobs names the request's attachments, in order.
	Blobs []string `json:"blobs,omitempty"`
}

// Migration is the header of a migrate request.
type Migration struct {
	Moment
	From string `json:"from"` // the package version that wrote the native bytes
	// Blobs names the request's attachments, in order.
	Blobs []string `json:"blobs,omitempty"`
}

// Cleaning is the header of a clean request.
type Cleaning struct {
	Moment
	// Blobs names the request's attachments, in order.
	Blobs []string `json:"blobs,omitempty"`
}

// Rendering is the header of a render request.
type Rendering struct {
	// Panel is the kind of the payload in the body. Empty means the open document.
	Panel string `json:"panel,omitempty"`
}

// Opened is the header of a reply to open, import, migrate or clean.
type Opened struct {
	// Blobs lists the SHA-256 of every blob that the document refers to.
	Blobs []string `json:"blobs,omitempty"`
	Notes []Note   `json:"notes,omitempty"`
}

// Applied is the header of a reply to apply.
type Applied struct {
	// Moves says where content went, in order. The regions below name it where it ended.
	Moves []Move `json:"moves,omitempty"`
	// Written is what the commands changed, apart from moving it.
	Written []Region `json:"written"`
	// Aimed is where the commands would have written had the values there been different.
	// It need not repeat Written.
	Aimed []Region `json:"aimed,omitempty"`
	// Changed covers what changed as a result, such as recalculated cells.
	Changed []Region `json:"changed,omitempty"`
	// Uses lists scopes whose addresses the commands mention without writing there.
	// The batch is stale once another writer has written one of them whole, or moved content in it.
	Uses []string `json:"uses,omitempty"`
	// Outdates lists scopes, or "" for all, that count as written whole beside a batch that is not rebased.
	Outdates []string `json:"outdates,omitempty"`
	// Blobs lists the blobs that the batch made the document refer to.
	Blobs []string `json:"blobs,omitempty"`
	// Size is an upper bound on the length of a snapshot taken now.
	Size int64 `json:"size"`
	// Result is one JSON value for the caller, which the receipt keeps.
	Result []byte `json:"-"`
}

// Empty reports whether the batch left the document as it was.
func (a *Applied) Empty() bool { return len(a.Written) == 0 && len(a.Moves) == 0 }

// Change is what one version did to a document. A rebase gets those that came after its batch's base.
type Change struct {
	Version int64    `json:"version"`
	Moves   []Move   `json:"moves,omitempty"`
	Written []Region `json:"written,omitempty"`
}

// Clash is a part of a batch that a rebase cannot carry out, because of a Change.
type Clash struct {
	// Command counts the batch's commands from 0.
	Command int   `json:"command"`
	Version int64 `json:"version"`
	// Region is where the part is now. It is nil when the part is gone.
	Region *Region `json:"region,omitempty"`
	// Message says what happened. A clash with a Region may leave that to the host.
	Message string `json:"message,omitempty"`
}

// Passage is a stretch of searchable text. The regions query knows its address.
type Passage struct {
	Address string `json:"address"`
	Text    string `json:"text"`
}

// What an engine can need, besides a blob. Each is followed by the path or the id.
const (
	NeedFile = "file:" // one of its package's own files
	NeedName = "name:" // the present name of an Actor
)

// Exported is the header of a reply to export.
type Exported struct {
	// Needs asks the host to repeat the request with these blobs attached.
	Needs []string `json:"needs,omitempty"`
	Notes []Note   `json:"notes,omitempty"`
}

// Note tells the user about something that a conversion could not keep as it was.
type Note struct {
	Kind    NoteKind `json:"kind"`
	Where   string   `json:"where,omitempty"`
	Message string   `json:"message"`
}

// NoteKind classifies a Note.
type NoteKind string

// The kinds of Note.
const (
	NoteDropped     NoteKind = "dropped"     // it is not in the result
	NoteDiffers     NoteKind = "differs"     // its value is not the stored one
	NoteUnsupported NoteKind = "unsupported" // it is kept, but the engine cannot work with it
)

// Refusal is an engine's considered "no". The open document is as it was before the call.
type Refusal struct {
	Code    RefusalCode `json:"code"`
	Message string      `json:"message"`
	// Details is one JSON value for the caller's program, or nothing.
	Details []byte `json:"-"`
}

// RefusalCode classifies a Refusal.
type RefusalCode string

// The codes of a Refusal.
const (
	Invalid     RefusalCode = "invalid"     // the input is wrong
	Ambiguous   RefusalCode = "ambiguous"   // the message names the option that settles it
	Unsupported RefusalCode = "unsupported" // the input is right, but this engine cannot do it
	TooLarge    RefusalCode = "too_large"   // the message names the limit
	Forbidden   RefusalCode = "forbidden"   // the input is right, but this actor may not send it
	Conflict    RefusalCode = "conflict"    // the input is right, but not for the document as it now is
)

// RefusalCodes lists them all.
var RefusalCodes = []RefusalCode{Invalid, Ambiguous, Unsupported, TooLarge, Forbidden, Conflict}

func (r *Refusal) Error() string { return r.Message }

// Refuse builds a Refusal whose message is written for the person who sent the input.
func Refuse(code RefusalCode, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}
