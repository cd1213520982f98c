package events

import (
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
)

// Recheck asks a client to read a page's preview again, or without a page, every one that it shows.
type Recheck struct {
	PageID string `json:"page_id,omitempty"`
}

// Personal streams the hints that the caller's own access may have changed, until ctx or their credential ends.
func (s *Streams) Personal(ctx context.Context, caller access.Caller, send Send) error {
	identify := func(tx *store.Tx) (access.Person, error) { return access.Identify(tx, caller) }
	account, err := store.Reading(ctx, s.Store, identify)
	if err != nil {
		return err
	}
	notices := s.Store.Listen(account.UserID)
	defer notices.Close()
	return s.repeat(ctx, notices, func(beat bool) (bool, error) {
		if _, err := store.Reading(ctx, s.Store, identify); err != nil {
			return true, err
		}
		for _, pageID := range notices.Take() {
			if err := send("page.access_recheck", Recheck{pageID}); err != nil {
				return true, err
			}
		}
		if beat {
			return false, send("", nil)
		}
		return false, nil
	})
}
