package formula

import "slices"

// AppendShape appends a key that two formulas share exactly when they differ only in their literals
// and in the rows and columns of their references.
func (f *Formula) AppendShape(key []byte) []byte {
	for i := range f.Refs {
		key = append(f.Refs[i].appendPrefix(key), 0, byte(f.Refs[i].Shape))
	}
	return f.Root.appendShape(append(key, 0xff))
}

func (n *Node) appendShape(key []byte) []byte {
	key = append(key, byte(n.Kind), byte(len(n.Args)), byte(len(n.Args)>>8), byte(n.Ref), byte(n.Ref>>8))
	if n.Kind == TableRef {
		key = n.Table.append(key)
	} else if n.Kind != Literal && n.Text != "" {
		key = append(key, n.Text...)
	}
	key = append(key, 0xff) // No text has this byte.
	for _, arg := range n.Args {
		key = arg.appendShape(key)
	}
	return key
}

// sameTree reports whether two trees are alike in every node.
func sameTree(a, b *Node) bool {
	return a == b || sameToken(a, b) && slices.EqualFunc(a.Args, b.Args, sameTree)
}

// sameToken compares two nodes without their arguments.
func sameToken(a, b *Node) bool {
	return a.Kind == b.Kind && a.Ref == b.Ref && a.Text == b.Text && a.Space == b.Space && a.Closing == b.Closing &&
		(a.Table == b.Table || a.Table != nil && b.Table != nil && *a.Table == *b.Table)
}
