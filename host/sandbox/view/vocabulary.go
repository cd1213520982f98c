package view

import (
	"regexp"
	"strings"
)

// An element's content says what it may hold.
type content int

const (
	holdsHTML content = iota
	holdsSVG
	holdsSVGText // text and tspan
	holdsText
	holdsNothing
)

var htmlElements = elements(map[content]string{
	holdsHTML: "div span p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption thead tbody tfoot tr th td " +
		"strong em u s small code pre mark sub sup ins del a blockquote section figure figcaption details summary",
	holdsSVG:     "svg",
	holdsNothing: "br hr img",
})

var svgElements = elements(map[content]string{
	holdsSVG:     "g rect circle ellipse line polyline polygon path",
	holdsSVGText: "text tspan",
	holdsText:    "title desc",
})

func elements(tags map[content]string) map[string]content {
	table := map[string]content{}
	for holds, names := range tags {
		for name := range strings.FieldsSeq(names) {
			table[name] = holds
		}
	}
	return table
}

// attribute is a rule for one name. The pattern must match the whole value.
type attribute struct {
	pattern *regexp.Regexp
	// only is the one element that takes it, if any.
	only string
	// as is its name in the output, when that differs.
	as string
	// style makes it a declaration in the style attribute, with the value in place of %s.
	style string
}

const (
	anyText = `(?s:.*)`
	count   = `[0-9]{1,6}`
	number  = `-?[0-9]{1,9}(\.[0-9]{1,17})?`
	numbers = `[-+0-9.eE, ]*`
	colour  = `#[0-9a-fA-F]{6}`
	paint   = colour + `|none|currentColor`
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

var commonAttributes = map[string]attribute{
	"class":       {pattern: whole(`[a-z][a-z0-9-]*( [a-z][a-z0-9-]*)*`)},
	"role":        {pattern: whole(`img|list|listitem|note|status|meter|presentation`)},
	"aria-label":  {pattern: whole(anyText)},
	"aria-hidden": {pattern: whole(`true`)},
}

var htmlAttributes = map[string]attribute{
	"title":       {pattern: whole(anyText)},
	"lang":        {pattern: whole(`[A-Za-z0-9-]{1,35}`)},
	"dir":         {pattern: whole(`ltr|rtl|auto`)},
	"colspan":     {pattern: whole(count)},
	"rowspan":     {pattern: whole(count)},
	"scope":       {pattern: whole(`row|col`), only: "th"},
	"cellpadding": {pattern: whole(`[0-9]{1,2}`), only: "table"},
	"start":       {pattern: whole(number), only: "ol"},
	"href":        {pattern: whole(`(?i:https?://|mailto:)[^\x00-\x1f]*`), only: "a"},
	"alt":         {pattern: whole(anyText), only: "img"},
	"blob":        {pattern: whole(`[0-9a-f]{64}`), only: "img", as: "data-blob"},
	"width":       {pattern: whole(number)},
	"height":      {pattern: whole(number)},
	"color":       {pattern: whole(colour), style: "color:%s"},
	"background":  {pattern: whole(colour), style: "background-color:%s"},
	"align":       {pattern: whole(`left|center|right|justify`), style: "text-align:%s"},
	"font":        {pattern: whole(`[^\x00-\x1f]{1,256}`), style: `font-family:"%s"`},
	"size":        {pattern: whole(number), style: "font-size:%spt"},
}

var svgAttributes = func() map[string]attribute {
	table := map[string]attribute{}
	for pattern, names := range map[string]string{
		number + `%?`: "x y x1 y1 x2 y2 cx cy r rx ry dx dy width height stroke-width opacity fill-opacity stroke-opacity font-size",
		numbers:       "viewBox points stroke-dasharray",
		paint:         "fill stroke",

		`[-+0-9.eE, MmLlHhVvCcSsQqTtAaZz]*`:                "d",
		`( ?(translate|rotate|scale)\(` + numbers + `\))+`: "transform",
		`start|middle|end`:                                 "text-anchor",
		`auto|middle|central|hanging`:                      "dominant-baseline",
		`butt|round|square|miter|bevel`:                    "stroke-linecap stroke-linejoin",
		`none|x(Min|Mid|Max)Y(Min|Mid|Max)( meet| slice)?`: "preserveAspectRatio",
	} {
		rule := attribute{pattern: whole(pattern)}
		for name := range strings.FieldsSeq(names) {
			table[name] = rule
		}
	}
	return table
}()
