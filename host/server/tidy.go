package server

import (
	"context"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

const tidyInterval = 10 * time.Minute

func (h *Host) tidyRegularly() {
	tidy := func() {
		if err := h.Tidy(h.running); err != nil && h.running.Err() == nil {
			h.Log.Error("clearing away what has expired failed", "error", err)
		}
	}
	tidy()
	h.regularly(tidyInterval, tidy)
}

// Tidy clears away what has expired: idle documents, credentials, sessions, attempts,
// notices, runs, payloads and deleted pages.
func (h *Host) Tidy(ctx context.Context) error {
	h.Documents.CloseIdle()
	err := h.Store.Write(ctx, func(tx *store.Tx) error {
		access.ForgetExpired(tx)
		lease.ForgetExpired(tx)
		document.ForgetAttempts(tx)
		inbox.ForgetOld(tx)
		routine.ForgetOld(tx)
		return panel.ForgetOld(tx)
	})
	// One page at a time, so that edits can commit in between.
	for more := true; more && err == nil; {
		more, err = store.Writing(ctx, h.Store, func(tx *store.Tx) (bool, error) { return page.PurgeOne(tx), nil })
	}
	return err
}
