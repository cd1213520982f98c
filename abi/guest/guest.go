// Package guest turns a Go program into a Crafthost application. Call Register
// from an init function, and build with GOOS=wasip1 GOARCH=wasm -buildmode=c-shared.
//
// An error that is not an *abi.Refusal reaches the user as one with the code "invalid".
package guest

import (
	"iter"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Application holds the ways to start a document or draw a panel. Leave out what the manifest does not declare.
type Application struct {
	// Open loads native bytes, or makes a blank document when there are none.
	Open func(native []byte) (Document, error)
	// Import reads a foreign file, and adds the blobs that it finds to blobs.
	Import func(request abi.Conversion, file []byte, blobs Blobs) (Document, []abi.Note, error)
	// Migrate loads the native bytes of an older version.
	Migrate func(request abi.Migration, native []byte) (Document, []abi.Note, error)
	// Panel checks and draws one payload.
	Panel func(kind string, payload []byte) (abi.Node, error)
}

// Document is one open document.
type Document interface {
	// Begin starts a batch, and forgets how to undo the one before.
	Begin(now abi.Moment)
	// Run performs one command. It checks command.Err before it changes anything.
	Run(command *Args) error
	// Finish ends the batch and reports on it.
	Finish() (abi.Applied, error)
	// Rollback undoes everything since Begin, whether or not the batch finished.
	Rollback()
	// Query writes one JSON value.
	Query(query *Args, answer *jsonio.Writer) error
	// Snapshot writes the canonical native bytes.
	Snapshot(native *jsonio.Writer)
}

// BlobHolder is a Document that can refer to blobs.
type BlobHolder interface {
	// Blobs returns their hashes, sorted and without repeats.
	Blobs() []string
}

// BlobMigrator is a Document that has to read blobs to finish its migration.
type BlobMigrator interface {
	// MigrateBlobs is called on what Application.Migrate returns. It first returns the error of blobs.Require.
	MigrateBlobs(blobs Blobs) error
}

// Exporter is a Document that writes foreign formats.
type Exporter interface {
	// Export returns the file. One that uses blobs first returns the error of blobs.Require.
	Export(request abi.Conversion, blobs Blobs) ([]byte, []abi.Note, error)
}

// Renderer is a Document with a read-only preview.
type Renderer interface {
	Render() (abi.Node, error)
}

// Differ is a Document that shows what changed since older native bytes.
type Differ interface {
	Diff(older []byte) (abi.Node, error)
}

// Cleaner is a Document that can hold more than a reader sees.
type Cleaner interface {
	// Clean returns a document that looks the same, without what the concealed query lists. That may be
	// this one, changed, but only if there is no error. To read blobs it first returns the error of
	// blobs.Require, and it adds the blobs that it makes to blobs.
	Clean(now abi.Moment, blobs Blobs) (Document, error)
}

// Rebaser is a Document that merges batches which were made on an older version. It reports every move.
type Rebaser interface {
	// Rebase passes each of the batch's commands to Keep, with its addresses as they are now, or reports a clash.
	// It leaves the document as it is.
	Rebase(batch *Rebase) error
}

// Searchable is a Document whose text can be indexed.
type Searchable interface {
	// Passages yields the text in order, from the passage with that address or, given "", from the first.
	// No two passages have the same address.
	Passages(from string) iter.Seq[abi.Passage]
}

var registered Engine

// Register makes app the application that this module's exports serve.
func Register(app Application) { registered = Engine{Application: app} }
