/** Keeps an element for each cell in the window, and for no other. */

import { arrange, h } from "../kit.ts";
import {
  type Area,
  between,
  cellName,
  columnName,
  contains,
  first,
  height,
  maxColumns,
  maxRows,
  width,
} from "../model/address.ts";
import { book, fitRows } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { filterButtonAt } from "../model/filters.ts";
import { selection } from "../model/selection.ts";
import { isSettled } from "../model/sender.ts";
import { isWaiting } from "../model/waiting.ts";
import { drawCell } from "./cell.ts";
import { neededHeight } from "./measure.ts";
import { across, down, layOut, visibleMerges } from "./view.ts";

export const buttonWidth = 20;
const tallestRow = 654;

export const table = h("div", {
  class: "table",
  role: "grid",
  "aria-multiselectable": "true",
  "aria-rowcount": maxRows + 1,
  "aria-colcount": maxColumns + 1,
});

interface Row {
  element: HTMLElement;
  /** By column. Column 0 is the heading. */
  cells: Map<number, HTMLElement>;
  drawnFrom: string;
}

/** By number. Row 0 is the headings. */
let rows = new Map<number, Row>();
let measuredFrom = "";

export function drawTable(): void {
  layOut();
  const { row: active } = selection().active;
  const activeShows = down.start(active) >= down.edge && down.start(active + 1) <= down.length;
  if (fitHeights()) {
    if (activeShows) down.reveal(active);
    layOut();
  }
  const [shownRows, columns, merges] = [down.lines(), across.lines(), visibleMerges()];
  const common = [book.revision, columns, across.heading, across.frozen, down.frozen].join();
  rows = keep(rows, [0, ...shownRows], createRow);
  for (const [number, row] of rows) {
    const own = merges.filter((merge) => merge.top <= number && number <= merge.bottom);
    const drawnFrom = own.length > 0 ? `${common} ${shownRows}` : common;
    if (row.drawnFrom !== drawnFrom) drawRow(row, number, columns, own, shownRows);
    row.drawnFrom = drawnFrom;
    row.element.style.top = `${number ? down.start(number) : 0}px`;
    markSelected(row, number);
  }
  arrange(
    table,
    [...rows.values()].map((row) => row.element),
  );
  const lengths = { x: across.scroll, "edge-x": across.edge, "edge-y": down.edge };
  for (const [name, pixels] of Object.entries(lengths)) table.style.setProperty(`--${name}`, `${pixels}px`);
  table.classList.toggle("plain", book.sheet.view?.hide_grid_lines === true);
  const states = { "aria-label": book.sheet.name, "aria-readonly": !book.writable, "aria-busy": !isSettled() || isWaiting() };
  for (const [name, value] of Object.entries(states)) setAttribute(table, name, String(value));
}

function setAttribute(element: HTMLElement, name: string, value: string): void {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

function keep<Item>(items: Map<number, Item>, keys: number[], create: (key: number) => Item): Map<number, Item> {
  return new Map(keys.map((key) => [key, items.get(key) ?? create(key)]));
}

function createRow(number: number): Row {
  return { element: h("div", { role: "row", "aria-rowindex": number + 1 }), cells: new Map(), drawnFrom: "" };
}

function createCell(row: number, column: number): HTMLElement {
  const index = { "aria-colindex": column + 1 };
  if (row && column) return h("div", { role: "gridcell", ...index });
  const label = row || columnName(column) || h("span", { class: "visually-hidden" }, "Row");
  return h("div", { role: row ? "rowheader" : "columnheader", class: "heading", ...index }, label);
}

function drawRow(row: Row, number: number, columns: number[], merges: Area[], shownRows: number[]): void {
  const areaAt = (column: number) => {
    const point = { row: number, column };
    return merges.find((merge) => contains(merge, point)) ?? between(point);
  };
  // A merge is drawn by the first of its cells that shows.
  const draws = (column: number) => {
    const { top, left, bottom, right } = areaAt(column);
    if (top === bottom && left === right) return true;
    return shownRows.find((line) => line >= top) === number && columns.find((line) => line >= left) === column;
  };
  row.cells = keep(row.cells, [0, ...columns.filter(draws)], (column) => createCell(number, column));
  row.element.className = number === 0 ? "row headings" : number <= down.frozen ? "row frozen" : "row";
  row.element.style.height = `${number ? book.rows.size(number) : down.heading}px`;
  for (const [column, element] of row.cells) {
    if (number && column) drawBodyCell(element, areaAt(column), number);
    else drawHeading(element, number, column);
  }
  arrange(row.element, [...row.cells.values()]);
}

/** A row moves left as the sheet scrolls, so its frozen cells move right again. */
function placeAcross(left: number, pixels: number): string {
  const start = left ? across.heading + book.columns.offset(left) : 0;
  const stays = left <= across.frozen;
  return `${stays ? `--layer:${left ? 3 : 5};left:calc(var(--x) + ${start}px)` : `left:${start}px`};width:${pixels}px;`;
}

function drawHeading(element: HTMLElement, row: number, column: number): void {
  element.style.cssText = placeAcross(column, column ? book.columns.size(column) : across.heading);
  const [axis, line] = row ? [book.rows, row] : [book.columns, column];
  element.classList.toggle(row ? "gap-above" : "gap-before", line > 1 && axis.size(line - 1) === 0);
}

function drawBodyCell(element: HTMLElement, area: Area, row: number): void {
  const pixels = book.columns.offset(area.right + 1) - book.columns.offset(area.left);
  const top = book.rows.offset(area.top);
  const tall = `top:${top - book.rows.offset(row)}px;height:${book.rows.offset(area.bottom + 1) - top}px;`;
  setAttribute(element, "data-cell", cellName(first(area)));
  element.ariaRowSpan = height(area) > 1 ? String(height(area)) : null;
  element.ariaColSpan = width(area) > 1 ? String(width(area)) : null;
  const place = placeAcross(area.left, pixels) + (height(area) > 1 ? tall : "");
  drawCell(element, area, place, pixels, filterButtonAt(first(area)) ? buttonWidth : 0);
}

function markSelected({ cells }: Row, row: number): void {
  const { area } = selection();
  for (const [column, element] of cells) {
    const selected = (row || column) && contains(area, { row: row || area.top, column: column || area.left });
    if (row && column) setAttribute(element, "aria-selected", String(selected));
    else element.classList.toggle("chosen", selected === true);
  }
}

/** Makes the rows in the window tall enough for large or wrapped text, and reports whether any changed. */
function fitHeights(): boolean {
  const [shownRows, columns] = [down.lines(), across.lines()];
  const from = [book.revision, shownRows, columns].join();
  if (from === measuredFrom) return false;
  measuredFrom = from;
  const merges = visibleMerges();
  const needed = new Map<number, number>();
  for (const row of shownRows) {
    const heights = columns.map((column) => {
      const cell = cellAt({ row, column });
      if (!cell) return book.rows.size(row);
      if (!cell.text || merges.some((merge) => contains(merge, { row, column }) && height(merge) > 1)) return 0;
      const { left = column, right = column } = merges.find((merge) => contains(merge, { row, column })) ?? {};
      return neededHeight(cell, cell.style, book.columns.offset(right + 1) - book.columns.offset(left));
    });
    needed.set(row, Math.min(Math.max(book.rows.usual, ...heights), tallestRow));
  }
  return fitRows(needed);
}
