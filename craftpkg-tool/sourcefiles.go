package craftpkgtool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/crafthost/crafthost/abi/craftpkg"
)

// readFiles adds a file or a folder of the project in dir, under its own path.
func readFiles(dir, name string, files map[string][]byte) error {
	name = path.Clean(name)
	top, _, _ := strings.Cut(name, "/")
	switch {
	case name == "." || !fs.ValidPath(name):
		return fmt.Errorf("%q is not a file or folder inside the project", name)
	case top == craftpkg.ModuleName || top == craftpkg.ManifestName || top+"/" == craftpkg.EditorFolder:
		return fmt.Errorf("the build itself writes %s; move the file", top)
	}
	project := os.DirFS(dir)
	// A link on the way could bring any file of this machine into the package.
	for step := name; step != "."; step = path.Dir(step) {
		info, err := fs.Lstat(project, step)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s does not exist", name)
		}
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s %w", step, craftpkg.CheckMode(info.Mode()))
		}
	}
	return readTree(project, name, "", files)
}

// readTree adds the files under root, each with the prefix before its path.
// It leaves out hidden ones, such as .DS_Store and .env, which would leak or make pins differ.
func readTree(tree fs.FS, root, prefix string, files map[string][]byte) error {
	total := int64(0)
	return fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != root && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		} else if hidden || entry.IsDir() {
			return nil
		}
		if err := craftpkg.CheckMode(entry.Type()); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		total += info.Size()
		switch {
		case info.Size() > craftpkg.MaxFileBytes:
			return fmt.Errorf("%s is larger than the limit of %d MiB", name, craftpkg.MaxFileBytes>>20)
		case total > craftpkg.MaxTotalBytes || len(files) >= craftpkg.MaxFiles:
			return fmt.Errorf("it is past the limit of %d files or %d MiB; name the folder of built files",
				craftpkg.MaxFiles, craftpkg.MaxTotalBytes>>20)
		}
		files[prefix+name], err = fs.ReadFile(tree, name)
		return err
	})
}
