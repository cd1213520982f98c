package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// version is one state of a document that several people write.
type version struct {
	native []byte
	marks  homes
	// logged is the batch that made it, as it ran, and applied what that did.
	logged  Step
	applied abi.Applied
}

// merger plays the host. The trial's document is the head, and writer holds what a step's author saw.
type merger struct {
	*trial
	writer   *document
	versions []version
}

// checkRebase sends each step from an older version, and compares what it does on the head with what it did there.
func checkRebase(t *trial) error {
	writer, err := t.subject.blank()
	if err != nil {
		return err
	}
	defer writer.Close()
	m := &merger{trial: t, writer: writer, versions: []version{{native: t.snapshot()}}}
	err = t.each(func(step Step, _, _ outcome) error {
		err := m.merge(step)
		if writer.fault != nil {
			return writer.fault
		}
		return err
	})
	if err != nil {
		return err
	}
	writer.open(nil)
	for _, v := range m.versions[1:] {
		writer.advance(v.logged)
	}
	return prefix("when the rebased batches are replayed", same("the snapshot", writer.snapshot(), t.snapshot()))
}

func (m *merger) merge(step Step) error {
	last := len(m.versions) - 1
	first := max(0, last-step.Behind)
	base, head := m.versions[first], m.versions[last]
	var changes []abi.Change
	for number := first + 1; number <= last; number++ {
		applied := m.versions[number].applied
		changes = append(changes, abi.Change{Version: int64(number), Moves: applied.Moves, Written: applied.Written})
	}

	m.writer.open(head.native)
	m.writer.rebase(step, changes) // The reply must not depend on how often the engine was asked.
	reopened := m.writer.rebase(step, changes)
	rebased := m.rebase(step, changes)
	if err := same("the snapshot", m.snapshot(), head.native); err != nil {
		return prefix("after the last batch is rebased", err)
	}
	if err := same("the reply to rebase", encode(reopened), encode(rebased)); err != nil {
		return prefix("in another instance", err)
	}

	m.writer.open(base.native)
	meant, accepted := m.writer.commit(step, base, m.newMarks(step))
	if !accepted {
		return nil // Its author meant nothing that the base allows.
	}
	m.writer.open(base.native)
	if err := m.rebasesToItself(step, meant); err != nil {
		return err
	}
	if err := m.allowed(step, rebased); err != nil || rebased.Commands == nil {
		return err
	}

	logged := step
	logged.Commands = rebased.Commands
	done, accepted := m.commit(logged, head, m.newMarks(step))
	if !accepted {
		return nil // The author is told, as of a clash.
	}
	if !done.applied.Empty() {
		m.versions = append(m.versions, done)
	}
	if len(changes) > 0 {
		m.cases++
	}
	m.writer.open(base.native)
	merged := merge{m, base, head, meant, done, changes}
	return prefix(fmt.Sprintf("the last batch is rebased to %.600s", encode(logged.Commands)), merged.check())
}

// rebased is a reply to rebase. It has one of the three.
type rebased struct {
	Commands []json.RawMessage
	Clashes  []abi.Clash
	Refusal  *abi.Refusal
}

func (d *document) rebase(step Step, changes []abi.Change) rebased {
	commands, clashes, err := d.Rebase(step.actor(), changes, encode(step.Commands))
	reply := rebased{Clashes: clashes, Refusal: d.refused(err)}
	if err == nil && len(clashes) == 0 {
		d.must("reading the rebased commands", json.Unmarshal(commands, &reply.Commands))
	}
	return reply
}

// commit applies a step to the open document, which is that version, as a host does.
func (d *document) commit(step Step, on version, newMarks []string) (_ version, accepted bool) {
	applied, err := d.apply(step)
	if err != nil {
		_ = d.refused(err)
		return version{}, false
	}
	if applied.Empty() {
		d.must("rolling back", d.Rollback())
	}
	marks := d.track(on.marks, applied, newMarks)
	return version{native: d.snapshot(), marks: marks, logged: step, applied: applied}, true
}

func (m *merger) rebasesToItself(step Step, meant version) error {
	reply := m.writer.rebase(step, nil)
	if reply.Refusal != nil {
		return fmt.Errorf("with no changes, rebase refuses the last batch, which apply accepts: %w", reply.Refusal)
	}
	step.Commands = reply.Commands
	m.writer.advance(step)
	when := fmt.Sprintf("with no changes, the last batch is rebased to %.600s", encode(step.Commands))
	return prefix(when, same("and the snapshot", m.writer.snapshot(), meant.native))
}

// allowed checks the reply for a batch that its base accepts.
func (m *merger) allowed(step Step, reply rebased) error {
	if reply.Refusal != nil && reply.Refusal.Code != abi.TooLarge && !m.headRefuses(step, reply.Refusal.Code) {
		return fmt.Errorf("rebase refuses the last batch, and reports no clash: %w", reply.Refusal)
	}
	for _, clash := range reply.Clashes {
		if clash.Command >= len(step.Commands) {
			return fmt.Errorf("a clash names command %d, which the last batch does not have", clash.Command)
		}
	}
	held := rightsFor(m.manifest, step.Commands)
	for _, right := range rightsFor(m.manifest, reply.Commands) {
		if !slices.Contains(held, right) {
			return fmt.Errorf("the last batch is rebased to %.600s, which needs the right %s",
				encode(reply.Commands), right)
		}
	}
	return nil
}

// headRefuses reports whether apply would tell the author the same, as it does once a sheet is protected.
func (m *merger) headRefuses(step Step, code abi.RefusalCode) bool {
	m.writer.open(m.snapshot())
	_, err := m.writer.apply(step)
	refusal := m.writer.refused(err)
	return refusal != nil && refusal.Code == code
}

// merge is one accepted batch. It made meant from base, and done from head. The writer holds base.
type merge struct {
	*merger
	base, head, meant, done version
	changes                 []abi.Change
}

func (m merge) check() error {
	for _, mark := range sortedKeys(m.meant.marks) {
		if _, isOld := m.base.marks[mark]; !isOld {
			if err := m.lands(mark); err != nil {
				return err
			}
		}
	}
	for _, mark := range sortedKeys(m.base.marks) {
		home, isOnHead := m.head.marks[mark]
		_, spared := m.meant.marks[mark]
		_, stays := m.done.marks[mark]
		switch {
		case !isOnHead || spared == stays:
		case spared:
			return fmt.Errorf("which destroys %q at %s, though on its base it does not", mark, encode(home))
		default:
			return fmt.Errorf("which leaves %q at %s, though on its base it does not", mark, encode(home))
		}
	}
	return m.keepsAim()
}

// lands checks that a mark which the batch puts somewhere ends where the changes carried that place.
func (m merge) lands(mark string) error {
	if !bytes.Contains(m.done.native, []byte(mark)) {
		return fmt.Errorf("which loses %q without a clash", mark)
	}
	home := m.meant.marks[mark]
	// The batch names a place that it makes itself, or after moving it, in terms that the changes do not share.
	if len(m.meant.applied.Moves) > 0 || string(m.writer.value(home)) == "null" {
		return nil
	}
	var moves []abi.Move
	for _, change := range m.changes {
		moves = append(moves, change.Moves...)
	}
	if len(abi.Carry([]abi.Region{home}, moves)) == 0 {
		return fmt.Errorf("with no clash, though %s, where it put %q on its base, is gone", encode(home), mark)
	}
	now, known := carryHome(home, append(moves, m.done.applied.Moves...))
	if known && !m.shows(now, mark) {
		return fmt.Errorf("which does not put %q at %s, where %s of its base now is", mark, encode(now), encode(home))
	}
	return nil
}

// keepsAim covers commands that hold no mark. What a command reaches can depend on the content, so some part is enough.
func (m merge) keepsAim() error {
	meant, done := m.meant.applied, m.done.applied
	if len(meant.Moves)+len(done.Moves) > 0 {
		return nil
	}
	aims := slices.Concat(meant.Written, meant.Aimed)
	for _, change := range m.changes {
		isWritten := func(aim abi.Region) bool { return meets(change.Written, aim) }
		aims = slices.DeleteFunc(abi.Carry(aims, change.Moves), isWritten)
	}
	reached := slices.Concat(done.Written, done.Aimed)
	if len(aims) > 0 && len(done.Written) > 0 && !meets(reached, aims...) {
		return fmt.Errorf("which writes %.300s, though what it aimed at is now %.300s",
			encode(done.Written), encode(aims))
	}
	return nil
}
