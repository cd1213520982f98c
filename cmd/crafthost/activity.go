package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	// slow is how long work runs before a terminal shows that it is under way.
	slow           = 500 * time.Millisecond
	redrawInterval = 100 * time.Millisecond
	// spinnerColumns is what a spinner's line holds beside its label.
	spinnerColumns = 16
)

// activity is work that a terminal shows as a spinner, once it has become slow.
type activity struct {
	label       string
	progress    atomic.Pointer[abi.Progress]
	bar         *progressbar.ProgressBar
	stopDrawing func()
}

func showActivity(label string) *activity {
	a := &activity{label: label, stopDrawing: func() {}}
	a.report(abi.Progress{})
	if isTerminal(os.Stderr) {
		a.stopDrawing = clock.Repeat(slow, redrawInterval, a.draw)
	}
	return a
}

// report puts an engine's progress in place of the label.
func (a *activity) report(progress abi.Progress) { a.progress.Store(&progress) }

func (a *activity) draw() {
	if a.bar == nil {
		a.bar = newBar(-1, a.label)
	}
	text := []rune(a.describe())
	// A line that wraps cannot be drawn over.
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > spinnerColumns {
		text = text[:min(len(text), columns-spinnerColumns)]
	}
	a.bar.Describe(string(text))
}

func (a *activity) describe() string {
	progress, text := a.progress.Load(), a.label
	if progress.Doing != "" {
		text = printable(progress.Doing)
	}
	if progress.Total > 0 {
		text = fmt.Sprintf("%d%% %s", 100*progress.Done/progress.Total, text)
	}
	return text
}

func (a *activity) stop() {
	a.stopDrawing()
	if a.bar != nil {
		_ = a.bar.Finish()
	}
}
