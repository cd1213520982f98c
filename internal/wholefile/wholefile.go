// Package wholefile publishes a file only once all of it is on disk.
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Write creates or replaces the file at path, with no permission that mode or the old file lacks. A failure leaves
// what was there. It follows a link, so that the file behind it changes, and never takes a device's place.
func Write(path string, content []byte, mode fs.FileMode) error {
	return Stream(path, mode, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// Stream is Write for content that fill produces bit by bit.
func Stream(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, missing := os.Stat(path)
	if missing == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if missing == nil {
		mode &= existing.Mode().Perm()
	}
	temporary := filepath.Join(folder, ".crafthost-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temporary)
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	// The temporary name means nothing to whoever reads the error.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == temporary {
		failure.Path = path
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	return SyncFolder(folder)
}

// SyncFolder makes the names in a folder durable.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
