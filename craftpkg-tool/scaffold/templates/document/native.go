package main

import (
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// nativeVersion goes up whenever older boards need migrating.
const nativeVersion = 1

// stored is a board's native bytes: {"version": 1, "cards": [{"id": …, "title": …, "column": …, "added_by": …}]}.
type stored struct {
	version int64
	cards   []card
}

func open(native []byte) (guest.Document, error) { return openBoard(native) }

func openBoard(native []byte) (*board, error) {
	if len(native) == 0 {
		return newBoard(), nil
	}
	s, err := readStored(native)
	if err != nil {
		return nil, err
	}
	return s.board()
}

// readStored refuses a field that it does not know, which a snapshot would lose.
func readStored(native []byte) (s stored, err error) {
	r := jsonio.NewReader(native)
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "version":
			s.version = r.Int(1, nativeVersion)
		case "cards":
			for r.Array(); r.Element(); {
				s.cards = append(s.cards, readCard(r))
				if len(s.cards) > maxCards {
					r.Fail("a board holds at most %d cards", maxCards)
				}
			}
		default:
			r.FailUnknown()
		}
	}
	return s, r.End()
}

func readCard(r *jsonio.Reader) (c card) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "id":
			c.id = r.String()
		case "title":
			c.title = r.String()
		case "column":
			c.column = r.String()
		case "added_by":
			c.addedBy = r.String()
		default:
			r.FailUnknown()
		}
	}
	return c
}

func (s stored) board() (*board, error) {
	if s.version != nativeVersion {
		return nil, abi.Refuse(abi.Invalid, "the board's version must be %d", nativeVersion)
	}
	b := newBoard()
	for _, c := range s.cards {
		if err := b.add(c, maxCards); err != nil {
			return nil, fmt.Errorf("card %.64q: %w", c.id, err)
		}
	}
	return b, nil
}

func (b *board) Snapshot(native *jsonio.Writer) {
	native.BeginObject()
	native.Key("version").Int(nativeVersion)
	writeCards(native.Key("cards"), b.all(), nil)
	native.EndObject()
}

// writeCards also writes any name that it is given for whoever added a card. A snapshot gives it none.
func writeCards(w *jsonio.Writer, cards []card, names map[string]string) {
	w.BeginArray()
	for _, c := range cards {
		w.BeginObject()
		w.Key("id").String(c.id)
		w.Key("title").String(c.title)
		w.Key("column").String(c.column)
		w.Key("added_by").String(c.addedBy)
		if name := names[c.addedBy]; name != "" {
			w.Key("added_by_name").String(name)
		}
		w.EndObject()
	}
	w.EndArray()
}
