package goflow

import "slices"

// item is a segment or a loop, in a sequence whose branches all lead forward.
type item struct {
	// members lists its segments in order.
	members []int
	// header is where it normally starts.
	header int
	// body is nil unless it is a loop. It starts with the header.
	body []item
	// entries lists the segments of a loop that are reached from outside it.
	entries []int
}

// dispatches reports whether the loop has to look at localPC to see where it was entered.
func (it *item) dispatches() bool { return len(it.entries) > 1 }

// nest orders members so that all branches among them lead forward, but for those
// to header, which belong to the enclosing loop, and those inside inner loops.
func (f *function) nest(members []int, header, depth int) []item {
	if depth > maxLoopDepth {
		f.tooDeep = true
		return nil
	}
	search := search{function: f, visits: make(map[int]*visit, len(members))}
	for _, index := range members {
		search.visits[index] = &visit{}
	}
	// Components come out last first, so starting from the back keeps the original order where it can be kept.
	delete(search.visits, header)
	for _, index := range slices.Backward(members) {
		if v := search.visits[index]; v != nil && v.order == 0 {
			search.from(index)
		}
	}
	var items []item
	if header >= 0 {
		items = append(items, item{members: []int{header}, header: header})
	}
	for _, component := range slices.Backward(search.components) {
		items = append(items, f.itemOf(component, depth))
	}
	return items
}

func (f *function) itemOf(members []int, depth int) item {
	slices.Sort(members)
	it := item{members: members, header: members[0]}
	if len(members) == 1 && !slices.Contains(f.segments[it.header].successors, it.header) {
		return it
	}
	earliest := len(f.segments)
	for _, index := range members {
		entered := f.segments[index].resumable
		for _, from := range f.segments[index].predecessors {
			if _, inside := slices.BinarySearch(members, from); !inside {
				entered = true
				if from < earliest {
					it.header, earliest = index, from
				}
			}
		}
		if entered {
			it.entries = append(it.entries, index)
		}
	}
	if earliest == len(f.segments) {
		it.header = it.entries[0]
	}
	it.body = f.nest(members, it.header, depth+1)
	return it
}

// search is Tarjan's algorithm for strongly connected components.
type search struct {
	*function
	visits     map[int]*visit
	count      int
	stack      []int
	components [][]int
}

type visit struct {
	order, lowest int
	done          bool
}

func (s *search) from(index int) {
	s.count++
	v, base := s.visits[index], len(s.stack)
	v.order, v.lowest = s.count, s.count
	s.stack = append(s.stack, index)
	for _, next := range s.segments[index].successors {
		w := s.visits[next]
		if w != nil && w.order == 0 {
			s.from(next)
		}
		if w != nil && !w.done {
			v.lowest = min(v.lowest, w.lowest)
		}
	}
	if v.lowest == v.order {
		for _, member := range s.stack[base:] {
			s.visits[member].done = true
		}
		s.components, s.stack = append(s.components, slices.Clone(s.stack[base:])), s.stack[:base]
	}
}
