package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

const unknownName = "craftpkg-test-unknown"

var (
	unknownCommand = json.RawMessage(withKind(unknownName, nil))
	deeplyNested   = bytes.Repeat([]byte("["), 50_000)
	// malformed is wrong as native bytes, as a batch, as a query and as a payload.
	malformed = [][]byte{[]byte("not JSON"), []byte("{"), []byte("\xff\xfe\x00"), deeplyNested}
)

func checkBadInput(t *trial) error {
	spoiled := map[string]bool{}
	err := t.each(func(step Step, _, after outcome) error {
		if len(step.Commands) == 1 && after.refusal == nil {
			fields := decode(step.Commands[0]).(map[string]any)
			kind := fields["kind"].(string)
			delete(fields, "kind")
			if shape := fmt.Sprint(kind, sortedKeys(fields)); !spoiled[shape] {
				spoiled[shape] = true
				if err := t.refusesSpoiled(step, kind, fields); err != nil {
					return err
				}
			}
		}
		t.advance(step)
		return nil
	})
	if err != nil {
		return err
	}
	return t.refusesMalformed()
}

// refusesSpoiled breaks a command where the whole one is accepted, so that the break is the only reason to refuse it.
func (t *trial) refusesSpoiled(step Step, kind string, fields map[string]any) error {
	command := t.subject.commands[slices.IndexFunc(t.subject.commands, func(o operation) bool { return o.kind == kind })]
	for _, wrong := range command.spoil(fields) {
		t.cases++
		batch := fmt.Appendf(nil, "[%s]", withKind(kind, wrong))
		if _, err := t.ApplyAs(step.actor(), step.Moment, batch); !isRefusal(err) {
			return notRefused(fmt.Sprintf("in place of the last batch, %s, which breaks its schema,", batch), err)
		}
	}
	return nil
}

func notRefused(what string, err error) error {
	if err == nil {
		return fmt.Errorf("%s is accepted", what)
	}
	return fmt.Errorf("%s is not refused: %w", what, err)
}

// spoil returns the ways to drop a member, give it another type, or add one, that the schema does not accept.
func (o operation) spoil(value any) (wrong []any) {
	object, ok := value.(map[string]any)
	if !ok {
		return nil
	}
	try := func(change func(map[string]any)) {
		changed := maps.Clone(object)
		change(changed)
		if o.schema.Validate(changed) != nil {
			wrong = append(wrong, changed)
		}
	}
	try(func(changed map[string]any) { changed[unknownName] = true })
	for _, name := range sortedKeys(object) {
		try(func(changed map[string]any) { delete(changed, name) })
		var other any = []any{true}
		if _, isList := object[name].([]any); isList {
			other = true
		}
		try(func(changed map[string]any) { changed[name] = other })
	}
	return wrong
}

func (t *trial) refusesMalformed() error {
	native := t.snapshot()
	natives, batches, queries := malformed, malformed, malformed
	if trimmed := bytes.TrimSpace(native); len(trimmed) > 1 {
		natives = append(natives, trimmed[:len(trimmed)-1], slices.Concat(native, []byte(" x")))
	}
	batches = append(batches, []byte("{}"), []byte("[1]"), []byte("[{}]"), []byte(`[{"kind":1}]`), fmt.Appendf(nil, "[%s]", unknownCommand))
	queries = append(queries, []byte("[]"), []byte("{}"), unknownCommand)
	for _, each := range []struct {
		call   abi.Call
		inputs [][]byte
		send   func([]byte) error
	}{
		{abi.Open, natives, func(input []byte) error { _, err := t.Open(input); return err }},
		{abi.Migrate, malformed, func(input []byte) error {
			_, err := t.Migrate(abi.Migration{From: t.manifest.Version}, input, noBlob)
			return err
		}},
		{abi.Diff, natives, func(input []byte) error { _, err := t.Diff(input); return err }},
		{abi.Apply, batches, func(input []byte) error { _, err := t.ApplyAs(nil, abi.Moment{}, input); return err }},
		{abi.Query, queries, func(input []byte) error { _, err := t.QueryAs(nil, input); return err }},
	} {
		if !t.manifest.Has(each.call) {
			continue
		}
		for _, input := range each.inputs {
			t.cases++
			what := fmt.Sprintf("%s with %#.200q", each.call, input)
			if err := each.send(input); !isRefusal(err) {
				return notRefused(what, err)
			}
			if err := same("the snapshot", t.snapshot(), native); err != nil {
				return prefix("after "+what+" is refused", err)
			}
		}
	}
	return nil
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*abi.Refusal](err)
	return refused
}
