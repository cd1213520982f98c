package abi

// Region names a part of a document. The host only intersects regions; what a
// scope and a box mean is up to the application.
type Region struct {
	// Scope is, for example, a sheet's name or a paragraph's id. Empty means the whole document.
	Scope string `json:"scope"`
	// Box narrows the scope. Nil means all of it.
	Box *Box `json:"box,omitempty"`
}

// Box is top, left, bottom and right, all inclusive.
type Box [4]int32

func (b *Box) rows() int64    { return int64(b[2]) - int64(b[0]) + 1 }
func (b *Box) columns() int64 { return int64(b[3]) - int64(b[1]) + 1 }

// Valid reports whether the region is well formed.
func (r Region) Valid() bool {
	if r.Box == nil {
		return len(r.Scope) <= MaxScopeBytes
	}
	return r.Scope != "" && len(r.Scope) <= MaxScopeBytes && r.Box[0] <= r.Box[2] && r.Box[1] <= r.Box[3]
}

// Intersect returns the part that r and other share, if there is one.
func (r Region) Intersect(other Region) (Region, bool) {
	switch {
	case r.Scope == "":
		return other, true
	case other.Scope == "":
		return r, true
	case r.Scope != other.Scope:
		return Region{}, false
	case r.Box == nil:
		return other, true
	case other.Box == nil:
		return r, true
	}
	a, b := r.Box, other.Box
	top, left, bottom, right := max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
	if top > bottom || left > right {
		return Region{}, false
	}
	return Region{Scope: r.Scope, Box: &Box{top, left, bottom, right}}, true
}

// Meets reports whether r and other share a part.
func (r Region) Meets(other Region) bool {
	switch {
	case r.Scope == "" || other.Scope == "":
		return true
	case r.Scope != other.Scope:
		return false
	case r.Box == nil || other.Box == nil:
		return true
	}
	a, b := r.Box, other.Box
	return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3]
}

// Within reports whether the regions together cover all of r.
func (r Region) Within(regions []Region) bool {
	for i, other := range regions {
		if other.Scope == "" || other.Scope == r.Scope && other.Box == nil {
			return true
		}
		if r.Box == nil || !r.Meets(other) {
			continue
		}
		for _, rest := range r.without(other) {
			if !rest.Within(regions[i+1:]) {
				return false
			}
		}
		return true
	}
	return false
}

// without returns the parts of the box r that lie above, below, left and right of other.
func (r Region) without(other Region) []Region {
	shared, meet := r.Intersect(other)
	if !meet {
		return []Region{r}
	}
	var rest []Region
	add := func(exists bool, box Box) {
		if exists {
			rest = append(rest, Region{Scope: r.Scope, Box: new(box)})
		}
	}
	a, b := r.Box, shared.Box
	add(a[0] < b[0], Box{a[0], a[1], b[0] - 1, a[3]})
	add(b[2] < a[2], Box{b[2] + 1, a[1], a[2], a[3]})
	add(a[1] < b[1], Box{b[0], a[1], b[2], b[1] - 1})
	add(b[3] < a[3], Box{b[0], b[3] + 1, b[2], a[3]})
	return rest
}
