package definition

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/api/problem"
)

const (
	maxInputs      = 12
	maxInputLength = 4000
)

// Call is the one kind of action that reaches the host. The others are a client's to perform.
const Call = "call"

// Action is a button that a page's author offers under a panel.
type Action struct {
	ID        string     `json:"id" jsonschema:"unique within the page"`
	Kind      string     `json:"kind" jsonschema:"call, link, toggle or custom"`
	Label     string     `json:"label"`
	Style     string     `json:"style,omitempty" jsonschema:"default, primary or danger"`
	Confirm   *Confirm   `json:"confirm,omitempty"`
	Routine   string     `json:"routine,omitempty" jsonschema:"what a call runs"`
	Params    Values     `json:"params,omitempty" jsonschema:"fixed values that go with the inputs"`
	Inputs    []Input    `json:"inputs,omitempty"`
	OnSuccess *OnSuccess `json:"onSuccess,omitempty" yaml:"onSuccess"`
	Target    []string   `json:"target,omitempty" jsonschema:"the panels that a toggle shows or hides"`
	Ref       *Entity    `json:"ref,omitempty" jsonschema:"what a link opens"`
}

// Confirm is the question that a client asks first. Clients spell the labels in two ways, and Check keeps the first.
type Confirm struct {
	Title        string `json:"title"`
	Body         string `json:"body,omitempty"`
	ConfirmLabel string `json:"confirmLabel,omitempty" yaml:"confirmLabel"`
	CancelLabel  string `json:"cancelLabel,omitempty" yaml:"cancelLabel"`
	ConfirmAlias string `json:"confirm_label,omitempty" yaml:"confirm_label"`
	CancelAlias  string `json:"cancel_label,omitempty" yaml:"cancel_label"`
}

// OnSuccess is what a client says once a call is accepted.
type OnSuccess struct {
	Toast string `json:"toast,omitempty"`
}

// Entity names something inside the workspace. A client builds its address.
type Entity struct {
	Kind string `json:"kind" jsonschema:"issue, run, page or agent"`
	ID   string `json:"id"`
}

// Input is a value that the person who clicks supplies.
type Input struct {
	Name     string   `json:"name"`
	Label    string   `json:"label,omitempty"`
	Type     string   `json:"type,omitempty" jsonschema:"text (the default), textarea, number, boolean or select"`
	Required bool     `json:"required,omitempty"`
	Default  string   `json:"default,omitempty" jsonschema:"as text, whatever the type"`
	Options  []string `json:"options,omitempty" jsonschema:"the choices of a select"`
}

// Values are JSON values by name.
type Values map[string]json.RawMessage

var (
	entityID  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,127}$`)
	inputName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
)

func (c *checker) action(at string, a *Action) {
	c.slug(at+"id", a.ID)
	c.need(!slices.Contains(c.actions, a.ID), at+"id", "repeats %q, and must be unique within the page", a.ID)
	c.actions = append(c.actions, a.ID)
	c.oneOf(at+"kind", a.Kind, Call, "link", "toggle", "custom")
	c.need(a.Label != "", at+"label", "is required")
	c.line(at+"label", a.Label)
	c.oneOf(at+"style", cmp.Or(a.Style, "default"), "default", "primary", "danger")
	if q := a.Confirm; q != nil {
		c.need(q.Title != "", at+"confirm.title", "is required")
		*q = Confirm{Title: q.Title, Body: q.Body, ConfirmLabel: cmp.Or(q.ConfirmLabel, q.ConfirmAlias), CancelLabel: cmp.Or(q.CancelLabel, q.CancelAlias)}
	}
	c.need(a.Routine != "" == (a.Kind == Call), at+"routine", "is what a call needs, and no other kind takes")
	c.need(len(a.Target) > 0 == (a.Kind == "toggle"), at+"target", "is what a toggle needs, and no other kind takes")
	c.need(a.Ref != nil == (a.Kind == "link"), at+"ref", "is what a link needs, and no other kind takes")
	c.need(len(a.Inputs) == 0 || a.Kind == Call, at+"inputs", "belong only to a call")
	if a.Routine != "" {
		c.slug(at+"routine", a.Routine)
	}
	for _, panel := range a.Target {
		c.onPage(at+"target", panel)
	}
	if a.Ref != nil {
		c.oneOf(at+"ref.kind", a.Ref.Kind, "issue", "run", "page", "agent")
		c.need(entityID.MatchString(a.Ref.ID), at+"ref.id", "must be an id or a slug, never an address")
	}
	c.need(len(a.Inputs) <= maxInputs, at+"inputs", "lists more than the limit of %d", maxInputs)
	for i := 0; i < len(a.Inputs) && c.err == nil; i++ {
		c.input(fmt.Sprintf("%sinputs[%d].", at, i), a, i)
	}
}

func (c *checker) input(at string, a *Action, place int) {
	input := &a.Inputs[place]
	c.need(inputName.MatchString(input.Name), at+"name", "must be a word of at most 64 letters, digits, - or _")
	c.need(a.place(input.Name) == place && a.Params[input.Name] == nil, at+"name", "repeats %q, which is an input or a param already", input.Name)
	c.line(at+"label", input.Label)
	input.Type = cmp.Or(input.Type, "text")
	c.oneOf(at+"type", input.Type, "text", "textarea", "number", "boolean", "select")
	c.need(len(input.Options) > 0 == (input.Type == "select"), at+"options", "is what a select needs, and no other type takes")
	if input.Default != "" {
		_, err := input.read(input.Default)
		c.need(err == nil, at+"default", "%v", err)
	}
}

func (a *Action) place(input string) int {
	return slices.IndexFunc(a.Inputs, func(declared Input) bool { return declared.Name == input })
}

// Suggest checks some of an action's inputs, and returns them as their declared types.
func (a *Action) Suggest(given Values) (Values, error) {
	values := Values{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		place := a.place(name)
		if place < 0 {
			return nil, problem.BadRequest("the action %s has no input %.64q", a.ID, name)
		}
		var text string
		if json.Unmarshal(given[name], &text) != nil {
			if text = string(given[name]); text[0] == '{' || text[0] == '[' {
				return nil, problem.BadRequest("the input %s must be one value, not a list or an object", name)
			}
		}
		if text == "" {
			continue
		}
		var err error
		if values[name], err = a.Inputs[place].read(text); err != nil {
			return nil, problem.BadRequest("the input %s %v", name, err)
		}
	}
	return values, nil
}

// Arguments returns all that a routine gets: the checked inputs, the defaults and the fixed params.
func (a *Action) Arguments(given Values) (Values, error) {
	values, err := a.Suggest(given)
	if err != nil {
		return nil, err
	}
	for _, input := range a.Inputs {
		if values[input.Name] == nil && input.Default != "" {
			values[input.Name], _ = input.read(input.Default) // Check has accepted it.
		}
		if values[input.Name] == nil && input.Required {
			return nil, problem.BadRequest("the action %s needs the input %s", a.ID, input.Name)
		}
	}
	maps.Copy(values, a.Params)
	return values, nil
}

// read starts from text, which is all that a form or a command line has.
func (i Input) read(text string) (json.RawMessage, error) {
	switch {
	case i.Type == "number" && (strings.TrimSpace(text) == "null" || json.Unmarshal([]byte(text), new(float64)) != nil):
		return nil, fmt.Errorf("must be a number, not %.40q", text)
	case i.Type == "boolean" && text != "true" && text != "false":
		return nil, fmt.Errorf("must be true or false, not %.40q", text)
	case i.Type == "number" || i.Type == "boolean":
		return json.RawMessage(strings.TrimSpace(text)), nil
	case i.Type == "select" && !slices.Contains(i.Options, text):
		return nil, fmt.Errorf("must be one of %.200s", strings.Join(i.Options, ", "))
	case utf8.RuneCountInString(text) > maxInputLength:
		return nil, fmt.Errorf("must be text of at most %d characters", maxInputLength)
	}
	return json.Marshal(text)
}
