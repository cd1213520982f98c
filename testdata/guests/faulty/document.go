package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// These outlast a document.
var (
	callsInInstance int
	hoard           [][]byte
)

type document struct {
	entries, before map[string]string
	written         []abi.Region
	moves           []abi.Move
	result          []byte
	finished        bool
	// name is the last that a query was given, and actor the last who sent a command.
	name, actor            string
	rebases                int
	sinceOpen, beforeBatch int
}

func kindOf(entry string) string {
	kind, _, _ := strings.Cut(entry, " ")
	return kind
}

func (d *document) holds(kind string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.entries)), func(entry string) bool { return kindOf(entry) == kind })
}

func (d *document) Begin(abi.Moment) {
	d.before, d.beforeBatch, d.written, d.finished = maps.Clone(d.entries), d.sinceOpen, nil, false
	d.moves, d.result = nil, nil
}

func (d *document) Run(command *guest.Args) error {
	if command.Has("row") {
		return d.runOnRow(command)
	}
	key, text := command.String("key"), ""
	if command.Kind != "takes-anything" || command.Has("text") {
		text = command.String("text")
	}
	if err := command.Err(); err != nil {
		return err
	}
	written := []abi.Region{{Scope: key}}
	switch command.Kind {
	case "loops":
		for {
			callsInInstance++
		}
	case "hoards":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "panics":
		panic("as promised")
	case "refuses":
		return errors.New("not today")
	case "counts-in-instance":
		callsInInstance++
		text = fmt.Sprint(callsInInstance)
	case "counts-since-open":
		d.sinceOpen++
		text = fmt.Sprint(d.sinceOpen)
	case "signs":
		text = command.Actor.ID
		d.result = []byte(`{"signed":true}`)
	case "remembers-actor":
		d.actor = cmp.Or(command.Actor.ID, d.actor)
		text = d.actor
	case "forbids-too-late":
		if !command.Actor.Can(abi.RightManage) {
			d.before[key] = "set in spite of the refusal"
			return abi.Refuse(abi.Forbidden, "only a manager may")
		}
	case "varies-details":
		callsInInstance++
		return &abi.Refusal{Code: abi.Conflict, Message: "not now", Details: fmt.Append(nil, callsInInstance)}
	case "varies-result":
		callsInInstance++
		d.result = fmt.Append(nil, callsInInstance)
	case "stores-name":
		text = d.name
	case "reads-file", "reads-missing-file", "writes-before-need":
		greeting, err := d.greet(command.Kind)
		if err != nil {
			return err
		}
		text = greeting
	case "reports-nothing":
		written = nil
	case "reports-elsewhere":
		written[0].Scope = "elsewhere"
	}
	d.entries[key], d.written = command.Kind+" "+text, append(d.written, written...)
	return nil
}

func (d *document) greet(kind string) (string, error) {
	path := "words/greeting.txt"
	if kind == "reads-missing-file" {
		path = "words/farewell.txt"
	}
	files, err := guest.Files(path)
	if err == nil {
		return string(files[0]), nil
	}
	if kind == "writes-before-need" {
		d.before["asked"] = "set yes"
	}
	return "", err
}

func (d *document) Finish() (abi.Applied, error) {
	applied := abi.Applied{Moves: d.moves, Written: d.written, Result: d.result, Size: int64(len(guest.Snapshot(d)))}
	if d.finished = true; d.holds("understates-size") {
		applied.Size--
	}
	return applied, nil
}

func (d *document) Rollback() {
	if d.finished && d.holds("outlasts-rollback") || !d.finished && d.holds("outlasts-refusal") {
		return
	}
	d.entries, d.sinceOpen = d.before, d.beforeBatch
}

func (d *document) Query(query *guest.Args, answer *jsonio.Writer) error {
	answer.BeginObject()
	switch query.Kind {
	case abi.QueryRegions:
		address := query.String("address")
		if address == nowhere {
			return errors.New("it names nothing")
		}
		guest.WriteRegions(answer.Key("regions"), []abi.Region{{Scope: address}})
	case "owner":
		if err := d.writeOwner(answer); err != nil {
			return err
		}
	case abi.QueryConcealed:
		answer.Key("notes").BeginArray()
		if d.holds("outlasts-cleaning") {
			answer.String("a secret")
		}
		answer.EndArray()
	case abi.QueryValue:
		region := query.Region("region")
		answer.Key("address").String(region.Scope)
		answer.Key("value").String(d.valueOf(region))
	default:
		return errors.New("there is no such query")
	}
	answer.EndObject()
	return nil
}

func (d *document) valueOf(region abi.Region) string {
	if _, err := strconv.Atoi(region.Scope); err == nil {
		return "" // A row's key is no scope.
	}
	if region.Scope != rowScope {
		return d.entries[region.Scope]
	}
	var value strings.Builder
	for _, key := range slices.Sorted(maps.Keys(d.entries)) {
		if row, err := strconv.Atoi(key); err == nil && region.Meets(rows(row, row)) {
			value.WriteString(d.entries[key])
		}
	}
	return value.String()
}

func (d *document) Snapshot(native *jsonio.Writer) {
	native.BeginObject()
	native.Key("entries").BeginObject()
	for _, key := range slices.Sorted(maps.Keys(d.entries)) {
		native.Key(key).String(d.entries[key])
	}
	native.EndObject()
	native.Key("version").Int(1)
	native.EndObject()
}

func (d *document) Export(abi.Conversion, guest.Blobs) ([]byte, []abi.Note, error) {
	file := guest.Snapshot(d)
	if d.holds("exports-noise") {
		callsInInstance++
		file = fmt.Append(file, callsInInstance)
	}
	return file, nil, nil
}

func (d *document) Render() (abi.Node, error) {
	if d.holds("writes-in-render") {
		d.entries["drawn"] = "set yes"
	}
	if d.holds("draws-script") {
		return abi.Element("script"), nil
	}
	return abi.Element("p", abi.Text(string(guest.Snapshot(d)))), nil
}

func (d *document) Clean(abi.Moment, guest.Blobs) (guest.Document, error) { return d, nil }
