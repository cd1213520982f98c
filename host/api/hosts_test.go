package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// startTwoHosts is startWithDocument on two hosts of one database.
func startTwoHosts(t *testing.T) (first, second *hosttest.Host, ada *Person) {
	t.Helper()
	t.Parallel()
	first = hosttest.StartShared(t, hosttest.Notes(t))
	ada = first.Add("ada", "member")
	create(ada, "doc")
	return first, first.Join(), ada
}

func TestAnyHostServesAnyDocument(t *testing.T) {
	_, second, here := startTwoHosts(t)
	there := here.On(second)
	set(here, "a", "1").Want(200)
	set(there, "b", "2").Want(200)
	export(here).Holds("a=1\nb=2\n")
	there.Do("POST /pages/doc/craft/replace", native("whole")).Want(200)
	attempt := with(setting("c", "3"), "attemptId", "once")
	here.Do("POST /pages/doc/craft/edits", attempt).Want(200).Has("version", "5")
	there.Do("POST /pages/doc/craft/edits", attempt).Want(200).Has("version", "5")
	export(there).Holds("a=whole\nc=3\n")

	set(there, "d", "4").Want(200)
	set(there, "d", "5").Want(200)
	there.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "7"}).Want(200)
	export(here).Holds("a=whole\nc=3\nd=5\n")
}

func TestHostsTakeTurnsOnOneDocument(t *testing.T) {
	first, second, ada := startTwoHosts(t)
	const writers, edits = 6, 20
	hosts := []*hosttest.Host{first, second, first.Join()}
	var all sync.WaitGroup
	for writer := range writers {
		all.Go(func() {
			for edit := range edits {
				set(ada.On(hosts[writer%len(hosts)]), fmt.Sprint(writer), fmt.Sprint(edit+1)).Want(200)
			}
		})
	}
	all.Wait()
	for _, h := range hosts {
		export(ada.On(h)).Holds("0=20\n1=20\n2=20\n3=20\n4=20\n5=20\n")
	}
	verify(ada).Has("ok", true, "head", fmt.Sprint(1+writers*edits))
}

func TestAReservationOfAHostThatDiedRunsOut(t *testing.T) {
	h, ada := startWithDocument(t)
	h.Tamper(`UPDATE documents SET reserved_by = 'gone', reserved_until = $1`, h.Clock.Wall().Add(time.Second))
	edited := make(chan *Reply)
	go func() { edited <- set(ada, "a", "waited") }()
	export(ada).Holds("")
	h.Clock.Advance(time.Second)
	(<-edited).Want(200)
}

func TestLeasesAndEventsCrossHosts(t *testing.T) {
	first, second, ada := startTwoHosts(t)
	bob := addEditor(first, ada, "bob").On(second)
	stream := admit(bob).Listen(events)
	stream.Await("lease")
	holder := holding(ada)
	stream.Await("lease", ada.ID)
	set(bob, "a", "x").Want(409, "ada")
	holder.Person = holder.On(second)
	holder.save("saved elsewhere").Want(200)
	stream.Await("version", `"version":"2"`)

	first.Clock.Advance(lease.Duration)
	set(bob.On(first), "b", "next").Want(200)
	holder.save("too late").Want(409)
	stream.Await("workbook.committed", `"rev":3`)

	revoke(ada, bob)
	export(bob).Want(404)
	stream.Await("session_retired", "purge")
}

func TestEachHostVerifiesItsOwnCopyOfAPackage(t *testing.T) {
	t.Parallel()
	notes := hosttest.Notes(t)
	pkg, err := craftpkg.New(*notes.Manifest, map[string][]byte{craftpkg.ModuleName: notes.Module(), craftpkg.EditorIndexName: []byte("<p>Editor</p>")})
	pkgtest.Expect(t, err)
	spare := hosttest.Rebuilt(t, notes, func(m *hosttest.Manifest) { m.Version = "9.0.0" })
	first := hosttest.StartShared(t)
	first.Config.Trust = pkgtest.Trust(t, pkg, spare)
	first.Run()
	second := first.Join()
	first.Install(pkg)
	editor := "/_editor/b/" + pkg.Manifest.Editor + "/index.html"
	fetch(t, second, editor, 200)
	create(second.Owner, "doc")
	set(second.Owner, "a", "1").Want(200)

	first.Install(spare)
	hasSpare := func() bool {
		_, err := os.Stat(filepath.Join(string(second.Config.Data), componentsdir.Name, "notes", spare.Pin))
		return err == nil
	}
	hosttest.Eventually(t, "the other host has unpacked it", hasSpare)
	first.Tamper(`UPDATE package_archives SET data = $1 WHERE pin = $2`, pkgtest.Bytes(t, notes), spare.Pin)
	first.Join().Owner.Do("POST /packages/verify", nil).Want(200, "archive of notes "+spare.Pin).Has("ok", false, "faults.#", 1)
	first.Owner.Do("DELETE /packages/"+spare.Pin, nil).Want(204)
	hosttest.Eventually(t, "the other host has deleted it", func() bool { return !hasSpare() })

	_, err = craftpkgtool.RevokeInCatalog(first.Config.Trust.Files()[0].Path, []string{pkg.Pin}, "loses notes")
	pkgtest.Expect(t, err)
	hosttest.Eventually(t, "the catalog is reloaded", func() bool { return first.Applications.MayRun(t.Context(), pkg.Pin) != nil })
	fetch(t, second, editor, 404)
	export(second.Owner).Want(503, "loses notes")
}
