package guest

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"syscall"

	"github.com/crafthost/crafthost/abi"
)

// Standard output carries replies, so a stray print goes to the log instead.
// The old value stays reachable because collecting it would close the descriptor.
var replyFile = os.Stdout

func init() { os.Stdout = os.Stderr }

// descriptor reads without the os package's locks and poller.
type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	n, err := syscall.Read(int(d), p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

// callsBetweenYields bounds the small calls during which the collector's goroutines wait. They run only when this one yields.
const callsBetweenYields = 8

var (
	// unread is room for the next requests. A document may keep a part of a request, so none is used twice.
	unread     []byte
	replyStart []byte
	smallCalls int
)

// readFrame leaves a small request where it was read, and gives each part of a large one a buffer of its own, to be freed apart.
func readFrame() (abi.Frame, error) {
	if len(unread) < smallBytes {
		unread = make([]byte, 2*smallBytes)
	}
	length, err := syscall.Read(syscall.Stdin, unread[:smallBytes])
	if err != nil {
		return abi.Frame{}, err
	}
	start := unread[:length]
	if length < smallBytes {
		unread = unread[length:]
		return abi.ParseFrame(start)
	}
	return abi.ReadFrame(io.MultiReader(bytes.NewReader(start), descriptor(syscall.Stdin)))
}

func writeFrame(reply *abi.Frame) {
	replyStart = reply.AppendStart(replyStart[:0])
	write(replyStart)
	write(reply.Body)
	for _, attachment := range reply.Attachments {
		write(attachment)
	}
	runtime.KeepAlive(replyFile)
}

func write(part []byte) {
	for len(part) > 0 {
		count, err := syscall.Write(syscall.Stdout, part)
		if err != nil {
			panic(err)
		}
		part = part[count:]
	}
}

func serve(call abi.Call) int32 {
	request, err := readFrame()
	if err != nil {
		panic(err)
	}
	small := call == abi.Apply && len(request.Body) < smallBytes
	reply := registered.Answer(call, request)
	writeFrame(&reply)
	smallCalls++
	if !small || smallCalls == callsBetweenYields {
		smallCalls = 0
		runtime.Gosched()
	}
	return 0
}

//go:wasmexport craft_ready
func craftReady() int32 { return serve(abi.Ready) }

//go:wasmexport craft_open
func craftOpen() int32 { return serve(abi.Open) }

//go:wasmexport craft_apply
func craftApply() int32 { return serve(abi.Apply) }

//go:wasmexport craft_rollback
func craftRollback() int32 { return serve(abi.Rollback) }

//go:wasmexport craft_query
func craftQuery() int32 { return serve(abi.Query) }

//go:wasmexport craft_snapshot
func craftSnapshot() int32 { return serve(abi.Snapshot) }

//go:wasmexport craft_import
func craftImport() int32 { return serve(abi.Import) }

//go:wasmexport craft_export
func craftExport() int32 { return serve(abi.Export) }

//go:wasmexport craft_migrate
func craftMigrate() int32 { return serve(abi.Migrate) }

//go:wasmexport craft_render
func craftRender() int32 { return serve(abi.Render) }

//go:wasmexport craft_diff
func craftDiff() int32 { return serve(abi.Diff) }

//go:wasmexport craft_clean
func craftClean() int32 { return serve(abi.Clean) }

//go:wasmexport craft_rebase
func craftRebase() int32 { return serve(abi.Rebase) }

//go:wasmexport craft_text
func craftText() int32 { return serve(abi.Passages) }
