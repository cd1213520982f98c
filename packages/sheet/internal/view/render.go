package view

import (
	"cmp"
	"fmt"
	"iter"
	"sort"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/clean"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// How much of a workbook its preview shows.
const (
	previewRows       = 200
	previewColumns    = 40
	previewCells      = 16_000
	previewCharacters = 100 // of a cell
)

// Render draws the start of each visible sheet, without its hidden rows and columns.
func (v Viewer) Render() abi.Node {
	root := abi.Element("div").With("class", "workbook")
	room, omitted := previewCells, 0
	for index, s := range v.book.Sheets {
		switch {
		case s.Visibility != "" || s.Kind != "":
		case room <= 0:
			omitted++
		default:
			root.Children = append(root.Children, v.renderSheet(request.SheetAt(v.book, index), &room))
		}
	}
	if omitted > 0 {
		root.Children = append(root.Children, remark("%d more sheets are not shown.", omitted))
	}
	return root
}

func remark(format string, args ...any) abi.Node {
	return abi.Element("p", abi.Text(fmt.Sprintf(format, args...))).With("class", "remark")
}

func first(lines iter.Seq[int], count int) (taken []int, more bool) {
	for index := range lines {
		if len(taken) == count {
			return taken, true
		}
		taken = append(taken, index)
	}
	return taken, false
}

func (v Viewer) renderSheet(s sheet, room *int) abi.Node {
	section := abi.Element("section", abi.Element("h2", abi.Text(s.Name))).With("class", "sheet")
	height, width := clean.Extent(s.Sheet)
	columns, moreColumns := first(s.Columns.Shown(0, width-1), previewColumns)
	rows, moreRows := first(s.Rows.Shown(0, height-1), min(previewRows, *room/max(len(columns), 1)+1))
	if len(rows) == 0 || len(columns) == 0 {
		section.Children = append(section.Children, remark("This sheet is empty."))
		return section
	}
	*room -= len(rows) * len(columns)
	header := abi.Element("tr", abi.Element("td"))
	for _, column := range columns {
		header.Children = append(header.Children, heading(address.ColumnName(column), "col"))
	}
	section.Children = append(section.Children, abi.Element("table", abi.Element("thead", header), v.renderRows(s, rows, columns)))
	if moreRows || moreColumns {
		section.Children = append(section.Children, remark("This is the start of %d rows and %d columns.", height, width))
	}
	return section
}

func heading(text, scope string) abi.Node {
	return abi.Element("th", abi.Text(text)).With("scope", scope)
}

func (v Viewer) renderRows(s sheet, rows, columns []int) abi.Node {
	area := address.Area{Bottom: rows[len(rows)-1], Right: columns[len(columns)-1]}
	formatter, spans := rules.NewFormatter(v.context, s.Index, area), mergedSpans(s.Merges, rows, columns)
	body := abi.Element("tbody")
	for i, row := range rows {
		line := abi.Element("tr", heading(strconv.Itoa(row+1), "row"))
		for j, column := range columns {
			switch span, merged := spans[address.Cell{Row: i, Column: j}]; {
			case !merged:
				line.Children = append(line.Children, v.renderCell(s.Sheet, address.Cell{Row: row, Column: column}, formatter))
			case span.rows > 0:
				cell := v.renderCell(s.Sheet, span.source, formatter)
				line.Children = append(line.Children, cell.With("rowspan", strconv.Itoa(span.rows)).With("colspan", strconv.Itoa(span.columns)))
			}
		}
		body.Children = append(body.Children, line)
	}
	return body
}

// span is a merge as it is drawn. That of a covered position is zero.
type span struct {
	source        address.Cell
	rows, columns int
}

// mergedSpans maps the positions in a drawn table that merges take.
func mergedSpans(merges []address.Area, rows, columns []int) map[address.Cell]span {
	spans := map[address.Cell]span{}
	for _, merge := range merges {
		drawn := address.Area{
			Top: sort.SearchInts(rows, merge.Top), Bottom: sort.SearchInts(rows, merge.Bottom+1) - 1,
			Left: sort.SearchInts(columns, merge.Left), Right: sort.SearchInts(columns, merge.Right+1) - 1,
		}
		if _, taken := spans[drawn.First()]; drawn.Valid() && !taken {
			for at := range drawn.Cells() {
				spans[at] = span{}
			}
			spans[drawn.First()] = span{merge.First(), drawn.Rows(), drawn.Columns()}
		}
	}
	return spans
}

func (v Viewer) renderCell(s *book.Sheet, at address.Cell, formatter *rules.Formatter) abi.Node {
	a := v.appearance(s, at, formatter)
	style, cell := &a.Look.Style, abi.Element("td")
	if style.Fill.Pattern == "solid" && style.Fill.Color.IsValid() {
		cell = cell.With("background", style.Fill.Color.RGB)
	}
	if a.Text == "" {
		return cell
	}
	cell.Children = []abi.Node{emphasised(abi.Text(value.Shortened(a.Text, previewCharacters)), &style.Font)}
	if color := (book.Color{RGB: cmp.Or(a.Color, style.Font.Color.RGB)}); color.IsValid() && color.RGB != v.book.Styles.At(0).Font.Color.RGB {
		cell = cell.With("color", color.RGB)
	}
	if align := alignment(&a); align != "" {
		cell = cell.With("align", align)
	}
	title := ""
	if a.Formula != nil {
		title = value.Shortened(v.input(s, at, &a.Cell), previewCharacters)
	}
	if flag := native.FlagWord(a.Role); flag != "" {
		cell, title = cell.With("class", "flagged"), strings.TrimSpace(title+" (depends on something that Sheet cannot calculate)")
	}
	if title != "" {
		cell = cell.With("title", title)
	}
	return cell
}

func emphasised(content abi.Node, font *book.Font) abi.Node {
	for _, mark := range [...]struct {
		tag string
		on  bool
	}{{"strong", font.Bold}, {"em", font.Italic}, {"u", font.Underline != ""}, {"s", font.Strike}} {
		if mark.on {
			content = abi.Element(mark.tag, content)
		}
	}
	return content
}

func alignment(a *appearance) string {
	switch horizontal := a.Look.Style.Alignment.Horizontal; {
	case horizontal == "left" || horizontal == "center" || horizontal == "right" || horizontal == "justify":
		return horizontal
	case a.Value.IsNumber():
		return "right"
	case a.Value.IsBool() || a.Value.IsError() || horizontal == "centerContinuous":
		return "center"
	}
	return ""
}
