package main

import "github.com/crafthost/crafthost/abi/guest"

// Rebase merges a batch that was made on an older board. Follow reports a clash if someone else has
// written the region since, or removed the card.
func (b *board) Rebase(batch *guest.Rebase) error {
	for command := range batch.Commands() {
		id := command.String("id")
		switch command.Kind {
		case "card.rename":
			batch.Follow(titleOf(id))
		case "card.move":
			batch.Follow(placeOf(id))
		case "card.remove":
			batch.Follow(wholeCard(id))
		}
		if command.Has("position") {
			column, position := command.String("column"), command.Int("position", 0, maxCards)
			for _, change := range batch.Changes {
				position = carry(column, position, change.Moves)
			}
			command.SetInt("position", position)
		}
		batch.Keep(command)
	}
	return nil
}
