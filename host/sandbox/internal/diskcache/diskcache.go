// Package diskcache keeps folders of files that can be made again, and removes
// any file that has changed since it was written. The runtime's own checksum
// leaves out the table of function offsets, and damage there would crash the host.
package diskcache

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// MaxEntries is how many entries a cache keeps. The least recently used go first.
const MaxEntries = 32

const (
	entrySuffix    = ".module"
	checksumSuffix = ".crc"
	// partialSuffix marks a file that is being written, here or by the runtime.
	partialSuffix = ".tmp"
)

// Entry is the path of one folder of the cache. Several processes may use it at once.
type Entry string

// Open returns the entry for key, which holds only sound files. It makes what is missing.
func Open(root, key string) (Entry, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	if info, err := os.Stat(root); err != nil {
		return "", err
	} else if runtime.GOOS != "windows" && info.Mode()&0o022 != 0 {
		return "", fmt.Errorf("other users can write to %s, and so could run code as this one", root)
	}
	entry := Entry(filepath.Join(root, key+entrySuffix))
	err := os.Chtimes(string(entry), time.Time{}, time.Now())
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(os.MkdirAll(string(entry), 0o700), prune(root))
	}
	if err == nil {
		err = entry.eachFile(removeIfChanged)
	}
	if err != nil {
		return "", err
	}
	return entry, nil
}

// Read returns a file of the entry.
func (e Entry) Read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(string(e), name)) }

// Write adds a file to the entry, all at once.
func (e Entry) Write(name string, content []byte) error {
	file, err := os.CreateTemp(string(e), "*"+partialSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(string(e), name))
}

// Seal records the checksums of the files added since Open. A file without one does not survive the next Open.
func (e Entry) Seal() error {
	return e.eachFile(func(path string) error {
		if _, err := os.Stat(path + checksumSuffix); err == nil {
			return nil
		}
		sum, err := checksum(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path+checksumSuffix, sum, 0o600)
	})
}

// Remove deletes the entry.
func (e Entry) Remove() error { return os.RemoveAll(string(e)) }

func (e Entry) eachFile(visit func(path string) error) error {
	return filepath.WalkDir(string(e), func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || strings.HasSuffix(path, checksumSuffix) || strings.HasSuffix(path, partialSuffix) {
			return err
		}
		return visit(path)
	})
}

func removeIfChanged(path string) error {
	recorded, _ := os.ReadFile(path + checksumSuffix) // Nothing matches a missing checksum.
	if sum, err := checksum(path); err == nil && slices.Equal(sum, recorded) {
		return nil
	}
	return errors.Join(os.RemoveAll(path), os.RemoveAll(path+checksumSuffix))
}

func checksum(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}

func prune(root string) error {
	files, err := os.ReadDir(root)
	var entries []fs.FileInfo
	for _, file := range files {
		if info, gone := file.Info(); gone == nil && strings.HasSuffix(file.Name(), entrySuffix) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range entries[min(len(entries), MaxEntries):] {
		err = errors.Join(err, os.RemoveAll(filepath.Join(root, old.Name())))
	}
	return err
}
