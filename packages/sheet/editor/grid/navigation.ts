/** The keys that move and extend the selection, or the reference that a formula is pointing at. */

import { entry } from "../entry/entry.ts";
import { pointAt, pointed } from "../entry/pointing.ts";
import { areaOf, cellName, first, type Point } from "../model/address.ts";
import { book, onSheet } from "../model/book.ts";
import { edgeFrom } from "../model/edge.ts";
import { askInTurn, complain } from "../model/edits.ts";
import {
  type Direction,
  extended,
  isOneCell,
  neighbour,
  type Selection,
  selection,
  setSelection,
  spanning,
  stepFrom,
} from "../model/selection.ts";
import { afterWait } from "../model/waiting.ts";
import { across, down, reveal } from "./view.ts";

export const arrows: Record<string, Direction> = {
  ArrowUp: { rows: -1, columns: 0 },
  ArrowDown: { rows: 1, columns: 0 },
  ArrowLeft: { rows: 0, columns: -1 },
  ArrowRight: { rows: 0, columns: 1 },
};

/** During an entry, the keys and the pointer choose a reference and leave the selection alone. */
export const cursor = (): Selection => (entry() && pointed()?.cells) || selection();
export const setCursor = (chosen: Selection) => (entry() ? pointAt(chosen) : setSelection(chosen));

function originOf(extending: boolean): Point {
  const from = cursor();
  return extending || isOneCell(from) ? from.end : from.active;
}

function go(to: Point, extending: boolean): void {
  const start = originOf(extending);
  setCursor(extending ? extended(cursor(), to) : spanning(to));
  reveal(extending ? { row: to.row === start.row ? 0 : to.row, column: to.column === start.column ? 0 : to.column } : to);
}

/** Follows a key, and reports whether it was one that moves. */
export function navigate({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const far = ctrlKey || metaKey;
  const start = originOf(shiftKey);
  const arrow = altKey ? undefined : arrows[key];
  const { used_rows, used_columns } = book.sheet;
  let to: Point | undefined;
  if (arrow && far) to = edgeFrom(start, arrow);
  else if (arrow) to = entry() || shiftKey ? neighbour(start, arrow) : stepFrom(start, arrow);
  else if (key === "Home") to = far ? firstScrolling() : { ...start, column: book.columns.at(0) };
  else if (key === "End") to = { row: far ? Math.max(used_rows, 1) : start.row, column: Math.max(used_columns, 1) };
  else if ((key === "PageDown" || key === "PageUp") && !far) to = turnPage(start, key === "PageDown" ? 1 : -1, altKey);
  else return false;
  if (to) go(to, shiftKey);
  else askForEdge(key, shiftKey).catch(complain);
  return true;
}

function firstScrolling(): Point {
  return { row: book.rows.at(down.edge - down.heading), column: book.columns.at(across.edge - across.heading) };
}

async function askForEdge(key: string, extending: boolean): Promise<void> {
  const direction = key.slice("Arrow".length).toLowerCase();
  const question = () => onSheet("range.edge", { cell: cellName(originOf(extending)), direction });
  const { cell } = await askInTurn<{ cell: string }>("find the edge of the data", question);
  afterWait(() => go(first(areaOf(cell)), extending));
}

function turnPage(from: Point, step: number, sideways: boolean): Point {
  const [track, side] = sideways ? ([across, "column"] as const) : ([down, "row"] as const);
  const axis = track.axis();
  const line = axis.at(axis.offset(from[side]) + step * track.page);
  track.reach = Math.max(track.reach, line);
  track.scrollBy(axis.offset(line) - axis.offset(from[side]));
  return { ...from, [side]: line };
}
