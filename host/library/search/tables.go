package search

import (
	"context"
	"strings"

	"github.com/crafthost/crafthost/host/store"
)

// The index can be made again, so no migration knows its tables and no backup holds them.
// This file has the only SQL of the host that differs between the databases.

// A source is a page's name, its latest version or its shared version.
const createSources = `CREATE TABLE IF NOT EXISTS search_sources (
	page_id TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
	kind    TEXT NOT NULL,
	item    TEXT NOT NULL,
	-- What the parts were made from. Empty while they are of more than one state.
	state   TEXT NOT NULL,
	name    TEXT NOT NULL,
	-- No part is of an earlier version.
	version BIGINT NOT NULL,
	-- Counts the writes, so that of two hosts that index it at once, one gives way.
	writes  BIGINT NOT NULL,
	PRIMARY KEY (page_id, kind, item))`

const partColumns = `page_id TEXT NOT NULL, kind TEXT NOT NULL, item TEXT NOT NULL, place BIGINT NOT NULL,
	digest TEXT NOT NULL, passages BYTEA NOT NULL,
	UNIQUE (page_id, kind, item, place),
	FOREIGN KEY (page_id, kind, item) REFERENCES search_sources ON DELETE CASCADE`

// engine is one database's full-text engine. Each is given finished tokens, and splits them only at spaces.
type engine struct {
	create []string
	// insert adds a part's row $1 to $6, and its tokens.
	insert func(tx *store.Tx, row []any, tokens string)
	// matching selects the id of each part that has the expression $4.
	matching string
	// An expression is quoted tokens, joined by and.
	quote, prefix, and string
}

var sqlite = engine{
	create: []string{
		createSources,
		`CREATE TABLE IF NOT EXISTS search_parts (id INTEGER PRIMARY KEY AUTOINCREMENT, ` + partColumns + `)`,
		`CREATE VIRTUAL TABLE IF NOT EXISTS search_tokens
			USING fts5 (tokens, tokenize = ascii, detail = none, content = '', contentless_delete = 1)`,
		`CREATE TRIGGER IF NOT EXISTS search_part_deleted AFTER DELETE ON search_parts
			BEGIN DELETE FROM search_tokens WHERE rowid = old.id; END`,
	},
	insert: func(tx *store.Tx, row []any, tokens string) {
		tx.Exec(`INSERT INTO search_parts (page_id, kind, item, place, digest, passages)
			VALUES ($1, $2, $3, $4, $5, $6)`, row...)
		tx.Exec(`INSERT INTO search_tokens (rowid, tokens) VALUES (last_insert_rowid(), $1)`, tokens)
	},
	matching: `SELECT rowid AS id FROM search_tokens WHERE search_tokens MATCH $4`,
	quote:    `"`, prefix: `*`, and: ` AND `,
}

var postgres = engine{
	create: []string{
		createSources,
		`CREATE TABLE IF NOT EXISTS search_parts (id BIGSERIAL PRIMARY KEY, tokens TSVECTOR NOT NULL, ` + partColumns + `)`,
		`CREATE INDEX IF NOT EXISTS search_tokens ON search_parts USING GIN (tokens)`,
	},
	insert: func(tx *store.Tx, row []any, tokens string) {
		tx.Exec(`INSERT INTO search_parts (page_id, kind, item, place, digest, passages, tokens)
			VALUES ($1, $2, $3, $4, $5, $6, array_to_tsvector(string_to_array($7, ' ')))`, append(row, tokens)...)
	},
	// Sorted apart from the rest, so that the planner neither walks all ids nor checks the rights on every match.
	matching: `SELECT id + 0 AS id FROM search_parts WHERE tokens @@ $4::TEXT::TSQUERY ORDER BY 1 DESC OFFSET 0`,
	quote:    `'`, prefix: `:*`, and: ` & `,
}

// The first letter of a token says how a part holds its word.
const (
	inName     = "n"
	frequently = "f"
	anywhere   = "w"
	// ofSeveral is a token by itself, of each part whose source has others.
	ofSeveral = "s"
)

// expression matches the parts that have every term in one way.
func (e engine) expression(way string, terms ...term) string {
	var tokens []string
	for _, t := range terms {
		token := e.quote + way + t.text + e.quote
		if t.prefix {
			token += e.prefix
		}
		tokens = append(tokens, token)
	}
	return strings.Join(tokens, e.and)
}

func (s *Service) createTables(ctx context.Context) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		for _, statement := range s.engine.create {
			// Change waits for each, which the next one needs before it can be prepared.
			tx.Change(statement)
		}
		return nil
	})
}
