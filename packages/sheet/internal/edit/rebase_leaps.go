package edit

import (
	"slices"
	"sort"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
)

// path is the steps of others. So that thousands of commands need not each take thousands of steps, it sums up runs
// of them as leaps, and runs of leaps as longer ones. A box takes a step by itself only if that does more than push it.
type path struct {
	steps []step
	// leaps has at each level those over fan times as many steps as at the level before.
	leaps [][]leap
	walks int
	// back is kept for backward.
	back *path
}

const (
	fan              = 8
	walksBeforeLeaps = 32
)

// leap is what some steps do to each sheet that they concern.
type leap map[*book.Sheet]lineMaps

type lineMaps struct {
	rows, columns lineMap
	// mixed says that not all the steps are shifts. The map of rows then leaves out those that the others concern.
	mixed bool
}

// lineMap lists in order the runs of lines that are only pushed along.
type lineMap []lineRun

type lineRun struct{ first, last, by int }

var unmoved = lineMaps{
	rows:    lineMap{{heading, address.MaxRows - 1, 0}},
	columns: lineMap{{heading, address.MaxColumns - 1, 0}},
}

func (m lineMap) then(next lineMap) (both lineMap) {
	for _, run := range m {
		for _, later := range next[next.from(run.first+run.by):] {
			if later.first > run.last+run.by {
				break
			}
			first, last := max(run.first, later.first-run.by), min(run.last, later.last-run.by)
			if first <= last {
				both = append(both, lineRun{first, last, run.by + later.by})
			}
		}
	}
	return both
}

// from returns the position of the first run that ends at a line or later.
func (m lineMap) from(line int) int {
	return sort.Search(len(m), func(i int) bool { return m[i].last >= line })
}

// push moves some lines that lie in one run or, if they may stretch, whose first and last lie in any.
func (m lineMap) push(first, last *int, stretches bool) bool {
	i := m.from(*first)
	j := i
	if stretches {
		j = m.from(*last)
	}
	if j == len(m) || m[i].first > *first || m[j].first > *last || m[j].last < *last {
		return false
	}
	*first, *last = *first+m[i].by, *last+m[j].by
	return true
}

func (l leap) add(s *book.Sheet, next lineMaps) {
	if maps, found := l[s]; found {
		next = lineMaps{maps.rows.then(next.rows), maps.columns.then(next.columns), maps.mixed || next.mixed}
	}
	l[s] = next
}

func (l leap) addStep(s *step) {
	if s.kind != shifted {
		for _, b := range [...]box{s.box, s.to} {
			others := lineMap{{heading, b.area.Top - 1, 0}, {b.area.Bottom + 1, address.MaxRows - 1, 0}}
			l.add(b.sheet, lineMaps{others, unmoved.columns, true})
		}
		return
	}
	lines, maps := &s.lines, unmoved
	pushed := lineMap{
		{heading, lines.index - 1, 0},
		{lines.index - min(lines.count, 0), lines.limit() - 1 - max(lines.count, 0), lines.count},
	}
	if lines.columns {
		maps.columns = pushed
	} else {
		maps.rows = pushed
	}
	l.add(s.sheet, maps)
}

// take moves a box, unless the steps may do more than that. A range takes in the lines that are inserted in it.
func (l leap) take(b *box, isRange bool) bool {
	maps, found := l[b.sheet]
	if !found {
		return true
	}
	a := b.area
	stretches := isRange && !maps.mixed
	allRows := stretches && a.Top <= 0 && a.Bottom == address.MaxRows-1
	allColumns := isRange && a.Left <= 0 && a.Right == address.MaxColumns-1
	if (allRows || maps.rows.push(&a.Top, &a.Bottom, stretches)) &&
		(allColumns || maps.columns.push(&a.Left, &a.Right, isRange)) {
		b.area = a
		return true
	}
	return false
}

// changed must come with any change to the steps.
func (p *path) changed() { p.leaps, p.walks, p.back = nil, 0, nil }

// backward returns the path that leads from now to what the author sees.
func (p *path) backward() *path {
	if p.back != nil {
		return p.back
	}
	p.back = &path{}
	for _, s := range slices.Backward(p.steps) {
		switch s.kind {
		case shifted:
			s.lines.count = -s.lines.count
		case cut:
			s.box, s.to = s.to, s.box
		case sorted:
			s.places = inverse(s.places, 0)
		default:
		}
		p.back.steps = append(p.back.steps, s)
	}
	return p.back
}

// start comes before each walk. The leaps are made once there have been enough to pay for them.
func (p *path) start() {
	p.walks++
	if p.walks != walksBeforeLeaps {
		return
	}
	level := make([]leap, len(p.steps)/fan)
	for i := range level {
		level[i] = leap{}
		for j := range fan {
			level[i].addStep(&p.steps[i*fan+j])
		}
	}
	for len(level) > 0 {
		p.leaps = append(p.leaps, level)
		longer := make([]leap, len(level)/fan)
		for i := range longer {
			longer[i] = leap{}
			for _, short := range level[i*fan : (i+1)*fan] {
				for s, maps := range short {
					longer[i].add(s, maps)
				}
			}
		}
		level = longer
	}
}

// next returns the position of the first step, from one on, that a box has to take by itself. It moves the box there.
func (p *path) next(b *box, from int, isRange bool) int {
	for from < len(p.steps) {
		if length := p.leap(b, from, isRange); length > 0 {
			from += length
			continue
		}
		if s := &p.steps[from]; s.touches(b) || s.wholeRows && s.sheet == b.sheet {
			break
		}
		from++
	}
	return from
}

// leap takes the longest leap from a step on that a box can, and returns its length.
func (p *path) leap(b *box, from int, isRange bool) int {
	levels, length := 0, 1
	for levels < len(p.leaps) && from%(length*fan) == 0 && from/(length*fan) < len(p.leaps[levels]) {
		levels, length = levels+1, length*fan
	}
	for ; levels > 0; levels, length = levels-1, length/fan {
		if p.leaps[levels-1][from/length].take(b, isRange) {
			return length
		}
	}
	return 0
}
