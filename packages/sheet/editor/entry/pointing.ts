/** Putting references into a formula by clicking on cells, or with the arrow keys. */
import { areaName, between, quoteSheet } from "../model/address.ts";
import { book } from "../model/book.ts";
import { expectsReference, nextAnchoring, referencesIn } from "../model/formula.ts";
import { isOneCell, type Selection } from "../model/selection.ts";
import { entry, field, splice } from "./entry.ts";

/** The reference that was last pointed at, while the caret is still at its end. */
export function pointed() {
  const pointing = entry()?.pointing;
  return pointing?.end === field().selectionStart ? pointing : undefined;
}

export function canPoint(): boolean {
  const now = entry();
  return now !== undefined && (pointed() !== undefined || expectsReference(now.text.slice(0, field().selectionStart)));
}

export function pointAt(cells: Selection): void {
  const now = entry();
  if (!now) return;
  const { start, end } = pointed() ?? { start: field().selectionStart, end: field().selectionEnd };
  const sheet = now.sheet === book.sheet.name ? "" : `${quoteSheet(book.sheet.name)}!`;
  const text = sheet + areaName(isOneCell(cells) ? between(cells.active) : cells.area);
  splice(start, end, text);
  now.pointing = { start, end: start + text.length, cells };
}

export function cycleAnchoring(): void {
  const { value, selectionStart: caret } = field();
  const reference = referencesIn(value).find(({ start, end }) => start <= caret && caret <= end);
  if (reference) splice(reference.start, reference.end, nextAnchoring(value.slice(reference.start, reference.end)));
}
