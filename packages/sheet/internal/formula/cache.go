package formula

import (
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// maxCached bounds the formulas that a Cache remembers.
const maxCached = 4096

// Cache parses the formulas of one sheet so that filled copies share one Formula.
// A copy of the formula last seen in its column is recognised without parsing.
type Cache struct {
	Syntax  Syntax
	latest  []*Formula // by column
	byHash  map[uint32]*Formula
	printed []byte
	spares  spares
}

// Parse is Syntax.Parse, with sharing.
func (c *Cache) Parse(text string, at address.Cell) (*Formula, error) {
	if latest := *c.latestIn(at.Column); latest != nil {
		if c.printed = latest.Append(c.printed[:0], at); string(c.printed) == text && latest.CopiedTo(at) == latest {
			return latest, nil
		}
	}
	parsed, err := c.Syntax.parse(text, at, &c.spares)
	if err != nil {
		return nil, err
	}
	return c.share(parsed, at.Column, &c.spares), nil
}

// Share returns a remembered formula that equals f, or else remembers f, which no cell may have yet.
// It then shares what it can with the one before it in its column, so that formulas which differ in a number take little room.
func (c *Cache) Share(f *Formula, column int) *Formula { return c.share(f, column, nil) }

// share gives the parts of f that it does not keep to unused, which may be nil.
func (c *Cache) share(f *Formula, column int, unused *spares) *Formula {
	latest := c.latestIn(column)
	c.printed = f.appendKey(c.printed[:0])
	f.hash = hashOf(c.printed)
	if known := c.byHash[f.hash]; Equal(known, f) {
		if unused != nil {
			sharedTree(f.Root, known.Root, unused)
		}
		*latest = known
		return known
	}
	if c.byHash == nil {
		c.byHash = map[uint32]*Formula{}
	} else if len(c.byHash) == maxCached {
		clear(c.byHash)
	}
	previous := *latest
	if previous != nil {
		f.Root = sharedTree(f.Root, previous.Root, unused)
	}
	if previous != nil && slices.Equal(f.Refs, previous.Refs) {
		f.Refs = previous.Refs
	} else {
		f.Refs = slices.Clone(f.Refs)
	}
	c.printed = f.measure(c.printed)
	c.byHash[f.hash], *latest = f, f
	return f
}

func (c *Cache) latestIn(column int) **Formula {
	if column >= len(c.latest) {
		c.latest = append(c.latest, make([]*Formula, column+1-len(c.latest))...)
	}
	return &c.latest[column]
}

// sharedTree puts the parts of model in place of those of a new tree that are the same.
func sharedTree(n, model *Node, unused *spares) *Node {
	if n.Kind != model.Kind || len(n.Args) != len(model.Args) {
		return n
	}
	for i, arg := range n.Args {
		n.Args[i] = sharedTree(arg, model.Args[i], unused)
	}
	if sameToken(n, model) && slices.Equal(n.Args, model.Args) {
		unused.give(n)
		return model
	}
	return n
}
