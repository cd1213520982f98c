package server

import (
	"sync"
	"time"

	"github.com/crafthost/crafthost/catalog"
)

const catalogInterval = 250 * time.Millisecond

// catalogReloader returns a function that reloads the operator's catalogs if their files have changed.
// A refused change leaves the last in force, and the function returns the cause until the next change.
func (h *Host) catalogReloader(trust *catalog.Trust) func() error {
	var reloading sync.Mutex
	var refusal error
	seen := trust.LoadedStamp()
	return func() error {
		reloading.Lock()
		defer reloading.Unlock()
		if stamp := trust.Stamp(); stamp != seen {
			seen, refusal = stamp, h.reload(trust)
		}
		return refusal
	}
}

func (h *Host) reload(trust *catalog.Trust) error {
	fresh, err := trust.Reload()
	if err == nil {
		err = h.Applications.Accept(h.running, fresh)
	}
	if err == nil {
		h.Log.Info("the catalogs were reloaded")
	} else if h.running.Err() == nil {
		h.Log.Error("a changed catalog was refused, and the last one stays in force", "error", err)
	}
	return err
}

func (h *Host) watchCatalogs() {
	h.regularly(catalogInterval, func() { _ = h.ReloadCatalogs() }) // A refusal has been logged.
}
