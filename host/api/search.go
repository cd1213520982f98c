package api

import (
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/search"
)

// Searching asks for the pages that have some words.
type Searching struct {
	Text  string `json:"q" jsonschema:"the words to find, in any case and with or without accents"`
	Limit int64  `json:"limit,omitempty" jsonschema:"at most 100; 20 when left out"`
}

// The routes of search.
var (
	Search = define("search", "GET /search", "Find pages by their names and content",
		route.Spec{Frequent: true},
		func(c *call, in Searching) ([]search.Hit, error) {
			limit, err := limitOf(in.Limit, search.UsualHits, search.MaxHits)
			if err != nil {
				return nil, err
			}
			return c.Search.Find(c, c.caller, in.Text, int(limit))
		})

	RebuildSearch = define("rebuildSearch", "POST /search/rebuild", "Make the workspace's search index anew", plain,
		func(c *call, _ route.None) (search.Rebuilt, error) { return c.Search.Rebuild(c, c.caller) })
)
