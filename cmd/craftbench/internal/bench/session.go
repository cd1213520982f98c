package bench

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
)

// failure ends a row. Rows are scripts in which any error is final, so they raise it and attempt catches it.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func require(holds bool, format string, args ...any) {
	if !holds {
		check(fmt.Errorf(format, args...))
	}
}

func attempt(work func()) (err error) {
	defer func() {
		raised := recover()
		if failed, ok := raised.(failure); ok {
			err = failed.error
		} else if raised != nil {
			panic(raised)
		}
	}()
	work()
	return nil
}

// session is what one row works in.
type session struct {
	ctx           context.Context
	root, scratch string
	cleanups      []func()
}

func (s *session) open() {
	s.root = filepath.Dir(strings.TrimSpace(string(s.output(s.command("go", "env", "GOMOD")))))
	_, err := os.Stat(s.dist("crafthost"))
	require(err == nil, "%s is missing; run make build in the repository first", s.dist("crafthost"))
	// Beside the build, because the system's temporary folder may be in memory, where a sync costs nothing.
	s.scratch = must(os.MkdirTemp(s.dist(""), "bench-"))
	s.atEnd(func() { os.RemoveAll(s.scratch) })
}

// inside returns a session with a folder of its own, which ends with this one.
func (s *session) inside(name string) *session {
	inner := &session{ctx: s.ctx, root: s.root, scratch: s.file(name)}
	check(os.Mkdir(inner.scratch, 0o700))
	s.atEnd(inner.close)
	return inner
}

func (s *session) atEnd(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *session) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

func (s *session) dist(name string) string { return filepath.Join(s.root, "dist", name) }

func (s *session) testdata(name string) string { return filepath.Join(s.root, "testdata", name) }

func (s *session) file(name string) string { return filepath.Join(s.scratch, name) }

func (s *session) built(application string) *craftpkg.Package {
	return must(craftpkg.ReadFile(s.dist(application+craftpkg.Extension), nil))
}

func (s *session) command(name string, args ...string) *exec.Cmd {
	return exec.CommandContext(s.ctx, name, args...)
}

// output runs a command to its end.
func (s *session) output(command *exec.Cmd) []byte {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	require(err == nil, "%s: %w\n%s", command, err, &complaints)
	return output
}

// background starts a command, and returns a function that interrupts it and waits. The session calls that too.
func (s *session) background(command *exec.Cmd) (stop func()) {
	check(command.Start())
	stop = func() {
		if command.Process.Signal(os.Interrupt) != nil {
			_ = command.Process.Kill() // It has ended, or this is Windows.
		}
		_ = command.Wait() // It was told to stop.
	}
	s.atEnd(stop)
	return stop
}

// peerProgram finds a program. A missing one is installed where apt-get can do so without asking for a password.
func (s *session) peerProgram(name string, packages ...string) string {
	if _, err := exec.LookPath(name); err != nil && os.Geteuid() == 0 {
		if apt, err := exec.LookPath("apt-get"); err == nil {
			s.output(s.command(apt, "update"))
			s.output(s.command(apt, append([]string{"install", "--yes", "--no-install-recommends"}, packages...)...))
		}
	}
	path, err := exec.LookPath(name)
	require(err == nil, "%s is not installed; on Debian, run: sudo apt-get install %s", name, strings.Join(packages, " "))
	return path
}

// timed returns how many milliseconds work takes.
func timed(work func()) float64 {
	start := time.Now()
	work()
	return toMilliseconds(time.Since(start))
}

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func toMebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// repeated returns a side whose figure is the median time of count runs of work.
func repeated(count int, work func()) func() float64 {
	return func() float64 {
		times := make([]float64, count)
		for i := range times {
			times[i] = timed(work)
		}
		return median(times)
	}
}

// compare runs each side once to warm it, and then all in turn, so that a busy moment
// falls on all alike. It returns the median figure of ours, and the lowest median among theirs.
func (s *session) compare(rounds int, ours func() float64, theirs ...func() float64) (float64, float64) {
	sides := append([]func() float64{ours}, theirs...)
	figures := make([][]float64, len(sides))
	for range 1 + rounds {
		for i, side := range sides {
			check(s.ctx.Err())
			figures[i] = append(figures[i], side())
		}
	}
	medians := make([]float64, len(sides))
	for i := range medians {
		medians[i] = median(figures[i][1:])
	}
	return medians[0], slices.Min(medians[1:])
}
