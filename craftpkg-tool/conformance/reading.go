package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/crafthost/crafthost/abi"
)

// A reading is a call that someone who may not write can cause.
type reading struct {
	what string
	read func() ([]byte, error)
}

// readings lists a step's queries and, since they are slow, the other calls only at the script's end.
func (t *trial) readings(step Step) (readings []reading) {
	for _, query := range step.Queries {
		ask := func() ([]byte, error) { return t.QueryAs(step.actor(), query) }
		readings = append(readings, reading{"the query " + string(query), ask})
	}
	if t.played < len(t.script) {
		return readings
	}
	// The sandbox refuses those that the package does not declare.
	readings = append(readings,
		reading{"render", func() ([]byte, error) { return t.Render(abi.Rendering{}, nil) }},
		reading{"diff", func() ([]byte, error) { return t.Diff(t.plain[0].native) }},
		reading{"text", func() ([]byte, error) {
			passages, _, err := t.Passages("")
			return encode(passages), err
		}})
	for _, format := range t.manifest.Formats {
		if format.Export {
			readings = append(readings, reading{"the export as " + format.ID, func() ([]byte, error) {
				file, _, err := t.Export(abi.Conversion{Moment: step.Moment, Format: format.ID}, noBlob)
				return file, err
			}})
		}
	}
	return readings
}

// checkReadOnly matters to rights and to governed documents: the host guards only the calls that should write.
func checkReadOnly(t *trial) error {
	return t.each(func(step Step, _, _ outcome) error {
		t.advance(step)
		native := t.snapshot()
		for _, r := range t.readings(step) {
			t.cases++
			_, _ = r.read() // A fault is for the call's own check to report.
			after, err := t.Snapshot()
			if err != nil {
				return errStop
			}
			if err := same("the snapshot", after, native); err != nil {
				return prefix("after "+r.what, err)
			}
		}
		return nil
	})
}

var namePattern = regexp.MustCompile(`Name[0-9]+Given`)

// checkNames gives the actors new names for each call, so that one which the engine kept can be told.
func checkNames(t *trial) error {
	calls := 0
	name := func() []byte { return fmt.Appendf(nil, "Name%dGiven", calls) }
	t.SetNames(func(string) ([]byte, error) {
		t.cases++
		return name(), nil
	})
	return t.each(func(step Step, _, _ outcome) error {
		t.advance(step)
		if namePattern.Match(t.snapshot()) {
			return errors.New("the snapshot holds an actor's name, which then cannot be erased; store the id")
		}
		for _, r := range t.readings(step) {
			for range 2 {
				calls++
				given := t.cases
				output, err := r.read()
				if err != nil && !isRefusal(err) {
					if t.cases == given {
						return errStop
					}
					return fmt.Errorf("%s, once it has the names: %w", r.what, err)
				}
				for _, shown := range namePattern.FindAll(output, -1) {
					if !bytes.Equal(shown, name()) {
						return fmt.Errorf("%s shows a name that was given for an earlier call", r.what)
					}
				}
			}
		}
		return nil
	})
}

// maxPages is far more than the text of a script's document can fill.
const maxPages = 32

func checkText(t *trial) error {
	native := t.finish()
	passages, err := t.passages()
	if err != nil {
		return err
	}
	t.cases += len(passages)
	seen := map[string]bool{}
	for _, passage := range passages {
		if seen[passage.Address] {
			return fmt.Errorf("two passages have the address %q", passage.Address)
		}
		seen[passage.Address] = true
		if len(t.named(passage.Address)) == 0 {
			return fmt.Errorf("the regions query does not know %q, which is a passage's address", passage.Address)
		}
	}
	t.open(native)
	again, err := t.passages()
	if err != nil {
		return err
	}
	return prefix("after the document is reopened", same("its text", encode(again), encode(passages)))
}

func (d *document) passages() (all []abi.Passage, _ error) {
	from := ""
	for range maxPages {
		page, next, err := d.Passages(from)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		if next == "" {
			return all, nil
		}
		from = next
	}
	return nil, fmt.Errorf("the text has not ended after %d pages", maxPages)
}
