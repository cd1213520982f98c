package events

import (
	"context"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

// Updated asks a client to read a page again. It names the panel when only that has changed.
type Updated struct {
	PageID  string `json:"page_id"`
	PanelID string `json:"panel_id,omitempty"`
}

// Page streams the changes to a page of panels until ctx ends or the caller no longer reaches it.
// Its first event says that nothing from then on will be missed. It says nothing of a sealed panel.
func (s *Streams) Page(ctx context.Context, caller access.Caller, name string, send Send) error {
	var decision access.Decision
	var visible, known []string
	look := func(tx *store.Tx) (err error) {
		decision, visible, err = panel.Visible(tx, caller, name)
		return err
	}
	if err := s.Store.Read(ctx, look); err != nil {
		return err
	}
	pageID, started := decision.PageID, false
	caller, name = caller.In(decision.WorkspaceID), "@"+pageID
	notices := s.Store.Listen(pageID)
	defer notices.Close()
	defer s.alsoWake(notices, decision.UserID)()
	return s.repeat(ctx, notices, func(beat bool) (bool, error) {
		changed := notices.Take()
		err := s.Store.Read(ctx, look)
		if problem.Of(err) != nil && started {
			// The client's next read tells it why, and it then takes the content off its screen.
			return true, send("page.updated", Updated{PageID: pageID})
		}
		if err == nil && (!started || slices.Contains(changed, "") || !slices.Equal(visible, known)) {
			started, known, err = true, visible, send("page.updated", Updated{PageID: pageID})
		}
		for _, id := range visible {
			if err == nil && slices.Contains(changed, id) {
				err = send("page.panel.updated", Updated{pageID, id})
			}
		}
		if err == nil && beat {
			err = send("", nil)
		}
		return false, err
	})
}

// alsoWake makes a listener ready whenever a person's own access may have changed, until stop is called.
func (s *Streams) alsoWake(listener *store.Listener, userID string) (stop func()) {
	personal, done := s.Store.Listen(userID), make(chan struct{})
	go func() {
		defer personal.Close()
		for {
			select {
			case <-personal.Ready:
			case <-done:
				return
			}
			wake(listener)
		}
	}()
	return func() { close(done) }
}

func wake(listener *store.Listener) {
	select {
	case listener.Ready <- struct{}{}:
	default:
	}
}
