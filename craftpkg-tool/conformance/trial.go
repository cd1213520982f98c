package conformance

import (
	"errors"
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox"
)

// subject is a package that is ready to run.
type subject struct {
	manifest                  *craftpkg.Manifest
	engine                    *sandbox.Engine
	commands, queries, panels []operation
}

func load(box *sandbox.Sandbox, pkg *craftpkg.Package) (*subject, error) {
	s := &subject{manifest: pkg.Manifest}
	var errs [4]error
	s.commands, errs[0] = compile(pkg.Manifest.Commands)
	s.queries, errs[1] = compile(pkg.Manifest.Queries)
	s.panels, errs[2] = compile(pkg.Manifest.Panels)
	s.engine, errs[3] = box.LoadPackage(pkg)
	return s, errors.Join(errs[:]...)
}

// document is an instance whose first fault sticks: later calls fail too, and leave it in place.
type document struct {
	*sandbox.Instance
	manifest *craftpkg.Manifest
	fault    error
}

// blank starts an instance with a blank document. The caller closes it.
func (s *subject) blank() (*document, error) {
	instance, err := s.engine.Instance(sandbox.Live)
	if err != nil {
		return nil, err
	}
	if _, err := instance.Open(nil); err != nil {
		instance.Close()
		return nil, fmt.Errorf("opening a blank document: %w", err)
	}
	return &document{Instance: instance, manifest: s.manifest}, nil
}

// refused returns err if it is a refusal, and keeps any other as the document's fault.
func (d *document) refused(err error) *abi.Refusal {
	refusal, ok := errors.AsType[*abi.Refusal](err)
	if !ok && d.fault == nil {
		d.fault = err
	}
	return refusal
}

// must keeps even a refusal as the document's fault.
func (d *document) must(doing string, err error) {
	if err != nil && d.fault == nil {
		d.fault = fmt.Errorf("%s: %w", doing, err)
	}
}

func (d *document) open(native []byte) {
	_, err := d.Open(native)
	d.must("opening its own snapshot", err)
}

func (d *document) snapshot() []byte {
	if !d.manifest.Has(abi.Snapshot) {
		return nil
	}
	native, err := d.Snapshot()
	d.must("taking a snapshot", err)
	return native
}

// ask returns a query's answer, or its refusal.
func (d *document) ask(actor sandbox.Actor, query []byte) (answer []byte, answered bool) {
	answer, err := d.QueryAs(actor, query)
	if refusal := d.refused(err); refusal != nil {
		return encode(refusal), false
	}
	return answer, err == nil
}

// outcome is all that a step shows of an engine.
type outcome struct {
	applied abi.Applied
	refusal *abi.Refusal
	native  []byte
	answers [][]byte
}

func (d *document) apply(step Step) (abi.Applied, error) {
	return d.ApplyAs(step.actor(), step.Moment, encode(step.Commands))
}

func (d *document) play(step Step) outcome {
	applied, err := d.apply(step)
	return d.observe(step, outcome{applied: applied, refusal: d.refused(err)})
}

// advance applies a step whose outcome is not under test.
func (d *document) advance(step Step) {
	_, err := d.apply(step)
	_ = d.refused(err)
}

// observe reads the document's present state into o.
func (d *document) observe(step Step, o outcome) outcome {
	o.native, o.answers = d.snapshot(), nil
	for _, query := range step.Queries {
		answer, _ := d.ask(step.actor(), query)
		o.answers = append(o.answers, answer)
	}
	return o
}

// differs says where o departs from what is wanted, or returns nil.
func (o outcome) differs(wanted outcome, when string) error {
	o.applied.Size, wanted.applied.Size = 0, 0
	err := same("the refusal", encode(o.refusal), encode(wanted.refusal))
	if err == nil && o.refusal != nil {
		err = same("the refusal's details", o.refusal.Details, wanted.refusal.Details)
	}
	if err == nil {
		err = same("the snapshot", o.native, wanted.native)
	}
	if err == nil {
		err = same("the reply to apply", encode(o.applied), encode(wanted.applied))
	}
	if err == nil {
		err = same("the result", o.applied.Result, wanted.applied.Result)
	}
	for i := 0; err == nil && i < len(o.answers); i++ {
		err = same(fmt.Sprintf("the answer to query %d", i+1), o.answers[i], wanted.answers[i])
	}
	return prefix(when, err)
}

func prefix(when string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s, %w", when, err)
}

// trace is the plain run: the blank document, and then each step's outcome, up to a fault.
func (s *subject) trace(script []Step) plainRun {
	doc, err := s.blank()
	if err != nil {
		return plainRun{fault: err}
	}
	defer doc.Close()
	plain := []outcome{{native: doc.snapshot()}}
	for i := 0; i < len(script) && doc.fault == nil; i++ {
		plain = append(plain, doc.play(script[i]))
	}
	return plainRun{plain, doc.fault}
}

// trial is one check's play of one script, on a document of its own.
type trial struct {
	*document
	subject *subject
	script  []Step
	plain   []outcome
	// played is how many steps have begun, and cases how many times the promise was put to the test.
	played, cases int
}

// plainRun is the outcomes of a trace, and the fault that ended it early.
type plainRun struct {
	outcomes []outcome
	fault    error
}

// errStop ends a play at a fault that another check reports.
var errStop = errors.New("the check cannot go on")

// try plays a check. A fault in the plain run would fail every check for the one cause, so it fails only budgets.
func (s *subject) try(c check, script []Step, plain plainRun) (t *trial, err error) {
	t = &trial{subject: s, script: script, plain: plain.outcomes}
	if plain.fault != nil {
		if c.name != budgets {
			return t, nil
		}
		t.played = max(0, len(t.plain)-1)
		return t, plain.fault
	}
	if t.document, err = s.blank(); err != nil {
		return t, err
	}
	defer func() { t.Close() }() // A check may move to another document.
	err = c.play(t)
	switch {
	case t.fault != nil:
		return t, t.fault
	case errors.Is(err, errStop):
		return t, nil
	}
	return t, err
}

func (t *trial) reached() []Step { return t.script[:t.played] }

// each visits the steps, with the plain run's outcomes before and after, until one fails.
func (t *trial) each(visit func(step Step, before, after outcome) error) error {
	for i, step := range t.script {
		t.played = max(t.played, i+1)
		if err := visit(step, t.plain[i], t.plain[i+1]); err != nil || t.fault != nil {
			return err
		}
	}
	return nil
}

// finish plays the whole script, and returns the last snapshot.
func (t *trial) finish() []byte {
	for _, step := range t.script {
		t.advance(step)
	}
	t.played = len(t.script)
	return t.snapshot()
}
