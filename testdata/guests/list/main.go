// This guest is a list of rows that move. Each row is a box in the scope "rows", and its address is its number.
package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

func init() { guest.Register(guest.Application{Open: open, Import: importText}) }

func main() {}

const lastRow = 1000

type row struct{ Text, By string }

type list struct {
	rows, before []row
	applied      abi.Applied
}

func open(native []byte) (guest.Document, error) {
	l := &list{}
	if len(native) == 0 {
		return l, nil
	}
	return l, json.Unmarshal(native, &l.rows)
}

func importText(_ abi.Conversion, file []byte, _ guest.Blobs) (guest.Document, []abi.Note, error) {
	l := &list{}
	for _, text := range strings.Fields(string(file)) {
		l.rows = append(l.rows, row{Text: text})
	}
	return l, nil, nil
}

func rows(first, last int) abi.Region {
	return abi.Region{Scope: "rows", Box: &abi.Box{int32(first), 0, int32(last), 0}}
}

func (l *list) Begin(abi.Moment) { l.before, l.applied = slices.Clone(l.rows), abi.Applied{} }

func (l *list) Run(command *guest.Args) error {
	at, written := command.Int("row", 0, len(l.rows)-1), row{By: command.Actor.ID}
	if command.Has("text") {
		written.Text = command.String("text")
	}
	if err := command.Err(); err != nil {
		return err
	}
	switch command.Kind {
	case "delete":
		l.rows = slices.Delete(l.rows, at, at+1)
		l.move(abi.Move{From: rows(at, at)}, abi.Move{From: rows(at+1, lastRow), To: new(rows(at, lastRow-1))})
		return nil
	case "insert":
		l.rows = slices.Insert(l.rows, at, row{})
		l.move(abi.Move{From: rows(at, lastRow-1), To: new(rows(at+1, lastRow))})
	case "approve":
		if l.rows[at].By == command.Actor.ID {
			return &abi.Refusal{Code: abi.Forbidden, Message: "you wrote this row", Details: []byte(`{"why":"author"}`)}
		}
		if strings.HasSuffix(l.rows[at].Text, "✓") {
			return abi.Refuse(abi.Conflict, "this row is approved already")
		}
		written = row{Text: l.rows[at].Text + "✓", By: l.rows[at].By}
	}
	l.rows[at] = written
	l.applied.Written = append(l.applied.Written, rows(at, at))
	return l.lieInApply(written.Text)
}

func (l *list) move(moves ...abi.Move) {
	l.applied.Moves = append(l.applied.Moves, moves...)
	l.applied.Written = abi.Carry(l.applied.Written, moves)
}

func (l *list) Finish() (abi.Applied, error) { return l.applied, nil }

func (l *list) Rollback() { l.rows = l.before }

// Rebase is right for a batch that moves rows only with its last command.
func (l *list) Rebase(batch *guest.Rebase) error {
	for command := range batch.Commands() {
		at := command.Int("row", 0, lastRow)
		if now, found := batch.Follow(rows(at, at)); found {
			command.SetInt("row", int(now.Box[0]))
			lieInRebase(batch, command)
			batch.Keep(command)
		}
	}
	return nil
}

func (l *list) Query(query *guest.Args, answer *jsonio.Writer) error {
	var value any
	switch query.Kind {
	case "actor":
		value = query.Actor
	case "authors":
		names, err := l.authors()
		if err != nil {
			return err
		}
		value = names
	case "file":
		files, err := guest.Files(query.String("path"))
		if err != nil {
			return err
		}
		value = string(files[0])
	case abi.QueryRegions:
		first, last, isRange := strings.Cut(query.String("address"), ":")
		if !isRange {
			last = first
		}
		top, _ := strconv.Atoi(first)
		bottom, _ := strconv.Atoi(last)
		value = map[string]any{"regions": []abi.Region{rows(top, bottom)}}
	case abi.QueryValue:
		at := int(query.Region("region").Box[0])
		value = map[string]any{"address": strconv.Itoa(at), "value": l.rows[at].Text}
	}
	encoded, err := json.Marshal(value)
	answer.Raw(encoded)
	return err
}

func (l *list) authors() (names []string, err error) {
	var ids []string
	for _, r := range l.rows {
		ids = append(ids, r.By)
	}
	byID, err := guest.Names(ids...)
	for _, id := range ids {
		names = append(names, byID[id])
	}
	return names, err
}

func (l *list) Snapshot(native *jsonio.Writer) {
	encoded, _ := json.Marshal(append([]row{}, l.rows...))
	native.Raw(encoded)
}

func (l *list) text() string {
	var texts []string
	for _, r := range l.rows {
		texts = append(texts, r.Text)
	}
	return strings.Join(texts, " ")
}

func (l *list) Export(abi.Conversion, guest.Blobs) ([]byte, []abi.Note, error) {
	return []byte(l.text()), nil, nil
}

func (l *list) Render() (abi.Node, error) {
	names, err := l.authors()
	return abi.Element("p", abi.Text(l.text()+" by "+strings.Join(names, ","))), err
}

// Diff shows each row that is new, with the one before it.
func (l *list) Diff(older []byte) (abi.Node, error) {
	var before []row
	err := json.Unmarshal(older, &before)
	root := abi.Element("div")
	for i, r := range l.rows {
		if !slices.Contains(before, r) {
			root.Children = append(root.Children, abi.Element("p", abi.Text(r.Text+" after "+l.rows[max(i-1, 0)].Text)))
		}
	}
	return root, err
}
