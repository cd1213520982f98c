// Package formula parses, prints and rewrites formulas. A Formula holds its
// references relative to whichever cell has it, so a filled range shares one.
package formula

import (
	"bytes"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// Formula is a parsed formula. Its tree and references never change once it is made.
type Formula struct {
	Root *Node
	// Refs holds every reference and sheet prefix.
	Refs []Ref
	// Compiled belongs to the evaluator.
	Compiled any

	hash      uint32
	maxLength int32
}

// Kind is the type of a Node.
type Kind uint8

// The kinds of node.
const (
	Literal   Kind = iota // Value, spelled as Text
	Omitted               // an empty argument
	Reference             // Refs[Ref]
	Name                  // Text, after the prefix Refs[Ref] unless Ref is NoRef
	TableRef              // Table, after the prefix Refs[Ref] unless Ref is NoRef
	Prefix                // Text is + - or @, before Args[0]
	Postfix               // Text is % or #, after Args[0]
	Binary                // Text is the operator between two Args; " " intersects and "," unites
	Group                 // Args[0] in parentheses
	Call                  // the function named Text, after the prefix Refs[Ref] unless Ref is NoRef
	Invoke                // calls Args[0] with the other Args
	Opaque                // Text could not be parsed, and is kept as it is
)

// NoRef is the Ref of a node with no sheet prefix.
const NoRef = -1

// Node is part of a formula's tree.
type Node struct {
	Kind  Kind
	Ref   int32
	Text  string
	Args  []*Node
	Value value.Value
	Table *Table
	// Space is the white space before the node's own token, and Closing that before its ")".
	Space, Closing string
}

// Unparsed returns a formula that only remembers its text, which has no "=".
func Unparsed(text string) *Formula {
	return &Formula{Root: &Node{Kind: Opaque, Ref: NoRef, Text: text}}
}

// IsOpaque reports whether the formula came from Unparsed.
func (f *Formula) IsOpaque() bool { return f.Root.Kind == Opaque }

// appendKey appends a text that two formulas share exactly when one is a filled copy of the other.
func (f *Formula) appendKey(text []byte) []byte {
	p := printer{refs: f.Refs, relative: true, text: text}
	p.node(f.Root)
	return p.text
}

// fingerprint is the hash of the key.
func (f *Formula) fingerprint() uint32 {
	if f.hash == 0 {
		f.hash = hashOf(f.appendKey(make([]byte, 0, 128)))
	}
	return f.hash
}

// hashOf is FNV-1a, made odd so that zero can mean unknown.
func hashOf(key []byte) uint32 {
	hash := uint32(2166136261)
	for _, c := range key {
		hash = (hash ^ uint32(c)) * 16777619
	}
	return hash<<1 | 1
}

// MaxLength bounds the length of the formula's text in any cell, as a JSON string.
func (f *Formula) MaxLength() int {
	if f.maxLength == 0 {
		f.measure(make([]byte, 0, 64))
	}
	return int(f.maxLength)
}

// measure sets maxLength, and returns the buffer that it printed to.
func (f *Formula) measure(buffer []byte) []byte {
	text := f.Append(buffer[:0], address.Cell{})
	length := len(`"="`) + len(text)
	if f.IsOpaque() {
		length += len(`{"unparsed":}`)
	}
	for i := range f.Refs {
		length += f.Refs[i].growth()
	}
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			length += len(`u0000`)
		}
	}
	f.maxLength = int32(length)
	return text
}

// Equal reports whether a and b, either of which may be nil, are the same formula.
func Equal(a, b *Formula) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return slices.Equal(a.Refs, b.Refs) && sameTree(a.Root, b.Root) ||
		a.fingerprint() == b.fingerprint() && bytes.Equal(a.appendKey(nil), b.appendKey(nil))
}

// WithRefs returns the formula with other references, or f itself if they are the same.
func (f *Formula) WithRefs(refs []Ref) *Formula {
	if slices.Equal(refs, f.Refs) {
		return f
	}
	return &Formula{Root: f.Root, Refs: slices.Clone(refs)}
}

// WithRoot returns the formula with another tree over the same references, or f itself if it is the same.
func (f *Formula) WithRoot(root *Node) *Formula {
	if root == f.Root {
		return f
	}
	return &Formula{Root: root, Refs: f.Refs}
}

// Any reports whether n or a node below it passes the test.
func (n *Node) Any(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Any(test) })
}

// MapArgs returns n with each argument replaced by change's result, or n itself if none differs.
func (n *Node) MapArgs(change func(index int, arg *Node) *Node) *Node {
	result := n
	for i, arg := range n.Args {
		changed := change(i, arg)
		if changed == arg {
			continue
		}
		if result == n {
			result = n.WithText(n.Text)
			result.Args = slices.Clone(n.Args)
		}
		result.Args[i] = changed
	}
	return result
}

// Map rebuilds the tree from the leaves up, sharing what change leaves alone.
func (n *Node) Map(change func(*Node) *Node) *Node {
	return change(n.MapArgs(func(_ int, arg *Node) *Node { return arg.Map(change) }))
}

// WithText returns a copy of n with another Text.
func (n *Node) WithText(text string) *Node {
	changed := *n
	changed.Text = text
	return &changed
}
