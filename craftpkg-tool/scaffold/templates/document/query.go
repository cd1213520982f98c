package main

import (
	"iter"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

func (b *board) Query(query *guest.Args, answer *jsonio.Writer) error {
	answer.BeginObject()
	defer answer.EndObject()
	switch query.Kind {
	case "board":
		return b.writeBoard(answer)
	case abi.QueryRegions:
		return writeRegions(answer, query.String("address"))
	case abi.QueryValue:
		b.writeValue(answer, query.Region("region").Scope)
		return nil
	}
	return abi.Refuse(abi.Invalid, "there is no such query")
}

func (b *board) writeBoard(answer *jsonio.Writer) error {
	var actors []string
	for _, c := range b.all() {
		if c.addedBy != "" {
			actors = append(actors, c.addedBy)
		}
	}
	names, err := guest.Names(actors...)
	if err != nil {
		return err // The host asks again, with the names.
	}
	answer.Key("columns").BeginArray()
	for _, c := range columns {
		answer.BeginObject()
		answer.Key("id").String(c.id)
		answer.Key("name").String(c.name)
		writeCards(answer.Key("cards"), b.cards[c.id], names)
		answer.EndObject()
	}
	answer.EndArray()
	return nil
}

// writeRegions tells the host what an agent's target names. To move its card, an agent must shift the columns too.
func writeRegions(answer *jsonio.Writer, id string) error {
	regions := []abi.Region{wholeCard(id)}
	for _, c := range columns {
		regions = append(regions, abi.Region{Scope: columnPrefix + c.id})
	}
	guest.WriteRegions(answer.Key("regions"), regions)
	return checkID(id)
}

// writeValue tells the host what the other side of a conflict holds.
func (b *board) writeValue(answer *jsonio.Writer, scope string) {
	answer.Key("address").String(scope)
	if c, _, exists := b.find(scope); exists {
		answer.Key("value").String(c.String())
	} else {
		answer.Key("value").Null()
	}
}

// Passages gives the host the text to search.
func (b *board) Passages(from string) iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		started := from == ""
		for _, c := range b.all() {
			started = started || c.id == from
			if started && !yield(abi.Passage{Address: c.id, Text: c.title}) {
				return
			}
		}
	}
}
