package server

import "github.com/crafthost/crafthost/host/panel"

// watchPanels starts the work that pages of panels do with no request: noticing lapses and delivering runs.
func (h *Host) watchPanels() {
	interval := h.Streams.Heartbeat
	h.background.Go(func() { h.Routines.Deliver(h.running, interval, panel.RunFailed) })
	h.background.Go(func() {
		h.regularly(interval, func() {
			if err := h.Panels.NoteLapses(h.running); err != nil && h.running.Err() == nil {
				h.Log.Error("looking for panels that have lapsed failed", "error", err)
			}
		})
	})
}
