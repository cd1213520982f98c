package address

import "iter"

// Area is a rectangle of cells, with all four edges included.
type Area struct{ Top, Left, Bottom, Right int }

// Everything is a whole sheet.
var Everything = Area{0, 0, MaxRows - 1, MaxColumns - 1}

// Sized returns the area of that size whose first cell is corner.
func Sized(corner Cell, rows, columns int) Area {
	return Area{corner.Row, corner.Column, corner.Row + rows - 1, corner.Column + columns - 1}
}

// Rows returns the area's height.
func (a Area) Rows() int { return a.Bottom - a.Top + 1 }

// Columns returns the area's width.
func (a Area) Columns() int { return a.Right - a.Left + 1 }

// Size returns the number of cells.
func (a Area) Size() int { return a.Rows() * a.Columns() }

// First returns the top left cell.
func (a Area) First() Cell { return Cell{a.Top, a.Left} }

// Last returns the bottom right cell.
func (a Area) Last() Cell { return Cell{a.Bottom, a.Right} }

// IsCell reports whether the area is a single cell.
func (a Area) IsCell() bool { return a.Top == a.Bottom && a.Left == a.Right }

// Valid reports whether the area has cells and lies on a sheet.
func (a Area) Valid() bool {
	return a.First().Valid() && a.Last().Valid() && a.Top <= a.Bottom && a.Left <= a.Right
}

// Contains reports whether the cell is in the area.
func (a Area) Contains(c Cell) bool {
	return c.Row >= a.Top && c.Row <= a.Bottom && c.Column >= a.Left && c.Column <= a.Right
}

// Covers reports whether all of b is in a.
func (a Area) Covers(b Area) bool { return a.Contains(b.First()) && a.Contains(b.Last()) }

// Overlaps reports whether the areas share a cell.
func (a Area) Overlaps(b Area) bool {
	return a.Top <= b.Bottom && b.Top <= a.Bottom && a.Left <= b.Right && b.Left <= a.Right
}

// Intersect returns the cells that the areas share, if there are any.
func (a Area) Intersect(b Area) (Area, bool) {
	return Area{max(a.Top, b.Top), max(a.Left, b.Left), min(a.Bottom, b.Bottom), min(a.Right, b.Right)}, a.Overlaps(b)
}

// Hull returns the smallest area that covers both.
func (a Area) Hull(b Area) Area {
	return Area{min(a.Top, b.Top), min(a.Left, b.Left), max(a.Bottom, b.Bottom), max(a.Right, b.Right)}
}

// Offset returns the area that many rows down and columns to the right.
func (a Area) Offset(rows, columns int) Area {
	return Area{a.Top + rows, a.Left + columns, a.Bottom + rows, a.Right + columns}
}

// Cells yields every cell of the area, down each column in turn.
func (a Area) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for column := a.Left; column <= a.Right; column++ {
			for row := a.Top; row <= a.Bottom; row++ {
				if !yield(Cell{row, column}) {
					return
				}
			}
		}
	}
}

// Without returns what is left of a, in up to four pieces, when b is cut out.
func (a Area) Without(b Area) []Area {
	hole, ok := a.Intersect(b)
	if !ok {
		return []Area{a}
	}
	var pieces []Area
	for _, piece := range [...]Area{
		{a.Top, a.Left, hole.Top - 1, a.Right},
		{hole.Top, a.Left, hole.Bottom, hole.Left - 1},
		{hole.Top, hole.Right + 1, hole.Bottom, a.Right},
		{hole.Bottom + 1, a.Left, a.Bottom, a.Right},
	} {
		if piece.Top <= piece.Bottom && piece.Left <= piece.Right {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// Append appends the area's A1 text: "B2" for one cell, and otherwise both corners.
func (a Area) Append(text []byte) []byte {
	if text = a.First().Append(text); a.IsCell() {
		return text
	}
	return a.Last().Append(append(text, ':'))
}

func (a Area) String() string { return string(a.Append(make([]byte, 0, 21))) }
