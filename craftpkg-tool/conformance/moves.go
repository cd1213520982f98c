package conformance

import (
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// checkMoves follows each mark from where it was put. Until it is written or removed, it is where the moves say.
func checkMoves(t *trial) error {
	marks := homes{}
	return t.each(func(step Step, _, _ outcome) error {
		applied, err := t.apply(step)
		if t.refused(err) != nil {
			return nil
		}
		before := marks
		marks = t.track(before, applied, t.newMarks(step))
		for _, mark := range sortedKeys(before) {
			home, known := carryHome(before[mark], applied.Moves)
			_, found := marks[mark]
			moved := len(applied.Moves) > 0
			if known && moved {
				t.cases++
			}
			switch {
			case found || !known:
			case moved && !meets(applied.Written, home):
				return fmt.Errorf("the moves %.400s carry %q from %s to %s, which holds %.200s",
					encode(applied.Moves), mark, encode(before[mark]), encode(home), t.value(home))
			case len(step.Commands) == 1 && t.rearranged(applied, home, mark):
				return fmt.Errorf("%q has left %s, and the last batch only writes the whole scope; "+
					"an engine with rebase reports every move", mark, encode(home))
			}
		}
		return nil
	})
}

// rearranged reports whether a mark that left its home is elsewhere in the scope, as only an engine
// without rebase may put it by writing the scope whole.
func (t *trial) rearranged(applied abi.Applied, home abi.Region, mark string) bool {
	scope := abi.Region{Scope: home.Scope}
	isWhole := func(written abi.Region) bool { return written.Box == nil && written.Meets(scope) }
	return t.manifest.Has(abi.Rebase) && slices.ContainsFunc(applied.Written, isWhole) && t.shows(scope, mark)
}
