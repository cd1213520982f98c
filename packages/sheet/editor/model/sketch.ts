/** Draws a command's cells before the engine has answered. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { contains, height, type Point, width } from "./address.ts";
import type { Style } from "./answers.ts";
import { book } from "./book.ts";
import { cellsOf, inputsOf, placeIn, targetOf, textOf } from "./commands.ts";
import { blankCell, type Marks, type StyledCell } from "./patch.ts";
import { allOfSheet, type Place } from "./place.ts";

export type ShownCell = StyledCell &
  Marks & {
    /** The engine has not read it yet. It may be `entered` as it stands, or be only a `guess`. */
    unsaved?: "entered" | "guess";
    /** For a formula, the layer that it is from. Its references have yet to follow the moves above that. */
    layer?: number;
  };

type Reader = (sheet: string, point: Point) => ShownCell | undefined;

/** Covers some cells. It returns nothing for one that cannot be told. */
export interface Cover extends Place {
  cell(point: Point, below: Reader): ShownCell | undefined;
}

const marksOf = (cell?: ShownCell): Marks => ({ noted: cell?.noted, listed: cell?.listed, link: cell?.link });
const unknown = (cell?: ShownCell): ShownCell => ({ ...blankCell(cell?.style), text: "…", value: "…", unsaved: "guess" });

export function sketchOf(command: Operation): Cover | undefined {
  switch (command.kind) {
    case "cell.set":
    case "range.set":
      return entries(command);
    case "range.array":
      return each(command, unknown);
    case "range.clear":
      return each(command, (cell) => cleared(cell, command.what));
    case "range.style":
      return each(command, (cell) => cell && { ...cell, style: restyled(cell.style, command.style ?? {}) as Style });
    case "range.fill":
      return repeated(command, placeIn(command, "source"), placeIn(command, "range"));
    case "range.copy":
      return command.what === "formats" ? undefined : repeated(command, placeIn(command, "range"), targetOf(command));
    case "sheet.add":
      return { sheet: String(command.name), area: allOfSheet, cell: () => blankCell() };
    default:
      return undefined;
  }
}

function each(command: Operation, change: (cell?: ShownCell) => ShownCell | undefined): Cover {
  const place = placeIn(command, "range");
  return { ...place, cell: (point, below) => change(below(place.sheet, point)) };
}

function entries(command: Operation): Cover {
  const { sheet, area } = cellsOf(command);
  const cell = (point: Point, below: Reader): ShownCell | undefined => {
    const input = inputsOf(command)[point.row - area.top]?.[point.column - area.left] ?? null;
    const old = below(sheet, point);
    if (input === null) return old;
    const typed = textOf(input);
    const { shown, style = old?.style } = typeof input === "object" ? input : {};
    if (shown) return { ...shown, unsaved: "guess" };
    // The value only decides the alignment, until the engine has read the text.
    const text = typed.replace(/^'/, "");
    const value = /^-?\d+([.,]\d+)?$/.test(typed) ? Number(typed.replace(",", ".")) : text || null;
    return { ...blankCell(style), ...marksOf(old), input: typed, text, value, unsaved: "entered" };
  };
  return { sheet, area, cell };
}

function cleared(cell: ShownCell | undefined, what: unknown): ShownCell | undefined {
  if (what === "formats") return cell && { ...cell, style: book.workbook.default_style };
  return { ...blankCell(cell?.style), ...marksOf(cell) };
}

/** A null takes a field back to its default. */
function restyled(style: unknown, change: unknown): unknown {
  if (change === null || typeof change !== "object") return change ?? undefined;
  const old: Record<string, unknown> = { ...(style as object) };
  return { ...old, ...Object.fromEntries(Object.entries(change).map(([name, value]) => [name, restyled(old[name], value)])) };
}

const wrapped = (offset: number, length: number) => ((offset % length) + length) % length;

function repeated(command: Operation, source: Place, target: Place): Cover {
  const isFill = command.kind === "range.fill";
  const start = isFill ? source.area : target.area;
  const cell = (point: Point, below: Reader): ShownCell | undefined => {
    if (isFill && contains(source.area, point)) return below(source.sheet, point);
    const offsets = [point.row - start.top, point.column - start.left];
    const [down = 0, across = 0] = command.transpose ? offsets.reverse() : offsets;
    const row = source.area.top + wrapped(down, height(source.area));
    const from = below(source.sheet, { row, column: source.area.left + wrapped(across, width(source.area)) });
    const differs = command.series || (from?.input.startsWith("=") && command.what !== "values");
    return !from || differs ? unknown(from) : { ...from, unsaved: "guess" };
  };
  return { ...target, cell };
}
