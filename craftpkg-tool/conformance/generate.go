package conformance

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
)

// operation is a kind of command, query or panel.
type operation struct {
	kind     string
	right    abi.Right
	schema   *jsonschema.Schema
	examples []any
}

func compile(declared []craftpkg.Operation) (operations []operation, err error) {
	for _, each := range declared {
		compiled := operation{kind: each.Kind, right: each.Right}
		if compiled.schema, err = craftpkgtool.CompileSchema(each.Schema); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", each.Kind, err)
		}
		for _, example := range each.Examples {
			compiled.examples = append(compiled.examples, decode(example))
		}
		operations = append(operations, compiled)
	}
	return operations, nil
}

// withKind writes a command or a query.
func withKind(kind string, fields any) []byte {
	whole := map[string]any{}
	if object, ok := fields.(map[string]any); ok {
		maps.Copy(whole, object)
	}
	whole["kind"] = kind
	return encode(whole)
}

// source is where a field's value comes from.
type source int

const (
	leftOut source = iota
	fromOwnExample
	fromAnyExample
	fromAccepted
	fromFamily
	fromScopes
	fromFamilyScopes
	fromSnapshot
	fromSchema
)

type choice struct {
	field  string
	source source
}

type decision struct {
	choice
	value any
}

const maxDepth, tries = 6, 30

var awkwardTexts = []string{"", "a", "Two words", " padded ", "7", "line\nbreak", `"quoted" \ <b>&amp;`, "naïve 日本語 🙂"}

// generator makes values that a schema accepts. A schema does not say that a string must be the id of something,
// so the generator learns, for each field's name, which sources the engine tends to accept.
type generator struct {
	random   *rand.Rand
	examples map[string][]any
	known    *knowledge
	record   map[choice]Tally

	// These belong to the value in hand.
	family string
	own    map[string][]any
	chosen []decision
}

func newGenerator(operations []operation, random *rand.Rand) *generator {
	return &generator{random: random, examples: valuesByField(operations...), known: newKnowledge(), record: map[choice]Tally{}}
}

func valuesByField(operations ...operation) map[string][]any {
	values := map[string][]any{}
	for _, operation := range operations {
		for _, example := range operation.examples {
			walk("", example, func(name string, value any) { values[name] = append(values[name], value) })
		}
	}
	return values
}

func pick[T any](random *rand.Rand, values []T) T { return values[random.IntN(len(values))] }

// generate reports false if it finds no value that the schema accepts.
func (g *generator) generate(o operation) (any, bool) {
	g.family, g.own = familyOf(o.kind), valuesByField(o)
	for range tries {
		g.chosen = nil
		if value := g.build("", o.schema, 0); o.schema.Validate(value) == nil {
			return value, true
		}
	}
	return nil, false
}

// learn takes the engine's verdict on the last value. A refusal that quotes some of its texts counts only against those.
func (g *generator) learn(refusal *abi.Refusal) {
	judged := g.chosen
	if refusal != nil {
		quoted := slices.DeleteFunc(slices.Clone(judged), func(d decision) bool {
			return !slices.ContainsFunc(textsIn(encode(d.value)), func(text string) bool {
				return len(text) > 2 && strings.Contains(refusal.Message, text) || strings.Contains(refusal.Message, strconv.Quote(text))
			})
		})
		if len(quoted) > 0 {
			judged = quoted
		}
		if len(quoted) == 1 {
			g.known.refused[fieldValue{quoted[0].field, string(encode(quoted[0].value))}] = true
		}
	}
	for _, d := range judged {
		tally := g.record[d.choice]
		tally.add(refusal == nil)
		g.record[d.choice] = tally
	}
}

// field returns a value for a member or an item, or false to leave it out.
func (g *generator) field(name string, schema *jsonschema.Schema, optional bool, depth int) (any, bool) {
	offers := map[source]any{}
	for from, values := range [...][]any{
		fromOwnExample:   g.own[name],
		fromAnyExample:   g.examples[name],
		fromAccepted:     g.known.accepted[familyField{"", name}],
		fromFamily:       g.known.accepted[familyField{g.family, name}],
		fromScopes:       g.one(g.known.scopes[""]),
		fromFamilyScopes: g.one(g.known.scopes[g.family]),
		fromSnapshot:     g.one(g.known.texts),
	} {
		if len(values) > 0 {
			if value := pick(g.random, values); schema.Validate(value) == nil && !g.known.refused[fieldValue{name, string(encode(value))}] {
				offers[source(from)] = value
			}
		}
	}
	if schema.Pattern == nil || len(offers) == 0 {
		offers[fromSchema] = nil
	}
	if optional {
		offers[leftOut] = nil
	}
	chosen := g.choose(name, slices.Sorted(maps.Keys(offers)))
	if chosen == fromSchema {
		offers[chosen] = g.build(name, schema, depth+1)
	}
	g.chosen = append(g.chosen, decision{choice{name, chosen}, offers[chosen]})
	return offers[chosen], chosen != leftOut
}

func (g *generator) one(texts []string) []any {
	if len(texts) == 0 {
		return nil
	}
	return []any{pick(g.random, texts)}
}

// choose favours the sources that were accepted, without ever ruling one out.
func (g *generator) choose(field string, sources []source) source {
	best, earliest := sources[0], math.Inf(1)
	for _, from := range sources {
		tally := g.record[choice{field, from}]
		weight := math.Pow(float64(tally.Accepted+1)/float64(tally.Tried+2), 3)
		if from == leftOut {
			weight *= float64(len(sources))
		}
		if arrival := g.random.ExpFloat64() / weight; arrival < earliest {
			best, earliest = from, arrival
		}
	}
	return best
}
