package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/settings"
)

// read returns the settings that end up given, with FOLDER for the file's.
func read(t *testing.T, file string, environment map[string]string, args ...string) (string, error) {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "a.yaml")
	pkgtest.Expect(t, os.WriteFile(path, []byte(file), 0o600))
	set, all := pflag.NewFlagSet("", pflag.ContinueOnError), settings.Flags{}
	set.String("client-secret", "", "")
	set.String("data", "", "a `folder`")
	set.StringArray("catalog", nil, "a `file`")
	set.Int("warm", 2, "")
	set.Bool("only", false, "")
	pkgtest.Expect(t, set.Parse(args))
	set.VisitAll(func(flag *pflag.Flag) { all[flag.Name] = flag })
	err := all.FromEnvironment(func(name string) string { return environment[name] })
	if err == nil {
		err = all.FromFile(path)
	}
	var given []string
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			given = append(given, fmt.Sprint(flag.Name, "=", flag.Value))
		}
	})
	return strings.ReplaceAll(strings.Join(given, " "), folder, "FOLDER"), err
}

func TestAFlagWinsOverTheEnvironmentAndThatOverTheFile(t *testing.T) {
	got, err := read(t, "warm: 3\nclient-secret: file\ncatalog: [c]\nonly: true\n",
		map[string]string{"CRAFTHOST_WARM": "4", "CRAFTHOST_CLIENT_SECRET": "a,b", "CRAFTHOST_CATALOG": "a, b", "CRAFTHOST_ONLY": ""}, "--warm", "5")
	if want := "catalog=[a,b] client-secret=a,b only=true warm=5"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAFileIsReadAsItWasWritten(t *testing.T) {
	for file, want := range map[string]string{
		"":                                      "",
		"# nothing yet\n":                       "",
		"\ufeff---\r\nwarm: 3 # few\r\n---\r\n": "warm=3",
		"\xff\xfew\x00a\x00r\x00m\x00:\x00 \x003\x00": "warm=3",
		"client-secret: 0012e3":                       "client-secret=0012e3",
		"client-secret: '*a: #b'":                     "client-secret=*a: #b",
		"data: here\ncatalog:\n  - /a\n  - b":         "catalog=[/a,FOLDER/b] data=FOLDER/here",
		"catalog: /a":                                 "catalog=[/a]",
	} {
		if got, err := read(t, file, nil); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", file, got, err, want)
		}
	}
}

func TestAMistakeIsNamedWithItsLineAndWithoutTheSecret(t *testing.T) {
	for file, want := range map[string]string{
		"warm: 3\nwram: 4":                 `a.yaml:2: there is no setting "wram"`,
		"client_secret: canary":            `a.yaml:1: there is no setting "client_secret"; write client-secret`,
		"wram: 1\n\nwarm: many":            "a.yaml:3: warm: it must be a whole number",
		"only: yes":                        "a.yaml:1: only: it must be true or false",
		"warm: 3\nwarm: 4":                 "a.yaml:2: warm is set on line 1 already",
		"data:":                            "a.yaml:1: data: it has no value",
		"data: [a, b]":                     "a.yaml:1: data: it takes one value",
		"catalog:\n  - a\n  - {b: c}":      "a.yaml:3: catalog: it takes one value",
		"client-secret=canary":             "a.yaml:1: each setting must be a name, a colon",
		"client-secret=canary: a":          `there is no setting "client-secret"`,
		"client-secret: *canary":           "must be in quotes",
		"client-secret: !canary":           "a.yaml:1: client-secret: a value that starts with",
		"client-secret: &canary a":         "a.yaml:1: client-secret: a value that starts with",
		"warm: 3\nclient-secret: canary: ": "a.yaml: line 2",
		strings.Repeat("#\n", 1<<20):       "larger than the limit of 1 MiB",
	} {
		if _, err := read(t, file, nil); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%.40q gives %v, want %q", file, err, want)
		}
	}
	if _, err := read(t, "", map[string]string{"CRAFTHOST_WARM": "many"}); err == nil || err.Error() != "CRAFTHOST_WARM: it must be a whole number" {
		t.Errorf("a bad variable gives %v", err)
	}
}
