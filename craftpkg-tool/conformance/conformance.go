// Package conformance checks, in the host's own sandbox, that a package keeps the promises of the ABI.
//
// It records scripts of commands, from the package's examples and from its schemas. Each check then
// plays a script in its own way, and compares what happens with a plain run.
package conformance

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox"
)

// DefaultCommands is how many commands a run generates unless it is told.
const DefaultCommands = 1000

// shrinkTime bounds the search for a shorter script, since one try may take a whole budget.
const shrinkTime = 5 * time.Second

// Options are the settings of a run.
type Options struct {
	// Seed picks the generated commands. The same seed and package give the same ones.
	Seed uint64
	// Commands is how many commands, and how many panel payloads, to generate. Zero means DefaultCommands.
	Commands int
	// From is an older version, whose documents must open. It may be nil.
	From *craftpkg.Package
	// CacheDir keeps compiled code. Empty means no cache.
	CacheDir string
}

// check is one promise. Its play returns what broke it.
type check struct {
	name, promise string
	// needs lists calls, of which the package must have one.
	needs []abi.Call
	play  func(*trial) error
}

const budgets, movesCheck, namesCheck, rebaseCheck = "budgets", "moves", "names", "rebase"

var (
	opens, applies = []abi.Call{abi.Open}, []abi.Call{abi.Apply}

	documentChecks = []check{
		{budgets, "calls end within their budgets, without a fault", opens, checkBudgets},
		{"determinism", "replies do not depend on what the instance held before", applies, checkDeterminism},
		{"reopen", "replies are the same when the document is reopened between batches", applies, checkReopen},
		{"lossless", "a snapshot opens as the same document, however its JSON is laid out", []abi.Call{abi.Snapshot}, checkLossless},
		{"atomic", "a refused batch changes nothing", applies, checkAtomic},
		{"rollback", "rollback restores the document exactly", applies, checkRollback},
		{"regions", "nothing changes outside the regions that apply reports", applies, checkRegions},
		{movesCheck, "content that was not written is where the moves say", applies, checkMoves},
		{rebaseCheck, "a rebased batch does what it did on its base, or clashes", []abi.Call{abi.Rebase}, checkRebase},
		{"read-only", "calls that read leave the document as it is", applies, checkReadOnly},
		{namesCheck, "an actor's name is kept only for the call that needed it", opens, checkNames},
		{"size", "the size that apply reports is at least the snapshot's", applies, checkSize},
		{"bad-input", "malformed input, and commands that break their schemas, are refused", opens, checkBadInput},
		{"views", "previews and comparisons keep to the view vocabulary", []abi.Call{abi.Render, abi.Diff}, checkViews},
		{"formats", "each export is the same, and can be imported", []abi.Call{abi.Export}, checkFormats},
		{"text", "the pages end, and each passage has an address of its own", []abi.Call{abi.Passages}, checkText},
		{"clean", "a cleaned copy opens, and conceals nothing", []abi.Call{abi.Clean}, checkClean},
	}
)

// Run checks a package. An error means that the checks could not run; what they found is in the report.
func Run(pkg *craftpkg.Package, options Options) (*Report, error) {
	manifest := pkg.Manifest
	if options.From != nil && options.From.Manifest.ID != manifest.ID {
		return nil, fmt.Errorf("the older package is %s, not a version of %s", options.From.Manifest.ID, manifest.ID)
	}
	options.Commands = cmp.Or(options.Commands, DefaultCommands)
	s := &suite{options: options, report: &Report{Application: manifest.ID, Version: manifest.Version, Seed: options.Seed}}
	box, err := sandbox.New(sandbox.Config{CacheDir: options.CacheDir, LogOutput: true, Log: slog.New(slog.NewJSONHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelWarn}))})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	if s.subject, err = load(box, pkg); err != nil {
		return nil, err
	}
	if manifest.Has(abi.Open) {
		s.checkDocuments()
	}
	if len(manifest.Panels) > 0 {
		s.checkPanels()
	}
	if options.From != nil {
		older, err := load(box, options.From)
		if err == nil {
			err = s.checkUpgrade(older)
		}
		if err != nil {
			return nil, fmt.Errorf("the older package: %w", err)
		}
	}
	s.report.Passed = len(s.report.Failed()) == 0
	return s.report, nil
}

type suite struct {
	options Options
	subject *subject
	log     faultLog
	report  *Report
}

func (s *suite) random() *rand.Rand { return rand.New(rand.NewPCG(s.options.Seed, 0)) }

func (s *suite) checkDocuments() {
	recorder := newRecorder(s.subject, s.random())
	scripts := recorder.record(s.options.Commands)
	s.report.Commands = recorder.coverage()
	for _, script := range scripts {
		plain := s.subject.trace(script)
		for _, c := range documentChecks {
			if slices.ContainsFunc(c.needs, s.subject.manifest.Has) {
				s.judge(s.subject, c, script, plain)
			}
		}
	}
	// A manifest does not say whether its engine reports moves or asks for names.
	s.report.Checks = slices.DeleteFunc(s.report.Checks, func(result *Result) bool {
		unused := result.Name == namesCheck || result.Name == movesCheck && len(recorder.movers) == 0
		return unused && result.Cases == 0 && result.Failure == nil
	})
	if len(s.subject.commands) > 0 {
		result := s.report.result("commands", "some commands are accepted, and change the document")
		if result.Cases = recorder.changes; result.Cases == 0 {
			result.Failure = &Failure{Message: "no command changed the document, so the other checks show little; give a command an example that works on a blank document"}
		}
	}
}

// judge plays a script for a check that has not failed yet, and records the outcome.
func (s *suite) judge(on *subject, c check, script []Step, plain plainRun) {
	result := s.report.result(c.name, c.promise)
	if result.Failure != nil {
		return
	}
	t, err := on.try(c, script, plain)
	if result.Cases += t.cases; err != nil {
		log := s.log.about(err)
		script, err = shrink(on, c, t.reached(), err)
		result.Failure, s.log = &Failure{Message: err.Error(), Steps: script, Log: log}, faultLog{}
	}
}

// shrink drops ever smaller runs of steps for as long as the check still fails.
func shrink(on *subject, c check, script []Step, failure error) ([]Step, error) {
	deadline := time.Now().Add(shrinkTime)
	for width := len(script); width > 0; width /= 2 {
		for start := 0; start+width <= len(script) && time.Now().Before(deadline); {
			shorter := slices.Concat(script[:start], script[start+width:])
			if t, err := on.try(c, shorter, on.trace(shorter)); err != nil {
				script, failure = t.reached(), err
			} else {
				start += width
			}
		}
	}
	return script, failure
}
