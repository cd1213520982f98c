package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

// The entries whose keys are numbers are the rows of one scope. A command with a row puts its text there,
// unless its kind is one that inserts, deletes or stamps a row.
const (
	rowScope = "#"
	lastRow  = 200
)

func rows(first, last int) abi.Region {
	return abi.Region{Scope: rowScope, Box: &abi.Box{int32(first), 0, int32(last), 0}}
}

func (d *document) runOnRow(command *guest.Args) error {
	row, text := command.Int("row", 0, lastRow-2), command.String("text")
	written := rows(row, row)
	switch command.Kind {
	case "insert":
		d.shift(row, 1)
		d.report(abi.Move{From: rows(row, lastRow-1), To: new(rows(row+1, lastRow))})
	case "misreports-move":
		d.shift(row, 1)
		d.report(abi.Move{From: rows(row, lastRow-2), To: new(rows(row+2, lastRow))})
	case "moves-by-writing":
		d.shift(row, 1)
		written.Box = nil
	case "delete", "deletes-in-place":
		delete(d.entries, strconv.Itoa(row))
		d.shift(row+1, -1)
		d.report(abi.Move{From: written}, abi.Move{From: rows(row+1, lastRow), To: new(rows(row, lastRow-1))})
		return nil
	case "stamps-in-place":
		text = d.entries[strconv.Itoa(row)] // It keeps what the row holds, so the suite cannot put a mark with it.
	case "counts-rebases":
		text += fmt.Sprint(" ", min(d.rebases, 1))
	}
	d.entries[strconv.Itoa(row)] = command.Kind + " " + text
	d.written = append(d.written, written)
	return nil
}

func (d *document) report(moves ...abi.Move) {
	d.moves = append(d.moves, moves...)
	d.written = abi.Carry(d.written, moves)
}

func (d *document) shift(first, by int) {
	moved := map[string]string{}
	for key, entry := range d.entries {
		if row, err := strconv.Atoi(key); err == nil && row >= first {
			key = strconv.Itoa(row + by)
		}
		moved[key] = entry
	}
	d.entries = moved
}

// Rebase merges only batches of one command, since a later one's row counts after the moves of those before it.
func (d *document) Rebase(batch *guest.Rebase) error {
	count := 0
	for command := range batch.Commands() {
		count++
		switch {
		case len(batch.Changes) > 0 && count > 1:
			batch.Clash(abi.Clash{Version: batch.Changes[0].Version, Message: "the batch is too long"})
		case !command.Has("row"):
			batch.Follow(abi.Region{Scope: command.String("key")})
			batch.Keep(command)
		default:
			if err := d.rebaseRow(batch, command); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *document) rebaseRow(batch *guest.Rebase, command *guest.Args) error {
	row, late := command.Int("row", 0, lastRow), len(batch.Changes) > 0
	switch kind := command.Kind; {
	case strings.HasSuffix(kind, "-in-place") && !isGone(row, batch.Changes),
		kind == "ignores-removal" && isGone(row, batch.Changes):
		batch.Keep(command)
		return nil
	case kind == "drops-command" && late:
		return nil
	case kind == "refuses-rebase" && late:
		return errors.New("not today")
	case kind == "clashes-elsewhere" && late:
		for range batch.Commands() { // This leaves the count past the last command.
		}
		batch.Clash(abi.Clash{Version: batch.Changes[0].Version, Message: "something clashes"})
	case kind == "raises-right" && late:
		command.SetString("kind", "approve")
	case kind == "rewrites-needlessly" && !late:
		command.SetString("text", "another")
	case kind == "writes-in-rebase":
		d.entries["rebased"] = "set yes"
	case kind == "varies-in-rebase":
		callsInInstance++
		command.SetString("text", fmt.Sprint(callsInInstance))
	case kind == "counts-rebases" && late:
		d.rebases++
	}
	now, _ := batch.Follow(rows(row, row))
	command.SetInt("row", int(now.Box[0]))
	batch.Keep(command)
	return nil
}

func isGone(row int, changes []abi.Change) bool {
	regions := []abi.Region{rows(row, row)}
	for _, change := range changes {
		regions = abi.Carry(regions, change.Moves)
	}
	return len(regions) == 0
}
