package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/api/problem"
)

// A group takes no more members once it is this large or this old, so that its first does not wait long.
const (
	maxGroup     = 128
	maxGroupTime = 50 * time.Millisecond
)

// A group yields to those whom it expects only this often and this long, because on a
// busy host one yield can last a time slice.
const (
	maxYields    = 200
	maxGathering = time.Millisecond
)

// Unavailable is the code of the problem that a request gets while the database does not answer.
const Unavailable = "database_unavailable"

// ErrOutcomeUnknown marks a commit that failed in a way that may still have stored it.
var ErrOutcomeUnknown = errors.New("the commit's outcome is unknown")

// ErrDiskFull is what a caller is told when IsDiskFull.
var ErrDiskFull = problem.New(http.StatusInsufficientStorage, "disk_full",
	"the server's disk is full, so nothing was saved")

type write struct {
	work        func(*Tx) error
	err         error
	notices     []notice
	addsContent bool
	done        chan struct{}
}

// Write runs work atomically and returns once the result is durable. An error
// from work undoes its statements. Concurrent writes share one transaction and
// one sync, so work may run again when a neighbour fails: it must have no
// effect but on tx and on variables that it sets afresh.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return s.reserve.lend(func() (bool, error) {
		w := &write{work: work, done: make(chan struct{})}
		err := s.submit(ctx, w)
		return !w.addsContent, err
	})
}

func (s *Store) submit(ctx context.Context, w *write) error {
	select {
	case s.writes <- w:
	case <-ctx.Done():
		return ctx.Err()
	case <-s.open.Done():
		return ErrClosed
	}
	<-w.done
	return w.err
}

func (s *Store) commitGroups(writer connection) {
	defer writer.close()
	for expected := 1; ; {
		select {
		case first := <-s.writes:
			expected = max(s.commitGroup(writer, first, expected), expected*7/8)
		case <-s.open.Done():
			return
		}
	}
}

// commitGroup answers nobody before the commit, because even a refusal may rest on a neighbour's write.
// It returns the group's size.
func (s *Store) commitGroup(writer connection, first *write, expected int) int {
	group, started := []*write{first}, time.Now()
	var undone []*write
	t, err := s.begin(writer)
	for next := 0; err == nil && next < len(group); {
		if group[next].perform(t) {
			next++
			if next == len(group) && len(group)+len(undone) < maxGroup && time.Since(started) < maxGroupTime {
				group = s.withWaiting(group, expected, started)
			}
			continue
		}
		// Work rarely fails after it has written, so starting over costs less than a savepoint for each.
		undone = append(undone, group[next])
		group, next = slices.Delete(group, next, next+1), 0
		writer.rollBack()
		t, err = s.begin(writer)
	}
	var notices []notice
	for _, w := range group {
		notices = append(notices, w.notices...)
	}
	if err == nil {
		if err = writer.commit(notices); err != nil {
			err = fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
		}
	}
	if err == nil {
		s.notices.deliver(notices)
	} else {
		writer.rollBack()
	}
	for _, w := range append(group, undone...) {
		if err != nil {
			w.err = explain(err)
		}
		close(w.done)
	}
	return len(group)
}

// perform runs the write, and reports whether the transaction is still fit to commit.
func (w *write) perform(t transaction) bool {
	tx := t.newTx()
	w.err = tx.run(w.work)
	w.notices = nil
	if w.err == nil {
		w.notices = tx.notices
	}
	w.addsContent = tx.addsContent
	if tx.wrote && !tx.onlyContent {
		t.store.stamp.Add(1)
	}
	return w.err == nil || tx.err == nil && !tx.wrote
}

// withWaiting adds a write that is waiting. When recent groups were larger, those who were
// answered last are about to write again, and letting them run first saves a sync.
func (s *Store) withWaiting(group []*write, expected int, started time.Time) []*write {
	for yields := 0; ; yields++ {
		select {
		case w := <-s.writes:
			return append(group, w)
		default:
		}
		if len(group) >= expected || yields == maxYields || time.Since(started) > maxGathering {
			return group
		}
		runtime.Gosched()
	}
}

// explain lets a caller see the storage failures that they can act on.
func explain(err error) error {
	var told *problem.Problem
	switch {
	case IsDiskFull(err):
		told = ErrDiskFull
	case errors.Is(err, ErrOutcomeUnknown):
		return err
	case errors.Is(err, errUnreachable) || errors.Is(err, errNoTurn):
		told = problem.Unavailable(Unavailable, "the database is not answering, so nothing was changed").
			With(problem.RetryAfter, 1)
	default:
		return err
	}
	return errors.Join(told, err)
}
