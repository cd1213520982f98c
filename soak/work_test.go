package soak

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
)

// work is one client that remembers what it was promised.
type work interface {
	// step does the next thing. If the last one got no answer, it is that again, under the same id.
	step(context.Context, caller) error
	// checkSurvived runs on a host that has just restarted, before any step is repeated.
	checkSurvived(caller)
	// checkWhole runs once every step has been answered, and describes what it found.
	checkWhole(caller) string
}

// ledger is the hash of each acknowledged version of a document with one writer, from its second on.
type ledger struct {
	api.OnPage
	hashes []string
	// unanswered counts the restarts that found a write committed whose answer was lost.
	unanswered int
}

func (l *ledger) head() lease.Number { return lease.Number(len(l.hashes) + 1) }

func (l *ledger) attempt() string { return fmt.Sprintf("attempt-%d", l.head()) }

func (l *ledger) acknowledge(c caller, version lease.Number, hash string) {
	if l.hashes = append(l.hashes, hash); version != l.head() {
		c.t.Errorf("%s: the write that follows version %d made version %d", l.Page, l.head()-1, version)
	}
}

func (l *ledger) checkSurvived(c caller) {
	switch head := must(c, api.DocumentStatus, l.OnPage).Version; head {
	case l.head():
	case l.head() + 1:
		l.unanswered++
	default:
		c.t.Fatalf("%s is at version %d, and %d was the last acknowledged", l.Page, head, l.head())
	}
}

func (l *ledger) checkWhole(c caller) string {
	c.verifyDocuments(l.OnPage)
	if stored := c.commits(l.OnPage); !slices.EqualFunc(stored, l.hashes, func(commit document.Commit, hash string) bool { return commit.Hash == hash }) {
		c.t.Errorf("%s: its %d stored versions are not the %d acknowledged", l.Page, len(stored), len(l.hashes))
	}
	return fmt.Sprintf("%d versions acknowledged, %d times found committed but unanswered", len(l.hashes), l.unanswered)
}

// edits adds an entry with each edit.
type edits struct{ ledger }

func (e *edits) step(_ context.Context, c caller) error {
	receipt, err := call(c, api.Edit, setting(e.OnPage, e.attempt(), e.attempt(), "there"))
	if err == nil {
		e.acknowledge(c, receipt.Version, receipt.Hash)
	}
	return err
}

func (e *edits) checkWhole(c caller) string {
	file := must(c, api.Export, api.Exporting{OnVersion: api.OnVersion{OnPage: e.OnPage}, FileName: "entries.txt"})
	if entries := bytes.Count(file.Bytes, []byte("=there\n")); entries != len(e.hashes) {
		c.t.Errorf("%s has %d entries after %d edits", e.Page, entries, len(e.hashes))
	}
	return e.ledger.checkWhole(c)
}

// saves stores a whole document of up to 8 KiB under the lease.
type saves struct {
	ledger
	editor     editor
	dice       dice
	unanswered *api.Saving
}

func (s *saves) step(ctx context.Context, c caller) error {
	if s.unanswered == nil {
		generation, err := s.editor.acquire(c)
		if err != nil {
			return err
		}
		s.unanswered = new(s.editor.capture(generation, s.head(), s.attempt(), s.attempt()+s.dice.text(s.dice.IntN(8<<10))))
	}
	saved, err := s.editor.save(c, *s.unanswered)
	if problem.Is(err, lease.Stale) {
		s.unanswered = nil // The restart outlasted the lease.
		return s.step(ctx, c)
	}
	if err == nil {
		s.acknowledge(c, saved.Version, s.unanswered.ContentHash)
		s.unanswered = nil
	}
	return err
}

// upgrades moves a document to an engine with another native format, and goes back by restoring its first version.
type upgrades struct {
	ledger
	pin string
}

func (u *upgrades) step(_ context.Context, c caller) (err error) {
	var receipt document.Receipt
	if u.head()%2 == 1 {
		receipt, err = call(c, api.Upgrade, api.Upgrading{OnPage: u.OnPage, Pin: u.pin})
	} else {
		receipt, err = call(c, api.Restore, api.Restoring{OnPage: u.OnPage, Version: 1, Precondition: api.Precondition{AttemptID: u.attempt()}})
	}
	if err == nil {
		u.acknowledge(c, receipt.Version, receipt.Hash)
	}
	return err
}

// installs installs one package and removes it, in turn.
type installs struct {
	pkg     *craftpkg.Package
	archive []byte
	// probe is a document that could be upgraded to the package, and never is.
	probe                api.OnPage
	installed, uncertain bool
	count                int
}

func newInstalls(c caller, pkg *craftpkg.Package) *installs {
	return &installs{pkg: pkg, archive: pkgtest.Bytes(c.t, pkg), probe: c.create("notes", "probe")}
}

func (i *installs) step(_ context.Context, c caller) (err error) {
	if !i.installed {
		if _, err = call(c, api.InstallPackage, api.Archive{Body: bytes.NewReader(i.archive)}); err == nil {
			i.count++
		}
	} else if _, err = call(c, api.RemovePackage, api.OnPin{Pin: i.pkg.Pin}); i.uncertain && problem.Is(err, "not_found") {
		err = nil
	}
	if i.uncertain = err != nil; err == nil {
		i.installed = !i.installed
	}
	return err
}

// checkSurvived wants the package either whole, listed and running, or none of those.
func (i *installs) checkSurvived(c caller) {
	c.verifyPackages()
	listed := slices.ContainsFunc(must(c, api.ListApplications, route.None{})[0].Packages, func(p application.Package) bool { return p.Pin == i.pkg.Pin })
	if !i.uncertain && listed != i.installed {
		c.t.Fatalf("the package is listed: %t, but the last answer left it installed: %t", listed, i.installed)
	}
	_, err := call(c, api.Upgrade, api.Upgrading{OnPage: i.probe, Pin: i.pkg.Pin, DryRun: true})
	if listed && err != nil || !listed && !problem.Is(err, "not_found") {
		c.t.Fatalf("the package is listed: %t, and running it gives: %v", listed, err)
	}
}

func (i *installs) checkWhole(c caller) string {
	i.checkSurvived(c)
	recorded := 0
	for _, entry := range must(c, api.ListAudit, api.AuditFilter{Action: "application.installed", Limit: 10_000}) {
		recorded += strings.Count(string(entry.Detail), i.pkg.Pin)
	}
	if recorded != i.count {
		c.t.Errorf("the journal has %d installs, and %d were acknowledged", recorded, i.count)
	}
	return fmt.Sprintf("%d installs acknowledged", i.count)
}
