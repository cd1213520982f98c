package ooxml

import (
	"path"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

// Relationship links a part to another part or to an outside address.
type Relationship struct {
	ID   string
	Type string
	// Target is a part's full name, or the address as written when External is set.
	Target   string
	External bool
}

// Kind is the last word of the type, such as "styles", which strict and transitional files share.
func (r Relationship) Kind() string { return r.Type[strings.LastIndexByte(r.Type, '/')+1:] }

// Relationships are those of one part. The zero value has none.
type Relationships struct {
	List []Relationship
	byID map[string]int
	next int
}

// ByID returns a relationship, or the zero one.
func (r *Relationships) ByID(id string) Relationship {
	if index, found := r.byID[id]; found {
		return r.List[index]
	}
	return Relationship{}
}

// Target returns the part that the first relationship of a kind leads to, or "".
func (r *Relationships) Target(kind string) string {
	for _, relationship := range r.List {
		if relationship.Kind() == kind && !relationship.External {
			return relationship.Target
		}
	}
	return ""
}

// Add adds a relationship to a part and returns its id. A kind that is no URI is one of the standard's.
func (r *Relationships) Add(kind, part string) string { return r.add(kind, part, false) }

// AddExternal is like Add, for an address outside the file.
func (r *Relationships) AddExternal(kind, address string) string { return r.add(kind, address, true) }

func (r *Relationships) add(kind, target string, external bool) string {
	if !strings.Contains(kind, "/") {
		kind = OfficeRelationships.URI(false) + "/" + kind
	}
	for {
		r.next++
		id := "rId" + strconv.Itoa(r.next)
		if r.ByID(id).ID == "" {
			r.Put(Relationship{ID: id, Type: kind, Target: target, External: external})
			return id
		}
	}
}

// Put adds a relationship unless its id is taken.
func (r *Relationships) Put(relationship Relationship) {
	if _, taken := r.byID[relationship.ID]; taken {
		return
	}
	if r.byID == nil {
		r.byID = map[string]int{}
	}
	r.byID[relationship.ID] = len(r.List)
	r.List = append(r.List, relationship)
}

// Relationships returns those of a part, or those of the package for "". A target
// is spelled as in Parts, but it may be missing: real files have such links.
func (p *Package) Relationships(part string) ([]Relationship, error) {
	name := relationshipsName(part)
	if !p.Has(name) {
		return nil, nil
	}
	s, err := p.Scan(name)
	if err != nil {
		return nil, err
	}
	var all []Relationship
	for s.Child(1) {
		r := Relationship{ID: s.Attribute("Id"), Type: s.Attribute("Type"), Target: s.Attribute("Target")}
		if r.External = strings.EqualFold(s.Attribute("TargetMode"), "External"); !r.External {
			r.Target = p.resolve(part, r.Target)
		}
		all = append(all, r)
	}
	return all, s.Err()
}

// Main returns the relationship that leads to the document or workbook part.
func (p *Package) Main() (Relationship, error) {
	all, err := p.Relationships("")
	if err != nil {
		return Relationship{}, err
	}
	for _, r := range all {
		if r.Kind() == "officeDocument" && !r.External {
			return r, nil
		}
	}
	return Relationship{}, abi.Refuse(abi.Invalid, "the file is not an Office document: it names no main part")
}

func (p *Package) resolve(source, target string) string {
	if strings.HasPrefix(target, "#") {
		return target
	}
	target = strings.ReplaceAll(target, `\`, "/")
	if !strings.HasPrefix(target, "/") {
		target = "/" + path.Dir(source) + "/" + target
	}
	target = path.Clean(target)[1:]
	if entry := p.entries[partKey(target)]; entry != nil {
		return entry.Name
	}
	return target
}

func relationshipsName(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

// relativeTarget spells a part's name from the folder of source, as Office does.
func relativeTarget(source, target string) string {
	if strings.HasPrefix(target, "#") {
		return target
	}
	folder, _ := path.Split(source)
	up := ""
	for !strings.HasPrefix(target, folder) {
		folder, _ = path.Split(folder[:len(folder)-1])
		up += "../"
	}
	return up + target[len(folder):]
}
