package soak

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/datadir"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	disk := mountDisk(t, 160)
	if disk == nil {
		return
	}
	notes, next, spare := hosttest.Notes(t), hosttest.Build(t, "testdata/guests/notes-2"), sparePackage(t)
	h := newHost(t, disk.path("data"), "--catalog", pkgtest.Catalog(t, notes, next, spare),
		"--packages", filepath.Dir(pkgtest.Archive(t, notes))).start().install(next)
	f := fullDisk{disk: disk, host: h, workers: hire(h, next, spare), reader: newReader(h.owner())}
	meanwhile := []struct {
		what string
		do   func()
	}{
		{"the host goes on", func() {}},
		{"the host is killed and started", func() { h.kill(); disk.fill(); h.start() }},
		{"the host is stopped and started with no compiled code", f.restartBare},
	}
	rounds := scaled(30, len(meanwhile))
	for round := range rounds {
		m := meanwhile[round%len(meanwhile)]
		t.Logf("the disk fills, and %s", m.what)
		f.work(1 + newDice(round).IntN(5))
		f.exhaust()
		m.do()
		f.exhaust()
		f.reader.checkReads(h.owner(), f.exhaust)
		f.checkBackups()
		disk.makeRoom()
	}
	f.work(1)
	for _, w := range f.workers {
		t.Logf("%-8s refused %d times; %s", w.name, w.cutOff, w.checkWhole(h.owner()))
	}
	t.Logf("seed %d: the disk filled %d times, and the journal's %d entries verify", *seed, rounds, h.owner().verifyJournal())
}

type fullDisk struct {
	*disk
	host    *host
	workers []*worker
	reader  reader
}

// work wants every kind of write to succeed.
func (f fullDisk) work(steps int) {
	for _, w := range f.workers {
		for range steps {
			if err := w.step(f.t.Context(), f.host.owner()); err != nil {
				f.t.Fatalf("%s with room on the disk: %v", w.name, err)
			}
		}
	}
}

// exhaust fills the disk, and then what room is left inside the database's own files, until every kind of write is refused.
func (f fullDisk) exhaust() {
	for _, w := range f.workers {
		var err error
		for err == nil {
			f.fill()
			err = w.step(f.t.Context(), f.host.owner())
		}
		if w.cutOff++; !problem.Is(err, "disk_full") || problem.Of(err).Status != http.StatusInsufficientStorage {
			f.t.Errorf("%s on a full disk: %v", w.name, err)
		}
	}
	f.fill()
}

// checkBackups wants a backup to the full disk refused and gone, and one to another disk whole.
func (f fullDisk) checkBackups() {
	b := &backups{host: f.host, folder: f.root, witness: api.OnPage{Page: "edited"}}
	for range 2 {
		pkgtest.Expect(f.t, b.step(f.t.Context(), f.host.owner()), "no space left on device")
	}
	if left, err := os.ReadDir(f.root); err != nil || len(left) != 2 {
		f.t.Errorf("beside the data folder and the filler, refused backups left something: %v, %v", left, err)
	}
	b.folder = f.t.TempDir()
	for range 2 {
		pkgtest.Expect(f.t, b.step(f.t.Context(), f.host.owner()))
	}
	pkgtest.Expect(f.t, run(f.t.Context(), nil, "restore", b.written.path, "--verify-only"))
}

// restartBare leaves the host no write-ahead log to reuse, and no room to cache what it compiles.
func (f fullDisk) restartBare() {
	pkgtest.Expect(f.t, f.host.process.Process.Signal(syscall.SIGTERM))
	pkgtest.Expect(f.t, f.host.process.Wait())
	f.host.process = nil
	pkgtest.Expect(f.t, os.RemoveAll(f.host.data.Path(datadir.CompiledCode)))
	f.fill()
	f.host.start()
}

// reader is a member with a password and a document of their own.
type reader struct {
	api.OnPage
	token  string
	signIn api.Password
}

func newReader(owner caller) reader {
	r := reader{signIn: api.Password{Email: "ada@example.com", Password: "a long enough password"}}
	r.token = must(owner, api.AddUser, access.Newcomer{Email: r.signIn.Email, Token: true}).Token
	code := strings.TrimPrefix(must(owner, api.ResetUser, api.OnUser{User: r.signIn.Email}).Link, strings.TrimSuffix(api.Link(owner.Server, "CODE"), "CODE"))
	must(owner.withToken(""), api.Redeem, api.Redemption{Code: code, Password: r.signIn.Password})
	r.OnPage = owner.withToken(r.token).create("notes", "private")
	must(owner.withToken(r.token), api.Edit, setting(r.OnPage, "", latestKey, "kept"))
	return r
}

// checkReads does what people do to read, some of which the host must record. Each time, others have taken all room first.
func (r reader) checkReads(admin caller, exhaust func()) {
	t, member := admin.t, admin.withToken(r.token)
	readAs := func(who string, c caller) {
		if _, text, err := c.readLatest(r.OnPage); err != nil || text != "kept" {
			t.Errorf("%s reads %q on a full disk: %v", who, text, err)
		}
		must(c, api.Export, api.Exporting{OnVersion: api.OnVersion{OnPage: r.OnPage}, FileName: "private.txt"})
		must(c, api.History, api.Paging{OnPage: r.OnPage})
	}
	readAs("a member", member)
	must(member, api.ListPages, page.Filter{})
	must(admin, api.ListApplications, route.None{})

	journalled := func() int {
		return len(must(admin, api.ListAudit, api.AuditFilter{Action: "document.admin_read", Limit: 10_000}))
	}
	before := journalled()
	if readAs("an admin", admin); journalled() < before+2 {
		t.Error("an admin's reads on a full disk are not in the journal")
	}
	exhaust()
	must(member.withToken(""), api.SignIn, r.signIn)
	exhaust()
	stream := &listener{OnPage: r.OnPage, caller: member.withAdmission(member.admit(r.OnPage).admission)}
	stream.connect()
	stream.hangUp()
}
