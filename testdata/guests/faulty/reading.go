package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

func (d *document) writeOwner(answer *jsonio.Writer) error {
	names, err := guest.Names("owner")
	if err != nil {
		return err
	}
	if d.name == "" || !d.holds("keeps-name") {
		d.name = names["owner"]
	}
	answer.Key("name").String(d.name)
	return nil
}

func (d *document) Passages(string) iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		for d.holds("has-endless-text") {
			callsInInstance++
			if !yield(abi.Passage{Address: fmt.Sprint(callsInInstance), Text: strings.Repeat("word ", 1<<16)}) {
				return
			}
		}
		for _, key := range slices.Sorted(maps.Keys(d.entries)) {
			passage := abi.Passage{Address: key, Text: d.entries[key]}
			switch kindOf(passage.Text) {
			case "repeats-address":
				yield(passage)
			case "invents-address":
				passage.Address = nowhere
			case "varies-text":
				callsInInstance++
				passage.Text = fmt.Sprint(callsInInstance)
			}
			yield(passage)
		}
	}
}

// nowhere is the one address that names nothing.
const nowhere = "?"
