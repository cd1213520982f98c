package conformance

import (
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
