package api

import (
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/document"
)

// Appearing says what an admission has selected.
type Appearing struct {
	OnPage
	events.Selection
}

// The routes that serve every kind of editor.
var (
	GetEditor = define("getEditor", "GET /pages/{page}/craft/editor", "Name the editor that can show a version", plain,
		func(c *call, in OnVersion) (document.VersionEditor, error) {
			return c.Documents.EditorOf(c, c.ref(in.OnPage), int64(in.Version))
		})

	Appear = define("appear", "PUT /pages/{page}/craft/presence",
		"Say for 15 seconds that you are here and what you have selected, and list who else is", admitted,
		func(c *call, in Appearing) (events.Presence, error) {
			return c.Streams.Appear(c, c.ref(in.OnPage), in.Selection)
		})
)
