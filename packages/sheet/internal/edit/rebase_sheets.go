package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

func (r *rebasing) addSheet(c request.Fields) error {
	// Without a name, each side gives the sheet the next one that it has free.
	name, now := c.TextOr("name", freeSheetName(&r.seen)), c.TextOr("name", freeSheetName(&r.now))
	_, err := r.newSheet(c, name, now, len(r.seen.Sheets), len(r.now.Sheets))
	return err
}

// newSheet adds a sheet to both lists, at the command's position or else at the given indexes.
func (r *rebasing) newSheet(c request.Fields, name, now string, index, nowIndex int) (*book.Sheet, error) {
	if other := r.now.Sheet(now); other != nil && r.named(name) == nil {
		return nil, r.nameTaken(other)
	}
	if r.named(name) != nil {
		return nil, errSheetExists(name)
	}
	if c.Has("position") {
		index = c.Int("position", 1, len(r.seen.Sheets)+1) - 1
		nowIndex = r.after(r.seen.Sheets[:index])
		c.SetInt("position", nowIndex+1)
	}
	added := r.see(name, index)
	added.Name, r.respelled = now, r.respelled || name != now
	r.now.Sheets = slices.Insert(r.now.Sheets, nowIndex, added)
	return added, r.keep(c)
}

// after returns the index that now follows the last of some sheets that still exists.
func (r *rebasing) after(seen []*book.Sheet) int {
	for _, s := range slices.Backward(seen) {
		if index := slices.Index(r.now.Sheets, r.standIns[s]); index >= 0 {
			return index + 1
		}
	}
	return 0
}

// copySheet copies the sheet as it is now, so what others did to it has also happened to the copy.
func (r *rebasing) copySheet(c request.Fields) error {
	name, index := c.String("name"), r.seen.SheetIndex(c.String("sheet"))
	source, err := r.livingSheet(c)
	if err != nil {
		return err
	}
	added, err := r.newSheet(c, name, name, index+1, slices.Index(r.now.Sheets, source)+1)
	if err != nil {
		return err
	}
	for _, s := range r.steps {
		switch from, to := s.sheet == source, s.to.sheet == source; {
		case s.kind == cut && from && !to:
			s.kind, s.to = lost, box{}
		case s.kind == cut && to && !from:
			s.kind, s.box, s.to = lost, s.to, box{}
		case !from:
			continue
		case to:
			s.to.sheet = added
		}
		s.sheet, s.lines.sheet = added, added
		r.steps = append(r.steps, s)
	}
	for _, w := range r.written.list {
		if w.sheet == source {
			w.sheet = added
			r.written.list = append(r.written.list, w)
		}
	}
	r.changed()
	r.written.changed()
	return nil
}

func (r *rebasing) deleteSheet(c request.Fields) error {
	s, err := r.sheet(c, "sheet")
	if err != nil {
		return err
	}
	for _, each := range r.steps {
		if each.kind == cut && each.to.sheet == s && each.sheet != s && r.fates[s].deletedAt == 0 {
			return clashAt(each.version, box{s, settingsBox}.region(), "cells were moved onto the sheet %q", s.Name)
		}
	}
	if err := r.unwritten(box{s, allOfSheet}); err != nil {
		return err
	}
	r.unlist(s)
	if r.fates[s].deletedAt != 0 {
		return nil
	}
	setSheet(c, "sheet", s)
	return r.keep(c)
}

// unlist takes a sheet out of both lists.
func (r *rebasing) unlist(s *book.Sheet) {
	r.seen.Sheets = slices.DeleteFunc(r.seen.Sheets, func(seen *book.Sheet) bool { return r.standIns[seen] == s })
	r.now.Sheets = slices.DeleteFunc(r.now.Sheets, func(other *book.Sheet) bool { return other == s })
}

func (r *rebasing) renameSheet(c request.Fields) error {
	seen, name := r.seen.Sheet(c.String("sheet")), c.String("name")
	s, err := r.livingSheet(c)
	if err != nil {
		return err
	}
	if other := r.seen.Sheet(name); other != nil && other != seen {
		return errSheetExists(name)
	}
	if other := r.now.Sheet(name); other != nil && other != s {
		return r.nameTaken(other)
	}
	if version := r.fates[s].renamedAt; version != 0 && s.Name != name {
		return clashAt(version, box{s, settingsBox}.region(), "the sheet %q was renamed %q", seen.Name, s.Name)
	}
	seen.Name, s.Name = name, name
	return r.keep(c)
}

func (r *rebasing) moveSheet(c request.Fields) error {
	seen := r.seen.Sheet(c.String("sheet"))
	s, err := r.livingSheet(c)
	if err != nil {
		return err
	}
	index := c.Int("position", 1, len(r.seen.Sheets)) - 1
	r.unlist(s)
	nowIndex := r.after(r.seen.Sheets[:index])
	r.seen.Sheets, r.now.Sheets = slices.Insert(r.seen.Sheets, index, seen), slices.Insert(r.now.Sheets, nowIndex, s)
	c.SetInt("position", nowIndex+1)
	return r.keep(c)
}

func (r *rebasing) setSheet(c request.Fields) error {
	s, err := r.livingSheet(c)
	if err != nil {
		return err
	}
	frozen := func(columns bool) edit {
		return ofNumber(address.MaxRows, func(count int) int {
			for _, each := range r.steps {
				if each.kind == shifted && each.sheet == s && each.lines.columns == columns {
					count = each.lines.frozen(count)
				}
			}
			return count
		})
	}
	if c.Has("view") {
		editField(c, "view", inMembers(map[string]edit{"frozen_rows": frozen(false), "frozen_columns": frozen(true)}))
	}
	return r.keepUnless(c, r.unwritten(box{s, settingsBox}))
}

func (r *rebasing) setProtection(c request.Fields) error {
	if !c.Has("sheet") {
		return r.keepUnless(c, r.scopesUnwritten(protectionScope))
	}
	s, err := r.livingSheet(c)
	if err != nil {
		return err
	}
	return r.keepUnless(c, r.unwritten(box{s, settingsBox}))
}

func (r *rebasing) setWorkbook(c request.Fields) error {
	err := cmp.Or(r.readsAlike(), r.scopesUnwritten(settingsScope))
	active := ofNumber(len(r.seen.Sheets)-1, func(index int) int {
		seen := r.seen.Sheets[max(index, 0)]
		if version := r.fates[r.standIns[seen]].deletedAt; version != 0 {
			err = gone(version, "the sheet %q was deleted", seen.Name)
		}
		return slices.Index(r.now.Sheets, r.standIns[seen])
	})
	editField(c, "settings", inMembers(map[string]edit{"active_sheet": active}))
	return r.keepUnless(c, err)
}
