package recalc

import "github.com/crafthost/crafthost/packages/sheet/internal/address"

// An index cuts a sheet into tiles of several sizes, given here as powers of two.
// An edge is listed in the tiles that it touches, of the smallest size that makes those at most four.
var (
	tileHeights = [...]int{4, 8, 12, 16, 20}
	tileWidths  = [...]int{0, 4, 9, 14}
)

// index has a layer for each width of tile that is in use.
type index []layer

type layer struct {
	width int
	bands [][]lane // for each band of columns, a lane for each height that is in use
}

// lane is the tiles of one height over one band of columns.
type lane struct {
	height int
	tiles  map[int32]*tile
}

type tile struct {
	edges []edge
	// The first spent edges have marked all that they can in this round.
	spent int
}

func sizeFor(sizes []int, length int) int {
	for length > 1<<sizes[0] {
		sizes = sizes[1:]
	}
	return sizes[0]
}

func (x *index) add(area address.Area, link edge) {
	l, height := x.layer(sizeFor(tileWidths[:], area.Columns())), sizeFor(tileHeights[:], area.Rows())
	if missing := area.Right>>l.width + 1 - len(l.bands); missing > 0 {
		l.bands = append(l.bands, make([][]lane, missing)...)
	}
	for band := area.Left >> l.width; band <= area.Right>>l.width; band++ {
		tiles := l.tiles(band, height)
		for row := int32(area.Top >> height); row <= int32(area.Bottom>>height); row++ {
			t := tiles[row]
			if t == nil {
				t = &tile{}
				tiles[row] = t
			}
			t.edges = append(t.edges, link)
		}
	}
}

func (x *index) layer(width int) *layer {
	for i := range *x {
		if l := &(*x)[i]; l.width == width {
			return l
		}
	}
	*x = append(*x, layer{width: width})
	return &(*x)[len(*x)-1]
}

func (l *layer) tiles(band, height int) map[int32]*tile {
	for _, each := range l.bands[band] {
		if each.height == height {
			return each.tiles
		}
	}
	added := lane{height, map[int32]*tile{}}
	l.bands[band] = append(l.bands[band], added)
	return added.tiles
}

// search appends the tiles that touch area.
func (x index) search(found []*tile, area *address.Area) []*tile {
	for i := range x {
		l := &x[i]
		for band := area.Left >> l.width; band <= area.Right>>l.width && band < len(l.bands); band++ {
			for _, each := range l.bands[band] {
				first, last := int32(area.Top>>each.height), int32(area.Bottom>>each.height)
				if int(last-first) > len(each.tiles) {
					found = each.scan(found, first, last)
					continue
				}
				for row := first; row <= last; row++ {
					if t := each.tiles[row]; t != nil {
						found = append(found, t)
					}
				}
			}
		}
	}
	return found
}

func (l lane) scan(found []*tile, first, last int32) []*tile {
	for row, t := range l.tiles {
		if first <= row && row <= last {
			found = append(found, t)
		}
	}
	return found
}
