package api

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Progress is sent once a request has taken progressDelay, and then after each progressInterval.
const (
	progressDelay    = time.Second
	progressInterval = 250 * time.Millisecond
)

// reportProgress begins a slow request's answer early, if its caller asks, and adds lines until stop returns.
// They also keep a proxy from taking the wait for a dead server.
func (c *call) reportProgress() (stop func()) {
	if c.request.Header.Get("Accept") != route.ProgressType || c.spec.Streams() || c.spec.SendsFile() {
		return func() {}
	}
	return clock.Repeat(progressDelay, progressInterval, c.sendProgress)
}

// sendProgress sends nothing before the job has begun. By then the request has been read whole and authorised.
func (c *call) sendProgress() {
	progress := c.job.Progress()
	if progress == nil {
		return
	}
	if !c.writer.inLines {
		c.beginStream(route.ProgressType)
		c.writer.inLines = true
	}
	line, _ := json.Marshal(route.ProgressLine{Progress: progress}) //nolint:errchkjson // It holds only text and integers.
	_ = c.flush(append(line, '\n'))                                 // A caller who has gone ends the request.
}

// WriteHeader puts the status in a line of its own when the answer has begun with progress.
func (e *exchange) WriteHeader(status int) {
	if !e.inLines {
		e.Writer.WriteHeader(status)
		return
	}
	e.Status = status
	_, _ = fmt.Fprintf(e, "{\"status\":%d}\n", status) // Only a caller who has gone makes this fail.
}
