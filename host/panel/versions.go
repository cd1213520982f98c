package panel

import (
	"cmp"
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const keptVersions = 50

// definitionOf returns a version, which has no panels if it is not kept.
func definitionOf(tx *store.Tx, pageID string, seq int64) (d definition.Page) {
	tx.Query(`SELECT definition FROM page_versions WHERE page_id = $1 AND seq = $2`,
		pageID, seq).First(store.JSON{Of: &d})
	return d
}

// addVersion stores a definition as the page's next version.
func addVersion(tx *store.Tx, author access.Decision, d *definition.Page) error {
	next, err := page.Redefine(tx, author, d.Name, d.Description)
	if err != nil {
		return err
	}
	var oldest, freed int64
	tx.Query(`SELECT seq, size FROM page_versions WHERE page_id = $1 ORDER BY seq DESC LIMIT 1 OFFSET $2`,
		author.PageID, keptVersions-1).First(&oldest, &freed)
	size := int64(len(definition.Key(d)))
	if err := quota.Charge(tx, author.PageID, size-freed); err != nil {
		return err
	}
	tx.Exec(`DELETE FROM page_versions WHERE page_id = $1 AND seq = $2`, author.PageID, oldest)
	tx.Exec(`INSERT INTO page_versions (page_id, seq, author_id, created_at, size, definition)
		VALUES ($1, $2, $3, $4, $5, $6)`, author.PageID, next, author.UserID, tx.Now(), size, store.JSON{Of: d})
	author.Record(tx, "page.saved", audit.Detail{"version": next, "panels": len(d.Panels)})
	return nil
}

// renameDefinition saves a version again under another name.
// It resolves no reference, so it works where a crew or producer is gone.
func renameDefinition(tx *store.Tx, author access.Decision, version int64, name, description string) error {
	d := definitionOf(tx, author.PageID, version)
	d.Name, d.Description = name, description
	if err := d.Check(); err != nil {
		return err
	}
	return addVersion(tx, author, &d)
}

// editable is enter for those who may read whole definitions, with the sealed panels' own.
func editable(tx *store.Tx, caller access.Caller, name string) (access.Decision, error) {
	decision, err := enter(tx, caller, name, access.Reach)
	if err == nil && !decision.Can(access.ReadPrivate) {
		err = problem.Forbidden("only those who may edit this page can read its definition and versions")
	}
	return decision, err
}

// Version is one save of a page's definition.
type Version struct {
	Seq         int64      `json:"seq"`
	CreatedAt   clock.Time `json:"created_at"`
	Author      string     `json:"author" jsonschema:"user/ID"`
	AuthorLabel string     `json:"author_label"`
	Name        string     `json:"name"`
	PanelCount  int        `json:"panel_count"`
	Current     bool       `json:"current"`
}

// Versions is a page's history, newest first.
type Versions struct {
	Page     string    `json:"page"`
	Retained int       `json:"retained" jsonschema:"how many versions a page keeps"`
	Versions []Version `json:"versions"`
}

// ListVersions returns a page's history.
func ListVersions(tx *store.Tx, caller access.Caller, name string) (Versions, error) {
	decision, err := editable(tx, caller, name)
	if err != nil {
		return Versions{}, err
	}
	history := Versions{Page: decision.Slug, Retained: keptVersions}
	var v Version
	var outline struct {
		Name   string
		Panels []struct{}
	}
	tx.Query(`SELECT v.seq, v.created_at, 'user/' || u.id, COALESCE(u.email, u.name), v.definition
		FROM page_versions v JOIN users u ON u.id = v.author_id WHERE v.page_id = $1 ORDER BY v.seq DESC`,
		decision.PageID).While(func() bool {
		v.Name, v.PanelCount, v.Current = outline.Name, len(outline.Panels), history.Versions == nil
		history.Versions = append(history.Versions, v)
		return true
	}, &v.Seq, &v.CreatedAt, &v.Author, &v.AuthorLabel, store.JSON{Of: &outline})
	return history, nil
}

// Authored is one version of a definition, whole.
type Authored struct {
	definition.Named
	Version int64  `json:"version"`
	YAML    string `json:"yaml" jsonschema:"the same as a file"`
}

// Source returns a version of a page's definition, or with 0, the current one.
func Source(tx *store.Tx, caller access.Caller, name string, seq int64) (Authored, error) {
	decision, err := editable(tx, caller, name)
	if err != nil {
		return Authored{}, err
	}
	source := Authored{Version: cmp.Or(seq, page.Outline(tx, decision.PageID).Version)}
	source.Slug = decision.Slug
	if source.Page, err = keptDefinition(tx, decision.PageID, source.Version); err == nil {
		source.YAML, err = source.Document()
	}
	return source, err
}

func keptDefinition(tx *store.Tx, pageID string, seq int64) (definition.Page, error) {
	d := definitionOf(tx, pageID, seq)
	if d.Panels == nil {
		return d, problem.NotFound("this page has no version %d; it keeps the last %d", seq, keptVersions)
	}
	return d, nil
}

// RolledBack is the result of a rollback.
type RolledBack struct {
	Page         Page     `json:"page"`
	RolledBackTo int64    `json:"rolled_back_to"`
	Version      int64    `json:"version"`
	AwaitingData []string `json:"awaiting_data" jsonschema:"the panels that came back; their old data did not"`
}

// Rollback saves an earlier definition as the newest version.
func (s *Service) Rollback(ctx context.Context, caller access.Caller, name string, to int64) (RolledBack, error) {
	return authoring(ctx, s, caller, func(tx *store.Tx, kinds []Kind) (result RolledBack, err error) {
		decision, err := enter(tx, caller, name, access.Edit)
		if err != nil {
			return result, err
		}
		earlier, err := keptDefinition(tx, decision.PageID, to)
		if err == nil {
			result.AwaitingData, err = save(tx, decision, kinds, earlier)
		}
		if err != nil {
			return result, err
		}
		decision.Record(tx, "page.rolled_back", audit.Detail{"to": to})
		result.Page = show(tx, readerOf(tx, decision))
		result.RolledBackTo, result.Version = to, result.Page.Version
		return result, nil
	})
}
