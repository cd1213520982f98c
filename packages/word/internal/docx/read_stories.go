package docx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// storyKey is how the file knows a story: a note or comment by its number, a header or footer by its part.
type storyKey struct {
	storyType model.Type
	name      string
}

// pointer is a reference whose story may not have been read yet.
type pointer struct {
	node  *model.Node
	key   model.Key
	story storyKey
}

func (r *reader) addStory(key storyKey, attrs model.Attrs) *model.Node {
	story := &model.Node{Type: key.storyType, Attrs: attrs}
	story.ID, _, _ = r.identity()
	if number, err := strconv.Atoi(key.name); err == nil && model.Number.Int(number).Valid() && story.Type.Allows(model.Number) {
		story.Attrs = attrs.With(model.Number.Int(number))
	}
	story.Content = r.storyBlocks()
	if r.stories[key] == nil {
		r.stories[key] = story
	}
	r.doc.Stories.Holding(story)
	r.produced = append(r.produced, story)
	return story
}

func (r *reader) headerOrFooter(t model.Type) { r.story = r.addStory(storyKey{t, r.part}, nil) }

func (r *reader) notes(t model.Type) {
	for r.s.Child(1) {
		if _, _, filler := r.identity(); filler || r.s.Local() != t.String() {
			continue
		}
		attrs := r.textAttributes([]string{"id", "type"})
		if kind := model.NoteType.Text(r.attribute("type")); kind.Valid() {
			attrs = attrs.With(kind)
		}
		r.addStory(storyKey{t, r.attribute("id")}, attrs)
	}
}

func (r *reader) comments() {
	for r.s.Child(1) {
		if r.s.Local() == "comment" {
			attrs := r.textAttributes([]string{"author", "initials", "date", "id"}, model.Author, model.Initials, model.Date)
			comment := r.addStory(storyKey{model.Comment, r.attribute("id")}, attrs)
			r.commentsByParagraph[r.lastParaID] = comment
		}
	}
	delete(r.commentsByParagraph, "")
}

func (r *reader) commentThreads() {
	find := func(attribute string) *model.Node {
		return r.commentsByParagraph[strings.ToUpper(r.s.AttributeIn(ooxml.OtherNamespace, attribute))]
	}
	for r.s.Child(1) {
		comment, parent := find("paraId"), find("paraIdParent")
		if comment == nil {
			continue
		}
		if done := r.s.AttributeIn(ooxml.OtherNamespace, "done"); done == "1" || done == "true" {
			comment.Attrs = comment.Attrs.With(model.Resolved.Bool(true))
		}
		if parent != nil && parent != comment {
			key := storyKey{model.Comment, "paragraph " + strconv.Itoa(len(r.pointers))}
			r.stories[key], r.pointers = parent, append(r.pointers, pointer{comment, model.ReplyTo, key})
		}
	}
}

// connectStories gives out the missing ids, and then points each reference at its story.
func (im *importer) connectStories() {
	d := im.doc
	model.NewIDs(0).Fill(d, d.Body, d.Final, d.Stories)
	dangling := false
	for _, p := range im.pointers {
		story := im.stories[p.story]
		if story == nil {
			dangling = true
			kind := p.story.storyType.String()
			im.file.Note(abi.NoteDropped, "A reference to a "+kind+" that the file does not hold was left out")
			continue
		}
		p.node.Attrs = p.node.Attrs.With(p.key.Text(story.ID))
		if p.node.Type == model.NoteReference && !story.Attrs.Has(model.NoteType) {
			story.Attrs = story.Attrs.Without(model.Number) // The export numbers it by its place.
		}
	}
	if dangling {
		for _, root := range []*model.Node{d.Body, d.Stories} {
			for paragraph := range root.Paragraphs() {
				paragraph.Content = model.Coalesce(slices.DeleteFunc(paragraph.Content, func(n *model.Node) bool {
					return n.Type.Allows(model.Ref) && !n.Attrs.Has(model.Ref)
				}))
			}
		}
	}
	slices.SortFunc(d.Stories.Content, model.CompareStories)
}

func (r *reader) styles() {
	reading := props.Defaults.Begin(r.s)
	var styles []*model.Node
	for r.s.Child(1) {
		if r.s.Local() == "style" {
			styles = append(styles, r.node(model.StyleDefinition, props.Style.Read(r.s)))
		} else {
			reading.Child(r.s)
		}
	}
	if defaults := reading.Attrs(); len(defaults) > 0 {
		r.doc.Styles.Holding(r.node(model.Defaults, defaults))
	}
	r.produced = append(r.produced, r.doc.Styles.Holding(styles...))
}

func (r *reader) numbering() {
	if r.s.Local() != "numbering" {
		return // Other data under this name would travel unseen in every export.
	}
	var all []*model.Node
	for r.s.Child(1) {
		switch r.s.Local() {
		case "abstractNum":
			all = append(all, r.listPart(model.ListTemplate))
		case "num":
			all = append(all, r.listPart(model.ListDefinition))
		default:
			all = append(all, model.New(model.ListExtra, model.XML.Text(r.s.Carry())))
		}
	}
	slices.SortStableFunc(all, func(a, b *model.Node) int { return props.ListRank(a) - props.ListRank(b) })
	r.doc.Lists.Holding(all...)
	r.produced = append(r.produced, all...)
}

func (r *reader) listPart(t model.Type) *model.Node {
	node, reading := r.node(t, nil), props.Of(t).Begin(r.s)
	for depth := r.s.Depth(); r.s.Child(depth); {
		switch name, children := r.s.Local(), t.Rule().Children; {
		case name == "lvl" && children == model.AmongLevels:
			node.Holding(r.listPart(model.LevelDefinition))
		case name == "lvlOverride" && children == model.AmongOverrides:
			node.Holding(r.listPart(model.LevelOverride))
		default:
			reading.Child(r.s)
		}
	}
	node.Attrs = reading.Attrs()
	return node
}
