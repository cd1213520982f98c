package main

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
)

const (
	maxCards       = 2000
	maxIDLength    = 64
	maxTitleLength = 200
	// maxCardBytes bounds a card in the native bytes, where a character takes at most six.
	maxCardBytes = 128 + maxIDLength + 6*(maxTitleLength+maxIDLength)
)

type column struct{ id, name string }

var columns = []column{{"todo", "To do"}, {"doing", "Doing"}, {"done", "Done"}}

func columnName(id string) string {
	for _, c := range columns {
		if c.id == id {
			return c.name
		}
	}
	return ""
}

type card struct {
	id, title, column string
	// addedBy is an actor's id, or empty. A board never stores a name, which can change or be erased.
	addedBy string
}

func (c card) String() string { return c.title + " (" + columnName(c.column) + ")" }

func checkID(id string) error {
	if id == "" || len(id) > maxIDLength || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return abi.Refuse(abi.Invalid, "an id is 1 to %d lower-case letters, digits and hyphens", maxIDLength)
	}
	return nil
}

// check holds a card to the same rules wherever it comes from. The host does not apply the schemas.
func (c card) check() error {
	switch {
	case c.title == "" || utf8.RuneCountInString(c.title) > maxTitleLength || strings.ContainsFunc(c.title, isControl):
		return abi.Refuse(abi.Invalid, "a title is one line of 1 to %d characters, without tabs", maxTitleLength)
	case columnName(c.column) == "":
		return abi.Refuse(abi.Invalid, "there is no column %.64q", c.column)
	case len(c.addedBy) > maxIDLength:
		return abi.Refuse(abi.Invalid, "an actor's id has at most %d bytes", maxIDLength)
	}
	return checkID(c.id)
}

func isControl(character rune) bool { return character < ' ' }

// board is the open document.
type board struct {
	// cards holds each column's cards, from the top. Nothing that an engine answers may depend on a map's order.
	cards map[string][]card
	// before is the cards as this batch found them, and applied what it has done since.
	before  map[string][]card
	applied abi.Applied
}

func newBoard() *board { return &board{cards: map[string][]card{}} }

// all lists the cards, column by column.
func (b *board) all() (cards []card) {
	for _, c := range columns {
		cards = append(cards, b.cards[c.id]...)
	}
	return cards
}

func (b *board) count() (count int) {
	for _, cards := range b.cards {
		count += len(cards)
	}
	return count
}

// find returns a card, and its position in its column.
func (b *board) find(id string) (_ card, position int, exists bool) {
	for _, cards := range b.cards {
		if i := slices.IndexFunc(cards, func(c card) bool { return c.id == id }); i >= 0 {
			return cards[i], i, true
		}
	}
	return card{}, 0, false
}

func (b *board) add(c card, position int) error {
	if err := c.check(); err != nil {
		return err
	}
	if _, _, exists := b.find(c.id); exists {
		return abi.Refuse(abi.Conflict, "there is already a card %q", c.id)
	}
	if b.count() == maxCards {
		return abi.Refuse(abi.TooLarge, "a board holds at most %d cards", maxCards)
	}
	b.insert(c, position)
	return nil
}

// insert puts a card in its column, and reports that the positions from there on have moved down.
func (b *board) insert(c card, position int) {
	position = min(position, len(b.cards[c.column]))
	b.cards[c.column] = slices.Insert(b.cards[c.column], position, c)
	from, to := positions(c.column, position, bottom-1), positions(c.column, position+1, bottom)
	b.applied.Moves = append(b.applied.Moves, abi.Move{From: from, To: &to})
}

// takeOut reports that the card's position is gone, and that those below it have moved up.
func (b *board) takeOut(column string, position int) {
	b.cards[column] = slices.Delete(b.cards[column], position, position+1)
	gone := positions(column, position, position)
	from, to := positions(column, position+1, bottom), positions(column, position, bottom-1)
	b.applied.Moves = append(b.applied.Moves, abi.Move{From: gone}, abi.Move{From: from, To: &to})
}
