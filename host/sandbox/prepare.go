package sandbox

import (
	"embed"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox/internal/goflow"
	"github.com/crafthost/crafthost/host/sandbox/internal/meter"
	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// preparer holds the sources that decide what prepare returns. They are part of the
// cache's key, so that a host never runs what an older one's rules let through.
//
//go:embed prepare.go inspect.go imports.go wasi.go kernel.go internal/wasm/*.go internal/meter/*.go internal/goflow/*.go
var preparer embed.FS

// maxImageBytes bounds the memory image. A module whose data reaches higher keeps its segments.
const maxImageBytes = 32 << 20

// prepared is a module that has passed inspection and been rewritten.
type prepared struct {
	module []byte
	// image is the start of each instance's memory, in place of the module's data segments.
	image []byte

	InitialMemory int64
	// TableMemory is about what the runtime keeps for one instance's tables.
	TableMemory int64
	Initializer string
	// NotRestructured says why a Go module keeps its compiler's slow jumps.
	NotRestructured string
}

func prepare(manifest *craftpkg.Manifest, binary []byte) (*prepared, error) {
	module, err := inspect(manifest, binary)
	if err != nil {
		return nil, err
	}
	p := &prepared{image: takeImage(module), TableMemory: tableMemory(module), Initializer: initializerOf(module)}
	for i, imported := range module.Imports {
		if imported.Module == extismModule {
			module.Imports[i].Module = guardModule
		}
	}
	p.NotRestructured = goflow.Apply(module)
	meter.Apply(module) // Last, so that nothing can take a check away.
	p.module, p.InitialMemory = module.Encode(), int64(module.Memory.Min)*wasm.PageBytes
	return p, nil
}

func tableMemory(module *wasm.Module) (bytes int64) {
	const entryBytes, referenceBytes = 8, 48
	for _, table := range module.Tables {
		bytes += entryBytes * int64(max(table.Min, table.Max))
	}
	for _, element := range module.Elements {
		bytes += referenceBytes * int64(len(element.Items))
	}
	return bytes
}

// takeImage moves the data segments, of which Go writes tens of thousands, into one image that instances share.
func takeImage(module *wasm.Module) []byte {
	size := 0
	for _, segment := range module.Data {
		size = max(size, int(segment.Offset)+len(segment.Bytes))
	}
	if module.CountsData || size > maxImageBytes {
		return nil
	}
	image := make([]byte, (size+wasm.PageBytes-1)/wasm.PageBytes*wasm.PageBytes)
	for _, segment := range module.Data {
		if segment.Active {
			copy(image[segment.Offset:], segment.Bytes)
		}
	}
	module.Data = nil
	return image
}
