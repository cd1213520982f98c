package query

import (
	"iter"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// Passages yields the text that search looks through, and alt text, under the id of each block that has any.
// It starts at the block with the id from or, given "", at the first.
func Passages(d *model.Document, from string) iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		start := d.Root
		if from != "" {
			start = d.Find(from)
		}
		if start == nil {
			return
		}
		for block := range start.Onwards(d.Root) {
			if !block.IsParagraph() && block.Type != model.OpaqueBlock {
				continue
			}
			text := searchableText(block)
			if text != "" && !yield(abi.Passage{Address: block.ID, Text: text}) {
				return
			}
		}
	}
}

// searchableText puts each alt text on a line after the block's words, so that it parts no phrase.
func searchableText(block *model.Node) string {
	lines := []string{strings.ReplaceAll(block.InlineText(), model.ObjectCharacter, "")}
	if block.Attrs.Has(model.Alt) {
		lines = append(lines, block.Attrs.Text(model.Alt))
	}
	for _, inline := range block.Content {
		if inline.Attrs.Has(model.Alt) && inline.Characters() != "" {
			lines = append(lines, inline.Attrs.Text(model.Alt))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
