package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"crafthost": main}) }

// Each script has these projects as NAME.craftpkg, pinned in catalog.json and nowhere else.
var projects = map[string]string{
	"sheet": "packages/sheet", "panels": "packages/panels", "word": "packages/word", "notes": "testdata/guests/notes", "notes-2": "testdata/guests/notes-2",
}

func TestScripts(t *testing.T) {
	files := map[string][]byte{}
	var packages []*craftpkg.Package
	for name, project := range projects {
		pkg := hosttest.Build(t, project)
		packages, files[name+".craftpkg"] = append(packages, pkg), pkgtest.Bytes(t, pkg)
	}
	catalog, err := os.ReadFile(pkgtest.Catalog(t, packages...))
	pkgtest.Expect(t, err)
	files["catalog.json"] = catalog
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 hosttest.Path("testdata/scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache)
			env.Values[testKey{}] = t
			env.Setenv("HOME", cache)
			return pkgtest.WriteFiles(env.WorkDir, files)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"capture": capture, "expand": expand, "exits": exits, "propose": propose, "certificate": certificate, "terminate": terminate},
	})
}

// capture NAME PATTERN sets a variable to the pattern's group in the last standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("the output has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// expand FROM TO copies a file with its variables filled in.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// exits CODE PROGRAM… runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || !strings.HasSuffix(err.Error(), "exit status "+args[0]) {
		ts.Check(errors.Join(err, errors.New("want the exit status "+args[0])))
	}
}

// certificate FOLDER writes cert.pem and key.pem there.
func certificate(ts *testscript.TestScript, _ bool, args []string) {
	hosttest.WriteCertificate(ts.Value(testKey{}).(testing.TB), ts.MkAbs(args[0]), time.Now().AddDate(0, 0, 60))
}

// terminate sends SIGTERM to the commands in the background.
func terminate(ts *testscript.TestScript, _ bool, _ []string) {
	for _, command := range ts.BackgroundCmds() {
		ts.Check(command.Process.Signal(syscall.SIGTERM))
	}
}

type testKey struct{}

// propose TOKEN ID TEXT proposes a note through `crafthost mcp`, and prints the result.
func propose(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.Command("crafthost", "mcp")
	server.Dir, server.Env = ts.MkAbs("."), []string{"CRAFTHOST_TOKEN=" + args[0]}
	ctx := context.Background()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "script"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	ts.Check(err)
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "craft_propose", Arguments: map[string]any{
		"request_id": args[1], "base_version": "1", "commands": []any{map[string]string{"kind": "set", "key": "a", "text": args[2]}},
	}})
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), result.Content[0].(*mcp.TextContent).Text)
}

func eachCommand(command *cobra.Command, visit func(*cobra.Command)) {
	visit(command)
	for _, child := range command.Commands() {
		eachCommand(child, visit)
	}
}

// These need no command: the first is another address for acquire, the next two are for producers that cannot run one,
// and the rest are for browsers, since the command line reads YAML itself, signs in only by password and opens no page.
var withoutCommand = []string{
	api.TakeLease.ID, api.PushByWebhook.ID, api.PushForRun.ID, api.ParseDefinition.ID, api.SignInMethods.ID,
	api.NoteVisit.ID, api.SharedStatus.ID, api.QueryPublic.ID, api.ExportPublic.ID, api.GetPublicBlob.ID,
}

func TestEveryRouteHasACommand(t *testing.T) {
	called := slices.Clone(withoutCommand)
	eachCommand(new(cli).root(), func(command *cobra.Command) {
		called = append(called, strings.Fields(command.Annotations[routeAnnotation])...)
	})
	for _, spec := range server.Routes() {
		if !slices.Contains(called, spec.ID) {
			t.Errorf("%s %s has no command", spec.Method, spec.Path)
		}
	}
}

func TestEveryCommandHasAnExampleAndIsInAScript(t *testing.T) {
	var scripts strings.Builder
	entries, err := os.ReadDir(hosttest.Path("testdata/scripts"))
	pkgtest.Expect(t, err)
	for _, entry := range entries {
		script, _ := os.ReadFile(hosttest.Path("testdata/scripts/" + entry.Name()))
		scripts.Write(script)
	}
	eachCommand(new(cli).root(), func(command *cobra.Command) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example of itself: %q", command.CommandPath(), command.Example)
		}
		for _, flag := range regexp.MustCompile(` --([a-z-]+)`).FindAllStringSubmatch(command.Example, -1) {
			if !command.HasSubCommands() && command.Flag(flag[1]) == nil {
				t.Errorf("the example of %s uses --%s, which it does not have", command.CommandPath(), flag[1])
			}
		}
		if !strings.Contains(scripts.String(), command.CommandPath()) {
			t.Errorf("no script runs %s", command.CommandPath())
		}
	})
}
