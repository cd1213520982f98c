package search

import (
	"context"
	"errors"
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// partsPerWrite keeps each turn at writing short, so that edits commit in between.
const partsPerWrite = 2

var errOvertaken = errors.New("another host is indexing the same text")

// IndexPage brings the index of one page up to date.
func (s *Service) IndexPage(ctx context.Context, pageID string) error {
	var due []source
	var anyGone bool
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		due = findDue(tx.Query(dueOfPage, pageID))
		anyGone = tx.Query(`SELECT 1 FROM search_sources WHERE page_id = $1 AND `+gone, pageID).Exists()
		return nil
	})
	if anyGone {
		err = s.store.Write(ctx, func(tx *store.Tx) error {
			tx.OnlyContent()
			tx.Exec(`DELETE FROM search_sources WHERE page_id = $1 AND `+gone, pageID)
			return nil
		})
	}
	for _, from := range due {
		err = errors.Join(err, s.index(ctx, from))
	}
	return err
}

func (s *Service) index(ctx context.Context, from source) error {
	parts, err := s.read(ctx, from)
	if mayPass(err) {
		return err
	}
	if err != nil {
		// It would fail again, so this state counts as indexed, with no text.
		s.log.Warn("a document's text cannot be searched", "page", from.pageID, "code", problem.Of(err).Code)
		parts = nil
	}
	changed, err := s.changedParts(ctx, from, parts)
	for last := false; !last && err == nil; from.writes++ {
		next := changed[:min(len(changed), partsPerWrite)]
		changed = changed[len(next):]
		last = len(changed) == 0
		err = s.write(ctx, from, parts, next, last)
	}
	return err
}

// mayPass reports whether a failure is about the moment, and not about the document.
func mayPass(err error) bool {
	refusal := problem.Of(err)
	if refusal == nil {
		return err != nil
	}
	return refusal.Status == http.StatusTooManyRequests || refusal.Status == http.StatusServiceUnavailable
}

// changedParts returns the places of the parts that the index does not have as they are.
func (s *Service) changedParts(ctx context.Context, from source, parts []part) (places []int, err error) {
	stored := map[int]string{}
	err = s.store.Read(ctx, func(tx *store.Tx) error {
		var place int
		var digest string
		tx.Query(`SELECT place, digest FROM search_parts WHERE page_id = $1 AND kind = $2 AND item = $3`,
			from.pageID, from.kind, from.item).While(func() bool {
			stored[place] = digest
			return true
		}, &place, &digest)
		return nil
	})
	for place, p := range parts {
		if stored[place] != p.digest(from, len(parts) > 1) {
			places = append(places, place)
		}
	}
	return places, err
}

// write stores the parts at some places. The source takes its new state only with the last of them.
func (s *Service) write(ctx context.Context, from source, parts []part, places []int, last bool) error {
	several := len(parts) > 1
	tokens := map[int]string{}
	for _, place := range places {
		tokens[place] = parts[place].tokens(from, several)
	}
	const sameSource = `page_id = $1 AND kind = $2 AND item = $3`
	key := func(more ...any) []any { return append([]any{from.pageID, from.kind, from.item}, more...) }
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.OnlyContent()
		tx.AddsContent()
		tx.Exec(`INSERT INTO search_sources (page_id, kind, item, state, name, version, writes)
			SELECT id, $2, $3, '', '', 0, 0 FROM pages WHERE id = $1 ON CONFLICT DO NOTHING`, key()...)
		if tx.Change(`UPDATE search_sources SET state = '', writes = writes + 1 WHERE `+sameSource+` AND writes = $4`,
			key(from.writes)...) == 0 {
			return errOvertaken
		}
		for _, place := range places {
			tx.Exec(`DELETE FROM search_parts WHERE `+sameSource+` AND place = $4`, key(place)...)
			row := key(place, parts[place].digest(from, several), []byte(parts[place]))
			s.engine.insert(tx, row, tokens[place])
		}
		if last {
			tx.Exec(`DELETE FROM search_parts WHERE `+sameSource+` AND place >= $4`, key(len(parts))...)
			tx.Exec(`UPDATE search_sources SET state = $4, name = $5, version = $6 WHERE `+sameSource,
				key(from.state, from.name, from.version)...)
		}
		return nil
	})
}
