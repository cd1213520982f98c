package meter

import "github.com/crafthost/crafthost/host/sandbox/internal/wasm"

// paths follows the longest run without a check over every path to the
// current instruction, so that a branch cannot step around the checks.
type paths struct {
	unchecked int
	open      []block
}

type block struct {
	loop    bool
	guarded bool // it is a loop whose body gets an if around it
	guards  int  // counts those among it and the blocks around it
	skipped int  // the run on the path that skips the first arm of an if
	exit    int  // the longest run among the branches to its end
}

func (p *paths) innermost() *block { return &p.open[len(p.open)-1] }

func (p *paths) target(label uint32) *block { return &p.open[len(p.open)-1-int(label)] }

// relabel adds to a label the ifs that now lie between the branch and its target.
func (p *paths) relabel(label uint32) uint32 {
	target := p.target(label)
	label += uint32(p.innermost().guards - target.guards)
	if target.guarded {
		label++
	}
	return label
}

func (p *paths) step(s *wasm.Scanner, weight int) {
	p.unchecked += weight
	innermost := p.innermost()
	switch s.Op {
	case wasm.Block:
		p.open = append(p.open, block{guards: innermost.guards})
	case wasm.Loop:
		opened := block{loop: true, guarded: s.Value == -wasm.EmptyBlock, guards: innermost.guards}
		if opened.guarded {
			opened.guards++
		}
		p.open = append(p.open, opened)
	case wasm.If:
		p.open = append(p.open, block{skipped: p.unchecked, guards: innermost.guards})
	case wasm.Else:
		p.branch(0)
		p.unchecked, innermost.skipped = innermost.skipped, 0
	case wasm.End:
		p.unchecked = max(p.unchecked, innermost.skipped, innermost.exit)
		p.open = p.open[:len(p.open)-1]
	case wasm.BrIf:
		p.branch(uint32(s.Value))
	case wasm.Br:
		p.branch(uint32(s.Value))
		p.unchecked = 0
	case wasm.BrTable:
		for _, label := range s.Labels {
			p.branch(label)
		}
		p.unchecked = 0
	case wasm.Return, wasm.Unreachable:
		p.unchecked = 0
	default:
	}
}

func (p *paths) branch(label uint32) {
	if target := p.target(label); !target.loop {
		target.exit = max(target.exit, p.unchecked)
	}
}
