package formula

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// Limits on a formula. The first three are Excel's.
const (
	MaxLength    = 8192 // characters that a person may enter
	MaxNesting   = 64   // functions inside the outermost one
	MaxArguments = 255
	// maxStoredBytes leaves room for a formula that grew when its sheets were renamed.
	maxStoredBytes = 1 << 20
	maxDepth       = 512  // parentheses, functions and signs together
	maxNodes       = 8192 // bounds the depth of a long chain of operators
)

// ErrLimit is wrapped by the error for a formula that is too long or too deep.
var ErrLimit = errors.New("the formula is past a limit")

// Syntax is how formulas are spelled. The zero value keeps function names as they are written.
type Syntax struct {
	// Function returns the proper name of a function, or "" if there is no such function.
	Function func(name string) string
}

// Parse reads the text of a formula, without its "=", as written in the given cell.
func (s Syntax) Parse(text string, at address.Cell) (*Formula, error) {
	return s.parse(text, at, &spares{})
}

// parse makes a formula of spare parts. Its references are those of the spares.
func (s Syntax) parse(text string, at address.Cell, parts *spares) (*Formula, error) {
	if len(text) > maxStoredBytes {
		return nil, fmt.Errorf("%w: it is longer than %d characters", ErrLimit, MaxLength)
	}
	// The tree keeps pieces of its text, which must not hold on to a whole file.
	p := parser{Syntax: s, source: strings.Clone(text), at: at, spares: parts}
	p.refs = p.refs[:0]
	p.rest = p.source
	p.skipSpace()
	root := p.expression(lowest, true)
	if p.rest != "" {
		p.unexpected()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Formula{Root: root, Refs: p.refs}, nil
}

type parser struct {
	Syntax
	*spares
	source, rest          string
	space                 string // the white space before rest
	at                    address.Cell
	depth, nesting, nodes int
	err                   error
}

// How tightly operators bind.
const (
	lowest = iota
	comparison
	concatenation
	addition
	multiplication
	exponentiation
	percentage
	sign
	union
	intersection
	span
)

// expression reads operands joined by operators that bind tighter than floor.
// A comma unites references where it cannot separate arguments.
func (p *parser) expression(floor int, unites bool) *Node {
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Errorf("%w: it nests deeper than %d levels", ErrLimit, maxDepth))
	}
	left := p.signed(unites)
	for {
		operator, binding := p.operator(left, unites)
		if binding <= floor {
			p.depth--
			return left
		}
		var n *Node
		switch binding {
		case percentage:
			left = p.token(Postfix, 1, left)
			continue
		case intersection:
			p.space = ""
			n = p.token(Binary, 0)
			n.Text = operator
		default:
			n = p.token(Binary, len(operator))
		}
		n.Args = append(n.Args, left, p.expression(binding, unites))
		left = n
	}
}

func (p *parser) operator(left *Node, unites bool) (operator string, binding int) {
	if p.rest == "" {
		return "", lowest
	}
	operator = p.rest[:1]
	switch p.rest[0] {
	case '<', '>', '=':
		if pair := p.rest[:min(2, len(p.rest))]; pair == "<=" || pair == ">=" || pair == "<>" {
			operator = pair
		}
		return operator, comparison
	case '&':
		return operator, concatenation
	case '+', '-':
		return operator, addition
	case '*', '/':
		return operator, multiplication
	case '^':
		return operator, exponentiation
	case '%':
		return operator, percentage
	case ':':
		return operator, span
	case ',':
		if unites && mayBeReference(left) {
			return operator, union
		}
	default:
		if p.space != "" && mayBeReference(left) && (nameLength(p.rest) > 0 || strings.Contains("$'([#", operator)) {
			return " ", intersection
		}
	}
	return "", lowest
}

func mayBeReference(n *Node) bool {
	if n.Kind == Binary || n.Kind == Prefix || n.Kind == Postfix {
		return strings.Contains(":, @#", n.Text)
	}
	return n.Kind != Literal || n.Value.IsError()
}

func (p *parser) signed(unites bool) *Node {
	if p.rest != "" && (p.rest[0] == '-' || p.rest[0] == '+' || p.rest[0] == '@') {
		n := p.token(Prefix, 1)
		n.Args = append(n.Args, p.expression(sign, unites))
		return n
	}
	n := p.operand()
	for p.space == "" && p.rest != "" {
		switch {
		case p.rest[0] == '#' && mayBeReference(n):
			n = p.token(Postfix, 1, n)
		case p.rest[0] == '(' && (n.Kind == Call || n.Kind == Invoke || n.Kind == Group):
			n = p.arguments(p.token(Invoke, 0, n))
		default:
			return n
		}
	}
	return n
}

// arguments reads a list in parentheses onto the end of call's Args.
func (p *parser) arguments(call *Node) *Node {
	if p.nesting++; p.nesting > MaxNesting+1 {
		p.fail(fmt.Errorf("%w: it nests functions deeper than %d levels", ErrLimit, MaxNesting))
	}
	p.advance(1)
	for more := !p.sees(')'); more && p.err == nil; {
		if p.sees(',') || p.sees(')') {
			p.space = ""
			call.Args = append(call.Args, p.token(Omitted, 0))
		} else {
			call.Args = append(call.Args, p.expression(lowest, false))
		}
		if more = p.sees(','); more {
			p.advance(1)
		}
	}
	if len(call.Args) > MaxArguments {
		p.fail(fmt.Errorf("%w: a function has more than %d arguments", ErrLimit, MaxArguments))
	}
	p.nesting--
	return p.closed(call)
}

func (p *parser) closed(n *Node) *Node {
	if !p.sees(')') {
		p.unexpected()
		return n
	}
	n.Closing = p.space
	p.advance(1)
	return n
}

// token makes a node whose Text is the next length bytes.
func (p *parser) token(kind Kind, length int, args ...*Node) *Node {
	if p.nodes++; p.nodes > maxNodes {
		p.fail(fmt.Errorf("%w: it is longer than %d characters", ErrLimit, MaxLength))
		length = 0
	}
	n := p.take(kind)
	n.Ref, n.Text, n.Space, n.Args = NoRef, p.rest[:length], p.space, append(n.Args, args...)
	p.advance(length)
	return n
}

func (p *parser) sees(c byte) bool { return p.rest != "" && p.rest[0] == c }

func (p *parser) advance(length int) {
	p.rest = p.rest[min(length, len(p.rest)):]
	p.skipSpace()
}

func (p *parser) skipSpace() {
	length := 0
	for length < len(p.rest) && (p.rest[length] == ' ' || p.rest[length] == '\n' || p.rest[length] == '\r' || p.rest[length] == '\t') {
		length++
	}
	p.space, p.rest = p.rest[:length], p.rest[length:]
}

func (p *parser) unexpected() {
	if p.rest == "" {
		p.fail(errors.New("the formula ends too soon"))
		return
	}
	character, _ := utf8.DecodeRuneInString(p.rest)
	position := utf8.RuneCountInString(p.source[:len(p.source)-len(p.rest)]) + len("=") + 1
	p.fail(fmt.Errorf("the formula has an unexpected %q at character %d", character, position))
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}
