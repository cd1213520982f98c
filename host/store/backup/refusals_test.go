package backup_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"filippo.io/age"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/host/store/datadir"
)

func expectNothing(t *testing.T, h *hosttest.Host) {
	t.Helper()
	if left, err := os.ReadDir(string(h.Config.Data)); err == nil {
		t.Errorf("the data folder is there, with %v", left)
	}
	if h.Config.Database != "" {
		pkgtest.Expect(t, store.ReadWhole(h.Config.Database, func(store.Dump) error { return nil }), "no host has used this database")
	}
}

func flipped(file []byte, at int) []byte {
	file = slices.Clone(file)
	file[at] ^= 0x10
	return file
}

// resealed changes the opening lines, and gives the file the right hash again.
func resealed(file []byte, pattern, replacement string) []byte {
	content := file[:len(file)-sha256.Size]
	at := regexp.MustCompile(pattern).FindIndex(content)
	content = slices.Concat(content[:at[0]], []byte(replacement), content[at[1]:])
	sum := sha256.Sum256(content)
	return append(content, sum[:]...)
}

func TestABadFileRestoresNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		file, h := mustTake(t, start(t, sqlite).Host), prepare(t, db)
		for _, bad := range []struct {
			file []byte
			want string
		}{
			{nil, "not a Crafthost backup"},
			{[]byte("SQLite format 3\x00 and so on"), "not a Crafthost backup"},
			{file[:30], "damaged or cut short"},
			{file[:len(file)/2], "damaged or cut short"},
			{file[:len(file)-sha256.Size], "damaged or cut short"},
			{flipped(file, len(file)/2), "damaged or cut short"},
			{flipped(file, len(file)-1), "does not end with the hash"},
			{slices.Concat(file, file), "damaged or cut short"},
			{resealed(file, `backup 1`, "backup 2"), "format 2, from a newer release"},
			{resealed(file, `"schema":\d+`, `"schema":9999`), "schema 9999, from a newer release"},
			{resealed(file, `"schema":\d+`, `"schema":8`), "as schema 8 defines it"},
			{resealed(file, `"schema":\d+`, `"schema":7`), "schema 7, from a build before the first release"},
			{resealed(file, `"schema":\d+`, `"schema":-1`), "damaged"},
		} {
			_, err := restore(t, bad.file, h)
			pkgtest.Expect(t, err, bad.want)
			expectNothing(t, h)
		}
		_, err := restore(t, resealed(file, `\{`, `{"later":"member",`), h)
		pkgtest.Expect(t, err)
	})
}

func TestNoCutOrChangedByteGoesUnseen(t *testing.T) {
	t.Parallel()
	file := mustTake(t, start(t, sqlite).Host)
	var copied bytes.Buffer
	_, err := backup.Copy(&copied, bytes.NewReader(file))
	if pkgtest.Expect(t, err); !bytes.Equal(copied.Bytes(), file) {
		t.Error("the copy differs")
	}
	for at := range file {
		for _, bad := range [][]byte{file[:at], flipped(file, at)} {
			if _, err := backup.Copy(io.Discard, bytes.NewReader(bad)); err == nil {
				t.Fatalf("a fault at byte %d of %d was copied", at, len(file))
			}
			if at%(len(file)/12) != 0 {
				continue
			}
			if _, err := backup.Verify(t.Context(), bytes.NewReader(bad)); err == nil {
				t.Fatalf("a fault at byte %d of %d was verified", at, len(file))
			}
		}
	}
}

func TestAnEncryptedFileMustBeWhole(t *testing.T) {
	t.Parallel()
	identity, err := age.GenerateX25519Identity()
	pkgtest.Expect(t, err)
	plain := mustTake(t, start(t, sqlite).Host)
	var sealed bytes.Buffer
	pkgtest.Expect(t, backup.Encrypt(&sealed, []age.Recipient{identity.Recipient()}, func(out io.Writer) error {
		_, err := out.Write(plain)
		return err
	}))
	verify := func(file []byte) error {
		in, err := backup.Decrypt(bytes.NewReader(file), []age.Identity{identity})
		if err == nil {
			_, err = backup.Verify(t.Context(), in)
		}
		return err
	}
	file := sealed.Bytes()
	pkgtest.Expect(t, verify(file))
	for _, bad := range [][]byte{file[:40], file[:len(file)-1], flipped(file, len(file)/2), append(slices.Clone(file), 0)} {
		pkgtest.Expect(t, verify(bad), "damaged or cut short")
	}
}

// interrupted is a file whose reader runs something when all but its end has been read.
func interrupted(file []byte, meanwhile func()) io.Reader {
	return io.MultiReader(bytes.NewReader(file[:len(file)-40]), readerFunc(meanwhile), bytes.NewReader(file[len(file)-40:]))
}

type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

// large returns a backup that no buffer holds whole.
func large(t *testing.T) (*site, []byte) {
	s := start(t, sqlite)
	s.ada.Do("POST /pages/doc/craft/blobs", noise(1<<20)).Want(201)
	return s, mustTake(t, s.Host)
}

func TestACancelledRestoreLeavesNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		_, file := large(t)
		h := prepare(t, db)
		ctx, cancel := context.WithCancel(t.Context())
		_, err := backup.Restore(ctx, interrupted(file, cancel), targetOf(h))
		pkgtest.Expect(t, err, "canceled")
		expectNothing(t, h)
	})
}

func TestAnUnfinishedRestoreIsNotServedAndCanBeRunAgain(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, sqlite)
		file, h := mustTake(t, s.Host), prepare(t, db)
		_, err := restore(t, file, h)
		pkgtest.Expect(t, err)
		// This is what a kill just before the last commit leaves.
		opened, err := store.Open(locationOf(t, h), h.Clock)
		pkgtest.Expect(t, err)
		pkgtest.Expect(t, opened.Write(t.Context(), func(tx *store.Tx) error {
			tx.Exec(`CREATE TABLE unfinished_restore (id BIGINT)`)
			return nil
		}))
		pkgtest.Expect(t, opened.Close())

		_, err = server.Open(h.Config)
		pkgtest.Expect(t, err, "did not finish")
		_, err = take(t, h)
		pkgtest.Expect(t, err, "did not finish")
		_, err = restore(t, file, h)
		pkgtest.Expect(t, err)
		runRestored(t, h)
		exported(s.ada.On(h)).Holds(lampOn)
	})
}

func TestARestoreTouchesNoOtherHost(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		file, location := mustTake(t, s.Host), locationOf(t, s.Host)
		_, err := restore(t, file, s.Host)
		pkgtest.Expect(t, err, "is not empty")
		exported(s.ada).Holds(lampOn)
		s.Stop()
		before := contents(t, location)

		// A folder with nothing but a database, or a new folder with a database in use.
		other := prepare(t, func(testing.TB) string { return s.Config.Database })
		if s.Config.Database == "" {
			pkgtest.Expect(t, os.Mkdir(string(other.Config.Data), 0o700))
			pkgtest.Expect(t, os.Rename(location, other.Config.Data.Path(datadir.Database)))
		}
		_, err = restore(t, file, other)
		pkgtest.Expect(t, err, "the database is not empty")
		if !reflect.DeepEqual(contents(t, locationOf(t, other)), before) {
			t.Error("the database was changed")
		}
	})
}

func TestOnlyAWholeHostOfAKnownSchemaIsBackedUp(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		s.Tamper(`DELETE FROM package_archives`)
		s.Owner.Do("POST /backup", nil).Want(409, "lacks the package lamp")
		s.Tamper(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		file, err := take(t, s.Host)
		if pkgtest.Expect(t, err, "schema 9999, from a newer release"); len(file) > 0 {
			t.Errorf("%d bytes were written", len(file))
		}
	})
}

func TestOnlyTheOwnersFullTokenTakesABackup(t *testing.T) {
	t.Parallel()
	s := start(t, sqlite)
	token := func(scopes ...string) *Person {
		return s.WithToken(s.Owner.Do("POST /tokens", J{"name": fmt.Sprint(scopes), "scopes": scopes}).Want(201).Text("token"))
	}
	signIn := s.Stranger().Do("POST /auth/redeem", J{"code": s.FirstOwner.LinkCode, "password": "long enough"}).Want(200)
	cookie, _, _ := bytes.Cut([]byte(signIn.Header.Get("Set-Cookie")), []byte(";"))
	for _, refused := range []*Person{
		token("admin"), token("pages:write", "account"), token("pages:read", "account", "admin"), s.Add("admin", "admin"),
		s.Add("confined", "owner"), s.Stranger().With("Cookie", string(cookie)).With("X-CSRF-Token", signIn.Text("csrf_token")),
	} {
		refused.Do("POST /backup", nil).Want(403, "only an OWNER")
	}
	s.Owner.Do("GET /audit?action=host.backup_started", nil).Has("#", 0)

	_, err := backup.Verify(t.Context(), bytes.NewReader(token("pages:write", "account", "admin").Do("POST /backup", nil).Want(200).Body))
	pkgtest.Expect(t, err)
	s.Owner.Do("GET /audit?action=host.backup_started", nil).Has("#", 1, "0.actor_id", s.Owner.ID)
}

func TestOneBackupIsSentAtATimeAndACutOneFails(t *testing.T) {
	t.Parallel()
	s := start(t, sqlite)
	// More than the sockets between the two hold.
	s.ada.Do("POST /pages/doc/craft/blobs", noise(24<<20)).Want(201)
	owner := &client.Client{Server: s.URL, Token: s.FirstOwner.Token}
	first, err := owner.Send(t.Context(), api.Backup.Spec, &route.None{})
	pkgtest.Expect(t, err)
	s.Owner.Do("POST /backup", nil).Want(429, "backup_running")
	toggle(s.ada).Want(200)
	pkgtest.Expect(t, first.Body.Close())

	// A row that cannot be read comes after the answer has begun.
	s.Tamper(`UPDATE workspaces SET used_bytes = 'many'`)
	var second *http.Response
	hosttest.Eventually(t, "the first backup ends", func() bool {
		second, err = owner.Send(t.Context(), api.Backup.Spec, &route.None{}) //nolint:bodyclose // It is closed below.
		return err == nil
	})
	defer second.Body.Close()
	_, err = backup.Copy(io.Discard, second.Body)
	pkgtest.Expect(t, err, "damaged or cut short", "unexpected EOF")
}

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // It never fails.
	return content
}
