package conformance

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

// A mark is a made-up word that the suite puts in a command's text. A value may hold addresses, and references
// that follow their content, so it can read differently after a move. The marks in it stay the same.
var markPattern = regexp.MustCompile(`qz[0-9]+zq`)

// marksIn lists the marks in a text, sorted, but for those that name a scope of the regions: they are addresses.
func marksIn(text []byte, regions []abi.Region) []string {
	marks := slices.DeleteFunc(markPattern.FindAllString(string(text), -1), func(mark string) bool {
		return slices.ContainsFunc(regions, func(region abi.Region) bool { return strings.Contains(region.Scope, mark) })
	})
	slices.Sort(marks)
	return slices.Compact(marks)
}

// withMarks returns a value with a new mark for each text of a field. The name is the value's own, as in walk.
func withMarks(name string, value any, field string, count *int) any {
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range sortedKeys(value) {
			object[key] = withMarks(key, value[key], field, count)
		}
		return object
	case []any:
		array := []any{}
		for _, item := range value {
			array = append(array, withMarks(name+"[]", item, field, count))
		}
		return array
	case string:
		if name == field {
			*count++
			return fmt.Sprintf("qz%dzq", *count)
		}
	}
	return value
}

// homes says where each mark was put, carried to the version in hand.
type homes map[string]abi.Region

// shows reports whether a region's value holds a mark.
func (d *document) shows(region abi.Region, mark string) bool {
	return slices.Contains(marksIn(d.value(region), []abi.Region{region}), mark)
}

// maxPoints bounds the boxes that are searched for a mark.
const maxPoints = 64

// locate finds marks in the regions that a batch wrote, each at one point or in one whole scope.
func (d *document) locate(marks []string, written []abi.Region) homes {
	found := homes{}
	for _, region := range written {
		for _, point := range pointsOf(region) {
			if len(found) == len(marks) {
				return found
			}
			for _, mark := range marksIn(d.value(point), written) {
				if _, known := found[mark]; !known && slices.Contains(marks, mark) {
					found[mark] = point
				}
			}
		}
	}
	return found
}

func pointsOf(region abi.Region) (points []abi.Region) {
	box := region.Box
	switch {
	case region.Scope == "":
		return nil
	case box == nil:
		return []abi.Region{region}
	}
	for row := int64(box[0]); row <= int64(box[2]); row++ {
		for column := int64(box[1]); column <= int64(box[3]); column++ {
			if len(points) == maxPoints {
				return points
			}
			point := abi.Box{int32(row), int32(column), int32(row), int32(column)}
			points = append(points, abi.Region{Scope: region.Scope, Box: &point})
		}
	}
	return points
}

// carryHome returns where a mark should be after some moves, unless they remove it or do not say.
func carryHome(home abi.Region, moves []abi.Move) (_ abi.Region, known bool) {
	for _, move := range moves {
		// A whole scope stays whole, whichever of its parts leaves.
		if home.Box == nil && move.From.Box != nil && meets(abi.Touched([]abi.Move{move}), home) {
			return home, false
		}
		pieces := move.Carry([]abi.Region{home})
		if len(pieces) == 0 {
			return home, false
		}
		home = pieces[0]
	}
	return home, true
}

// newMarks lists the marks in a step that no earlier step of the script has.
func (t *trial) newMarks(step Step) []string {
	earlier := encode(t.script[:t.played-1])
	return slices.DeleteFunc(marksIn(encode(step.Commands), nil), func(mark string) bool {
		return bytes.Contains(earlier, []byte(mark))
	})
}

// track returns the homes after a batch: those whose marks are still there, and those of the batch's new marks.
func (d *document) track(before homes, applied abi.Applied, newMarks []string) homes {
	after := d.locate(newMarks, applied.Written)
	for _, mark := range sortedKeys(before) {
		home, known := carryHome(before[mark], applied.Moves)
		untouched := len(applied.Moves) == 0 && !meets(applied.Written, home) && !meets(applied.Changed, home)
		if untouched || known && d.shows(home, mark) {
			after[mark] = home
		}
	}
	return after
}
