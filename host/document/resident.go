package document

import (
	"context"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// A checkpoint is due when replaying the log would take this long, and several times as long as the checkpoint.
	minReplayCost      = 200 * time.Millisecond
	replayToCheckpoint = 4
	idleLimit          = 15 * time.Minute
	maxWaiting         = 256
)

// resident is a document that stays open between requests. Whoever has its turn
// owns it, from an apply until that is durable or rolled back.
type resident struct {
	*opened
	pageID string
	turn   chan struct{}
	// refersTo is set for a readers' copy, whose blobs never change.
	refersTo []string
	// The rest belongs to the residents' mutex.
	users    int
	lastUsed time.Time
}

type residents struct {
	mutex sync.Mutex
	open  map[string]*resident
}

var errCrowded = problem.New(http.StatusTooManyRequests, "document_busy", "%d requests are waiting for this document already", maxWaiting).With(problem.RetryAfter, 1)

// take waits for a document's turn.
func (rs *residents) take(ctx context.Context, pageID string) (*resident, error) {
	rs.mutex.Lock()
	r := rs.open[pageID]
	if r == nil {
		r = &resident{pageID: pageID, turn: make(chan struct{}, 1)}
		rs.open[pageID] = r
	}
	r.users++
	crowded := r.users > maxWaiting
	rs.mutex.Unlock()
	if crowded {
		rs.leave(r)
		return nil, errCrowded
	}
	select {
	case r.turn <- struct{}{}:
		return r, nil
	case <-ctx.Done():
		rs.leave(r)
		return nil, ctx.Err()
	}
}

func (rs *residents) leave(r *resident) (othersWait bool) {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	r.users--
	r.lastUsed = time.Now()
	return r.users > 0
}

// withHead calls use in a document's turn, with its instance at the handle's version or a later one.
func (s *Service) withHead(ctx context.Context, at lease.Handle, use func(*opened) error) error {
	doc, err := s.residents.take(ctx, at.PageID)
	if err != nil {
		return err
	}
	defer s.vacate(doc)
	return sandbox.UntilRoom(func() error {
		if err := s.catchUp(ctx, doc, at); err != nil {
			return err
		}
		return use(doc.opened)
	})
}

// catchUp replays what other hosts have written, or reopens the document where that is quicker or the only way.
func (s *Service) catchUp(ctx context.Context, doc *resident, at lease.Handle) error {
	usable := doc.opened != nil && !at.Content.Revoked && doc.instance.ResumeFor(ctx)
	if usable && doc.version >= at.Content.Version {
		return nil
	}
	// Others queue behind this, so it finishes even if its own caller leaves.
	ctx = context.WithoutCancel(ctx)
	head, err := store.Reading(ctx, s.store, func(tx *store.Tx) (int64, error) {
		usable = usable && !history.HasCheckpointAfter(tx, doc.pageID, doc.version)
		return page.ContentOf(tx, doc.pageID).Version, nil
	})
	if err != nil {
		return err
	}
	if usable {
		doc.instance.SetPurpose(sandbox.Replay)
	}
	// A compaction can cut the log short meanwhile. What else fails here fails again below.
	if !usable || s.advance(ctx, doc.opened, at.PageID, head) != nil {
		doc.replace(nil)
		doc.opened, err = s.rebuild(ctx, at, head)
		if err != nil {
			return err
		}
	}
	doc.instance.SetPurpose(sandbox.Live)
	return nil
}

func (r *resident) replace(next *opened) {
	if r.opened != nil {
		r.instance.Close()
	}
	r.opened = next
}

// vacate ends a turn. From then on the sandbox may evict the instance.
func (s *Service) vacate(doc *resident) {
	if doc.opened != nil {
		doc.instance.Park()
	}
	<-doc.turn
	if s.residents.leave(doc) {
		// The next edit can then join the commit that is forming, and this one's answer goes out during its sync.
		runtime.Gosched()
	}
}

// briefly is how long a reader waits for a busy document before it opens an instance of its own.
const briefly = 50 * time.Millisecond

func (s *Service) takeBriefly(ctx context.Context, pageID string) *resident {
	ctx, cancel := context.WithTimeout(ctx, briefly)
	defer cancel()
	doc, _ := s.residents.take(ctx, pageID) // Any failure means that it is busy.
	return doc
}

// keepOpen makes the instance that holds a new version the open document, unless that is busy or further on.
func (s *Service) keepOpen(pageID string, version int64, fresh *whole) {
	fresh.version = version
	s.recent.keep(pageID, version, fresh.native, len(fresh.native))
	doc := s.takeBriefly(context.Background(), pageID)
	if doc == nil || doc.opened != nil && doc.version >= version {
		fresh.instance.Close()
	} else {
		fresh.instance.SetPurpose(sandbox.Live)
		doc.replace(fresh.opened)
	}
	if doc != nil {
		s.vacate(doc)
	}
}

// turn is a writer's hold on a document. It is kept when the write starts over, so that this host's others cannot overtake it.
type turn struct{ doc *resident }

// awaitTurn returns the open document, at the handle's version or a later one.
func (s *Service) awaitTurn(ctx context.Context, t *turn, at lease.Handle) (_ *opened, err error) {
	if t.doc == nil {
		asked := time.Now()
		t.doc, err = s.residents.take(ctx, at.PageID)
		if err != nil {
			return nil, err
		}
		if time.Since(asked) > checkLifetime {
			// The slow edit ahead may have been this same attempt, so the fences speak again before the engine.
			return nil, errOvertaken
		}
	} else if t.doc.opened != nil && t.doc.version > at.Content.Version {
		// Only a database that has lost commits is behind the instance that has the turn.
		t.doc.replace(nil)
	}
	err = s.catchUp(ctx, t.doc, at)
	return t.doc.opened, err
}

func (s *Service) endTurn(t *turn) {
	if t.doc != nil {
		s.checkpointAndVacate(t.doc)
	}
}

// checkpointAndVacate ends a writer's turn, after a snapshot if one is due. The writer does not wait for it.
func (s *Service) checkpointAndVacate(doc *resident) {
	if doc.opened == nil || doc.replayCost < max(minReplayCost, replayToCheckpoint*doc.wholeCost) || !doc.instance.Resume() {
		s.vacate(doc)
		return
	}
	s.background.Go(func() {
		pageID, pin, version := doc.pageID, doc.engine.Pin, doc.version
		doc.replayCost = 0
		doc.instance.SetPurpose(sandbox.Replay)
		native, err := doc.snapshot()
		doc.instance.SetPurpose(sandbox.Live)
		s.vacate(doc)
		if err == nil {
			err = s.storeCheckpoint(pageID, pin, version, native)
		}
		if err != nil && !problem.Is(err, quota.Exceeded) {
			s.log.Warn("a checkpoint was not stored, so the document will reopen more slowly", "page", pageID, "version", version, "error", err)
		}
	})
}

func (s *Service) storeCheckpoint(pageID, pin string, version int64, native []byte) error {
	ctx := context.Background()
	checkpoint, err := s.compress(ctx, pageID, version-1, pin, native)
	if err != nil {
		return err
	}
	checkpoint.Version = version
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if _, kept := history.Find(tx, pageID, version); !kept || history.HasCheckpoint(tx, pageID, version) || !checkpoint.BaseExists(tx, pageID) {
			return nil
		}
		if err := quota.Charge(tx, pageID, checkpoint.Size()); err != nil {
			return err
		}
		checkpoint.Store(tx, pageID)
		return nil
	})
}

// CloseIdle closes the documents that nobody has used for a while.
func (s *Service) CloseIdle() {
	s.residents.mutex.Lock()
	defer s.residents.mutex.Unlock()
	for pageID, doc := range s.residents.open {
		if doc.users == 0 && time.Since(doc.lastUsed) > idleLimit {
			doc.replace(nil)
			delete(s.residents.open, pageID)
		}
	}
}
