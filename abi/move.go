package abi

import "slices"

// Move says where some content went. It has one of four forms:
//
//   - From and To are boxes of one size: the content of From now lies at To, in place of what lay there.
//   - From and To are whole scopes: the scope has a new name.
//   - From is a box with an Order: its rows changed places.
//   - From stands alone: its content is gone, or went where the engine cannot say.
type Move struct {
	From Region  `json:"from"`
	To   *Region `json:"to,omitempty"`
	// Order gives, for each row of From, the row whose content it now holds. Both count from 0 at From's top.
	Order []int32 `json:"order,omitempty"`
	// Kind is the engine's own word for the move. The host only hands it back.
	Kind string `json:"kind,omitempty"`
}

// MaxMoveKindBytes bounds a move's Kind.
const MaxMoveKindBytes = 64

// Valid reports whether the move has one of the four forms.
func (m Move) Valid() bool {
	switch {
	case !m.From.Valid() || len(m.Kind) > MaxMoveKindBytes:
		return false
	case m.Order != nil:
		return m.To == nil && m.From.Box != nil && m.From.Box.rows() == int64(len(m.Order)) && isPermutation(m.Order)
	case m.To == nil:
		return true
	case !m.To.Valid() || m.From.Scope == "" || m.To.Scope == "":
		return false
	case m.From.Box == nil || m.To.Box == nil:
		return m.From.Box == nil && m.To.Box == nil
	}
	return m.From.Box.rows() == m.To.Box.rows() && m.From.Box.columns() == m.To.Box.columns()
}

func isPermutation(order []int32) bool {
	seen := make([]bool, len(order))
	for _, row := range order {
		if row < 0 || int(row) >= len(order) || seen[row] {
			return false
		}
		seen[row] = true
	}
	return true
}

// Removes reports whether the content of From can no longer be found.
func (m Move) Removes() bool { return m.To == nil && m.Order == nil }

// Carry returns where the content of the regions lies after the moves, without what is gone.
func Carry(regions []Region, moves []Move) []Region {
	for _, move := range moves {
		regions = move.Carry(regions)
	}
	return regions
}

// Carry returns where the content of the regions lies after the move, without what is gone.
// A box that the move cuts in two takes in the gap, as a range does when a row is inserted in it.
func (m Move) Carry(regions []Region) []Region {
	carried := make([]Region, 0, len(regions))
	for _, region := range regions {
		carried = append(carried, m.carry(region)...)
	}
	return carried
}

func (m Move) carry(r Region) []Region {
	inFrom := r.Meets(m.From)
	inTo := m.To != nil && r.Meets(*m.To)
	switch {
	case r.Scope == "" || !inFrom && !inTo:
		return []Region{r}
	case m.From.Box == nil && inFrom && m.To != nil:
		return []Region{{Scope: m.To.Scope, Box: r.Box}}
	case m.From.Box == nil:
		return nil
	case r.Box == nil && inFrom && m.To != nil && m.To.Scope != r.Scope:
		return []Region{r, *m.To}
	case r.Box == nil:
		return []Region{r}
	case m.Order != nil:
		return m.reorder(r)
	case m.To == nil:
		return r.without(m.From)
	}
	return m.shift(r)
}

// shift carries a box through a move from one box to another.
func (m Move) shift(r Region) []Region {
	var pieces []Region
	for _, piece := range r.without(m.From) {
		pieces = append(pieces, piece.without(*m.To)...)
	}
	taken, isTaken := r.Intersect(m.From)
	if !isTaken {
		return pieces
	}
	moved := Region{Scope: m.To.Scope, Box: new(Box)}
	for edge := range moved.Box {
		// The sum is inside To, so any overflow on the way cancels out.
		moved.Box[edge] = taken.Box[edge] - m.From.Box[edge%2] + m.To.Box[edge%2]
	}
	if len(pieces) == 1 {
		if whole, joins := m.join(pieces[0], moved); joins {
			return []Region{whole}
		}
	}
	return append(pieces, moved)
}

// join makes one box of two that lie in line, if there is nothing between them but what the move emptied.
func (m Move) join(stayed, moved Region) (Region, bool) {
	a, b := stayed.Box, moved.Box
	inLine := a[0] == b[0] && a[2] == b[2] || a[1] == b[1] && a[3] == b[3]
	if stayed.Scope != moved.Scope || !inLine {
		return Region{}, false
	}
	whole := Region{Scope: stayed.Scope, Box: &Box{min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])}}
	for _, rest := range whole.without(stayed) {
		for _, gap := range rest.without(moved) {
			if !gap.Within([]Region{m.From}) || gap.Meets(*m.To) {
				return Region{}, false
			}
		}
	}
	return whole, true
}

// reorder carries a box through a new order of rows.
func (m Move) reorder(r Region) []Region {
	taken, _ := r.Intersect(m.From)
	if taken.Box.rows() == m.From.Box.rows() {
		return []Region{r}
	}
	top := m.From.Box[0]
	first, last := taken.Box[0]-top, taken.Box[2]-top
	var runs []Region
	for place, source := range m.Order {
		if source < first || source > last {
			continue
		}
		row := top + int32(place)
		if len(runs) > 0 && runs[len(runs)-1].Box[2] == row-1 {
			runs[len(runs)-1].Box[2] = row
		} else {
			runs = append(runs, Region{Scope: r.Scope, Box: &Box{row, taken.Box[1], row, taken.Box[3]}})
		}
	}
	return slices.Concat(r.without(m.From), runs)
}

// Touched returns the regions that the moves took content from or brought it to.
func Touched(moves []Move) []Region {
	var regions []Region
	for _, move := range moves {
		regions = append(regions, move.From)
		if move.To != nil {
			regions = append(regions, *move.To)
		}
	}
	return regions
}
