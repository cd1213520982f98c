package conformance_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/conformance"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

func run(t *testing.T, pkg *craftpkg.Package, options conformance.Options) *conformance.Report {
	t.Helper()
	report, err := conformance.Run(pkg, options)
	pkgtest.Expect(t, err)
	return report
}

// wantPass also wants every check to have had something to check. The package must lack only the checks named.
func wantPass(t *testing.T, report *conformance.Report, lacks string) {
	t.Helper()
	var ran []string
	for _, result := range report.Checks {
		if result.Cases > 0 {
			ran = append(ran, result.Name)
		}
	}
	if !report.Passed || len(ran) != len(report.Checks) || !sameWords(strings.Join(ran, " ")+" "+lacks, allChecks) {
		t.Errorf("want every check but %q to run and pass:\n%s", lacks, report)
	}
}

func sameWords(one, other string) bool {
	return slices.Equal(slices.Sorted(strings.FieldsSeq(one)), slices.Sorted(strings.FieldsSeq(other)))
}

const (
	documentChecks = "budgets determinism reopen lossless atomic rollback regions moves rebase read-only names size " +
		"bad-input views formats text clean commands"
	allChecks = documentChecks + " panels upgrade"
)

func TestOurPackagesPass(t *testing.T) {
	for name, lacks := range map[string]string{
		"sheet":  "names panels upgrade",
		"word":   "names panels upgrade",
		"panels": documentChecks + " upgrade",
	} {
		t.Run(name, func(t *testing.T) {
			pkg := pkgtest.Build(t, "../../packages/"+name)
			if pkg.Manifest.Has(abi.Open) && !pkg.Manifest.Has(abi.Rebase) {
				lacks += " moves rebase"
			}
			if pkg.Manifest.Has(abi.Open) && !pkg.Manifest.Has(abi.Passages) {
				lacks += " text"
			}
			report := run(t, pkg, conformance.Options{Seed: 1})
			wantPass(t, report, lacks)
			if accepted := report.Commands.Generated.Accepted + report.Payloads.Generated.Accepted; accepted < 250 || len(report.Commands.NeverAccepted) > 4 {
				t.Errorf("too little of what was generated is accepted:\n%s", report)
			}
		})
	}
}

// The file is never rebuilt. If this fails, a change has broken the packages that people have already made.
func TestAPackageBuiltForABI1StillPasses(t *testing.T) {
	lamp, err := craftpkgtool.Verify("../../testdata/guests/abi-1/lamp.craftpkg")
	pkgtest.Expect(t, err)
	if lamp.Pin != "1a5bde45876f52fbb2adcaa805af027e765836dc256aed82572e20217577e87c" {
		t.Errorf("its pin is now %s", lamp.Pin)
	}
	wantPass(t, run(t, lamp, conformance.Options{From: lamp, Commands: 50}), "moves rebase names text clean")
}

// faulty returns the faulty guest with only these kinds of command and panel. It has rebase if it has put.
func faulty(t *testing.T, kinds ...string) *craftpkg.Package {
	t.Helper()
	whole := pkgtest.Build(t, "../../testdata/guests/faulty")
	manifest := *whole.Manifest
	other := func(operation craftpkg.Operation) bool { return !slices.Contains(kinds, operation.Kind) }
	manifest.Commands = slices.DeleteFunc(slices.Clone(manifest.Commands), other)
	manifest.Panels = slices.DeleteFunc(slices.Clone(manifest.Panels), other)
	if !slices.Contains(kinds, "put") {
		isRebase := func(call abi.Call) bool { return call == abi.Rebase }
		manifest.Capabilities = slices.DeleteFunc(slices.Clone(manifest.Capabilities), isRebase)
	}
	if slices.Contains(kinds, "loops") {
		manifest.Budgets.CallMillis = 300
	}
	files := maps.Clone(whole.Files)
	delete(files, craftpkg.ManifestName)
	pkg, err := craftpkg.New(manifest, files)
	pkgtest.Expect(t, err)
	return pkg
}

// several steps show a fault in rebase. How many depends on the delays that the seed gives them.
const several = -1

func TestEachCheckFailsItsBrokenGuest(t *testing.T) {
	options := conformance.Options{Commands: 60, CacheDir: t.TempDir(), From: faulty(t, "set")}
	soundGuest := faulty(t, "set", "signs", "reads-file", "put", "insert", "delete", "approve", "label")
	sound := run(t, soundGuest, options)
	wantPass(t, sound, "")
	if again := run(t, soundGuest, options); !reflect.DeepEqual(again, sound) {
		t.Errorf("one seed gives two reports:\n%s\n%s", sound, again)
	}
	unbroken := map[string]bool{}
	for _, result := range sound.Checks {
		unbroken[result.Name] = true
	}
	for _, c := range []struct {
		kind, check, says string
		// alsoFails lists the other promises that the fault breaks. Steps is the fewest that show it.
		alsoFails string
		steps     int
	}{
		{"loops", "budgets", "300", "", 1},
		{"hoards", "budgets", "64 MiB", "", 1},
		{"panics", "budgets", "panic: as promised", "", 1},
		{"counts-in-instance", "determinism", "runs them again", "reopen atomic rollback", 1},
		{"counts-since-open", "reopen", "opened before each batch", "", 2},
		{"is-lost-on-open", "lossless", "after its snapshot is opened", "reopen formats text", 1},
		{"needs-order", "lossless", "another order", "", 1},
		{"drops-unknown", "lossless", "must keep it or refuse", "", 1},
		{"outlasts-refusal", "atomic", "is refused", "", 1},
		{"outlasts-rollback", "rollback", "rolled back", "", 1},
		{"reports-nothing", "regions", "wrote nothing", "", 1},
		{"reports-elsewhere", "regions", `reports only [{"scope":"elsewhere"}]`, "", 1},
		{"understates-size", "size", "reports a size of", "", 1},
		{"takes-anything", "bad-input", "breaks its schema, is accepted", "", 1},
		{"opens-anything", "bad-input", "open with", "", 1},
		{"draws-script", "views", "script", "", 1},
		{"exports-noise", "formats", "its export as txt differs", "", 1},
		{"spoils-export", "formats", "its own export", "", 1},
		{"outlasts-cleaning", "clean", "still conceals: a secret", "", 1},
		{"blocks-migration", "upgrade", "no longer known", "", 1},
		{"refuses", "commands", "no command changed the document", "", 0},
		{"remembers-actor", "reopen", "opened before each batch", "", 2},
		{"forbids-too-late", "atomic", "is refused", "", 1},
		{"varies-details", "determinism", "the refusal's details", "reopen atomic", 1},
		{"varies-result", "determinism", "the result", "reopen atomic rollback", 1},
		{"reads-missing-file", "budgets", `cannot have "file:words/farewell.txt"`, "", 1},
		{"writes-before-need", "determinism", "runs them again", "atomic rollback", 1},
		{"writes-in-render", "read-only", "after render", "", 1},
		{"stores-name", "names", "cannot be erased", "", 2},
		{"keeps-name", "names", "given for an earlier call", "", 1},
		{"has-endless-text", "text", "has not ended", "", 1},
		{"repeats-address", "text", "two passages", "", 1},
		{"invents-address", "text", `does not know "?"`, "", 1},
		{"varies-text", "text", "its text differs", "", 1},
		{"misreports-move", "moves", "which holds", "", 2},
		{"moves-by-writing", "moves", "reports every move", "", 2},
		{"puts-in-place", "rebase", "does not put", "", several},
		{"deletes-in-place", "rebase", "though on its base it does not", "", several},
		{"stamps-in-place", "rebase", "what it aimed at is now", "", several},
		{"ignores-removal", "rebase", "is gone", "", several},
		{"drops-command", "rebase", "without a clash", "", several},
		{"refuses-rebase", "rebase", "reports no clash", "", several},
		{"clashes-elsewhere", "rebase", "a clash names command 1", "", several},
		{"raises-right", "rebase", "needs the right approve", "", several},
		{"rewrites-needlessly", "rebase", "with no changes", "", 1},
		{"writes-in-rebase", "rebase", "after the last batch is rebased", "", 1},
		{"varies-in-rebase", "rebase", "in another instance", "", 1},
		{"counts-rebases", "rebase", "are replayed", "", several},
		{"draws-link", "panels", "draws-link with the payload", "", 0},
		{"draws-anything", "panels", "is not refused", "", 0},
	} {
		delete(unbroken, c.check)
		t.Run(c.kind, func(t *testing.T) {
			pkg, options := faulty(t, "set", c.kind), options
			options.From, options.Commands = nil, 20
			switch c.check {
			case "upgrade":
				options.From = pkg
			case "commands":
				pkg = faulty(t, c.kind)
			case "moves", "rebase":
				pkg, options.Commands = faulty(t, "put", "insert", "delete", "approve", c.kind), 60
			}
			if c.kind == "stamps-in-place" || c.kind == "deletes-in-place" { // Few commands in a script hold no mark.
				pkg, options.Commands = faulty(t, "put", "insert", c.kind), 120
			}
			report := run(t, pkg, options)
			if !sameWords(strings.Join(report.Failed(), " "), c.check+" "+c.alsoFails) || report.Passed {
				t.Fatalf("want %s %s to fail:\n%s", c.check, c.alsoFails, report)
			}
			failure := report.Checks[slices.IndexFunc(report.Checks, func(r *conformance.Result) bool { return r.Name == c.check })].Failure
			isShortest := c.steps == several || len(failure.Steps) == c.steps
			if !strings.Contains(failure.Message+failure.Log, c.says) || !isShortest {
				t.Fatalf("want %q, and %d steps:\n%s", c.says, c.steps, report)
			}
			hasFault := func(step conformance.Step) bool {
				return strings.Contains(string(slices.Concat(step.Commands...)), c.kind)
			}
			if c.steps != 0 && !slices.ContainsFunc(failure.Steps, hasFault) {
				t.Errorf("the steps have nothing to do with the fault:\n%s", report)
			}
		})
	}
	if len(unbroken) > 0 {
		t.Errorf("no guest breaks %v", unbroken)
	}
}
