package conformance

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

const (
	firstTime = 1_700_000_000_000
	// A script ends at this many steps or native bytes, since each step takes snapshots.
	scriptSteps, scriptBytes = 60, 256 << 10
	// A kind that is refused is generated this many times in a row.
	attempts = 3
	// maxBehind is the most versions that a step's author has not seen.
	maxBehind = 6
)

// recorder writes scripts against a live document, so that a command can name what earlier ones made.
type recorder struct {
	subject           *subject
	random            *rand.Rand
	commands, queries *generator
	counts            Coverage
	acceptedKinds     map[string]bool
	changes           int
	// turns holds the commands that are left of this round, and movers those that have reported a move.
	turns      []int
	movers     []operation
	textFields []textField
	marks      int

	// These belong to the script in hand.
	doc      *document
	script   []Step
	accepted []json.RawMessage
	known    *knowledge
	full     bool
}

func newRecorder(s *subject, random *rand.Rand) *recorder {
	return &recorder{
		subject: s, random: random, acceptedKinds: map[string]bool{},
		commands: newGenerator(s.commands, random), queries: newGenerator(slices.Concat(s.commands, s.queries), random),
	}
}

// record returns a script of the examples in their order, and scripts with count generated commands in all.
func (r *recorder) record(count int) [][]Step {
	scripts := [][]Step{r.write(r.examples)}
	for count > 0 && len(r.subject.commands) > 0 {
		merges := len(r.movers) > 0 || r.subject.manifest.Has(abi.Rebase)
		crowded := merges && len(r.textFields) > 0 && len(scripts)%2 == 1
		script := r.write(func() {
			for count > 0 && len(r.script) < scriptSteps && !r.full {
				if crowded {
					command, marked := r.crowded()
					count -= r.generate(command, marked, min(count, attempts))
				} else {
					count -= r.generate(r.inTurn(), "", min(count, attempts))
				}
			}
		})
		// A fault may take a whole budget, and one is enough to fail.
		if scripts = append(scripts, script); r.doc == nil || r.doc.fault != nil {
			break
		}
	}
	return scripts
}

// inTurn goes round the commands, in a new order each time.
func (r *recorder) inTurn() operation {
	if len(r.turns) == 0 {
		r.turns = r.random.Perm(len(r.subject.commands))
	}
	next := r.turns[0]
	r.turns = r.turns[1:]
	return r.subject.commands[next]
}

// write returns the steps that fill makes. A fault ends them, and the plain run meets it again.
func (r *recorder) write(fill func()) []Step {
	var err error
	if r.doc, err = r.subject.blank(); err != nil {
		return nil
	}
	defer r.doc.Close()
	r.script, r.accepted, r.full, r.known = nil, nil, false, newKnowledge()
	r.commands.known, r.queries.known = r.known, r.known
	r.known.read(r.doc.snapshot())
	fill()
	return r.script
}

func (r *recorder) examples() {
	for _, command := range r.subject.commands {
		for _, example := range command.examples {
			if r.doc.fault != nil {
				return
			}
			if r.subject.manifest.Has(abi.Query) {
				r.findTextFields(command, example)
			}
			r.counts.Examples.add(r.send([]*abi.Actor{owner}, command, example, nil) == nil)
		}
	}
}

// generate tries a kind until it is accepted, and returns how many commands that took. Marked is a field, or empty.
func (r *recorder) generate(command operation, marked string, most int) (tried int) {
	for accepted := false; !accepted && tried < most && !r.full; tried++ {
		fields, made := r.commands.generate(command)
		if marked != "" {
			fields = withMarks("", fields, marked, &r.marks)
		}
		if !made || command.schema.Validate(fields) != nil {
			continue
		}
		// Some batches start with an earlier command, so that they have several.
		var earlier []json.RawMessage
		if tried == 0 && len(r.accepted) > 0 && r.random.IntN(5) == 0 {
			earlier = append(earlier, pick(r.random, r.accepted))
		}
		refusal := r.send(actors, command, fields, earlier)
		accepted = refusal == nil
		if earlier == nil && (accepted || refusal.Code != abi.Forbidden) {
			r.commands.learn(refusal)
		}
		r.counts.Generated.add(accepted)
	}
	return tried
}

// send plays a command as one of the senders that has the rights for it.
func (r *recorder) send(senders []*abi.Actor, op operation, fields any, earlier []json.RawMessage) *abi.Refusal {
	const hour = 3_600_000
	kind := op.kind
	command := withKind(kind, fields)
	step := Step{
		Moment:   abi.Moment{Time: firstTime + int64(len(r.script))*25*hour, Seed: r.random.Int64N(1 << 53)},
		Commands: append(earlier, command),
		Behind:   r.random.IntN(maxBehind + 1),
	}
	needed := rightsFor(r.subject.manifest, step.Commands)
	mayNot := func(actor *abi.Actor) bool { return !may(actor, needed...) }
	step.Actor = pick(r.random, slices.DeleteFunc(slices.Clone(senders), mayNot))
	result := r.doc.play(step)
	if result.refusal == nil && r.doc.fault == nil {
		r.acceptedKinds[kind], r.accepted = true, append(r.accepted, command)
		r.known.accept(kind, fields, reportedBy(result.applied))
		r.known.read(result.native)
		if !result.applied.Empty() {
			r.changes++
		}
		isKnown := slices.ContainsFunc(r.movers, func(mover operation) bool { return mover.kind == kind })
		if len(result.applied.Moves) > 0 && earlier == nil && !isKnown {
			r.movers = append(r.movers, op)
		}
		step.Queries = r.query(step)
	}
	r.script = append(r.script, step)
	r.full = r.doc.fault != nil || len(result.native) > scriptBytes
	return result.refusal
}

func (r *recorder) query(step Step) []json.RawMessage {
	if len(r.subject.queries) == 0 {
		return nil
	}
	operation := pick(r.random, r.subject.queries)
	fields, made := r.queries.generate(operation)
	if !made || !may(step.Actor, cmp.Or(operation.right, abi.RightView)) {
		return nil
	}
	query := withKind(operation.kind, fields)
	_, err := r.doc.QueryAs(step.actor(), query)
	r.queries.learn(r.doc.refused(err))
	return []json.RawMessage{query}
}

func (r *recorder) coverage() Coverage {
	for _, command := range r.subject.commands {
		if !r.acceptedKinds[command.kind] {
			r.counts.NeverAccepted = append(r.counts.NeverAccepted, command.kind)
		}
	}
	return r.counts
}

// reportedBy lists the regions in which a batch left something new.
func reportedBy(applied abi.Applied) []abi.Region {
	regions := slices.Concat(applied.Written, applied.Changed)
	for _, move := range applied.Moves {
		if move.To != nil {
			regions = append(regions, *move.To)
		}
	}
	return regions
}
