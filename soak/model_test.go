package soak

import (
	"math"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/crafthost/crafthost/host/lease"
)

type action string

const (
	edit    action = "edit"
	save    action = "save"
	read    action = "read"
	acquire action = "acquire"
	release action = "release"
)

type outcome string

const (
	done    outcome = "done"
	refused outcome = "refused"
	unknown outcome = "unknown"
)

// operation is one request about a document, and its answer.
type operation struct {
	action action
	// text is what a write stores, and also its attempt's id; or what a read found.
	text string
	// editor numbers an admission, from 1.
	editor                    int
	generation, base, version lease.Number
	outcome                   outcome
	sent, answered            time.Duration
}

func (o operation) writes() bool { return o.action == edit || o.action == save }

// custody is all that one document may depend on, whichever host is asked.
type custody struct {
	version, generation lease.Number
	text                string
	holder              int
	// safeUntil is the earliest that the holder's lease may lapse.
	safeUntil time.Duration
}

// clockSlack allows for the database's clock, which counts whole milliseconds and may be slewed.
const clockSlack = 50 * time.Millisecond

// after returns the custody that follows an operation, and whether its answer was the right one.
func (c custody) after(o operation, held bool) (_ custody, right bool) {
	holds := held && c.holder == o.editor && c.generation == o.generation
	allowed := map[action]bool{read: true, edit: !held, save: holds && o.base == c.version, acquire: !held || c.holder == o.editor, release: holds}[o.action]
	if !allowed || o.outcome == refused {
		return c, !allowed && o.outcome != done
	}
	switch o.action {
	case acquire:
		if !held {
			c.generation++
		}
		c.holder, c.safeUntil = o.editor, o.sent+lease.Duration-clockSlack
		return c, o.outcome == unknown || o.generation == c.generation
	case release:
		c.holder = 0
		return c, true
	case edit:
		if c.holder != 0 {
			c.holder, c.generation = 0, c.generation+1
		}
	}
	if o.writes() {
		c.version, c.text = c.version+1, o.text
	}
	return c, o.version == c.version && o.text == c.text
}

var contract = (&porcupine.NondeterministicModel{
	Init: func() []any { return []any{custody{version: 1}} },
	Step: func(state, input, _ any) (possible []any) {
		c, o := state.(custody), input.(operation)
		for _, held := range []bool{true, false} {
			if held && c.holder == 0 || !held && c.holder != 0 && o.answered < c.safeUntil {
				continue
			}
			if next, right := c.after(o, held); right {
				possible = append(possible, next)
			}
		}
		return possible
	},
}).ToModel()

// check looks for one order of the operations that keeps the contract and real time.
// One with no answer may have happened at any time after it was sent, which includes after all the others.
func check(history []operation) porcupine.CheckResult {
	operations := make([]porcupine.Operation, len(history))
	for i, o := range history {
		operations[i] = porcupine.Operation{Input: o, Call: int64(o.sent), Return: int64(o.answered)}
	}
	return porcupine.CheckOperationsTimeout(contract, operations, patience)
}

const never = time.Duration(math.MaxInt64)

// settle gives each unanswered write the fate that the final log shows, and makes the tries of one attempt a single write:
// it lasts from the first try to the first receipt. Receipts that disagree give it no version, which fails the check.
func settle(history []operation, logged map[string]lease.Number) (settled []operation) {
	places := map[string]int{}
	for _, o := range history {
		if o.outcome == unknown {
			o.answered = never
		}
		if !o.writes() || o.outcome == refused {
			settled = append(settled, o)
			continue
		}
		if o.outcome == unknown {
			if o.version, o.outcome = logged[o.text], done; o.version == 0 {
				continue
			}
		}
		if place, repeated := places[o.text]; repeated {
			first := &settled[place]
			first.sent, first.answered = min(first.sent, o.sent), min(first.answered, o.answered)
			if first.version != o.version {
				first.version = 0
			}
		} else {
			places[o.text], settled = len(settled), append(settled, o)
		}
	}
	return settled
}
