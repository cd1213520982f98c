// Package search finds pages by the words of their names and content.
// It keeps an index in the database's own full-text engine, in the background.
package search

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// The indexer works for one turn at most, and then rests for as long.
	turn = time.Second
	// A page rests this many times as long as indexing it took, so that a large one does not slow those who type in it.
	restToWork = 20
	retryAfter = time.Minute
	// sweepInterval is how soon this host makes good what another left undone when it stopped.
	sweepInterval = 10 * time.Minute
	maxAnnounced  = 100_000
)

// Texts reads the passages of documents, as document.Service does.
type Texts interface {
	LatestText(ctx context.Context, of document.TextOf, take document.TakeText) error
	SharedText(ctx context.Context, of document.TextOf, version int64, withConcealed bool, take document.TakeText) error
}

// Service searches, and keeps the index.
type Service struct {
	store     *store.Store
	documents Texts
	log       *slog.Logger
	engine    engine
	changes   *store.Listener
}

// Open makes the index's tables if they are missing.
func Open(ctx context.Context, db *store.Store, documents Texts, log *slog.Logger) (*Service, error) {
	s := &Service{store: db, documents: documents, log: log, engine: sqlite}
	if db.Shared() {
		s.engine = postgres
	}
	s.changes = db.ListenToMany(audit.PageEntries, maxAnnounced)
	return s, db.WithReserve(func() error { return s.createTables(ctx) })
}

// agenda is the pages that may need indexing.
type agenda struct {
	// changed come ahead of the backlog, which a sweep found.
	changed map[string]bool
	backlog []string
	resting map[string]time.Time
	swept   time.Time
}

// KeepIndex follows this host's changes until ctx ends.
func (s *Service) KeepIndex(ctx context.Context) {
	defer s.changes.Close()
	a := &agenda{changed: map[string]bool{}, resting: map[string]time.Time{}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(turn):
			s.takeTurn(ctx, a)
		}
	}
}

func (s *Service) takeTurn(ctx context.Context, a *agenda) {
	for _, pageID := range s.changes.Take() {
		a.changed[pageID] = true
	}
	if a.changed[""] || time.Since(a.swept) > sweepInterval {
		s.sweep(ctx, a)
	}
	for pageID, until := range a.resting {
		if time.Now().After(until) {
			delete(a.resting, pageID)
		}
	}
	ends := time.Now().Add(turn)
	hasTime := func() bool { return time.Now().Before(ends) && ctx.Err() == nil }
	for pageID := range a.changed {
		if _, rests := a.resting[pageID]; !rests && pageID != "" && hasTime() {
			s.visit(ctx, a, pageID)
		}
	}
	for ; len(a.backlog) > 0 && hasTime(); a.backlog = a.backlog[1:] {
		if _, rests := a.resting[a.backlog[0]]; !rests {
			s.visit(ctx, a, a.backlog[0])
		}
	}
}

func (s *Service) sweep(ctx context.Context, a *agenda) {
	backlog, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]string, error) {
		return store.Column[string](tx.Query(`SELECT id FROM (` + dueOfAll + `) due
			UNION SELECT page_id FROM search_sources WHERE ` + gone)), nil
	})
	if err == nil {
		delete(a.changed, "")
		a.backlog, a.swept = backlog, time.Now()
	}
}

func (s *Service) visit(ctx context.Context, a *agenda, pageID string) {
	began := time.Now()
	err := s.IndexPage(ctx, pageID)
	rest := restToWork * time.Since(began)
	delete(a.changed, pageID)
	if err != nil {
		a.changed[pageID] = true
	}
	if err != nil && !errors.Is(err, errOvertaken) && ctx.Err() == nil {
		s.log.Warn("a page was not indexed, and will be tried again", "page", pageID, "error", err)
		rest = retryAfter
	}
	a.resting[pageID] = time.Now().Add(rest)
}

// Rebuilt says how many pages wait to be indexed again.
type Rebuilt struct {
	Pages int `json:"pages"`
}

// Rebuild empties the index of the caller's workspace, which then fills again in the background.
func (s *Service) Rebuild(ctx context.Context, caller access.Caller) (Rebuilt, error) {
	pageIDs, err := store.Writing(ctx, s.store, func(tx *store.Tx) ([]string, error) {
		admin, err := access.Enter(tx, caller, access.Administer)
		if err != nil {
			return nil, err
		}
		admin.Record(tx, "search.rebuilt", nil)
		return store.Column[string](tx.Query(`SELECT id FROM pages WHERE workspace_id = $1`, admin.WorkspaceID)), nil
	})
	// A few pages at a time, so that edits can commit in between.
	for rest := pageIDs; len(rest) > 0 && err == nil; rest = rest[min(len(rest), 100):] {
		err = s.store.Write(ctx, func(tx *store.Tx) error {
			tx.OnlyContent()
			for _, pageID := range rest[:min(len(rest), 100)] {
				tx.Exec(`DELETE FROM search_sources WHERE page_id = $1`, pageID)
				tx.AnnounceHere(audit.PageEntries, pageID)
			}
			return nil
		})
	}
	return Rebuilt{len(pageIDs)}, err
}
