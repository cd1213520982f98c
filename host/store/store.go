// Package store runs the host's SQL: migrations, consistent reads and group commit.
// The statements live beside the rules that they serve, and run unchanged on SQLite and PostgreSQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crafthost/crafthost/host/store/clock"
)

const readers = 8

// ErrClosed is returned once the store has been closed.
var ErrClosed = errors.New("the database is closed")

// Store is an open database.
type Store struct {
	clock       clock.Clock
	leaseOrigin clock.Time
	idleReaders chan connection
	connected   int
	writes      chan *write
	notices     hub
	reserve     reserve
	stamp       atomic.Uint64
	open        context.Context
	shut        context.CancelFunc
	background  sync.WaitGroup
	// host is this process's name in the notices that PostgreSQL carries.
	host string
	// pool is SQLite's, and nil on PostgreSQL.
	pool *sql.DB
}

// Open opens and migrates a database.
// Its location is a postgres:// URL, or the path of a SQLite file, which Open creates.
// PostgreSQL's clock stands in for the system's, so that all hosts agree.
func Open(location string, now clock.Clock) (*Store, error) {
	s := &Store{clock: now, idleReaders: make(chan connection, readers), writes: make(chan *write)}
	if !IsPostgres(location) {
		s.reserve.path = location + reserveSuffix
	}
	if err := s.WithReserve(func() error { return withSchema(location, migrate) }); err != nil {
		return nil, err
	}
	s.open, s.shut = context.WithCancel(context.Background())
	if err := s.start(location); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) start(location string) error {
	connect, err := s.connector(location)
	if err != nil {
		return err
	}
	for ; s.connected < readers; s.connected++ {
		reader, err := connect(false)
		if err != nil {
			return err
		}
		s.idleReaders <- reader
	}
	// The calendar may have stepped back since the last run; the lease clock must not.
	lastRenewal, err := Reading(s.open, s, func(tx *Tx) (last clock.Time, _ error) {
		tx.Query(`SELECT COALESCE(MAX(renewed_at), 0) FROM leases`).First(&last)
		return last, nil
	})
	if err != nil {
		return err
	}
	s.leaseOrigin = max(s.clock.Wall(), lastRenewal).Add(-s.clock.Steady())
	writer, err := connect(true)
	if err == nil {
		s.background.Go(func() { s.commitGroups(writer) })
	}
	return err
}

func (s *Store) connector(location string) (connect func(writes bool) (connection, error), err error) {
	if !IsPostgres(location) {
		err = s.WithReserve(func() (err error) {
			s.pool, err = openSQLite(location)
			return err
		})
		return func(writes bool) (connection, error) { return connectSQLite(s.pool, writes) }, err
	}
	servers, err := newCluster(location)
	if err != nil {
		return nil, err
	}
	s.host = NewID("host")
	s.background.Go(func() { s.notices.relay(s.open, servers, s.host) })
	return func(writes bool) (connection, error) {
		if writes {
			return &postgresConnection{servers: servers, host: s.host}, nil
		}
		return &postgresConnection{servers: servers}, nil
	}, nil
}

// Shared reports whether other hosts may use the database too.
func (s *Store) Shared() bool { return s.pool == nil }

// Close waits for the work in hand and closes the database.
func (s *Store) Close() error {
	s.shut()
	s.background.Wait()
	for range s.connected {
		(<-s.idleReaders).close()
	}
	if s.pool == nil {
		return nil
	}
	return s.pool.Close()
}

// Now is this host's calendar time.
func (s *Store) Now() clock.Time { return s.clock.Wall() }

// Read runs work on one consistent view of what is durable.
// Work must not start another transaction or wait for an engine.
func (s *Store) Read(ctx context.Context, work func(*Tx) error) error {
	var reader connection
	select {
	case reader = <-s.idleReaders:
	case <-ctx.Done():
		return ctx.Err()
	case <-s.open.Done():
		return ErrClosed
	}
	defer func() { s.idleReaders <- reader }()
	defer reader.rollBack()
	t, err := s.begin(reader)
	if err != nil {
		return explain(err)
	}
	return t.newTx().run(work)
}

// transaction is what the pieces of work in one transaction share.
type transaction struct {
	connection connection
	store      *Store
	// skew is how far the database's calendar is ahead of this host's.
	skew        time.Duration
	leaseOrigin clock.Time
}

func (s *Store) begin(c connection) (transaction, error) {
	theirs, err := c.begin()
	t := transaction{connection: c, store: s, leaseOrigin: s.leaseOrigin}
	if theirs != (clocks{}) && s.clock == (clock.System{}) {
		t.skew, t.leaseOrigin = theirs.wall.Sub(s.clock.Wall()), theirs.lease.Add(-s.clock.Steady())
	}
	return t, err
}

func (t transaction) newTx() *Tx { return &Tx{transaction: t, now: t.store.clock.Wall().Add(t.skew)} }

// Reading is Read for work that has a result.
func Reading[T any](ctx context.Context, s *Store, work func(*Tx) (T, error)) (T, error) {
	return withResult(ctx, s.Read, work)
}

// Writing is Write for work that has a result.
func Writing[T any](ctx context.Context, s *Store, work func(*Tx) (T, error)) (T, error) {
	return withResult(ctx, s.Write, work)
}

func withResult[T any](
	ctx context.Context, run func(context.Context, func(*Tx) error) error, work func(*Tx) (T, error),
) (T, error) {
	var result, none T
	err := run(ctx, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}
