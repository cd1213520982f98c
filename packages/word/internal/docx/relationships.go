package docx

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// A relationship's source in the model is one of these, the kind of another part that the model stands for,
// the id of a header or footer, or a slash and the name of a carried part. One that carried XML uses has none.
const (
	packageSource  = "/"
	documentSource = "document"
)

func relationshipAttributes(s *ooxml.Scanner) (found []ooxml.Attribute) {
	for i := range s.AttributeCount() {
		if a := s.AttributeAt(i); a.Namespace == ooxml.OfficeRelationships || a.Name == "relid" {
			found = append(found, a)
		}
	}
	return found
}

// mentions finds the relationship ids in carried XML.
type mentions struct {
	codec *props.Codec
	hints []string // XML without any of these mentions none
}

func newMentions(d *model.Document, codec *props.Codec) mentions {
	m := mentions{codec, []string{":relid", "/relationships"}}
	for _, binding := range d.Bindings() {
		if ooxml.NamespaceOf(binding.URI) == ooxml.OfficeRelationships {
			m.hints = append(m.hints, binding.Prefix+":")
		}
	}
	return m
}

// rename passes each id at or inside the nodes to rename. If that gives another, it takes the old one's place.
func (m mentions) rename(nodes []*model.Node, rename func(id string) string) {
	for _, root := range nodes {
		for node := range root.All() {
			if node.IsParagraph() || node.Type == model.StyleDefinition || node.Type == model.Defaults {
				continue
			}
			if attrs, changed := m.renamed(node.Attrs, rename); changed {
				node.Attrs = attrs
			}
			for i := 0; i < len(node.Marks) && node.Marks[i].Type == model.WrapperMark; i++ {
				if attrs, changed := m.renamed(node.Marks[i].Attrs, rename); changed {
					node.Marks = node.Marks.With(model.WrapperMark, attrs...)
				}
			}
		}
	}
}

func (m mentions) renamed(attrs model.Attrs, rename func(string) string) (result model.Attrs, changed bool) {
	result = attrs
	for _, attr := range attrs {
		if kind := attr.Key.Rule().Kind; kind != model.XMLKind && kind != model.XMLListKind ||
			!slices.ContainsFunc(m.hints, func(hint string) bool { return strings.Contains(attr.Text, hint) }) {
			continue
		}
		var edits []replacement
		m.codec.Scan(attr.Text, func(s props.Source) {
			for s.Descendant(0) {
				start, end := s.Span()
				for _, a := range relationshipAttributes(s.Scanner) {
					if id := rename(a.Value); id != a.Value {
						from := start + strings.Index(attr.Text[start:end], a.Raw)
						edits = append(edits, replacement{from, from + len(a.Raw), a.Prefix + ":" + a.Name + `="` + id + `"`})
					}
				}
			}
		})
		if slices.SortFunc(edits, func(a, b replacement) int { return a.from - b.from }); len(edits) > 0 {
			edits = slices.CompactFunc(edits, func(a, b replacement) bool { return a.from == b.from })
			result, changed = result.With(attr.Key.Text(replaced(attr.Text, 0, len(attr.Text), edits))), true
		}
	}
	return result, changed
}

// ids returns the ids that are mentioned at or inside the nodes.
func (m mentions) ids(nodes ...*model.Node) map[string]bool {
	ids := map[string]bool{}
	m.rename(nodes, func(id string) string {
		ids[id] = true
		return id
	})
	return ids
}

// shareRelationships gives the relationships that the part's carried XML uses ids
// that are unique in the whole document, so that the XML can move to another part.
func (r *reader) shareRelationships() {
	if len(r.relationships.List) == 0 {
		return
	}
	newMentions(r.doc, r.properties()).rename(r.produced, func(id string) string {
		related := r.relationships.ByID(id)
		if related.ID == "" {
			return id
		}
		r.used[id] = true
		for attempt := len(r.readers); ; attempt++ {
			if earlier, taken := r.carried[related.ID]; !taken || earlier == related {
				r.carried[related.ID] = related
				return related.ID
			}
			index := slices.IndexFunc(r.relationships.List, func(o ooxml.Relationship) bool { return o.ID == id })
			related.ID = "rId" + strconv.Itoa(attempt) + "_" + strconv.Itoa(index)
		}
	})
}

// Unused returns the relationships and parts of the document that nothing leads to any more.
func Unused(d *model.Document) []*model.Node {
	mentioned := sync.OnceValue(func() map[string]bool { return newMentions(d, props.NewCodec(d)).ids(d.Root) })
	bySource, reached := map[string][]*model.Node{}, map[*model.Node]bool{}
	var waiting, drawings []*model.Node
	for _, node := range d.Package.Content {
		switch source := node.Attrs.Text(model.Source); {
		case node.Type == model.Part:
			name := packageSource + node.Attrs.Text(model.Name)
			bySource[name] = append(bySource[name], node)
		case node.Type == model.Relationship && len(source) > 1 && source[0] == '/':
			bySource[source] = append(bySource[source], node)
		case KindOf(node) == "thumbnail": // It shows the first page as it once was.
		case KindOf(node) == "diagramDrawing" && source != "":
			drawings = append(drawings, node)
		case node.Type != model.Relationship || source == "" && mentioned()[node.Attrs.Text(model.Name)] || isLive(d, source):
			waiting = append(waiting, node)
		}
	}
	waiting = append(waiting, drawingsInUse(d, drawings, waiting)...)
	for ; len(waiting) > 0; waiting = waiting[1:] {
		node := waiting[0]
		if reached[node] = true; node.Type == model.Relationship && !node.Attrs.Bool(model.External) {
			target := packageSource + node.Attrs.Text(model.Target)
			waiting = append(waiting, bySource[target]...)
			delete(bySource, target)
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Package.Content), func(node *model.Node) bool { return reached[node] })
}

// KindOf returns the last word of a relationship's type, such as "styles".
func KindOf(relationship *model.Node) string { return path.Base(relationship.Attrs.Text(model.URI)) }

// drawingsInUse picks the drawings of the diagrams that are left. Only a diagram's data names its drawing,
// and that is a blob, so once there are more drawings than diagrams they are paired by the numbers in their names.
func drawingsInUse(d *model.Document, drawings, live []*model.Node) []*model.Node {
	number := func(relationship *model.Node) string {
		return strings.TrimFunc(path.Base(relationship.Attrs.Text(model.Target)), func(r rune) bool { return r < '0' || r > '9' })
	}
	var diagrams []string
	for _, node := range live {
		if KindOf(node) == "diagramData" {
			diagrams = append(diagrams, number(node))
		}
	}
	surplus := len(drawings) > len(diagrams)
	return slices.DeleteFunc(drawings, func(drawing *model.Node) bool {
		return !isLive(d, drawing.Attrs.Text(model.Source)) || surplus && !slices.Contains(diagrams, number(drawing))
	})
}

func isLive(d *model.Document, source string) bool {
	switch source {
	case packageSource, documentSource, "styles", "numbering", "footnotes", "endnotes", "comments":
		return true
	}
	return d.Find(source) != nil
}

// Mentions reports whether the nodes, or any inside them, may lead to carried parts.
func Mentions(d *model.Document, codec *props.Codec, nodes ...*model.Node) bool {
	return slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.Type == model.Header || n.Type == model.Footer }) ||
		len(newMentions(d, codec).ids(nodes...)) > 0
}
