// Package view checks a guest's view tree against a closed vocabulary and writes it as HTML.
// A guest never supplies markup, script or an address that loads.
package view

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/host/api/problem"
)

// ClassPrefix goes before each of a guest's classes, so that none can pass for one of the host's.
const ClassPrefix = "v-"

// maxPanelBytes bounds a panel's tree, and the HTML that every read of its page then carries.
const maxPanelBytes = 1 << 20

// HTML returns the fragment that an encoded view tree stands for.
func HTML(tree []byte) (string, error) { return write(tree, abi.MaxViewBytes, math.MaxInt, nil) }

// Panel is HTML for a panel. Its producer may be an agent, so it holds no links or pictures.
func Panel(tree []byte) (string, error) {
	return write(tree, maxPanelBytes, maxPanelBytes, []string{"a", "img"})
}

func write(tree []byte, treeLimit, htmlLimit int, barred []string) (string, error) {
	w := writer{Reader: jsonio.NewReader(tree), barred: barred}
	if len(tree) > treeLimit {
		w.Fail("it is larger than the limit of %d MiB", treeLimit>>20)
	}
	w.node(holdsHTML, 1)
	if w.out.Len() > htmlLimit {
		w.Fail("its HTML is larger than the limit of %d MiB", htmlLimit>>20)
	}
	if err := w.End(); err != nil {
		return "", problem.New(http.StatusUnprocessableEntity, "engine_malformed_reply", "the application's view is not allowed: %v", err)
	}
	return w.out.String(), nil
}

type writer struct {
	*jsonio.Reader
	barred []string
	out    strings.Builder
}

func (w *writer) node(parent content, depth int) {
	if w.Peek() == jsonio.String && parent != holdsNothing && parent != holdsSVG {
		w.out.WriteString(html.EscapeString(w.String()))
		return
	}
	if depth > abi.MaxViewDepth {
		w.Fail("it nests deeper than the limit of %d elements", abi.MaxViewDepth)
	}
	w.Array()
	w.expectMore("a tag")
	tag := w.String()
	holds, allowed := lookUp(tag, parent)
	if !allowed || slices.Contains(w.barred, tag) {
		w.Fail("the element %.40q is unknown, or cannot stand here", tag)
		return
	}
	w.out.WriteString("<" + tag)
	w.expectMore("attributes")
	w.attributes(tag, holds == holdsHTML || holds == holdsNothing)
	w.out.WriteString(">")
	for w.Element() {
		w.node(holds, depth+1)
	}
	if holds != holdsNothing {
		w.out.WriteString("</" + tag + ">")
	}
}

func (w *writer) expectMore(what string) {
	if !w.Element() {
		w.Fail("an element lacks %s", what)
	}
}

func lookUp(tag string, parent content) (holds content, allowed bool) {
	switch parent {
	case holdsHTML:
		holds, allowed = htmlElements[tag]
	case holdsSVG:
		holds, allowed = svgElements[tag]
	case holdsSVGText:
		holds, allowed = svgElements[tag], tag == "tspan" || tag == "title"
	}
	return holds, allowed
}

func (w *writer) attributes(tag string, isHTML bool) {
	rules := svgAttributes
	if isHTML {
		rules = htmlAttributes
	}
	var seen, styles []string
	for w.Object(); w.Member(); {
		name := string(w.Key())
		value := w.String()
		rule := cmp.Or(commonAttributes[name], rules[name])
		if rule.pattern == nil || rule.only != "" && rule.only != tag || slices.Contains(seen, name) {
			w.Fail("the attribute %.40q is unknown, repeated, or not for <%s>", name, tag)
			return
		}
		if !rule.pattern.MatchString(value) {
			w.Fail("the attribute %s cannot be %.60q", name, value)
			return
		}
		seen = append(seen, name)
		switch {
		case rule.style != "":
			styles = append(styles, fmt.Sprintf(rule.style, cssString.Replace(value)))
		case name == "class":
			w.attribute(name, ClassPrefix+strings.ReplaceAll(value, " ", " "+ClassPrefix))
		case name == "href":
			w.attribute(name, value)
			w.attribute("rel", "noopener noreferrer nofollow")
		default:
			w.attribute(cmp.Or(rule.as, name), value)
		}
	}
	if styles != nil {
		w.attribute("style", strings.Join(styles, ";"))
	}
}

var cssString = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (w *writer) attribute(name, value string) {
	w.out.WriteString(" " + name + `="` + html.EscapeString(value) + `"`)
}
