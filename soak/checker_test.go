package soak

import (
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/crafthost/crafthost/host/lease"
)

// inTurn gives each operation a second of its own, after the last one or at the time that it names.
func inTurn(history ...operation) []operation {
	var now time.Duration
	for i := range history {
		now = max(now+time.Second, history[i].sent)
		history[i].sent, history[i].answered = now, now+time.Second/2
	}
	return history
}

func TestTheCheckerTellsRightFromWrong(t *testing.T) {
	first := operation{action: acquire, editor: 1, generation: 1, outcome: done}
	second := operation{action: acquire, editor: 2, generation: 2, outcome: done, sent: 20 * time.Second}
	early := operation{action: acquire, editor: 2, generation: 2, outcome: done, sent: 10 * time.Second}
	wrote := func(version lease.Number, how outcome) operation {
		return operation{action: edit, text: "a", version: version, outcome: how}
	}
	found := func(version lease.Number, text string) operation {
		return operation{action: read, version: version, text: text, outcome: done}
	}
	saved := func(how outcome) operation {
		return operation{action: save, text: "a", editor: 1, generation: 1, base: 1, version: 2, outcome: how}
	}
	for name, c := range map[string]struct {
		history []operation
		// logged is the version that the final log gives the write "a".
		logged lease.Number
		right  bool
	}{
		"a read after a write":              {inTurn(wrote(2, done), found(2, "a")), 2, true},
		"a stale read":                      {inTurn(wrote(2, done), found(1, "")), 2, false},
		"the wrong content":                 {inTurn(wrote(2, done), found(2, "b")), 2, false},
		"a repeat with the first receipt":   {inTurn(wrote(2, done), wrote(2, done), found(2, "a")), 2, true},
		"a repeat that commits again":       {inTurn(wrote(2, done), wrote(3, done), found(3, "a")), 3, false},
		"an unanswered write lands late":    {inTurn(wrote(0, unknown), found(1, ""), found(2, "a")), 2, true},
		"an unanswered write never lands":   {inTurn(wrote(0, unknown), found(1, "")), 0, true},
		"an unanswered write is taken back": {inTurn(wrote(0, unknown), found(2, "a"), found(1, "")), 0, false},
		"a refused write lands":             {inTurn(first, wrote(0, refused), found(2, "a")), 2, false},
		"a refusal for no reason":           {inTurn(wrote(0, refused)), 0, false},
		"an unanswered acquire holds":       {inTurn(operation{action: acquire, editor: 1, outcome: unknown}, wrote(0, refused)), 0, true},
		"an edit past the holder":           {inTurn(first, wrote(2, done)), 2, false},
		"a takeover within the lease":       {inTurn(first, early), 0, false},
		"the old holder is refused":         {inTurn(first, second, saved(refused)), 0, true},
		"the old holder saves too":          {inTurn(first, second, saved(done)), 2, false},
	} {
		if got := check(settle(c.history, map[string]lease.Number{"a": c.logged})); (got == porcupine.Ok) != c.right {
			t.Errorf("%s: the checker says %s", name, got)
		}
	}
}

// withLostWrite is a real history in which the closing read misses the last write.
func withLostWrite(history []operation) []operation {
	history = slices.Clone(history)
	history[len(history)-1].version--
	return history
}
