package yamlfile

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// MergeTag is the tag of the key <<.
const MergeTag = "!!merge"

// Resolved follows an alias.
func Resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Members yields a mapping's keys and values, and then those that it merges in and does not override.
func Members(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		seen, merged := map[string]bool{}, map[*yaml.Node]bool{}
		for queue := []*yaml.Node{node}; len(queue) > 0; queue = queue[1:] {
			current := Resolved(queue[0])
			if merged[current] {
				continue
			}
			merged[current] = true
			if current.Kind == yaml.SequenceNode {
				queue = append(queue, current.Content...)
				continue
			}
			for pair := range slices.Chunk(current.Content, 2) {
				key := Resolved(pair[0])
				if key.ShortTag() == MergeTag {
					queue = append(queue, pair[1])
				} else if !seen[key.Value] && !yield(key, Resolved(pair[1])) {
					return
				}
				seen[key.Value] = true
			}
		}
	}
}

// LineOf finds a field such as "commands[2].kind", or else the nearest one around it. It is 0 when there is none.
func LineOf(node *yaml.Node, where string) (line int) {
	for _, step := range strings.FieldsFunc(where, func(c rune) bool { return strings.ContainsRune(".[]", c) }) {
		start, value := child(node, step)
		if value == nil {
			break
		}
		line, node = start.Line, value
	}
	return line
}

func child(node *yaml.Node, step string) (start, value *yaml.Node) {
	if node.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], Resolved(node.Content[i])
		}
		return nil, nil
	}
	for key, value := range Members(node) {
		if key.Value == step {
			return key, value
		}
	}
	return nil, nil
}
