package ooxml

// Keeper stores what an import carries, in an application's own form.
type Keeper interface {
	// LeavesOut reports whether a relationship is not to be followed or kept.
	LeavesOut(source string, r Relationship) bool
	// KeepPart returns the source of the part's own relationships, or "" if the part cannot be kept.
	KeepPart(name string) (source string)
	// KeepRelationship comes after the part that it leads to. A broken one leads to none that was kept.
	KeepRelationship(source string, r Relationship, broken bool)
}

// Collector follows relationships, and hands them and each part that they lead to, once, to a Keeper.
type Collector struct {
	file   *Source
	keeper Keeper
	parts  map[string]bool
	outer  *Collector
}

// NewCollector returns a Collector that shares the parts of outer, which may be nil.
func NewCollector(file *Source, keeper Keeper, outer *Collector) *Collector {
	return &Collector{file, keeper, map[string]bool{}, outer}
}

// Follow carries the relationships of a source, and all that they lead to.
func (c *Collector) Follow(source string, related []Relationship) {
	for _, r := range related {
		if c.file.Err() == nil && !c.keeper.LeavesOut(source, r) {
			broken := !r.External && !c.carry(r.Target)
			c.keeper.KeepRelationship(source, r, broken)
		}
	}
}

func (c *Collector) carry(part string) bool {
	if c.parts[part] || c.outer != nil && c.outer.parts[part] {
		return true
	}
	source := c.keeper.KeepPart(part)
	if source == "" {
		return false
	}
	c.parts[part] = true
	c.Follow(source, c.file.Related(part).List)
	return true
}
