package limit

import (
	"io"
	"net/http"
	"slices"
	"time"
)

// Writer gives a reader a limited time for each Step of an answer, and notes the answer's status.
type Writer struct {
	http.ResponseWriter
	Stall time.Duration
	// Status is 0 until the answer has begun.
	Status int
	// ownDeadline is set while a handler has chosen one.
	ownDeadline bool
}

// WriteHeader implements http.ResponseWriter.
func (w *Writer) WriteHeader(status int) {
	w.Status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *Writer) Write(content []byte) (written int, err error) {
	if w.Status == 0 {
		w.Status = http.StatusOK
	}
	if w.ownDeadline || len(content) == 0 {
		return w.ResponseWriter.Write(content)
	}
	// HTTP/2 ends a stream at its deadline even when nothing is being written.
	defer w.setDeadline(time.Time{})
	for part := range slices.Chunk(content, Step) {
		w.setDeadline(time.Now().Add(w.Stall))
		count, err := w.ResponseWriter.Write(part)
		written += count
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Finish bounds the writing of what the server still has in its buffers.
func (w *Writer) Finish() { w.setDeadline(time.Now().Add(w.Stall)) }

// SetWriteDeadline is called by http.ResponseController.
func (w *Writer) SetWriteDeadline(deadline time.Time) error {
	w.ownDeadline = !deadline.IsZero()
	return http.NewResponseController(w.ResponseWriter).SetWriteDeadline(deadline)
}

func (w *Writer) setDeadline(deadline time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(deadline) // It fails only where the write will.
}

// Unwrap is called by http.ResponseController.
func (w *Writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Body is a large request's body.
// It charges what arrives to a claim, and gives the sender a limited time for each Step.
type Body struct {
	io.ReadCloser
	Writer *Writer
	Claim  *Claim
	// Refusal is set once the claim could not grow. Whoever read the body may have hidden that in another error.
	Refusal     error
	read, paced int64
	ended       bool
}

func (b *Body) Read(buffer []byte) (int, error) {
	// Past the end, a deadline would cancel the request while it is being worked on.
	if b.read >= b.paced && !b.ended {
		b.paced = b.read + Step
		_ = http.NewResponseController(b.Writer).SetReadDeadline(time.Now().Add(b.Writer.Stall)) // It fails only where the read will.
	}
	count, err := b.ReadCloser.Read(buffer)
	b.read, b.ended = b.read+int64(count), err != nil
	if b.read > Step && b.Refusal == nil {
		b.Refusal = b.Claim.Grow(b.read)
	}
	if b.Refusal != nil {
		return 0, b.Refusal
	}
	return count, err
}
