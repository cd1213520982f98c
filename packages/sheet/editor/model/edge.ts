/** Where Ctrl and an arrow key lead, as far as the cells on screen tell. */
import type { Point } from "./address.ts";
import { book } from "./book.ts";
import { cellAt } from "./cells.ts";
import type { Direction } from "./selection.ts";

function isFilled(point: Point): boolean | undefined {
  if (point.row > book.sheet.used_rows || point.column > book.sheet.used_columns) return false;
  const cell = cellAt(point);
  return cell && cell.value !== null;
}

/** Returns nothing if the way leads through cells that are not loaded. */
export function edgeFrom(start: Point, { rows, columns }: Direction): Point | undefined {
  const [side, axis, used] = rows
    ? (["row", book.rows, book.sheet.used_rows] as const)
    : (["column", book.columns, book.sheet.used_columns] as const);
  const step = rows || columns;
  let [end, inside] = [start, isFilled(start)];
  if (inside === undefined || book.sheet.awaited) return undefined;
  const isEmptyLine = rows ? start.column > book.sheet.used_columns : start.row > book.sheet.used_rows;
  if (isEmptyLine) return { ...start, [side]: axis.at(step > 0 ? Number.POSITIVE_INFINITY : 0) };
  for (;;) {
    const line = axis.step(step < 0 ? Math.min(end[side], used + 1) : end[side], step);
    const next = { ...end, [side]: line };
    const filled = isFilled(next);
    if (filled === undefined) return undefined;
    if (line === end[side] || (inside && end !== start && !filled)) return end;
    if (line > used && step > 0) return { ...end, [side]: axis.at(Number.POSITIVE_INFINITY) };
    inside &&= filled;
    if (filled && !inside) return next;
    end = next;
  }
}
