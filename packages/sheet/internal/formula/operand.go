package formula

import (
	"errors"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

func (p *parser) operand() *Node {
	switch {
	case p.rest == "":
	case p.sees('('):
		n := p.token(Group, 1)
		n.Text, n.Args = "", append(n.Args, p.expression(lowest, true))
		return p.closed(n)
	case p.sees('{'):
		return p.array()
	default:
		if n := p.reference(); n != nil {
			return n
		}
		if constant, length := scanConstant(p.rest); length > 0 {
			n := p.token(Literal, length)
			if n.Value = constant; constant.IsBool() || constant.IsError() {
				n.Text = constant.String()
			}
			return n
		}
		if n := p.named(); n != nil {
			return n
		}
	}
	p.unexpected()
	return p.token(Omitted, 0)
}

// reference reads cells, or anything that follows a sheet's prefix. It returns nil if neither comes next.
func (p *parser) reference() *Node {
	const broken = "#REF!"
	ref, prefix := scanPrefix(p.rest)
	rest := p.rest[prefix:]
	length := scanArea(rest, p.at, &ref)
	if length == 0 && value.ScanError(rest) == value.ErrRef {
		// A reference into a deleted sheet is written #REF!A1.
		length = len(broken) + scanArea(rest[len(broken):], p.at, &Ref{})
		if strings.HasPrefix(rest[length:], broken) {
			length += len(broken)
		}
		ref.Shape = Broken
	}
	if length == 0 && prefix == 0 {
		return nil
	}
	index := int32(len(p.refs))
	if length > 0 {
		p.refs = append(p.refs, ref)
		n := p.token(Reference, prefix+length)
		n.Text, n.Ref = "", index
		return n
	}
	ref.Shape = SheetOnly
	p.refs, p.rest = append(p.refs, ref), rest
	n := p.named()
	if n == nil {
		p.unexpected()
		return p.token(Omitted, 0)
	}
	n.Ref = index
	return n
}

// named reads a name, a function's call or a structured reference. It returns nil if none comes next.
func (p *parser) named() *Node {
	length := nameLength(p.rest)
	after := p.rest[length:]
	switch {
	case length > 0 && (p.rest[0]-'0' < 10 || p.rest[0] == '.' || p.rest[0] == '?'):
		return nil
	case strings.HasPrefix(after, "["):
		table := &Table{Name: p.rest[:length]}
		brackets := scanTable(after, table)
		if brackets == 0 {
			p.fail(errors.New("the formula has a table reference with wrong brackets"))
			return p.token(Omitted, 0)
		}
		n := p.token(TableRef, length+brackets)
		n.Text, n.Table = "", table
		return n
	case length == 0:
		return nil
	case strings.HasPrefix(after, "("):
		n := p.token(Call, length)
		if p.Function != nil {
			if proper := p.Function(n.Text); proper != "" {
				n.Text = proper
			}
		}
		return p.arguments(n)
	}
	return p.token(Name, length)
}

// scanConstant reads a text, an unsigned number, an error or a logical. The length is 0 if there is none.
func scanConstant(text string) (constant value.Value, length int) {
	switch {
	case text == "":
		return constant, 0
	case text[0] == '"':
		content, length := scanQuoted(text)
		return value.Text(content), length
	case text[0] == '#':
		code := value.ScanError(text)
		return code.Value(), len(code.String())
	case text[0]-'0' < 10 || text[0] == '.':
		length = numberLength(text)
		number, err := strconv.ParseFloat(text[:length], 64)
		if err != nil {
			return constant, 0
		}
		return value.Number(number), length
	}
	length = nameLength(text)
	if truth, ok := value.ParseBool(text[:length]); ok && !strings.HasPrefix(text[length:], "(") {
		return value.Bool(truth), length
	}
	return constant, 0
}

func (p *parser) array() *Node {
	start := p.rest
	n := p.token(Literal, 1)
	var elements []value.Value
	rows, columns := 0, 0
	for p.err == nil {
		elements = append(elements, p.element())
		if p.sees(',') {
			p.advance(1)
			continue
		}
		if rows++; rows == 1 {
			columns = len(elements)
		}
		switch {
		case !p.sees(';') && !p.sees('}'):
			p.unexpected()
		case len(elements) != rows*columns:
			p.fail(errors.New("the formula has an array whose rows differ in length"))
		case p.sees('}'):
			n.Text, n.Value = start[:len(start)-len(p.rest)+1], value.ArrayOf(rows, columns, elements).Value()
			p.advance(1)
			return n
		}
		p.advance(1)
	}
	return n
}

func (p *parser) element() value.Value {
	negative, signed := p.sees('-'), p.sees('-') || p.sees('+')
	if signed {
		p.advance(1)
	}
	constant, length := scanConstant(p.rest)
	if length == 0 || signed && !constant.IsNumber() {
		p.unexpected()
	}
	if p.advance(length); negative {
		return value.Number(-constant.Number())
	}
	return constant
}
