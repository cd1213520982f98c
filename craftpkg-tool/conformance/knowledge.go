package conformance

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

// knowledge is what the document in hand offers to a generated command.
// It has no marks, since one that became a name, say, could no longer be followed.
type knowledge struct {
	// texts are the strings of the snapshot, sorted.
	texts []string
	// accepted holds the values of accepted commands, and scopes what they changed. The family "" has those of all.
	accepted map[familyField][]any
	scopes   map[string][]string
	// refused holds the values that a refusal has quoted.
	refused map[fieldValue]bool
}

type (
	familyField struct{ family, field string }
	fieldValue  struct{ field, value string }
)

// familyOf is "table" for table.insert: commands that are named alike tend to work on the same things.
func familyOf(kind string) string {
	family, _, _ := strings.Cut(kind, ".")
	return family
}

func newKnowledge() *knowledge {
	return &knowledge{accepted: map[familyField][]any{}, scopes: map[string][]string{}, refused: map[fieldValue]bool{}}
}

func (k *knowledge) accept(kind string, fields any, reported []abi.Region) {
	for _, family := range []string{"", familyOf(kind)} {
		walk("", fields, func(name string, value any) {
			if markPattern.Match(encode(value)) {
				return
			}
			key := familyField{family, name}
			k.accepted[key] = append(k.accepted[key], value)
			delete(k.refused, fieldValue{name, string(encode(value))})
		})
		for _, region := range reported[:min(len(reported), scriptSteps)] {
			if region.Scope != "" && !slices.Contains(k.scopes[family], region.Scope) {
				k.scopes[family] = append(k.scopes[family], region.Scope)
			}
		}
	}
}

// read takes a new snapshot, and forgets the scopes that have left it.
func (k *knowledge) read(native []byte) {
	was := k.texts
	k.texts = slices.DeleteFunc(textsIn(native), markPattern.MatchString)
	for family, scopes := range k.scopes {
		k.scopes[family] = slices.DeleteFunc(scopes, func(scope string) bool { return slices.Contains(was, scope) && !slices.Contains(k.texts, scope) })
	}
}
