package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

// Export writes each column's name and a colon on one line, and then "- TITLE" for each of its cards.
func (b *board) Export(abi.Conversion, guest.Blobs) (file []byte, _ []abi.Note, _ error) {
	for _, c := range columns {
		file = fmt.Appendf(file, "%s:\n", c.name)
		for _, each := range b.cards[c.id] {
			file = fmt.Appendf(file, "- %s\n", each.title)
		}
	}
	return file, nil, nil
}

// importText reads what Export writes, and takes any other line as a card too.
func importText(_ abi.Conversion, file []byte, _ guest.Blobs) (guest.Document, []abi.Note, error) {
	if len(file) == 0 {
		return nil, nil, abi.Refuse(abi.Invalid, "the file is empty")
	}
	if !utf8.Valid(file) || slices.Contains(file, 0) {
		return nil, nil, abi.Refuse(abi.Invalid, "the file's encoding is not UTF-8; save it as UTF-8 text")
	}
	b, current := newBoard(), columns[0].id
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(file), "\ufeff"), isLineEnd) {
		line = strings.TrimSpace(line)
		if i := slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(line, c.name+":") }); i >= 0 {
			current = columns[i].id
		} else if line != "" {
			c := card{id: fmt.Sprintf("card-%04d", b.count()+1), title: strings.TrimPrefix(line, "- "), column: current}
			if err := b.add(c, maxCards); err != nil {
				return nil, nil, fmt.Errorf("the line %.40q: %w", line, err)
			}
		}
	}
	return b, nil, nil
}

func isLineEnd(character rune) bool { return character == '\n' || character == '\r' }
