package formula

// spares holds the parts of parsed formulas that turned out to be shared, for the next parse to use.
// Without it, most of what a column of distinct formulas allocates is garbage at once.
type spares struct {
	// Nodes with arguments keep their room for them.
	leaves, branches []*Node
	refs             []Ref
}

func (s *spares) listFor(kind Kind) *[]*Node {
	if kind < Prefix {
		return &s.leaves
	}
	return &s.branches
}

// take returns an empty node.
func (s *spares) take(kind Kind) *Node {
	list := s.listFor(kind)
	last := len(*list) - 1
	if last < 0 {
		return &Node{Kind: kind}
	}
	n := (*list)[last]
	*list, *n = (*list)[:last], Node{Kind: kind, Args: n.Args[:0]}
	return n
}

// give takes back a node that nothing refers to. The spares may be nil.
func (s *spares) give(n *Node) {
	if s != nil {
		list := s.listFor(n.Kind)
		*list = append(*list, n)
	}
}
