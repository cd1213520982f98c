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

type document struct {
	entries, attachments map[string]string
	size                 int64

	now     abi.Moment
	applied abi.Applied
	undo    []func()
}

func newDocument() *document {
	const emptySize = len(`{"version":1,"entries":{},"attachments":{}}`)
	return &document{entries: map[string]string{}, attachments: map[string]string{}, size: int64(emptySize)}
}

func (d *document) read(r *jsonio.Reader, into map[string]string) {
	for r.Object(); r.Member(); {
		key := string(r.Key())
		if err := d.put(into, key, r.String()); err != nil {
			r.Fail("%v", err)
		}
	}
	d.Begin(abi.Moment{})
}

func memberSize(key, value string) int64 {
	var member jsonio.Writer
	member.Key(key).String(value)
	return int64(len(member.Buffer) + len(","))
}

func (d *document) put(into map[string]string, key, value string) error {
	if key == "" || len(key) > abi.MaxScopeBytes {
		return abi.Refuse(abi.Invalid, "a key has 1 to %d bytes", abi.MaxScopeBytes)
	}
	old, existed := into[key]
	if existed && old == value {
		d.applied.Aimed = append(d.applied.Aimed, abi.Region{Scope: key})
		d.applied.Result = []byte(`{"same":true}`)
		return nil
	}
	size := d.size
	d.undo = append(d.undo, func() {
		if into[key], d.size = old, size; !existed {
			delete(into, key)
		}
	})
	if d.size += memberSize(key, value); existed {
		d.size -= memberSize(key, old)
	}
	into[key] = value
	d.applied.Written = append(d.applied.Written, abi.Region{Scope: key})
	return nil
}

func (d *document) Begin(now abi.Moment) { d.now, d.applied, d.undo = now, abi.Applied{}, nil }

func (d *document) Run(command *guest.Args) error {
	into, value := d.entries, ""
	switch command.Kind {
	case "set":
		value = command.String("text")
	case "stamp":
		value = fmt.Sprintf("%d %d", d.now.Time, d.now.Seed)
	case "attach":
		into, value = d.attachments, command.String("blob")
		d.applied.Blobs = append(d.applied.Blobs, value)
	case "misbehave":
		return misbehave(command.String("how"))
	default:
		return abi.Refuse(abi.Invalid, "there is no such command")
	}
	key := command.String("key")
	if err := command.Err(); err != nil {
		return err
	}
	return d.put(into, key, value)
}

func (d *document) Finish() (abi.Applied, error) {
	d.applied.Size = d.size
	return d.applied, nil
}

func (d *document) Rollback() {
	for _, undo := range slices.Backward(d.undo) {
		undo()
	}
	d.undo = nil
}

func (d *document) Query(query *guest.Args, answer *jsonio.Writer) error {
	answer.BeginObject()
	switch query.Kind {
	case "get":
		d.writeEntry(answer.Key("text"), query.String("key"))
	case abi.QueryConcealed:
		answer.Key("notes").Strings(slices.DeleteFunc(sortedKeys(d.entries), isDrawn))
	case abi.QueryRegions:
		guest.WriteRegions(answer.Key("regions"), []abi.Region{{Scope: query.String("address")}})
	case abi.QueryValue:
		key := query.Region("region").Scope
		answer.Key("address").String(key)
		d.writeEntry(answer.Key("value"), key)
	default:
		return abi.Refuse(abi.Invalid, "there is no such query")
	}
	answer.EndObject()
	return nil
}

func (d *document) writeEntry(w *jsonio.Writer, key string) {
	if text, found := d.entries[key]; found {
		w.String(text)
	} else {
		w.Null()
	}
}

func sortedKeys(values map[string]string) []string { return slices.Sorted(maps.Keys(values)) }

func writeSorted(w *jsonio.Writer, values map[string]string) {
	w.BeginObject()
	for _, key := range sortedKeys(values) {
		w.Key(key).String(values[key])
	}
	w.EndObject()
}

func (d *document) Snapshot(native *jsonio.Writer) {
	native.BeginObject()
	native.Key("version").Int(1)
	writeSorted(native.Key("entries"), d.entries)
	if len(d.attachments) > 0 {
		writeSorted(native.Key("attachments"), d.attachments)
	}
	native.EndObject()
}

func (d *document) Blobs() []string { return slices.Compact(slices.Sorted(maps.Values(d.attachments))) }

// Export writes a line of KEY=TEXT for each entry. The option attachments=yes adds each attachment's content.
func (d *document) Export(request abi.Conversion, blobs guest.Blobs) (file []byte, notes []abi.Note, err error) {
	for _, key := range sortedKeys(d.entries) {
		file = fmt.Appendf(file, "%s=%s\n", key, d.entries[key])
	}
	if request.Options["attachments"] != "yes" {
		return file, nil, nil
	}
	for _, key := range sortedKeys(d.attachments) {
		file = fmt.Appendf(file, "[%s]\n%s\n", key, blobs[d.attachments[key]])
	}
	return file, nil, blobs.Require(d.Blobs())
}

func (d *document) Render() (abi.Node, error) {
	root := abi.Element("div")
	if how, found := d.entries["_misbehave"]; found {
		return root, misbehave(how)
	}
	for _, key := range sortedKeys(d.entries) {
		if isDrawn(key) {
			root.Children = append(root.Children, abi.Element("p", abi.Text(key+": "+d.entries[key])))
		}
	}
	return root, nil
}

func (d *document) Passages(from string) iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		for _, key := range sortedKeys(d.entries) {
			if key >= from && !yield(abi.Passage{Address: key, Text: d.entries[key]}) {
				return
			}
		}
	}
}

func isDrawn(key string) bool { return !strings.HasPrefix(key, "_") }

func (d *document) Clean(abi.Moment, guest.Blobs) (guest.Document, error) {
	if text, found := d.entries["_stubborn"]; found {
		return nil, abi.Refuse(abi.Unsupported, "%q cannot be taken out", text)
	}
	maps.DeleteFunc(d.entries, func(key, _ string) bool { return !isDrawn(key) })
	return d, nil
}

func (d *document) Diff(older []byte) (abi.Node, error) {
	before, err := parse(older)
	if err != nil {
		return abi.Node{}, err
	}
	all := maps.Clone(before.entries)
	maps.Copy(all, d.entries)
	root := abi.Element("div")
	for _, key := range sortedKeys(all) {
		if was, is := before.entries[key], d.entries[key]; was != is {
			root.Children = append(root.Children,
				abi.Element("p", abi.Text(key+": "), abi.Element("del", abi.Text(was)), abi.Element("ins", abi.Text(is))))
		}
	}
	return root, nil
}
