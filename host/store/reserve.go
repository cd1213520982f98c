package store

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// Reading takes small writes: a sign-in, an admission, a line in the journal.
// So does making room, and so does starting.
// A file beside a SQLite database holds room for them, and no content is taken unless that file is whole.

const (
	reserveSuffix = "-reserve"
	reserveSize   = 16 << 20
	// reserveStep is small, because whatever filled the disk may take what is left of it.
	reserveStep = 256 << 10
)

// reserve is that file. Its path is empty on PostgreSQL, whose disk is not the host's.
type reserve struct {
	path  string
	mutex sync.Mutex
	whole atomic.Bool
	// steps counts what has been given up, so that writes that fail together take one step between them.
	steps atomic.Int64
}

// fill makes the file whole. Its bytes are random, so that no file system can compress them away.
func (r *reserve) fill() error {
	if r.path == "" || r.whole.Load() {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = io.CopyN(file, rand.Reader, max(reserveSize-size, 0))
	}
	err = errors.Join(err, file.Close())
	r.whole.Store(err == nil)
	return err
}

// yield reports whether there is more room than there was at a count of steps.
func (r *reserve) yield(steps int64) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.steps.Load() != steps {
		return true
	}
	file, err := os.Stat(r.path)
	if err != nil || file.Size() == 0 {
		return false
	}
	r.whole.Store(false)
	r.steps.Add(1)
	return os.Truncate(r.path, max(file.Size()-reserveStep, 0)) == nil
}

// lend repeats an attempt that meets a full disk, with more room each time, for as long as it deserves that.
func (r *reserve) lend(attempt func() (deserving bool, err error)) error {
	for {
		steps := r.steps.Load()
		if deserving, err := attempt(); !deserving || !IsDiskFull(err) || !r.yield(steps) {
			return err
		}
	}
}

// WithReserve runs work that writes small files beside the database, again and with more room if the disk is full.
func (s *Store) WithReserve(work func() error) error {
	return s.reserve.lend(func() (bool, error) { return true, work() })
}

// AddsContent declares work that a full disk refuses, so that the reserve is left for the rest.
func (tx *Tx) AddsContent() {
	tx.addsContent = true
	if tx.err == nil {
		tx.err = tx.store.reserve.fill()
	}
}
