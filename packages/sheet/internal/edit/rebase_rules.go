package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// sameRules clashes if a priority may now mean another of a sheet's rules. No change says which rules it touched.
func (r *rebasing) sameRules(s *book.Sheet) error {
	version := int64(0)
	if w := r.written.latestIn(box{s, allOfSheet}); w != nil {
		version = w.version
	}
	for _, each := range r.steps {
		if (each.sheet == s || each.to.sheet == s) && (each.kind == cut || each.lines.count < 0) {
			version = max(version, each.version)
		}
	}
	if version == 0 {
		return nil
	}
	return clashAt(version, box{s, settingsBox}.region(), "the rules of %q may have other priorities by now", s.Name)
}

func (r *rebasing) addRule(c request.Fields) error {
	if typed, err := r.editor.spellBounds(c); typed {
		if err = cmp.Or(r.readsAlike(), err); err != nil {
			return err
		}
	}
	var conditional book.Conditional
	var validation book.Validation
	c.Read("rule", func(in *jsonio.Reader) {
		if c.Kind == "conditional.add" {
			native.Reading(in).Conditional(&conditional)
		} else {
			native.Reading(in).Validation(&validation)
		}
	})
	areas := slices.Concat(conditional.Areas, validation.Areas)
	s, err := r.sheet(c, "sheet")
	if err != nil || len(areas) == 0 {
		return err
	}
	boxes, where, err := r.ruledCells(s, areas)
	if err == nil && c.Kind == "validation.set" {
		err = r.unwritten(boxes...) // It replaces the validations that are there.
	}
	if err == nil && c.IntOr("priority", 1, abi.MaxNativeBytes, 1) > 1 {
		err = r.sameRules(boxes[0].sheet)
	}
	if err != nil {
		return err
	}
	ranges := func(in *jsonio.Reader, w *jsonio.Writer) {
		in.Raw()
		w.BeginArray()
		for _, b := range boxes {
			w.String(rangeText(b.area))
		}
		w.EndArray()
	}
	formula := func(in *jsonio.Reader, w *jsonio.Writer) {
		text, failure := r.formula(in.String(), where)
		err = cmp.Or(err, blame(failure, boxes[0]))
		w.String(text)
	}
	stops := inElements(inMembers(map[string]edit{"value": formula}))
	editField(c, "rule", inMembers(map[string]edit{"ranges": ranges, "formulas": inElements(formula), "stops": stops}))
	setSheet(c, "sheet", boxes[0].sheet)
	return r.keepUnless(c, err)
}

// ruledCells returns where a rule's cells are now, and how its formulas go along with one of them.
func (r *rebasing) ruledCells(s *book.Sheet, areas []address.Area) (boxes []box, where *holder, err error) {
	leavesFirstRow := func(area address.Area) bool { return area.Top != areas[0].Top || area.Rows() > 1 }
	manyRows := slices.ContainsFunc(areas, leavesFirstRow)
	how := exactly
	if manyRows {
		how = unsorted
	}
	var now []address.Area
	for _, area := range areas {
		from := box{s, area}
		found, err := r.stretched(from)
		if err != nil {
			return nil, nil, err
		}
		for _, b := range found {
			boxes, now = append(boxes, b), append(now, b.area)
			if b.sheet != boxes[0].sheet {
				return nil, nil, clashAt(r.movedAt, b.region(), "some of the rule's cells were moved to another sheet")
			}
		}
		if where != nil {
			continue
		}
		t := r.follow(from, how)
		if len(t.pieces) == 0 {
			return nil, nil, r.missing(from, t.loss)
		}
		where = holderOf(box{s, t.pieces[0].origin.Area()}, t.pieces[0].box)
	}
	where.writtenFor, where.nowWrittenFor, where.manyRows = book.Origin(areas), book.Origin(now), manyRows
	return boxes, where, nil
}

func (r *rebasing) setFilter(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err = cmp.Or(err, r.readsAlike()); err != nil {
		return err
	}
	to, err := r.headed(from)
	if err = cmp.Or(err, r.unwritten(box{to.sheet, settingsBox})); err != nil {
		return err
	}
	if c.Has("columns") {
		editField(c, "columns", inElements(func(in *jsonio.Reader, w *jsonio.Writer) {
			var column book.FilterColumn
			native.Reading(in).FilterColumn(&column)
			err = cmp.Or(err, r.followOffset(from, to, &column.Offset))
			native.Writing(w).FilterColumn(&column)
		}))
	}
	if err != nil {
		return err
	}
	return r.keepOn(c, to)
}

// followOffset finds a filter's column, which counts from the left edge of the range or of the table that it starts in.
func (r *rebasing) followOffset(from, to box, offset *int) error {
	table := r.atHead(to).TableAt(to.area.First())
	if table != nil && table.Area.Left != to.area.Left && r.movedAt != 0 {
		return clashAt(r.movedAt, to.region(), "the columns of the table %s may have moved", table.Name)
	}
	column, err := r.column(from, min(from.area.Left+*offset, address.MaxColumns-1))
	*offset = column - to.area.Left
	return err
}

func (r *rebasing) clearFilter(c request.Fields) error {
	if !c.Has("range") {
		s, err := r.livingSheet(c)
		if err != nil {
			return err
		}
		return r.keepUnless(c, r.unwritten(box{s, settingsBox}))
	}
	// Only the first cell counts.
	from, err := r.box(c, c.Area("range").First().Area())
	if err != nil {
		return err
	}
	to, err := r.intact(from)
	if err := cmp.Or(err, r.unwritten(box{to.sheet, settingsBox})); err != nil {
		return err
	}
	return r.keepOn(c, to)
}

// tableUntouched clashes if others have made, resized or deleted a table of that name.
func (r *rebasing) tableUntouched(name string) error {
	if version := r.tableSetAt[digest(name)]; version != 0 && r.tableKept(name) == nil {
		return clashAt(version, abi.Region{Scope: nameScopeOf(name)}, "the table %.64s was made or resized", name)
	}
	return r.tableKept(name)
}

func (r *rebasing) setTable(c request.Fields) error {
	name := c.String("name")
	from, err := r.box(c, c.Area("range"))
	if err = cmp.Or(err, r.tableUntouched(name)); err != nil {
		return err
	}
	to, err := r.headed(from)
	if err != nil {
		return err
	}
	if table, _ := r.head().book.Table(name); table != nil {
		// Others may have made it grow, and a totals row moves to the new end.
		for _, area := range table.Area.Without(to.area) {
			err = cmp.Or(err, r.unwritten(box{to.sheet, area}))
		}
		if table.Totals {
			_, failure := r.intact(from)
			err = cmp.Or(err, failure, r.unwritten(box{to.sheet, table.Area.Hull(to.area)}))
		}
	}
	if err != nil {
		return err
	}
	return r.keepOn(c, to)
}

func (r *rebasing) deleteTable(c request.Fields) error {
	name := c.String("name")
	if table, _ := r.head().book.Table(name); table == nil && r.tableKept(name) != nil {
		return nil
	}
	return r.keepUnless(c, r.tableUntouched(name))
}

func (r *rebasing) changeName(c request.Fields) (err error) {
	var s *book.Sheet
	if c.Has("sheet") {
		s, err = r.livingSheet(c)
	}
	if err != nil {
		return err
	}
	name := c.String("name")
	scopes, err := r.nameScopes(name, func(owner *book.Sheet) bool { return owner == s })
	if err != nil {
		return err
	}
	if len(scopes) == 1 || c.Kind == "name.rename" {
		err = r.nameUnmoved(name)
	}
	if c.Has("to") {
		err = cmp.Or(err, r.nameUnmoved(c.String("to")), r.scopesUnwritten(nameScopeOf(c.String("to"))))
	}
	if err = cmp.Or(err, r.scopesUnwritten(scopes...)); err != nil {
		return err
	}
	setText(c, "name", r.spellingOf(name, scopes[len(scopes)-1]))
	if c.Has("formula") {
		text, err := r.formula(c.String("formula"), r.nameHolder(s))
		if err != nil {
			return err
		}
		setText(c, "formula", text)
	}
	return r.keep(c)
}

// nameUnmoved clashes if others have renamed a name that was spelled so, or given another that spelling.
func (r *rebasing) nameUnmoved(name string) error {
	scope := nameScopeOf(name)
	for _, change := range r.names {
		if change.from == scope || change.to == scope {
			return clashAt(change.version, abi.Region{Scope: scope}, "a name was renamed from or to %.64s", name)
		}
	}
	return nil
}

// nameHolder is for a name of a sheet or, with nil, of the workbook, whose references may leave out its only sheet.
func (r *rebasing) nameHolder(s *book.Sheet) *holder {
	where := site{sheet: s, destination: s, floating: true}
	if s == nil && len(r.seen.Sheets) == 1 {
		where.sheet = r.standIns[r.seen.Sheets[0]]
	}
	if s == nil && len(r.now.Sheets) == 1 {
		where.destination = r.now.Sheets[0]
	}
	return &holder{site: where}
}
