package definition_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/panel/definition"
)

const file = `apiVersion: crewship/v1
kind: Page
metadata: {name: Přístav, slug: harbour}
spec:
  panels:
    - id: berths
      schema: status.v1
      title: 2027
      tab: Sea
      owner: crew/ops
      producer: script/berths.sh
      sla: 1m30s
      span: 8
      wake:
        - when: any(state == "critical")
          for: 5m
          agent: crew/ops
          writes: report
      actions:
        - id: close
          kind: call
          label: "Close: now"
          routine: close-berth
          params: {since: 2027-01-02, code: "007", order: 9007199254740993, dry: "no"}
          confirm: {title: Sure?, confirm_label: "Yes"}
          inputs: [{name: berth, type: number, default: 2}]
    - id: report
      schema: narrative.v1
      owner: crew/ops
      producer: routine/explain
      sla: 2d
      refresh: on:wake
      on_failure: {issue: crew/ops}
`

func parse(t *testing.T, content string) definition.Named {
	t.Helper()
	page, err := definition.Parse([]byte(content))
	pkgtest.Expect(t, err)
	return page
}

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	page := parse(t, file)
	want := definition.Key(page)
	for _, part := range []string{
		`"title":"2027"`, `"sla_seconds":90,"span":8`, `"sla_seconds":172800,"span":12`, `"confirmLabel":"Yes"`, `"default":"2"`,
		`"params":{"code":"007","dry":"no","order":9007199254740993,"since":"2027-01-02"}`,
	} {
		if !strings.Contains(want, part) {
			t.Errorf("%s lacks %s", want, part)
		}
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	written, err := page.Document()
	pkgtest.Expect(t, err)
	for name, content := range map[string]string{
		"CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "BOM": "\ufeff" + file, "UTF-16": utf16, "markers": "---\n" + file + "---\n",
		"our own name": strings.Replace(file, "crewship", "crafthost", 1), "written back": written,
	} {
		if got := definition.Key(parse(t, content)); got != want {
			t.Errorf("%s gave %s", name, got)
		}
	}

	bundle := definition.Export(page, 1)
	asYAML, err := definition.YAML(bundle)
	pkgtest.Expect(t, err)
	asJSON, _ := json.MarshalIndent(bundle, "", "\t")
	for _, content := range []string{asYAML, string(asJSON)} {
		back, err := definition.ParseBundle([]byte(content))
		if pkgtest.Expect(t, err); definition.Key(back) != definition.Key(bundle) {
			t.Errorf("the bundle came back as %s", definition.Key(back))
		}
	}
}

func TestJSONMeansWhatItDoesAsJSON(t *testing.T) {
	page := parse(t, file)
	page.Description = "🙂 \\ud83d\\ude42 \x7f a\u0085b \u0092 \u2028 \ufeff \uffff"
	bundle := definition.Export(page, 1)
	asYAML, err := definition.YAML(bundle)
	pkgtest.Expect(t, err)
	asJSON, _ := json.Marshal(bundle)
	// Python's json module writes a character beyond the BMP like this.
	asASCII := strings.Replace(string(asJSON), "🙂", `\ud83d\uDE42`, 1)
	for _, content := range []string{asYAML, string(asJSON), asASCII, "\ufeff" + asASCII} {
		back, err := definition.ParseBundle([]byte(content))
		if pkgtest.Expect(t, err); back.Page.Description != page.Description {
			t.Errorf("the description came back as %+q", back.Page.Description)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"crewship/v1", "crewship/v2", "line 1: apiVersion must be one of"},
		{"kind: Page", "kind: Board", "line 2: kind must be"},
		{"slug: harbour", "slug: harbour, colour: red", `line 3: unknown field "colour"`},
		{"      span: 8", "      spam: 8", `line 13: unknown field "spam"`},
		{"span: 8", "span: 13", "line 13: panels[0].span must be from 1 to 12"},
		{"span: 8", "span: 4.5", "line 13: span must be a whole number"},
		{"span: 8", "span: wide", "line 13: `wide` must be a whole number"},
		{"span: 8", "span: 8\n      span: 4", `line 14: mapping key "span" already defined`},
		{"      span: 8", "\tspan: 8", "tab"},
		{"      sla: 2d\n", "", "line 27: panels[1].sla is required"},
		{"sla: 2d", "sla: 90", "line 31: panels[1].sla must be whole seconds with a unit"},
		{"sla: 2d", "sla: 1500ms", "line 31: panels[1].sla must be whole seconds"},
		{"sla: 2d", "sla: -1h", "line 31: panels[1].sla is required"},
		{"id: report", "id: Report", "line 18: panels[0].wake[0].writes names"},
		{"id: berths", "id: report", "would loop"},
		{"owner: crew/ops", "owner: ops", "line 10: panels[0].owner must be crew/SLUG"},
		{"script/berths.sh", "sql/select", "line 11: panels[0].producer must be"},
		{"sla: 2d", "sla: 2d\n      tab: sea", "line 32: panels[1].tab differs from another tab only by case"},
		{`== "critical"`, `> "critical"`, "line 15: panels[0].wake[0].when uses >"},
		{`"critical")`, `"critical") or true`, "must be one comparison"},
		{"critical", strings.Repeat("x", 1000), "line 15: panels[0].wake[0].when is longer than the limit"},
		{"for: 5m", "for: 2d", "line 16: panels[0].wake[0].for must be"},
		{"          agent: crew/ops\n", "", "agent must be crew/SLUG"},
		{"on:wake", "on:push", "line 32: panels[1].refresh must be one of on:wake, on:panels-changed"},
		{"routine/explain", "script/explain", "needs a producer that the host can run"},
		{"kind: call", "kind: link", "line 23: panels[0].actions[0].routine is what a call needs"},
		{"routine: close-berth", "routine: https://example.com", "line 23: panels[0].actions[0].routine must be 1 to 64"},
		{"name: berth,", "name: code,", "an input or a param already"},
		{"type: number", "type: secret", "line 26: panels[0].actions[0].inputs[0].type must be one of"},
		{"default: 2", "default: two", "default must be a number"},
		{"Přístav", "P\xf8\xedstav", "not UTF-8"},
		{file, "", "empty"},
		{`dry: "no"`, "dry: &loop [*loop]", "limit of 100000 values"},
		{"label: \"Close: now\"", "label: Close: now", "line 22: a colon is out of place"},
		{file, "- a list", "must be a set of fields"},
		{file, file + "---\n" + file, "line 34: a second YAML document"},
		{"dry: \"no\"", "dry: " + strings.Repeat("x", definition.MaxBytes), "more than the limit of 256 KiB"},
		{"dry: \"no\"", strings.Repeat("a: 1, ", 300), "more than the limit of 256 keys"},
	} {
		_, err := definition.Parse([]byte(strings.Replace(file, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q gave %v, want %q", c.new, err, c.want)
		}
	}
}

func TestCountsAreLimited(t *testing.T) {
	page := func(count int, tab string) *definition.Page {
		p := &definition.Page{}
		for i := range count {
			id := fmt.Sprint("p", i)
			p.Panels = append(p.Panels, definition.Panel{ID: id, Schema: "any", Owner: "crew/ops", Producer: "script/x", SLASeconds: 1, Tab: strings.ReplaceAll(tab, "*", id)})
		}
		return p
	}
	pkgtest.Expect(t, page(24, "").Check())
	pkgtest.Expect(t, page(25, "").Check(), "1 to 24 panels")
	pkgtest.Expect(t, page(8, "*").Check())
	pkgtest.Expect(t, page(9, "*").Check(), "limit of 8 tabs")
	twins := page(2, "")
	twins.Panels[1].ID = "p0"
	pkgtest.Expect(t, twins.Check(), "panels[1].id repeats")
}

func TestConditions(t *testing.T) {
	const payload = `{"value":90,"none":null,"on":true,"items":[{"state":"ok","n":1},{"state":"critical","n":2}],"empty":[]}`
	for text, want := range map[string]bool{
		"value > 90": false, "value >= 90": true, "value<91": true, "value <= 89.5": false, "value == 9e1": true, "value != 90": false, "value > -1": true,
		"none != 1": false, "missing < 1": false, `value != "90"`: false, "on == true": true, "on != true": false,
		`any(state == "critical")`: true, `all(state == "ok")`: false, `all(state != "warning")`: true, "all( n > 0 )": true, "any(n > 2)": false, "all(missing != 1)": false,
	} {
		condition, err := definition.ParseCondition(text)
		if pkgtest.Expect(t, err); condition.Holds([]byte(payload)) != want {
			t.Errorf("%s is not %t", text, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file)
	f.Fuzz(func(t *testing.T, content string) {
		page, err := definition.Parse([]byte(content))
		if err != nil {
			return
		}
		written, err := page.Document()
		if pkgtest.Expect(t, err); definition.Key(parse(t, written)) != definition.Key(page) {
			t.Errorf("it came back otherwise from\n%s", written)
		}
	})
}
