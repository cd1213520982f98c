package doctor

import (
	"io/fs"
	"os"
	"runtime"

	"github.com/dustin/go-humanize"

	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/store/datadir"
)

const (
	// leastSpace has room for one upload of the largest size, and its copy in the write-ahead log.
	leastSpace = 256 << 20
	lowSpace   = 2 << 30
)

var secretFiles = []string{datadir.AdminToken, datadir.DatabaseURL, datadir.Database, datadir.Database + "-wal"}

// modeOf returns no permissions for a missing file, or where the system has none of this kind.
func modeOf(path string) fs.FileMode {
	info, err := os.Stat(path)
	if err != nil || runtime.GOOS == "windows" {
		return 0
	}
	return info.Mode().Perm()
}

func (e *examination) checkFolder() (readable bool) {
	c, folder := e.begin("folder"), string(e.Data)
	if _, err := os.ReadDir(folder); err != nil {
		c.add(Fault, "name the server's folder with --data, and run this as its user; "+
			"`crafthost serve` creates a new one", "the data folder cannot be read: %v", err)
		return false
	}
	if err := checkWritable(folder); err != nil {
		c.add(Fault, "run this as the server's user, or give that user the folder with chown",
			"%s cannot be written: %v", folder, err)
	}
	for _, path := range []string{folder, e.Data.Path(datadir.CompiledCode), e.Data.Path(componentsdir.Name)} {
		if modeOf(path)&0o022 != 0 {
			c.add(Fault, "chmod go-w "+path, "other users can write to %s, and so could take over the server", path)
		}
	}
	for _, name := range secretFiles {
		path := e.Data.Path(name)
		if modeOf(path)&0o077 != 0 {
			c.add(Fault, "chmod 600 "+path, "%s holds secrets, and is open to other users", path)
		}
		if ownersDiffer(folder, path) {
			c.add(Fault, "give it to the folder's owner with chown",
				"%s belongs to another user than its folder, as after a command was run as root", path)
		}
	}
	c.otherwise("%s is private and can be written", folder)
	return true
}

func (e *examination) checkSpace() {
	const fix = "free some space, or move the folder; `crafthost doc compact` shortens a document's history"
	c := e.begin("space")
	free, err := freeSpace(string(e.Data))
	switch {
	case err != nil:
		c.add(Warning, "watch it with the system's own tools", "the free space is not known: %v", err)
	case free < leastSpace:
		c.add(Fault, fix, "only %s are free, so writes are about to fail", humanize.IBytes(free))
	case free < lowSpace:
		c.add(Warning, fix, "only %s are free", humanize.IBytes(free))
	}
	c.otherwise("%s are free", humanize.IBytes(free))
}
