package conformance

import (
	"encoding/json"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// textField is a field of a command whose text goes into the document, and shows in a value.
type textField struct {
	command operation
	name    string
}

// findTextFields tries a mark in each text of an example, on a copy of the document in hand.
func (r *recorder) findTextFields(command operation, example any) {
	names := map[string]bool{}
	walk("", example, func(name string, value any) {
		if _, isText := value.(string); isText {
			names[name] = true
		}
	})
	for _, name := range sortedKeys(names) {
		isKnown := func(f textField) bool { return f.command.kind == command.kind && f.name == name }
		fields := withMarks("", example, name, &r.marks)
		if slices.ContainsFunc(r.textFields, isKnown) || command.schema.Validate(fields) != nil {
			continue
		}
		if r.showsMarks(withKind(command.kind, fields)) {
			r.textFields = append(r.textFields, textField{command, name})
		}
	}
}

func (r *recorder) showsMarks(command json.RawMessage) bool {
	doc, err := r.subject.blank()
	if err != nil {
		return false
	}
	defer doc.Close()
	doc.open(r.doc.snapshot())
	step := Step{Moment: abi.Moment{Time: firstTime}, Actor: owner, Commands: []json.RawMessage{command}}
	applied, err := doc.apply(step)
	return err == nil && len(doc.locate(marksIn(command, nil), applied.Written)) > 0
}

// crowded picks the next command of a script that is mostly marks and moves, so that the two meet often.
func (r *recorder) crowded() (command operation, marked string) {
	switch turn := r.random.IntN(10); {
	case turn < 5:
		field := pick(r.random, r.textFields)
		return field.command, field.name
	case turn < 8 && len(r.movers) > 0:
		return pick(r.random, r.movers), ""
	}
	return r.inTurn(), ""
}
