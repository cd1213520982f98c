package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// A scene times features that have no peer, at a usual size and at ten times that.
type scene struct {
	name, unit string
	size       int
	play       func(v *visit, size int)
}

var scenes = []scene{
	{"orders", "cells", 100_000, ordersScene},
	{"album", "pictures", 20, albumScene},
	{"history", "versions", 10_000, historyScene},
	{"library", "pages", 1_000, libraryScene},
	{"dashboard", "pushes", 20, dashboardScene},
}

// Scenes lists the survey's scenes.
func Scenes() (names []string) {
	for _, scene := range scenes {
		names = append(names, scene.name)
	}
	return names
}

// Survey writes a Markdown table of milliseconds for each of the named scenes, or for all.
func Survey(ctx context.Context, names []string, out io.Writer) error {
	for _, name := range names {
		if !slices.Contains(Scenes(), name) {
			return fmt.Errorf("there is no scene %q; the scenes are %s", name, strings.Join(Scenes(), ", "))
		}
	}
	for _, scene := range scenes {
		if len(names) > 0 && !slices.Contains(names, scene.name) {
			continue
		}
		if err := attempt(func() { scene.survey(ctx, out) }); err != nil {
			return fmt.Errorf("%s: %w", scene.name, err)
		}
	}
	return nil
}

func (sc scene) survey(ctx context.Context, out io.Writer) {
	figures := &figures{times: map[string][]float64{}}
	heading := fmt.Sprintf("| `%s` | Through |", sc.name)
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		for _, size := range []int{sc.size, 10 * sc.size} {
			sc.playOn(ctx, figures, database == "PostgreSQL", size)
			heading += fmt.Sprintf(" %s, %d %s |", database, size, sc.unit)
		}
	}
	fmt.Fprint(out, heading, "\n|", strings.Repeat(" --- |", 6), "\n")
	for _, step := range figures.steps {
		fmt.Fprint(out, "| ", step, " |")
		for _, time := range figures.times[step] {
			if time < 10 {
				fmt.Fprintf(out, " %.1f |", time)
			} else {
				fmt.Fprintf(out, " %.0f |", time)
			}
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out)
}

func (sc scene) playOn(ctx context.Context, figures *figures, postgres bool, size int) {
	s := &session{ctx: ctx}
	defer s.close()
	s.open()
	v := &visit{server: s.newServer(), figures: figures}
	if postgres {
		v.postgres = must(storetest.NewServer())
		s.atEnd(func() { _ = v.postgres.Close() }) // What is left is in the temporary folder.
		v.database = must(v.postgres.Create("crafthost"))
	}
	sc.play(v, size)
}

type figures struct {
	steps []string
	times map[string][]float64
}

// visit is one playing of a scene.
type visit struct {
	*server
	*figures
	postgres *storetest.Server
}

// The interfaces.
const (
	byCLI  = "CLI"
	byHTTP = "HTTP"
	byMCP  = "MCP"
)

func (f *figures) note(what, through string, time float64) {
	step := what + " | " + through
	if f.times[step] == nil {
		f.steps = append(f.steps, step)
	}
	f.times[step] = append(f.times[step], time)
}

// once times work that cannot be repeated, or is too long to be.
func (v *visit) once(what, through string, work func()) { v.note(what, through, timed(work)) }

// often takes the median of several runs.
func (v *visit) often(what, through string, work func()) { v.note(what, through, repeated(11, work)()) }

// cli runs a command against the host, and requires a text in what it prints.
func (v *visit) cli(want string, args ...string) {
	command := v.command(v.dist("crafthost"), append(args, "--data", string(v.data))...)
	command.Dir = v.scratch
	printed := v.output(command)
	require(strings.Contains(string(printed), want), "%v printed no %q, but %.300s", args, want, printed)
}

// http sends a request such as "GET /pages", and requires a text in the answer.
func (v *visit) http(request, body, want string) []byte {
	method, path, _ := strings.Cut(request, " ")
	answer := v.send(method, "/api/v1"+path, []byte(body))
	require(strings.Contains(string(answer), want), "%s gave no %q, but %.300s", request, want, answer)
	return answer
}

// field returns a member of a JSON object as text.
func field(object []byte, name string) string {
	var members map[string]any
	check(json.Unmarshal(object, &members))
	return fmt.Sprint(members[name])
}

// agent starts a task on the page "doc", and returns the way to call its tools.
func (v *visit) agent() func(tool, arguments, want string) []byte {
	v.http("POST /agents/enable", "", "")
	v.http("POST /agents", `{"slug":"helper"}`, "")
	session := must(agent.Connect(v.ctx, v.Server, field(v.http("POST /pages/doc/craft/tasks", `{"agent":"helper","whole_document":true}`, ""), "token")))
	v.atEnd(func() { _ = session.Close() }) // Its host may have restarted.
	return func(tool, arguments, want string) []byte {
		result := must(session.CallTool(v.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
		text := result.Content[0].(*mcp.TextContent).Text
		require(!result.IsError && strings.Contains(text, want), "%s gave no %q, but %.300s", tool, want, text)
		return []byte(text)
	}
}

// restart times a start, with a warm cache of compiled code, up to the answer to the first request.
func (v *visit) restart(first func()) {
	v.stop()
	v.once("Restart, to the first answer", byHTTP, func() {
		v.start()
		first()
	})
}
