package main

import (
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// Render draws the board for history and for people who only view it. The host turns the tree into HTML.
func (b *board) Render() (abi.Node, error) {
	root := abi.Element("div")
	for _, c := range columns {
		list := abi.Element("ul")
		for _, each := range b.cards[c.id] {
			list.Children = append(list.Children, abi.Element("li", abi.Text(each.title)))
		}
		root.Children = append(root.Children, abi.Element("h2", abi.Text(c.name)), list)
	}
	return root, nil
}

// Diff shows each column that differs from an older board's, for history and for agents' proposals.
func (b *board) Diff(older []byte) (abi.Node, error) {
	old, err := openBoard(older)
	if err != nil {
		return abi.Node{}, err
	}
	root := abi.Element("div")
	for _, c := range columns {
		if was, is := old.cards[c.id], b.cards[c.id]; !slices.Equal(was, is) {
			root.Children = append(root.Children, abi.Element("h2", abi.Text(c.name)), compare(was, is))
		}
	}
	return root, nil
}

// compare walks down both lists. A card that is out of its order is struck out where it was, and marked where it is.
func compare(was, is []card) abi.Node {
	list := abi.Element("ul")
	show := func(tag string, c card) {
		list.Children = append(list.Children, abi.Element("li", abi.Element(tag, abi.Text(c.title))))
	}
	for len(was)+len(is) > 0 {
		switch {
		case len(was) > 0 && len(is) > 0 && was[0] == is[0]:
			show("span", is[0])
			was, is = was[1:], is[1:]
		case len(was) == 0 || len(is) > 0 && slices.Contains(is, was[0]) && !slices.Contains(was, is[0]):
			show("ins", is[0])
			is = is[1:]
		default:
			show("del", was[0])
			was = was[1:]
		}
	}
	return list
}
