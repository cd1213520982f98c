package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox/internal/child"
	"github.com/crafthost/crafthost/host/sandbox/internal/diskcache"
)

// The files of a prepared module, beside the runtime's machine code.
const (
	moduleName = "prepared.wasm"
	imageName  = "prepared.image"
	factsName  = "prepared.json"
)

// build prepares and compiles a module. A cache that fails only costs time.
func build(cacheDir string, log *slog.Logger, manifest *craftpkg.Manifest, binary []byte) (p *prepared, compiled program, err error) {
	var entry diskcache.Entry
	var cacheErr error
	if cacheDir != "" {
		entry, cacheErr = diskcache.Open(cacheDir, cacheKey(manifest, binary))
		if cacheErr == nil {
			p = readPrepared(entry)
		}
	}
	cached := p != nil
	if !cached {
		p, err = prepare(manifest, binary)
		if err != nil {
			return nil, nil, err
		}
	}
	if entry != "" {
		compiled, cacheErr = compileIn(string(entry), manifest.Transfer, p.module)
		switch {
		case cacheErr != nil:
			cacheErr = errors.Join(cacheErr, entry.Remove())
		case cached:
			cacheErr = entry.Seal()
		default:
			cacheErr = errors.Join(writePrepared(entry, p), entry.Seal())
		}
	}
	if errors.Is(cacheErr, child.ErrCrashed) {
		err = cacheErr
	} else if compiled == nil {
		compiled, err = compileOnce(manifest.Transfer, p.module)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s does not compile: %w", craftpkg.ModuleName, err)
	}
	if cacheErr != nil {
		log.Warn("compiled code is not being cached", "cause", cacheErr)
	}
	if p.NotRestructured != "" {
		log.Warn("a Go module is not recognised, and may run at half speed", "cause", p.NotRestructured)
	}
	return p, compiled, nil
}

func cacheKey(manifest *craftpkg.Manifest, binary []byte) string {
	hash := sha256.New()
	_ = fs.WalkDir(preparer, ".", func(path string, _ fs.DirEntry, _ error) error {
		source, _ := preparer.ReadFile(path) // A folder adds nothing.
		hash.Write(source)
		return nil
	})
	fmt.Fprintf(hash, "%q %q %d\n", manifest.Transfer, manifest.Capabilities, manifest.Budgets.MemoryMiB)
	hash.Write(binary)
	return hex.EncodeToString(hash.Sum(nil))
}

// readPrepared returns nil unless the entry has all of it.
func readPrepared(entry diskcache.Entry) *prepared {
	module, moduleErr := entry.Read(moduleName)
	image, imageErr := entry.Read(imageName)
	facts, factsErr := entry.Read(factsName)
	p := &prepared{module: module, image: image}
	if errors.Join(moduleErr, imageErr, factsErr, json.Unmarshal(facts, p)) != nil {
		return nil
	}
	return p
}

func writePrepared(entry diskcache.Entry, p *prepared) error {
	facts, err := json.Marshal(p)
	return errors.Join(err, entry.Write(moduleName, p.module), entry.Write(imageName, p.image), entry.Write(factsName, facts))
}
