package view

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// inline lists the elements that do not end a line.
var inline = []string{"span", "strong", "em", "u", "s", "small", "code", "mark", "sub", "sup", "ins", "del", "a", "img", "tspan"}

// Lines returns the text of an encoded view tree: a line for each block or cell that has any, with single spaces.
func Lines(tree []byte) ([]string, error) {
	t := textReader{Reader: jsonio.NewReader(tree)}
	t.node(1)
	t.endLine()
	return t.lines, t.End()
}

type textReader struct {
	*jsonio.Reader
	lines []string
	line  []byte
}

func (t *textReader) node(depth int) {
	if t.Peek() == jsonio.String {
		t.line = append(t.line, t.Bytes()...)
		return
	}
	if depth > abi.MaxViewDepth {
		t.Fail("it nests deeper than the limit of %d elements", abi.MaxViewDepth)
	}
	t.Array()
	t.Element()
	isBlock := !slices.Contains(inline, t.String())
	t.Element()
	t.Raw()
	if isBlock {
		t.endLine()
	}
	for t.Element() {
		t.node(depth + 1)
	}
	if isBlock {
		t.endLine()
	}
}

func (t *textReader) endLine() {
	if words := strings.Fields(string(t.line)); len(words) > 0 {
		t.lines = append(t.lines, strings.Join(words, " "))
	}
	t.line = t.line[:0]
}
