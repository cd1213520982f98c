package page

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
)

// Rename sets the name and description of a page that holds no panels.
func Rename(tx *store.Tx, decision access.Decision, name, description string) error {
	if err := decision.Require(access.Rename); err != nil {
		return err
	}
	if err := setName(tx, decision, name, description); err != nil {
		return err
	}
	decision.Record(tx, "page.renamed", nil)
	return nil
}

// Redefine moves a page of panels on to the next version of its definition, which also holds its name and
// description. It returns that version's number.
func Redefine(tx *store.Tx, editor access.Decision, name, description string) (version int64, err error) {
	if err := setName(tx, editor, name, description); err != nil {
		return 0, err
	}
	var current int64
	tx.Query(`SELECT definition_seq, next_definition_seq FROM pages WHERE id = $1`, editor.PageID).
		First(&current, &version)
	version = max(version, current+1)
	tx.Exec(`UPDATE pages SET definition_seq = $2 WHERE id = $1`, editor.PageID, version)
	return version, nil
}

// SkipVersions makes Redefine give no existing page of panels a number below next.
func SkipVersions(tx *store.Tx, next int64) {
	tx.Exec(`UPDATE pages SET next_definition_seq = $1 WHERE definition_seq <> 0 AND next_definition_seq < $1`, next)
}

func setName(tx *store.Tx, decision access.Decision, name, description string) error {
	naming, err := access.Naming{Slug: decision.Slug, Name: name}.Checked()
	if err := cmp.Or(err, checkDescription(description)); err != nil {
		return err
	}
	tx.Exec(`UPDATE pages SET name = $2, description = $3, updated_at = $4, revision = revision + 1,
		folded_name = $5 WHERE id = $1`, decision.PageID, naming.Name, description, tx.Now(), Fold(naming.Name))
	tx.Announce(decision.PageID, "")
	return nil
}
