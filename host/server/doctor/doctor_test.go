package doctor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/server/doctor"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// visit is a running host with Notes installed, and what the doctor is told about it.
type visit struct {
	*hosttest.Host
	t     *testing.T
	setup doctor.Setup
}

func start(t *testing.T, database func(testing.TB) string) *visit {
	t.Parallel()
	location := database(t)
	v := &visit{Host: hosttest.New(t, hosttest.Notes(t)), t: t}
	v.Config.Clock, v.Config.Database = clock.System{}, location
	v.Run()
	v.Install(hosttest.Notes(t))
	v.setup = doctor.Setup{Config: v.Config, LoadCertificate: func() (*edge.Certificate, error) { return nil, nil }}
	return v
}

func onSQLite(testing.TB) string { return "" }

// want checks that one finding starts with a check and a level and has a text, and that any fault fails the report.
func (v *visit) want(checkAndLevel, text string) {
	v.t.Helper()
	report := doctor.Examine(v.t.Context(), v.setup)
	found := slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool {
		return fmt.Sprint(f.Check, " ", f.Level) == checkAndLevel && strings.Contains(f.Message+f.Fix, text) && (f.Fix == "") == (f.Level == doctor.Fine)
	})
	if !found || report.OK == strings.HasSuffix(checkAndLevel, "fault") {
		v.t.Errorf("want %s with %q in %+v", checkAndLevel, text, report)
	}
}

func (v *visit) files() map[string]string {
	hashes := map[string]string{}
	pkgtest.Expect(v.t, filepath.WalkDir(string(v.Config.Data), func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		info, _ := entry.Info()
		hashes[path] = fmt.Sprint(history.Digest(content), info.ModTime())
		return err
	}))
	return hashes
}

func TestASoundHostPassesRunningOrNotAndIsLeftAsItWas(t *testing.T) {
	for name, database := range map[string]func(testing.TB) string{"SQLite": onSQLite, "PostgreSQL": storetest.Database} {
		t.Run(name, func(t *testing.T) {
			v := start(t, database)
			v.want("server ok", v.URL)
			v.want("packages ok", "1 installed")
			v.Stop()
			before := v.files()
			v.want("server warning", "none is running")
			v.want("clock ok", "")
			if after := v.files(); !maps.Equal(before, after) {
				t.Errorf("the folder went from %v to %v", before, after)
			}
		})
	}
}

func TestAnOlderOrEmptyDatabaseIsNotMigrated(t *testing.T) {
	v := start(t, storetest.Database)
	v.want("database warning", "fsync")
	v.Tamper(`DELETE FROM goose_db_version WHERE version_id > 8`)
	for range 2 {
		v.want("database warning", "schema 8 of")
	}
	v.Tamper(`UPDATE goose_db_version SET version_id = 7 WHERE version_id = 8`)
	v.want("database fault", "before the first release")
	v.Tamper(`DELETE FROM goose_db_version`)
	v.want("database warning", "empty")
}

func TestEachFaultIsFoundWithItsFix(t *testing.T) {
	certified := func(days int) func(*visit) error {
		return func(v *visit) error {
			chain, key, _ := hosttest.WriteCertificate(v.t, v.t.TempDir(), time.Now().AddDate(0, 0, days))
			v.setup.LoadCertificate = func() (*edge.Certificate, error) { return edge.LoadCertificate(chain, key) }
			return nil
		}
	}
	component := func(v *visit) string { return v.Config.Data.Path("craft-components/notes/" + hosttest.Notes(v.t).Pin) }
	overwrite := func(offset int64) func(*visit) error {
		return func(v *visit) error {
			v.Stop()
			file, err := os.OpenFile(v.Config.Data.Path(datadir.Database), os.O_WRONLY, 0)
			pkgtest.Expect(v.t, err)
			_, err = file.WriteAt([]byte(strings.Repeat("rot", 1000)), offset)
			return errors.Join(err, file.Close())
		}
	}
	for _, test := range []struct {
		want, text string
		spoil      func(*visit) error
	}{
		{"folder fault", "chmod 600", func(v *visit) error { return os.Chmod(v.Config.Data.Path(datadir.AdminToken), 0o644) }},
		{"folder fault", "chmod go-w", func(v *visit) error { return os.Chmod(string(v.Config.Data), 0o777) }},
		{"folder fault", "--data", func(v *visit) error { v.setup.Data += "/typo"; return nil }},
		{"database fault", "crafthost restore", overwrite(0)},
		{"database fault", "crafthost restore", overwrite(40 * 4096)},
		{"database fault", "schema 9999", func(v *visit) error {
			v.Tamper(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
			return nil
		}},
		{"packages fault", "is altered", func(v *visit) error {
			module := component(v) + "/" + craftpkg.ModuleName
			return errors.Join(os.Remove(module), os.WriteFile(module, []byte("other"), 0o400))
		}},
		{"packages warning", "unpacks it", func(v *visit) error { v.Stop(); return os.RemoveAll(component(v)) }},
		{"clock fault", "set-ntp", func(v *visit) error {
			v.Tamper(`UPDATE audit_entries SET recorded_at = recorded_at + 3600000`)
			return nil
		}},
		{"restore warning", "holds resume", func(v *visit) error {
			v.Tamper(`INSERT INTO holds (restored_at, backed_up_at) VALUES (2, 1)`)
			return nil
		}},
		{"tls ok", "valid until", certified(60)},
		{"tls warning", "renew", certified(5)},
		{"tls fault", "expired", certified(-1)},
		{"tls fault", "not valid before", certified(100)},
		{"tls fault", "not for docs.example.com", func(v *visit) error { v.setup.Front.PublicURL = "https://docs.example.com"; return certified(60)(v) }},
		{"oidc fault", "oidc-issuer", func(v *visit) error { v.setup.OIDC = oidc.Config{Issuer: v.URL, ClientID: "a"}; return nil }},
		{"server fault", "stopping", func(v *visit) error { v.Leaving.Store(true); return nil }},
	} {
		t.Run(test.want, func(t *testing.T) {
			v := start(t, onSQLite)
			pkgtest.Expect(t, test.spoil(v))
			v.want(test.want, test.text)
		})
	}
}
