import { type Area, areaName, between, contains, covers, first, hull, last, overlaps, type Point, size } from "./address.ts";
import { book, mergeAt } from "./book.ts";
import { isPlayingBack, type Moment, moment, onChange } from "./changes.ts";
import { redraw } from "./frame.ts";
import { allOfSheet, cornerOf, intact, type Mapping, sheetAfter, spanned, unmoved } from "./place.ts";
import { onVanish } from "./screen.ts";
import { isWaiting } from "./waiting.ts";

export interface Selection {
  area: Area;
  /** The cell that typing goes to. */
  active: Point;
  /** The corner that moves when the selection is extended. */
  end: Point;
}

export interface Direction {
  rows: number;
  columns: number;
}

const home = { row: 1, column: 1 };
let bySheet = new Map<string, Selection>();
const start: Selection = { area: between(home), active: home, end: home };
/** Where a run of Tabs began, which Enter returns to. */
let tabbedFrom: number | undefined;

/** Set when someone has deleted the active cell. Nothing is changed there until the person has left its row or column. */
let loss: { message: string; sides: (keyof Point)[] } | undefined;

export const lossOfPlace = () => loss?.message;

export function losePlace(message: string): void {
  loss = { message, sides: [] };
  redraw();
}

export function acceptPlace(): void {
  loss = undefined;
  redraw();
}

/** The selection was reached by keys whose result the person did not see, and not by a click or an address. */
let counted = false;

export const isCounted = () => counted;

export function confirmAim(): void {
  counted = false;
}

export const selection = (): Selection => bySheet.get(book.sheet.name) ?? start;

/** Returns nothing if the active cell is gone, or went to another sheet. */
export function followSelection({ area, active, end }: Selection, sheet: string, mapping: Mapping): Selection | undefined {
  const cell = intact({ sheet, area: between(active) }, mapping);
  if (!cell || cell.sheet !== sheetAfter(sheet, mapping)) return undefined;
  const point = first(cell.area);
  const range = spanned({ sheet, area }, mapping)?.area;
  if (!range || !contains(range, point)) return { area: cell.area, active: point, end: point };
  const corner = {
    row: end.row === area.top ? range.top : range.bottom,
    column: end.column === area.left ? range.left : range.right,
  };
  return { area: range, active: point, end: corner };
}

/** The cell that has taken the place of one that is gone, and the sides along which its line is gone too. */
function successorOf(point: Point, sheet: string, mapping: Mapping): { point: Point; sides: (keyof Point)[] } {
  const follow = (part: Partial<Area>) => mapping({ sheet, area: { ...cornerOf(sheet).area, ...part } })[0]?.area;
  const [row, column] = [follow({ top: point.row, bottom: point.row }), follow({ left: point.column, right: point.column })];
  const next = {
    row: (row ?? follow({ top: point.row, bottom: allOfSheet.bottom }))?.top ?? point.row,
    column: (column ?? follow({ left: point.column, right: allOfSheet.right }))?.left ?? point.column,
  };
  return { point: next, sides: !row ? ["row"] : !column ? ["column"] : ["row", "column"] };
}

// The person's own insertion or sort leaves the selection where it is on screen.
onChange(({ mapping, cause, by }) => {
  if (mapping === unmoved) return;
  const before = new Map(bySheet).set(book.sheet.name, selection());
  bySheet = new Map();
  for (const [sheet, old] of before) {
    const name = sheetAfter(sheet, mapping);
    if (!name) continue;
    const now = cause === "news" ? followSelection(old, sheet, mapping) : old;
    const { point, sides } = successorOf(old.active, sheet, mapping);
    bySheet.set(name, now ?? { area: between(point), active: point, end: point });
    if (sheet !== book.sheet.name) continue;
    if (!now) loss = { message: `${by} deleted or moved the cell that you were on.`, sides };
    if (tabbedFrom) tabbedFrom = Math.max(1, tabbedFrom + (now?.active ?? point).column - old.active.column);
  }
});

onVanish((_, by) => {
  if (by) losePlace(`${by} deleted or hid the sheet that you were on.`);
  else acceptPlace();
});

/** The selection as commands name it, and the moment that it was taken. A dialog takes this when it opens. */
export function target(area = selection().area): { on: { sheet: string; range: string }; base: Moment } {
  return { on: { sheet: book.sheet.name, range: areaName(area) }, base: moment() };
}

export function setSelection(chosen: Selection): void {
  if (loss?.sides.some((side) => chosen.active[side] !== selection().active[side])) loss = undefined;
  bySheet.set(book.sheet.name, chosen);
  tabbedFrom = undefined;
  counted = isWaiting() || isPlayingBack();
  redraw();
}

/** Grows an area until it cuts through no merged cells. */
function withMerges(area: Area): Area {
  const cut = book.merges.filter((merge) => overlaps(area, merge) && !covers(area, merge));
  return cut.length > 0 ? withMerges(cut.reduce(hull, area)) : area;
}

export const cellArea = (point: Point) => mergeAt(point) ?? between(point);

export function spanning(from: Point, end = from): Selection {
  return { area: withMerges(between(from, end)), active: first(cellArea(from)), end };
}

export const select = (from: Point, end = from) => setSelection(spanning(from, end));

export function selectArea(area: Area, active = first(area)): void {
  setSelection({ area, active: first(cellArea(active)), end: last(area) });
}

/** Moves a selection's end. Whole rows and columns stay whole. */
export function extended({ area, active, end: before }: Selection, end: Point): Selection {
  const row = before.row === area.top ? area.bottom : before.row === area.bottom ? area.top : active.row;
  const column = before.column === area.left ? area.right : before.column === area.right ? area.left : active.column;
  const grown = withMerges(between({ row, column }, end));
  return { area: grown, active: contains(grown, active) ? active : first(cellArea({ row, column })), end };
}

export const isOneCell = ({ area, active }: Selection) => size(area) === size(cellArea(active));

/** The next cell in a direction, past hidden lines and the rest of a merge. */
export function neighbour(point: Point, { rows, columns }: Direction): Point {
  const { top, left, bottom, right } = cellArea(point);
  return {
    row: rows ? book.rows.step(rows > 0 ? bottom : top, rows) : point.row,
    column: columns ? book.columns.step(columns > 0 ? right : left, columns) : point.column,
  };
}

/** The cell that a key leads to. After a deleted row comes the one that has taken its place. */
export function stepFrom(point: Point, direction: Direction): Point {
  const side = direction.rows > 0 ? "row" : direction.columns > 0 ? "column" : undefined;
  if (!side || loss?.sides.join() !== side) return neighbour(point, direction);
  loss = undefined;
  return point;
}

/** Moves on as Enter or Tab does: around a selected range, or else to the next cell. */
export function advance(key: "Enter" | "Tab", step: 1 | -1): void {
  const now = selection();
  const along = key === "Enter" ? { rows: step, columns: 0 } : { rows: 0, columns: step };
  const origin = tabbedFrom ?? now.end.column;
  const next = stepFrom(now.end, along);
  if (isOneCell(now)) select(key === "Enter" && step > 0 ? { ...next, column: origin } : next);
  else setSelection({ ...now, active: nextInside(now, along, step) });
  if (key === "Tab" && isOneCell(now)) tabbedFrom = origin;
}

function nextInside({ area, active }: Selection, along: Direction, step: number): Point {
  const corner = step > 0 ? first(area) : last(area);
  const across = neighbour(active, { rows: along.columns, columns: along.rows });
  const wrapped = along.rows ? { ...across, row: corner.row } : { ...across, column: corner.column };
  const moved = (point: Point) => contains(area, point) && !contains(cellArea(active), point);
  const stuck = contains(cellArea(active), across);
  return first(cellArea([neighbour(active, along), ...(stuck ? [] : [wrapped])].find(moved) ?? corner));
}
