package main

import (
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

// Begin is also given the only time and randomness that a batch may use.
func (b *board) Begin(abi.Moment) {
	b.before, b.applied = map[string][]card{}, abi.Applied{}
	for column, cards := range b.cards {
		b.before[column] = slices.Clone(cards)
	}
}

// Run need not undo a refused command: the SDK calls Rollback.
func (b *board) Run(command *guest.Args) error {
	id := command.String("id")
	if command.Kind == "card.add" {
		c := card{id: id, title: command.String("title"), column: command.String("column"), addedBy: command.Actor.ID}
		b.report(wholeCard(id), true)
		return b.add(c, b.position(command))
	}
	c, position, exists := b.find(id)
	switch {
	case !exists:
		return abi.Refuse(abi.Invalid, "there is no card %.64q", id)
	case command.Kind == "card.rename":
		return b.rename(c, position, command.String("title"))
	case command.Kind == "card.move":
		return b.move(c, position, command.String("column"), b.position(command))
	case command.Kind == "card.remove":
		return b.remove(c, position, command.Actor)
	}
	return abi.Refuse(abi.Invalid, "there is no such command")
}

// position reads where a command puts its card. It counts in the board as the batch found it.
func (b *board) position(command *guest.Args) int {
	if !command.Has("position") {
		return maxCards
	}
	return carry(command.String("column"), command.Int("position", 0, maxCards), b.applied.Moves)
}

func (b *board) rename(c card, position int, title string) error {
	b.report(titleOf(c.id), title != c.title)
	c.title = title
	b.cards[c.column][position] = c
	return c.check()
}

func (b *board) move(c card, from int, column string, to int) error {
	to = min(to, len(b.cards[column]))
	if column == c.column && to > from {
		to-- // The card no longer stands above it.
	}
	moves := column != c.column || to != from
	b.report(placeOf(c.id), moves)
	if moves {
		b.takeOut(c.column, from)
		c.column = column
		b.insert(c, to)
	}
	return c.check()
}

func (b *board) remove(c card, position int, actor *abi.Actor) error {
	if c.addedBy != "" && c.addedBy != actor.ID && !actor.Can(abi.RightManage) {
		return abi.Refuse(abi.Forbidden, "only whoever added a card, or manages the board, may remove it")
	}
	b.applied.Moves = append(b.applied.Moves, abi.Move{From: wholeCard(c.id)})
	b.takeOut(c.column, position)
	return nil
}

// report names what a command set, even if it was so already. The host decides conflicts and agents' limits by this.
func (b *board) report(region abi.Region, changed bool) {
	if changed {
		b.applied.Written = append(b.applied.Written, region)
	} else {
		b.applied.Aimed = append(b.applied.Aimed, region)
	}
}

func (b *board) Finish() (abi.Applied, error) {
	if len(b.applied.Moves) > abi.MaxMoves {
		return abi.Applied{}, abi.Refuse(abi.TooLarge, "a batch makes at most %d moves", abi.MaxMoves)
	}
	b.applied.Size = int64(1+b.count()) * maxCardBytes
	return b.applied, nil
}

func (b *board) Rollback() { b.cards = b.before }
