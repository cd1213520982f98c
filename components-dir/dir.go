// Package componentsdir keeps installed packages side by side, each in
// <data>/craft-components/<application>/<pin>/, and hands out only bytes that match the pin.
package componentsdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/internal/wholefile"
)

// Name is the folder inside the data directory.
const Name = "craft-components"

// No application's id starts with a dot.
const (
	lockName    = ".lock"
	stagingName = ".staging"
)

// ErrNotInstalled marks a package that has no folder.
var ErrNotInstalled = errors.New("not installed")

// Dir is a components directory. It is safe for concurrent use, and several processes may install into one.
type Dir struct {
	root string
	// writer queues this process's changes, where a file lock may only keep out other processes.
	writer sync.Mutex
	// swap hides from this process's readers the moment in a repair when neither folder is in place.
	swap sync.RWMutex
}

// Installed names one package's folder.
type Installed struct {
	Application string `json:"application"`
	Pin         string `json:"pin"`
}

// At returns the directory under data as it is, for reading.
func At(data string) *Dir { return &Dir{root: filepath.Join(data, Name)} }

// Open creates the directory under data if need be, and clears what a crash left there.
func Open(data string) (*Dir, error) {
	dir := At(data)
	err := os.MkdirAll(dir.root, folderMode)
	if err == nil {
		err = dir.change(func(string) error { return wholefile.SyncFolder(data) })
	}
	if err != nil {
		return nil, fmt.Errorf("open the components directory: %w", err)
	}
	return dir, nil
}

// change runs work as the only writer, with an empty staging folder on the same file system.
func (d *Dir) change(work func(staging string) error) error {
	d.writer.Lock()
	defer d.writer.Unlock()
	lock := flock.New(filepath.Join(d.root, lockName))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	staging := filepath.Join(d.root, stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := os.Mkdir(staging, folderMode); err != nil {
		return err
	}
	defer os.RemoveAll(staging) // The next change reports what cannot be removed.
	return work(staging)
}

// folder refuses names that could lead out of the directory.
func (d *Dir) folder(application, pin string) (string, error) {
	if err := craftpkg.CheckID(application); err != nil {
		return "", fmt.Errorf("the application's id %w", err)
	}
	if err := craftpkg.CheckDigest(pin); err != nil {
		return "", fmt.Errorf("the pin %w", err)
	}
	return filepath.Join(d.root, application, pin), nil
}

// List returns the installed packages, whole or damaged, sorted by application and pin.
func (d *Dir) List() ([]Installed, error) {
	d.swap.RLock()
	defer d.swap.RUnlock()
	applications, err := os.ReadDir(d.root)
	if err != nil {
		return nil, err
	}
	var installed []Installed
	for _, application := range applications {
		if application.Type().IsRegular() || craftpkg.CheckID(application.Name()) != nil {
			continue
		}
		pins, err := os.ReadDir(filepath.Join(d.root, application.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, pin := range pins {
			if craftpkg.CheckDigest(pin.Name()) == nil {
				installed = append(installed, Installed{application.Name(), pin.Name()})
			}
		}
	}
	return installed, nil
}

// Remove deletes a package, all at once. The caller makes sure that no document needs it.
func (d *Dir) Remove(application, pin string) error {
	folder, err := d.folder(application, pin)
	if err != nil {
		return err
	}
	return d.change(func(staging string) error {
		d.swap.Lock()
		err := os.Rename(folder, filepath.Join(staging, "removed"))
		d.swap.Unlock()
		if errors.Is(err, fs.ErrNotExist) {
			return notInstalled(application, pin)
		} else if err != nil {
			return err
		}
		return wholefile.SyncFolder(filepath.Dir(folder))
	})
}

func notInstalled(application, pin string) error {
	return fmt.Errorf("%s with the pin %s is %w", application, pin, ErrNotInstalled)
}
