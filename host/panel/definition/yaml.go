package definition

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/internal/yamlfile"
)

const (
	apiVersion = "crafthost/v1"
	maxKeys    = 256
	maxNodes   = 100_000
)

// document is a definition as people write it.
type document[P any] struct {
	APIVersion string `json:"apiVersion" yaml:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string `json:"name"`
		Slug        string `json:"slug"`
		Description string `json:"description,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Panels []P `json:"panels"`
	} `json:"spec"`
}

// written is a panel whose SLA may be a duration.
type written struct {
	Panel `yaml:",inline"`
	SLA   string
}

// Parse reads and checks a definition in YAML or JSON. Its errors name the line.
func Parse(content []byte) (Named, error) {
	var d document[written]
	root, err := decode(content, &d)
	if err != nil {
		return Named{}, err
	}
	page := Named{Slug: d.Metadata.Slug, Page: Page{Name: d.Metadata.Name, Description: d.Metadata.Description}}
	c := checker{}
	c.oneOf("apiVersion", d.APIVersion, apiVersion, "crewship/v1")
	c.oneOf("kind", d.Kind, "Page")
	for i, panel := range d.Spec.Panels {
		if panel.SLA != "" {
			sla, err := parseDuration(panel.SLA)
			c.need(err == nil && sla%time.Second == 0 && panel.SLASeconds == 0, fmt.Sprintf("panels[%d].sla", i),
				"must be whole seconds with a unit, such as 30s, 5m, 1h or 7d, and stand without sla_seconds")
			panel.SLASeconds = int64(sla / time.Second)
		}
		page.Panels = append(page.Panels, panel.Panel)
	}
	if err := cmp.Or(c.err, page.Check()); err != nil {
		field, _ := problem.Of(err).Details[fieldDetail].(string)
		if strings.HasPrefix(field, "panels") {
			field = "spec." + field
		}
		return Named{}, atLine(cmp.Or(yamlfile.LineOf(root, field), root.Line), "%v", err)
	}
	return page, nil
}

// ParseBundle reads a bundle in YAML or JSON.
func ParseBundle(content []byte) (bundle Bundle, err error) {
	_, err = decode(content, &bundle)
	return bundle, err
}

func decode(content []byte, into any) (*yaml.Node, error) {
	content = jsonAsYAML(content)
	root, err := yamlfile.Parse(content, maxKeys)
	if err != nil {
		return nil, reword(err)
	}
	if err := screen(root, new(maxNodes)); err != nil {
		return nil, err
	}
	strict := yaml.NewDecoder(bytes.NewReader(content))
	strict.KnownFields(true)
	return root, reword(strict.Decode(into))
}

// foreignToYAML finds what a JSON string may hold, and YAML refuses or takes for a line break:
// an escaped surrogate pair, and some raw characters. It matches an escaped backslash only to step over it.
var foreignToYAML = regexp.MustCompile(`\\\\|(?i:\\ud[89ab]..\\ud[c-f]..)|[\x7f-\x9f\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// jsonAsYAML respells JSON so that it means the same as YAML. It leaves any other content as it is.
func jsonAsYAML(content []byte) []byte {
	if !json.Valid(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		return content
	}
	return foreignToYAML.ReplaceAllFunc(content, func(spelt []byte) []byte {
		var character string
		_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, spelt), &character) // It is part of a valid string.
		return fmt.Appendf(nil, `\U%08x`, []rune(character)[0])
	})
}

// screen refuses what the library would be slow on, or would round without a word.
func screen(node *yaml.Node, budget *int) error {
	if *budget--; *budget < 0 {
		return atLine(node.Line, "with its aliases filled in, it has more than the limit of %d values", maxNodes)
	}
	if node.Alias != nil {
		return screen(node.Alias, budget)
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && child.ShortTag() == "!!float" {
			if key := node.Content[i-1].Value; key == "span" || key == "sla_seconds" {
				return atLine(child.Line, "%s must be a whole number", key)
			}
		}
		if err := screen(child, budget); err != nil {
			return err
		}
	}
	return nil
}

const mismatch = "cannot construct !!\\w+ (`.*` )?into "

var rewordings = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`field (.*) not found in type .*`), `unknown field "$1"`},
	{regexp.MustCompile(mismatch + `int\w*`), "${1}must be a whole number"},
	{regexp.MustCompile(mismatch + `bool`), "${1}must be true or false"},
	{regexp.MustCompile(mismatch + `(string|definition.Ref)$`), "${1}must be text, in quotes if it holds a colon or a bracket"},
	{regexp.MustCompile(mismatch + `\[\].*`), "${1}must be a list"},
	{regexp.MustCompile(mismatch + `.*`), "${1}must be a set of fields"},
}

func atLine(line int, format string, args ...any) error {
	return problem.BadRequest("line %d: %s", line, fmt.Sprintf(format, args...)).With("line", line)
}

// reword gives the library's first complaint, without Go's type names.
func reword(err error) error {
	if err == nil {
		return nil
	}
	mistake := yamlfile.Explain(err)
	for _, r := range rewordings {
		mistake.Message = r.pattern.ReplaceAllString(mistake.Message, r.plain)
	}
	if mistake.Line == 0 {
		return problem.BadRequest("%s", mistake.Message)
	}
	return atLine(mistake.Line, "%s", mistake.Message)
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (v *Values) UnmarshalYAML(node *yaml.Node) error {
	datesAsText(node)
	var values map[string]any
	if err := node.Decode(&values); err != nil {
		return err
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		return errors.New("params must be what JSON can hold, with text for keys")
	}
	return json.Unmarshal(encoded, v)
}

func datesAsText(node *yaml.Node) {
	if node.ShortTag() == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		datesAsText(child)
	}
}

// Document returns the definition as a file that Parse reads.
func (p Named) Document() (string, error) {
	d := document[Panel]{APIVersion: apiVersion, Kind: "Page"}
	d.Metadata.Name, d.Metadata.Slug, d.Metadata.Description, d.Spec.Panels = p.Name, p.Slug, p.Description, p.Panels
	return YAML(d)
}

// YAML writes a value with the names and the order of its JSON.
func YAML(value any) (string, error) {
	encoded, err := json.Marshal(value)
	var root yaml.Node
	if err == nil {
		err = yaml.Unmarshal(jsonAsYAML(encoded), &root)
	}
	if err != nil {
		return "", err
	}
	asBlocks(&root)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(&root), encoder.Close())
	return out.String(), err
}

func asBlocks(node *yaml.Node) {
	node.Style = 0
	for _, child := range node.Content {
		asBlocks(child)
	}
}
