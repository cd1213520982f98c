/** Writes cells as an HTML table, for the clipboard and for paper. It is built as elements, so text stays text. */
import { alignmentOf, bordersOf, decorationOf, fontFamily, rgb } from "../grid/look.ts";
import { h } from "../kit.ts";
import { first, keyOf, type Point } from "../model/address.ts";
import { book } from "../model/book.ts";
import type { CellSource, StyledCell } from "../model/patch.ts";

export const isDateFormat = (code = "") => /[dyh]/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));

function lookOf(cell: StyledCell): string {
  const { style } = cell;
  const { font = {}, alignment } = style;
  const declarations = {
    "font-family": font.name && `${fontFamily(font.name)},sans-serif`,
    "font-size": font.size && `${font.size}pt`,
    "font-weight": font.bold && "bold",
    "font-style": font.italic && "italic",
    "text-decoration": decorationOf(style),
    color: cell.color ?? rgb(font.color),
    "background-color": rgb(style.fill?.color),
    "text-align": alignment?.horizontal && alignmentOf(cell, style),
    "vertical-align": alignment?.vertical?.replace("center", "middle"),
    "white-space": alignment?.wrap && "normal",
  };
  return Object.entries(declarations).reduce((css, [name, value]) => (value ? `${css}${name}:${value};` : css), bordersOf(style));
}

/** Returns a function that picks the lines of a span out of some in rising order. */
function picker(lines: number[]) {
  const shown = new Set(lines);
  return (from: number, to: number) => {
    const [start, end] = [Math.max(from, lines[0] ?? to), Math.min(to, lines.at(-1) ?? 0)];
    return Array.from({ length: end - start + 1 }, (_, offset) => start + offset).filter((line) => shown.has(line));
  };
}

/** Maps each merged cell among some rows and columns to those of them that its merge spans. */
function mergesAmong(rows: number[], columns: number[]) {
  const [rowsOf, columnsOf] = [picker(rows), picker(columns)];
  const merged = new Map<number, { corner: Point; down: number[]; across: number[] }>();
  for (const merge of book.merges) {
    const span = { corner: first(merge), down: rowsOf(merge.top, merge.bottom), across: columnsOf(merge.left, merge.right) };
    for (const row of span.down) for (const column of span.across) merged.set(keyOf(row, column), span);
  }
  return merged;
}

/** `finish` adds what one destination needs to each cell. */
export function tableRows(
  patch: CellSource,
  rows: number[],
  columns: number[],
  finish: (element: HTMLTableCellElement, cell: StyledCell, columns: number[]) => void,
) {
  const merged = mergesAmong(rows, columns);
  return rows.map((row) => {
    const cells = columns.map((column) => {
      const { corner = { row, column }, down = [row], across = [column] } = merged.get(keyOf(row, column)) ?? {};
      if (down[0] !== row || across[0] !== column) return undefined;
      const cell = patch.cell(corner);
      const lines = cell.text.split("\n").map((line, index) => [index > 0 && h("br"), line]);
      const spans = { rowspan: down.length > 1 && down.length, colspan: across.length > 1 && across.length };
      const element = h("td", { style: lookOf(cell), ...spans }, lines);
      finish(element, cell, across);
      return element;
    });
    return h("tr", {}, cells);
  });
}
