// Faulty is a sound application of named texts, and a broken one for each check of craftpkg test.
// Every command sets an entry. Most kinds also break a promise as their names say, at once or,
// since the entry keeps the kind, in a later call. The sound ones are set, signs, reads-file, put, insert,
// delete and approve. Native bytes are {"entries":{KEY:"KIND TEXT"},"version":1}.
package main

import (
	"bytes"
	"errors"
	"maps"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

func init() {
	guest.Register(guest.Application{Open: open, Import: importText, Migrate: migrate, Panel: panel})
}

func main() {}

func open(native []byte) (guest.Document, error) {
	holds := func(kind string) bool { return bytes.Contains(native, []byte(kind)) }
	doc := &document{entries: map[string]string{}}
	if len(native) == 0 {
		return doc, nil
	}
	if holds("needs-order") && !bytes.HasPrefix(native, []byte(`{"entries"`)) {
		return nil, errors.New("the entries must come first")
	}
	r := jsonio.NewReader(native)
	for r.Object(); r.Member(); {
		switch name := string(r.Key()); {
		case name == "version":
			r.Int(1, 1)
		case name == "entries":
			for r.Object(); r.Member(); {
				key := string(r.Key())
				doc.entries[key] = r.String()
			}
		case holds("drops-unknown"):
			r.Raw()
		default:
			r.FailUnknown()
		}
	}
	maps.DeleteFunc(doc.entries, func(_, text string) bool { return kindOf(text) == "is-lost-on-open" })
	if err := r.End(); err != nil && (!holds("opens-anything") || holds("unknown")) {
		return nil, err
	}
	return doc, nil
}

func importText(_ abi.Conversion, file []byte, _ guest.Blobs) (guest.Document, []abi.Note, error) {
	if bytes.Contains(file, []byte("spoils-export")) {
		return nil, nil, errors.New("this is not a file of entries")
	}
	return &document{entries: map[string]string{"file": "set " + string(file)}}, nil, nil
}

func migrate(_ abi.Migration, native []byte) (guest.Document, []abi.Note, error) {
	if bytes.Contains(native, []byte("blocks-migration")) {
		return nil, nil, errors.New("this entry is no longer known")
	}
	doc, err := open(native)
	return doc, nil, err
}

func panel(kind string, payload []byte) (abi.Node, error) {
	r, node := jsonio.NewReader(payload), abi.Element("p")
	for r.Object(); r.Member(); {
		if string(r.Key()) != "text" {
			r.FailUnknown()
		}
		node.Children = append(node.Children, abi.Text(r.String()))
	}
	if node.Children == nil {
		r.Fail("the text is missing")
	}
	switch kind {
	case "draws-link":
		node = abi.Element("a", node).With("href", "https://example.com/")
	case "draws-anything":
		return node, nil
	}
	return node, r.End()
}
