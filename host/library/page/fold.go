package page

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crafthost/crafthost/host/store"
)

// plainLetters covers what Unicode does not split into a letter and a mark, and the quotes that keyboards lack.
var plainLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th",
	"‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-",
)

// Fold takes away what people leave out when they search: case, accents and width.
func Fold(text string) string {
	folded := cases.Fold().String(norm.NFKD.String(text))
	unmarked := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, folded)
	return plainLetters.Replace(unmarked)
}

// FoldNames gives their folded names to the pages of an earlier release.
func FoldNames(tx *store.Tx) {
	type named struct{ id, name string }
	unfolded := store.All(tx.Query(`SELECT id, name FROM pages
		WHERE workspace_id IN (SELECT id FROM workspaces) AND folded_name IS NULL`),
		func(p *named) []any { return []any{&p.id, &p.name} })
	for _, p := range unfolded {
		tx.Exec(`UPDATE pages SET folded_name = $2 WHERE id = $1`, p.id, Fold(p.name))
	}
}
