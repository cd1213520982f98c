package scaffold_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox"
)

var (
	ada     = sandbox.EncodeActor(abi.Actor{ID: "ada", Kind: abi.Human, Rights: []abi.Right{abi.RightWrite}})
	ben     = sandbox.EncodeActor(abi.Actor{ID: "ben", Kind: abi.Human, Rights: []abi.Right{abi.RightWrite}})
	manager = sandbox.EncodeActor(abi.Actor{ID: "cat", Kind: abi.Human, Rights: abi.Rights})
)

// batchOf reads commands such as "move a done 0; rename b B". A new card's title is its id.
func batchOf(text string) []byte {
	var commands []map[string]any
	for line := range strings.SplitSeq(text, ";") {
		words := strings.Fields(line)
		command := map[string]any{"kind": "card." + words[0], "id": words[1]}
		switch words[0] {
		case "rename":
			command["title"] = words[2]
		case "add":
			command["title"], command["column"] = words[1], words[2]
		case "move":
			command["column"] = words[2]
		}
		if len(words) > 3 {
			command["position"] = json.Number(words[3])
		}
		commands = append(commands, command)
	}
	batch, _ := json.Marshal(commands) //nolint:errchkjson // Only strings and numbers.
	return batch
}

// shown is the board's titles, with a bar between columns.
func shown(t *testing.T, board *sandbox.Instance) string {
	t.Helper()
	file, _, err := board.Export(abi.Conversion{Format: "txt"}, nil)
	pkgtest.Expect(t, err)
	return strings.NewReplacer("To do:", "", "Doing:", "|", "Done:", "|", "- ", "", "\n", "").Replace(string(file))
}

func TestTheBoard(t *testing.T) {
	pkg, err := craftpkgtool.BuildEngine(t.Context(), start(t, "document"))
	pkgtest.Expect(t, err)
	box, err := sandbox.New(sandbox.Config{})
	pkgtest.Expect(t, err)
	defer box.Close()
	engine, err := box.LoadPackage(pkg)
	pkgtest.Expect(t, err)
	board, err := engine.Instance(sandbox.Live)
	pkgtest.Expect(t, err)
	defer board.Close()
	reset := func(t *testing.T) {
		_, err := board.Open(nil)
		pkgtest.Expect(t, err)
		_, err = board.ApplyAs(ada, abi.Moment{}, batchOf("add a todo; add b todo; add c todo; add d doing"))
		pkgtest.Expect(t, err)
	}

	// Both batches are made on abc|d|.
	for _, c := range []struct{ theirs, mine, want string }{
		{"add x todo 0", "add y todo 1", "xaybc|d|"},
		{"add x todo 1", "add y todo 1", "axybc|d|"},
		{"add x todo 2", "add y todo 1", "aybxc|d|"},
		{"add x todo", "add y todo 3", "abcxy|d|"},
		{"remove a", "add y todo 2", "byc|d|"},
		{"remove b", "add y todo 1", "ayc|d|"},
		{"remove c", "add y todo 1", "ayb|d|"},
		{"move b done", "add y todo 1", "ayc|d|b"},
		{"move c todo 0", "move d todo 1", "cadb||"},
		{"move a todo", "move d todo 2", "bdca||"},
		{"add x todo 0", "move a todo 2", "xbac|d|"},
		{"add x todo 1", "add y todo 0; remove a; add z todo 2", "yxbzc|d|"},
		{"add x doing 0", "add y todo 1", "aybc|xd|"},
		{"rename b B", "move b done", "ac|d|B"},
		{"move b done", "rename b B", "ac|d|B"},
		{"rename b B", "rename b Q", "clash at b"},
		{"rename b B", "rename b b", "clash at b"},
		{"move b done", "move b doing", "clash at b"},
		{"rename b B", "remove b", "clash at b"},
		{"remove b", "rename b B", "gone"},
		{"remove b; add b done", "move b doing", "gone"},
	} {
		t.Run(c.theirs+", then "+c.mine, func(t *testing.T) {
			reset(t)
			theirs, err := board.ApplyAs(manager, abi.Moment{}, batchOf(c.theirs))
			pkgtest.Expect(t, err)
			changes := []abi.Change{{Version: 2, Moves: theirs.Moves, Written: theirs.Written}}
			mine, clashes, err := board.Rebase(ada, changes, batchOf(c.mine))
			pkgtest.Expect(t, err)
			var got string
			switch {
			case len(clashes) == 0:
				_, err = board.ApplyAs(ada, abi.Moment{}, mine)
				pkgtest.Expect(t, err)
				got = shown(t, board)
			case clashes[0].Region == nil:
				got = "gone"
			default:
				got = "clash at " + clashes[0].Region.Scope
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}

	t.Run("another writer may not remove a card", func(t *testing.T) {
		reset(t)
		_, err := board.ApplyAs(ben, abi.Moment{}, batchOf("move a done; remove b"))
		if refusal, ok := errors.AsType[*abi.Refusal](err); !ok || refusal.Code != abi.Forbidden {
			t.Errorf("got %v, want forbidden", err)
		}
		if got := shown(t, board); got != "abc|d|" {
			t.Errorf("the board is now %s", got)
		}
	})

	t.Run("a name lasts only while the host knows it", func(t *testing.T) {
		reset(t)
		for _, c := range []struct{ name, want string }{
			{"Ada", `"added_by":"ada","added_by_name":"Ada"}`},
			{"", `"added_by":"ada"}`},
		} {
			board.SetNames(func(string) ([]byte, error) { return []byte(c.name), nil })
			answer, err := board.QueryAs(ben, []byte(`{"kind":"board"}`))
			pkgtest.Expect(t, err)
			if strings.Count(string(answer), c.want) != 4 {
				t.Errorf("want %s on each card of %s", c.want, answer)
			}
		}
	})
}
