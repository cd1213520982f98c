// Package abi is the contract between the host and an application's
// WebAssembly module: calls, messages, limits, regions and view trees.
// SPEC.md is the normative text.
package abi

// Version is the ABI that this package describes. Within a version, changes only add.
const Version = 1

// Call names one thing that the host can ask of a module.
type Call string

// The calls of ABI 1. Every module has Ready; its manifest declares the others.
const (
	Ready    Call = "ready"
	Open     Call = "open"
	Apply    Call = "apply"
	Rollback Call = "rollback"
	Query    Call = "query"
	Snapshot Call = "snapshot"
	Import   Call = "import"
	Export   Call = "export"
	Migrate  Call = "migrate"
	Render   Call = "render"
	Diff     Call = "diff"
	Clean    Call = "clean"
	Rebase   Call = "rebase"
	Passages Call = "text"
)

// Capabilities lists the calls that a manifest may declare.
var Capabilities = []Call{
	Open, Apply, Rollback, Query, Snapshot, Import, Export, Migrate, Render, Diff, Clean, Rebase, Passages,
}

// ExportName is the name of the module's function for this call.
func (c Call) ExportName() string { return "craft_" + string(c) }

// Transfer says how a module receives requests and returns replies.
type Transfer string

// The two ways to move a frame.
const (
	TransferStdio  Transfer = "stdio"  // WASI standard input and output
	TransferExtism Transfer = "extism" // Extism's kernel, as a stock PDK does
)

// The queries that every application with the query call answers.
const (
	// QueryRegions maps {"address": text} to {"regions": [region…]}.
	QueryRegions = "regions"
	// QueryValue maps {"region": region} to {"address": text, "value": any}.
	QueryValue = "value"
)

// QueryConcealed gives {"notes": [text…]}: what a document holds that is not in plain view. An application may declare it.
const QueryConcealed = "concealed"

// Limits that hold for every application.
const (
	MaxNativeBytes   = 32 << 20  // a document's native bytes
	MaxBatchBytes    = 16 << 20  // the commands of one apply
	MaxBatchCommands = 10_000    // the commands of one apply
	MaxQueryBytes    = 64 << 10  // a query
	MaxAnswerBytes   = 4 << 20   // a query's answer
	MaxResultBytes   = 16 << 10  // the result of one apply, or the details of a refusal
	MaxFileBytes     = 128 << 20 // an imported or exported file
	MaxBlobBytes     = 64 << 20  // one blob
	MaxBlobs         = 10_000    // the blobs that a document refers to
	MaxHeaderBytes   = 4 << 20   // a frame's JSON header
	MaxFrameBytes    = 256 << 20 // a whole request or reply
	MaxRegions       = 20_000    // each list of regions in a reply
	MaxScopeBytes    = 256       // a region's scope
	MaxMoves         = 20_000    // the moves of one apply
	MaxOrderedRows   = 1 << 18   // the rows that one apply's moves put in a new order
	MaxChangesBytes  = 32 << 20  // the changes that a rebase is given
	MaxClashes       = 1_000     // the clashes of one rebase
	MaxTextBytes     = 32 << 20  // one page of passages
	MaxNotes         = 1_000     // the notes of one reply
	MaxViewBytes     = 16 << 20  // an encoded view tree
	MaxViewDepth     = 128       // nested elements in a view tree
)
