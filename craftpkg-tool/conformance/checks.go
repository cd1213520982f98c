package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// checkBudgets only counts: the plain run has made the calls.
func checkBudgets(t *trial) error {
	t.cases = len(t.plain)
	return nil
}

// checkDeterminism plays the script on a used instance. Two new ones could not differ, since the sandbox has no real clock or chance.
func checkDeterminism(t *trial) error {
	t.finish()
	t.open(nil)
	return t.each(func(step Step, _, after outcome) error {
		t.cases++
		return t.play(step).differs(after, "when an instance runs these steps, opens a blank document and runs them again")
	})
}

func checkReopen(t *trial) error {
	return t.each(func(step Step, before, after outcome) error {
		t.cases++
		fresh, err := t.subject.blank()
		if err != nil {
			return err
		}
		t.Close()
		t.document = fresh
		t.open(before.native)
		return t.play(step).differs(after, "when the snapshot is opened before each batch, in a new instance")
	})
}

func checkLossless(t *trial) error {
	if err := t.opensWhole(Step{}, t.plain[0]); err != nil {
		return err
	}
	return t.each(func(step Step, before, after outcome) error {
		if bytes.Equal(before.native, after.native) {
			return nil
		}
		return t.opensWhole(step, after)
	})
}

func (t *trial) opensWhole(step Step, state outcome) error {
	t.cases++
	if !json.Valid(state.native) {
		return errors.New("the snapshot is not JSON")
	}
	t.open(state.native)
	if err := t.observe(step, state).differs(state, "after its snapshot is opened"); err != nil {
		return err
	}
	value := decode(state.native)
	_, err := t.Open(backwards(nil, value))
	t.must("opening its snapshot with white space, and members in another order", err)
	if err := same("the snapshot", encode(decode(t.snapshot())), encode(value)); err != nil {
		return prefix("after its snapshot is opened with members in another order", err)
	}
	if object, ok := value.(map[string]any); ok {
		object[unknownName] = "kept"
		if _, err := t.Open(encode(object)); t.refused(err) == nil && !bytes.Contains(t.snapshot(), []byte(unknownName)) {
			return fmt.Errorf("open accepts a snapshot with the added member %q, and drops it; it must keep it or refuse", unknownName)
		}
	}
	return nil
}

// checkAtomic spoils each batch with a last command that no engine knows.
func checkAtomic(t *trial) error {
	return t.each(func(step Step, before, after outcome) error {
		state, spoiled := t.observe(step, outcome{}), step
		if after.refusal == nil {
			spoiled.Commands = append(slices.Clip(step.Commands), unknownCommand)
		}
		_, err := t.apply(spoiled)
		if t.refused(err) == nil {
			t.open(before.native) // To accept it is a matter for bad-input.
		} else {
			t.cases++
			if err := t.observe(step, state).differs(state, fmt.Sprintf("after %s is refused in place of the last batch", encode(spoiled.Commands))); err != nil {
				return err
			}
		}
		return t.play(step).differs(after, fmt.Sprintf("when each batch is first refused for ending in %s", unknownCommand))
	})
}

func checkRollback(t *trial) error {
	return t.each(func(step Step, _, after outcome) error {
		if after.refusal == nil {
			t.cases++
			state := t.observe(step, outcome{})
			if t.play(step).refusal == nil {
				t.must("rolling back", t.Rollback())
			}
			if err := t.observe(step, state).differs(state, "after the last batch is rolled back"); err != nil {
				return err
			}
		}
		return t.play(step).differs(after, "when each batch is applied, rolled back and applied again")
	})
}

func checkSize(t *trial) error {
	return t.each(func(_ Step, _, after outcome) error {
		if after.refusal != nil {
			return nil
		}
		if t.cases++; after.applied.Size < int64(len(after.native)) {
			return fmt.Errorf("apply reports a size of %d, and the snapshot has %d bytes", after.applied.Size, len(after.native))
		}
		return nil
	})
}
