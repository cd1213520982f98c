// Package soak puts the real crafthost binary through kills, a full disk, failing hosts and long load.
// docs/reliability.md describes what each test shows.
package soak

import (
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

var (
	percent = flag.Int("percent", 2, "the run's size, in percent of a full one")
	seed    = flag.Uint64("seed", 1, "the seed of every random choice")
	binary  = flag.String("crafthost", "", "the binary to test; without it, one is built")
)

// patience only ends a test that would hang.
const patience = 5 * time.Minute

func TestMain(m *testing.M) {
	flag.Parse()
	if *binary == "" {
		folder, err := os.MkdirTemp("", "crafthost-soak-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(folder)
		*binary = filepath.Join(folder, "crafthost")
		if output, err := exec.Command("go", "build", "-o", *binary, hosttest.Path("cmd/crafthost")).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("build crafthost: %v\n%s", err, output))
		}
	}
	m.Run()
}

// scaled is the run's share of a full run's count.
func scaled(full, least int) int { return max(full**percent/100, least) }

// dice makes the choices of one named actor, which no other's timing can change.
type dice struct{ *rand.Rand }

func newDice(name ...any) dice {
	hash := fnv.New64()
	_, _ = fmt.Fprintln(hash, name...)
	return dice{rand.New(rand.NewPCG(*seed, hash.Sum64()))}
}

func (d dice) sleepUpTo(most time.Duration) { time.Sleep(time.Duration(d.Float64() * float64(most))) }

// text returns letters that do not compress well.
func (d dice) text(length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = byte('a' + d.IntN(26))
	}
	return string(letters)
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// run runs a command to its end, or until ctx kills it. Its error holds what it printed.
func run(ctx context.Context, environment []string, args ...string) error {
	command := exec.CommandContext(ctx, *binary, args...)
	command.Env = append([]string{}, environment...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("crafthost %q: %w: %s", args, err, output)
	}
	return nil
}
