package componentsdir

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/abi/craftpkg"
)

// Damage is the error for an installed package that no longer matches its pin.
type Damage struct {
	Installed
	Problems craftpkg.Problems `json:"problems"`
}

func (d *Damage) Error() string {
	return fmt.Sprintf("%s with the pin %s is damaged, and installing it again repairs it: %v", d.Application, d.Pin, d.Problems)
}

// Component is an installed package whose manifest matched its pin.
type Component struct {
	Installed
	Manifest *craftpkg.Manifest
	dir      *Dir
	folder   string
}

// Load reads a package's manifest and none of its other files. The error is a *Damage or wraps ErrNotInstalled.
func (d *Dir) Load(application, pin string) (*Component, error) {
	d.swap.RLock()
	defer d.swap.RUnlock()
	return d.load(application, pin)
}

// Verify is Load, and also hashes every file and looks for any that should not be there.
func (d *Dir) Verify(application, pin string) (*Component, error) {
	d.swap.RLock()
	defer d.swap.RUnlock()
	component, err := d.load(application, pin)
	if err != nil {
		return nil, err
	}
	check := folderCheck{component, craftpkg.NewChecker(component.Manifest), make([]byte, hashChunkBytes)}
	check.walk(".")
	if problems := check.checker.Finish(); len(problems) > 0 {
		return nil, &Damage{component.Installed, problems}
	}
	return component, nil
}

func (d *Dir) load(application, pin string) (*Component, error) {
	folder, err := d.folder(application, pin)
	if err != nil {
		return nil, err
	}
	component := &Component{Installed: Installed{application, pin}, dir: d, folder: folder}
	switch info, err := os.Lstat(folder); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, notInstalled(application, pin)
	case err != nil:
		return nil, component.damage(".", err)
	case !info.IsDir():
		return nil, component.damage(".", errors.New("is a link or a file, not a folder"))
	}
	if component.Manifest, err = component.readManifest(); err != nil {
		return nil, component.damage(craftpkg.ManifestName, err)
	}
	return component, nil
}

func (c *Component) readManifest() (*craftpkg.Manifest, error) {
	content, err := c.read(craftpkg.ManifestName, func(size int64) error {
		if size > craftpkg.MaxManifestBytes {
			return fmt.Errorf("is altered: it has %d bytes, more than a manifest can", size)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if actual := craftpkg.Pin(content); actual != c.Pin {
		return nil, fmt.Errorf("is altered: its SHA-256 hash is %s, which is not the pin", actual)
	}
	manifest, err := craftpkg.ParseManifest(content)
	if err == nil && manifest.ID != c.Application {
		return nil, fmt.Errorf("belongs to the application %s", manifest.ID)
	}
	return manifest, err
}

// ReadFile reads and hashes a file that the manifest lists. The error is a
// *Damage, or wraps fs.ErrNotExist for a name that is not listed.
func (c *Component) ReadFile(name string) ([]byte, error) {
	file, listed := c.Manifest.File(name)
	if !listed {
		return nil, fmt.Errorf("%s has no file %.200q: %w", c.Application, name, fs.ErrNotExist)
	}
	c.dir.swap.RLock()
	content, err := c.read(name, file.CheckSize)
	c.dir.swap.RUnlock()
	if err == nil {
		err = file.CheckContent(content)
	}
	if err != nil {
		return nil, c.damage(name, err)
	}
	return content, nil
}

// read returns the unverified bytes of a regular file whose size is accepted.
func (c *Component) read(name string, accept func(size int64) error) ([]byte, error) {
	info, err := os.Lstat(filepath.Join(c.folder, name))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(craftpkg.CheckMode(info.Mode()), accept(info.Size())); err != nil {
		return nil, err
	}
	file, err := c.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}

// open does not wait for a writer, should the file have just become a pipe.
func (c *Component) open(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(c.folder, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (c *Component) damage(name string, err error) *Damage {
	return &Damage{c.Installed, craftpkg.Problems{{Where: name, Cause: causeOf(err).Error()}}}
}

// causeOf words a failure of the file system without the server's own paths, since clients see it.
func causeOf(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("is missing")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot be read: %w", failure.Err)
	}
	return err
}

// hashChunkBytes stays in the processor's cache between the read and the hash.
const hashChunkBytes = 64 << 10

// folderCheck shows a package's folder to the Checker.
type folderCheck struct {
	*Component
	checker *craftpkg.Checker
	buffer  []byte
}

func (f folderCheck) walk(folder string) {
	entries, err := os.ReadDir(filepath.Join(f.folder, folder))
	f.checker.Report(folder, causeOf(err))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if entry.IsDir() && !f.checker.Lists(name) {
			f.walk(name)
		} else if name != craftpkg.ManifestName {
			f.checker.Report(name, causeOf(f.check(name, entry)))
		}
	}
}

func (f folderCheck) check(name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	listed, admitted := f.checker.Admit(name, info.Mode(), info.Size())
	if !admitted {
		return nil
	}
	file, err := f.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, io.LimitReader(file, listed.Size), f.buffer); err != nil {
		return err
	}
	return listed.CheckHash(hex.EncodeToString(hash.Sum(nil)))
}
