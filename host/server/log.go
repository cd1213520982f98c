package server

import (
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
)

// Logging is what a host logs, and how.
type Logging struct {
	JSON  bool
	Level slog.Level
	// EngineOutput lets through what engines say, which can quote a document.
	EngineOutput bool
}

// To returns a logger that writes one line for each entry.
func (l Logging) To(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: l.Level}
	if !l.EngineOutput {
		options.ReplaceAttr = func(_ []string, attribute slog.Attr) slog.Attr {
			if err, ok := attribute.Value.Any().(error); ok {
				return slog.String(attribute.Key, withoutRefusals(err.Error(), err))
			}
			return attribute
		}
	}
	if l.JSON {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// withoutRefusals takes out of an error's text the words of every refusal of content that it wraps.
func withoutRefusals(text string, err error) string {
	hide := func(code string) string {
		return strings.Replace(text, err.Error(), "refused as "+code+" (--log-engine-output shows why)", 1)
	}
	switch err := err.(type) { //nolint:errorlint // This is the walk through the chain.
	case *abi.Refusal:
		return hide(string(err.Code))
	case *problem.Problem:
		if err.Status == http.StatusUnprocessableEntity {
			return hide(err.Code)
		}
	case interface{ Unwrap() error }:
		return withoutRefusals(text, err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, cause := range err.Unwrap() {
			text = withoutRefusals(text, cause)
		}
	}
	return text
}
