package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
)

// Report is what a run found.
type Report struct {
	Application string `json:"application"`
	Version     string `json:"version"`
	Seed        uint64 `json:"seed"`
	Passed      bool   `json:"passed"`
	// Checks leaves out those that need a call which the package does not declare.
	Checks   []*Result `json:"checks"`
	Commands Coverage  `json:"commands,omitzero"`
	Payloads Coverage  `json:"payloads,omitzero"`
}

// Result is the outcome of one check, which stops at its first failure.
type Result struct {
	Name    string   `json:"name"`
	Promise string   `json:"promise"`
	Cases   int      `json:"cases"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failure says how a promise was broken.
type Failure struct {
	Message string `json:"message"`
	// Steps lead from a blank document to the failure.
	Steps []Step `json:"steps,omitempty"`
	// Log is what the guest printed before a fault, and where it stopped.
	Log string `json:"log,omitempty"`
}

// Step is one batch of commands, and the queries that follow it.
type Step struct {
	abi.Moment
	// Actor sends both. Without one, the host itself does.
	Actor *abi.Actor `json:"actor,omitempty"`
	// Behind is how many versions its author has not seen. Only the rebase check heeds it.
	Behind   int               `json:"behind,omitempty"`
	Commands []json.RawMessage `json:"commands"`
	Queries  []json.RawMessage `json:"queries,omitempty"`
}

// Coverage says how much of what was sent the engine took. What it refuses tests only its refusals.
type Coverage struct {
	Examples      Tally    `json:"examples"`
	Generated     Tally    `json:"generated"`
	NeverAccepted []string `json:"never_accepted,omitempty"`
}

// Tally counts commands or payloads.
type Tally struct {
	Tried    int `json:"tried"`
	Accepted int `json:"accepted"`
}

func (t *Tally) add(accepted bool) {
	if t.Tried++; accepted {
		t.Accepted++
	}
}

func (r *Report) result(name, promise string) *Result {
	for _, result := range r.Checks {
		if result.Name == name {
			return result
		}
	}
	r.Checks = append(r.Checks, &Result{Name: name, Promise: promise})
	return r.Checks[len(r.Checks)-1]
}

// Failed names the checks that failed.
func (r *Report) Failed() (names []string) {
	for _, result := range r.Checks {
		if result.Failure != nil {
			names = append(names, result.Name)
		}
	}
	return names
}

// String lays the report out for a person.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s, seed %d\n", r.Application, r.Version, r.Seed)
	for _, result := range r.Checks {
		verdict := "ok"
		if result.Failure != nil {
			verdict = "FAIL"
		} else if result.Cases == 0 {
			verdict = "skip"
		}
		fmt.Fprintf(&text, "%-4s  %-11s %6d  %s\n", verdict, result.Name, result.Cases, result.Promise)
	}
	r.Commands.describe(&text, "Commands")
	r.Payloads.describe(&text, "Payloads")
	for _, result := range r.Checks {
		if result.Failure != nil {
			result.Failure.describe(&text, result.Name)
		}
	}
	return text.String()
}

func (c Coverage) describe(text *strings.Builder, what string) {
	if c.Examples.Tried+c.Generated.Tried > 0 {
		fmt.Fprintf(text, "%s accepted: %d of %d examples, %d of %d generated\n", what, c.Examples.Accepted, c.Examples.Tried, c.Generated.Accepted, c.Generated.Tried)
	}
	if len(c.NeverAccepted) > 0 {
		fmt.Fprintf(text, "Never accepted: %s\n", strings.Join(c.NeverAccepted, ", "))
	}
}

func (f *Failure) describe(text *strings.Builder, name string) {
	fmt.Fprintf(text, "\nFAIL %s: %s\n", name, f.Message)
	if len(f.Steps) > 0 {
		text.WriteString("  To reproduce it, from a blank document:\n")
	}
	for _, step := range f.Steps {
		fmt.Fprintf(text, "    apply %s  (time %d, seed %d", encode(step.Commands), step.Time, step.Seed)
		if step.Actor != nil {
			fmt.Fprintf(text, ", as %s", step.Actor.ID)
		}
		if name == rebaseCheck && step.Behind > 0 {
			fmt.Fprintf(text, ", %d behind the head", step.Behind)
		}
		text.WriteString(")\n")
		for _, query := range step.Queries {
			fmt.Fprintf(text, "    query %s\n", query)
		}
	}
	for line := range strings.Lines(f.Log) {
		fmt.Fprintf(text, "  | %s\n", strings.TrimSuffix(line, "\n"))
	}
}

// faultLog keeps the last entry of the sandbox's log, which it is given as JSON.
type faultLog struct{ Output, Cause string }

func (l *faultLog) Write(entry []byte) (int, error) {
	*l = faultLog{}
	return len(entry), json.Unmarshal(entry, l)
}

// about returns the entry if err is a fault, which is what the sandbox logs.
func (l *faultLog) about(err error) string {
	if _, isFault := errors.AsType[*sandbox.Fault](err); !isFault {
		return ""
	}
	return strings.TrimSpace(l.Output + "\n" + l.Cause)
}
