package draw_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/packages/panels/internal/draw"
)

// render returns the HTML that a host makes of a payload. A view that the host would refuse ends the test.
func render(t testing.TB, kind, payload string) (string, error) {
	t.Helper()
	if _, err := draw.Panel(kind, []byte(payload)); err != nil {
		return "", err
	}
	engine := guest.Engine{Application: guest.Application{Panel: draw.Panel}}
	html, err := view.Panel(engine.Answer(abi.Render, abi.Frame{Header: fmt.Appendf(nil, `{"panel":%q}`, kind), Body: []byte(payload)}).Body)
	if err != nil {
		t.Fatalf("%.300s: %v", payload, err)
	}
	return html, nil
}

func drawn(t *testing.T, kind, payload string) string {
	t.Helper()
	html, err := render(t, kind, payload)
	pkgtest.Expect(t, err)
	return html
}

var tags = regexp.MustCompile(`(<[^>]*>|\s)+`)

func TestWhatAReaderSees(t *testing.T) {
	for _, c := range []struct{ kind, payload, want string }{
		{"metric.v1", `{"value":0,"unit":"ms"}`, "0 ms"},
		{"metric.v1", `{"value":null,"unit":"ms","target":5}`, "— Target 5 ms"},
		{"metric.v1", `{"value":0.30000000000000004,"delta":0}`, "0.3 no change"},
		{"metric.v1", `{"value":-1234567.25,"delta":2}`, "−1,234,567.25 ▲ +2"},
		{"metric.v1", `{"value":2027,"delta":2,"delta_good":"down"}`, "2027 ▲ +2 (worse)"},
		{"metric.v1", `{"value":15,"delta":-1,"delta_good":"down","target":10}`, "15 ▼ −1 (better) 150% of the target, 10"},
		{"status.v1", `{"items":[{"name":"A","state":"critical","label":"all fine"},{"name":"B","state":"ok"}]}`, "A ✕ Critical all fine B ✓ OK"},
		{"status.v1", `{"items":[]}`, "The producer reported no items."},
		{"table.v1", `{"columns":[{"key":"a","label":"A"}],"rows":[{"a":null},{"a":0},{"a":true},{"a":9007199254740993},{"a":"<b>"}]}`, "A — 0 Yes 9007199254740993 &lt;b&gt;"},
		{"narrative.v1", `{"verdict":"Fine","blocks":[{"kind":"list","text":"The data: 3 of 4","ref":{"kind":"run","id":"r1"}}]}`, "Fine The data: 3 of 4 ( run r1 )"},
	} {
		if got := strings.TrimSpace(tags.ReplaceAllString(drawn(t, c.kind, c.payload), " ")); got != c.want {
			t.Errorf("%s reads %q, want %q", c.payload, got, c.want)
		}
	}
}

func chart(form, series string) string {
	return `{"unit":"kg","chart":"` + form + `","labels":["a","b","c","d"],"series":[` + series + `]}`
}

func TestShapes(t *testing.T) {
	const gap = `{"name":"x","values":[1,0,null,2]}`
	for _, c := range []struct {
		kind, payload, pattern string
		count                  int
	}{
		{"series.v1", chart("bar", gap), `<rect class="v-bar"`, 3},
		{"series.v1", chart("line", gap), `<path class="v-line"`, 2},
		{"series.v1", chart("area", gap), `<path class="v-area"`, 2},
		{"series.v1", chart("line", gap), `role="img" aria-label="Line chart of x in kg|<th scope="row">c</th><td>—</td>|class="v-axis"|class="v-legend"`, 4},
		{"series.v1", chart("bar", gap), `y="36" width="41.3" height="180"><title>x, d: 2 kg|y="126" width="41.3" height="90"><title>x, a: 1 kg`, 2},
		{"metric.v1", `{"value":1,"sparkline":[0,2,null,1,1]}`, `d="M3 37L51.5 3M148.5 20L197 20"`, 1},
		{"metric.v1", `{"value":15,"target":10}`, `class="v-level" width="200"`, 1},
		{"metric.v1", `{"value":-1,"target":10}`, `class="v-level" width="0"`, 1},
		{"metric.v1", `{"value":1,"delta":5}`, `color`, 0},
		{"narrative.v1", `{"blocks":[{"kind":"list","text":"a"},{"kind":"list","text":"b"},{"kind":"paragraph","text":"c"},{"kind":"list","text":"d"}]}`, `<ul>`, 2},
	} {
		if html := drawn(t, c.kind, c.payload); len(regexp.MustCompile(c.pattern).FindAllString(html, -1)) != c.count {
			t.Errorf("want %d of %s in %s", c.count, c.pattern, html)
		}
	}
}

var legendEntry = regexp.MustCompile(`class="v-key"[^>]*>(<g[^>]*>).*?\x{a0}([^<]*)<`)

func TestColourBelongsToTheName(t *testing.T) {
	looks := func(names ...string) map[string]string {
		var series []string
		for _, name := range names {
			series = append(series, `{"name":"`+name+`","values":[1,null,2,3]}`)
		}
		byName := map[string]string{}
		for _, entry := range legendEntry.FindAllStringSubmatch(drawn(t, "series.v1", chart("bar", strings.Join(series, ","))), -1) {
			byName[entry[2]] = entry[1]
		}
		return byName
	}
	all := looks("api", "worker", "db", "cache", "queue", "mail", "cron")
	if names := slices.Sorted(maps.Keys(all)); !slices.Equal(names, []string{"api", "cache", "db", "other", "queue", "worker"}) {
		t.Fatalf("the legend has %v", names)
	}
	if fewer := looks("queue", "worker"); fewer["queue"] != all["queue"] || fewer["worker"] != all["worker"] || all["queue"] == all["worker"] {
		t.Errorf("got %v, and among more series %v", fewer, all)
	}
	// These two names have the same colour.
	if twins, alone := looks("Packed", "Shipped"), looks("Shipped")["Shipped"]; twins["Packed"] != alone || twins["Shipped"] != strings.TrimSuffix(alone, ">")+` fill-opacity="0.3">` {
		t.Errorf("got %v, and alone %s", twins, alone)
	}
	series := repeat(7, `{"name":"s#","values":[#,null,null,0]}`) + `,{"name":"other","values":[10,null,4,0]}`
	html := drawn(t, "series.v1", chart("bar", series))
	if !strings.Contains(html, "other, a: 21 kg") || !strings.Contains(html, "other, c: 4 kg") || strings.Contains(html, "other, b") || !strings.Contains(html, ">s6</th>") {
		t.Errorf("got %s", html)
	}
}

// repeat joins copies of a text with commas, numbering each at its #.
func repeat(count int, text string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, ",")
}

func TestRefusalsNameTheirPlace(t *testing.T) {
	const column = `"columns":[{"key":"a","label":"A"}]`
	paragraph := func(text string) string { return `{"blocks":[{"kind":"paragraph","text":"` + text + `"}]}` }
	for _, c := range []struct{ kind, payload, want string }{
		{"metric.v1", `{}`, "value is missing"},
		{"metric.v1", `[]`, "the payload must be an object"},
		{"metric.v1", `{"value":1,"value":2}`, "appears twice"},
		{"metric.v1", `{"value":1e999}`, "value must be from"},
		{"status.v1", `{"items":[{"name":"a","state":"ok"},{"name":"b","state":"red"}]}`, "items[1].state must be one of ok, warning, critical"},
		{"series.v1", strings.Replace(chart("bar", `{"name":"x","values":[1,2,3,4]}`), "kg", "kg, m", 1), "unit names two units"},
		{"series.v1", chart("bar", `{"name":"x","unit":"m","values":[1,2,3,4]}`), `series[0] has the unknown field "unit"`},
		{"series.v1", chart("bar", `{"name":"x","values":[1,2,3]}`), "one value for each of the 4 labels"},
		{"series.v1", chart("bar", repeat(2, `{"name":"x","values":[1,2,3,4]}`)), `series[1].name repeats "x"`},
		{"series.v1", chart("bar", repeat(25, `{"name":"#","values":[1,2,3,4]}`)), "1 to 24 items"},
		{"table.v1", `{` + column + `,"rows":[` + repeat(201, `{"a":#}`) + `]}`, "rows must have 0 to 200 items"},
		{"table.v1", `{` + column + `,"rows":[{}]}`, "rows[0].a is missing"},
		{"table.v1", `{` + column + `,"rows":[{"a":1,"b":2}]}`, `rows[0] has the unknown field "b"`},
		{"table.v1", `{` + column + `,"rows":[{"a":[]}]}`, "rows[0].a must be text"},
		{"narrative.v1", `{"blocks":[{"kind":"paragraph","text":"a","image":"x"}]}`, `unknown field "image"`},
		{"narrative.v1", `{"verdict":"see WWW.example.com","blocks":[]}`, "verdict holds a web address"},
		{"narrative.v1", paragraph("[x](HTTP://example.com)"), "web address"},
		{"narrative.v1", paragraph("(javascript:go)"), "web address"},
		{"narrative.v1", paragraph("data:text/html,x"), "web address"},
		{"narrative.v1", paragraph(`safe\u202e`), "reading order"},
		{"narrative.v1", `{"blocks":[{"kind":"list","text":"a","ref":{"kind":"page","id":"../x"}}]}`, "blocks[0].ref.id must be an id"},
		{"embed.v1", `{}`, "no kind of panel"},
	} {
		if _, err := render(t, c.kind, c.payload); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s gave %v, want %q", c.payload, err, c.want)
		}
	}
}

func TestTheLargestPayloadsFitTheHostsLimit(t *testing.T) {
	heading := strings.Repeat("<", 120)
	drawn(t, "table.v1", `{"columns":[`+repeat(24, `{"key":"#","align":"center","label":"`+heading+`"}`)+`],"rows":[`+repeat(200, "{"+repeat(24, `"#":"<"`)+"}")+`]}`)
	for _, form := range []string{"bar", "area"} {
		drawn(t, "series.v1", `{"unit":"x","chart":"`+form+`","labels":[`+repeat(50, `"#`+heading[:58]+`"`)+`],"series":[`+
			repeat(24, `{"name":"#`+heading[:58]+`","values":[`+repeat(50, "-#.123456789e9")+`]}`)+`]}`)
	}
}

// variations yields a value with each of its parts replaced, removed or added to in turn.
func variations(value any, yield func(any)) {
	for _, other := range []any{nil, true, 0, -2.5, 1e100, 1e-300, "", "ok", "a, b", []any{}, map[string]any{}} {
		yield(other)
	}
	switch value := value.(type) {
	case string:
		for _, length := range []int{24, 60, 64, 120, 128, 200, 240, 500, 2000} {
			yield(strings.Repeat("é", length))
			yield(strings.Repeat("e", length+1))
		}
	case []any:
		for _, length := range []int{24, 40, 50, 200} {
			yield(slices.Repeat(value[:1], length))
			yield(slices.Repeat(value[:1], length+1))
		}
		variations(value[0], func(first any) { yield(append([]any{first}, value[1:]...)) })
	case map[string]any:
		changed := func(change func(map[string]any)) {
			other := maps.Clone(value)
			change(other)
			yield(other)
		}
		changed(func(m map[string]any) { m["$schema"] = "x" })
		for name := range value {
			changed(func(m map[string]any) { delete(m, name) })
			variations(value[name], func(member any) { changed(func(m map[string]any) { m[name] = member }) })
		}
	}
}

// beyondSchema matches the rules that compare one part of a payload with another, which JSON Schema cannot state.
var beyondSchema = regexp.MustCompile(`repeats|one value for each|^rows\[\d+\].*(is missing|unknown field)`)

func TestTheEngineAgreesWithItsPublishedSchemas(t *testing.T) {
	for _, panel := range pkgtest.Build(t, "../..").Manifest.Panels {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(panel.Schema))
		pkgtest.Expect(t, err)
		compiler := jsonschema.NewCompiler()
		pkgtest.Expect(t, compiler.AddResource("schema.json", document))
		schema := compiler.MustCompile("schema.json")
		var example any
		pkgtest.Expect(t, json.Unmarshal(panel.Examples[0], &example))
		drawn(t, panel.Kind, string(panel.Examples[0]))
		variations(example, func(value any) {
			payload, _ := json.Marshal(value)
			_, refused := render(t, panel.Kind, string(payload))
			if invalid := schema.Validate(value); invalid != nil && refused == nil || invalid == nil && refused != nil && !beyondSchema.MatchString(refused.Error()) {
				t.Errorf("%.200s\nthe schema says %.200v\nthe engine says %v", payload, invalid, refused)
			}
		})
	}
}

// FuzzNumbers looks for values whose drawing the host would refuse.
func FuzzNumbers(f *testing.F) {
	for _, seed := range [][3]float64{{0, 0, 0}, {1e100, -1e100, 5e-324}, {5e-324, 0, -5e-324}, {-1e-99, -1e-100, 0}, {1e100, 1e-300, 1}, {0.1, 0.3, 999_999.9}} {
		f.Add(seed[0], seed[1], seed[2])
	}
	f.Fuzz(func(t *testing.T, a, b, c float64) {
		_, _ = render(t, "metric.v1", fmt.Sprintf(`{"value":%g,"target":%g,"delta":%g,"sparkline":[%[1]g,%[2]g,%[3]g]}`, a, b, c))
		for _, form := range []string{"bar", "area"} {
			_, _ = render(t, "series.v1", chart(form, repeat(7, fmt.Sprintf(`{"name":"#","values":[%g,%g,%g,null]}`, a, b, c))))
		}
	})
}
