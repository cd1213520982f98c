/** What the editor can tell of a command by itself: the cells that it names, overwrites and moves. */
import type { Move, Operation } from "../../../../abi/bridge/client.ts";
import { type Area, areaOf, everything, first, height, hull, offset, sized, width, without } from "./address.ts";
import type { Style } from "./answers.ts";
import type { StyledCell } from "./patch.ts";
import { allOfSheet, type Place, regionOf } from "./place.ts";

type Plain = string | number | boolean;
/** One cell of a `range.set`. `shown` is only in what an Undo draws, which is never sent. */
export type Input = Plain | null | { input?: Plain; style?: Style; shown?: StyledCell };
export type Lines = "rows" | "columns";

/** Where some commands move content, and the empty cells that this opens up. */
export interface Shift {
  moves: Move[];
  opened?: Place & { kind: Lines | "cells" | "sheet" };
}

export const ends = { rows: ["top", "bottom"], columns: ["left", "right"] } as const;

export const isEntry = ({ kind }: Operation) => kind === "cell.set" || kind === "range.set";
export const inputsOf = (command: Operation) => (command.inputs ?? [[command.input ?? ""]]) as Input[][];
export const textOf = (input: Input) => String((typeof input === "object" ? input?.input : input) ?? "");
export const placeIn = (command: Operation, field: string): Place => ({
  sheet: String(command.sheet),
  area: areaOf(String(command[field])),
});

/** The cells of a command that has `cell`. */
export function cellsOf(command: Operation): Place {
  const { sheet, area } = placeIn(command, "cell");
  const rows = inputsOf(command);
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 1);
  return { sheet, area: sized(first(area), rows.length, columns) };
}

/** The cells that a copy or a cut arrives in. */
export function targetOf(command: Operation): Place {
  const source = placeIn(command, "range").area;
  const { area } = placeIn(command, "to");
  const [rows, columns] = command.transpose ? [width(source), height(source)] : [height(source), width(source)];
  return { sheet: String(command.to_sheet ?? command.sheet), area: hull(area, sized(first(area), rows, columns)) };
}

export const linesIn = ({ kind }: Operation) => /^(rows|columns)\./.exec(kind)?.[1] as Lines | undefined;

/** The rows or columns that a command names, with their headings. */
export function bandOf(command: Operation, lines: Lines): Place {
  const [start, end] = ends[lines];
  const index = lines === "rows" ? Number(command.row) : areaOf(`${command.column}1`).left;
  const area = { ...allOfSheet, [start]: index, [end]: index + Number(command.count ?? 1) - 1 };
  return { sheet: String(command.sheet), area };
}

/** The cells whose content is replaced or deleted. */
export function overwrittenBy(command: Operation): Place[] {
  const lines = linesIn(command);
  if (lines) return command.kind.endsWith(".delete") ? [bandOf(command, lines)] : [];
  switch (command.kind) {
    case "cell.set":
    case "range.set":
    case "note.set":
      return [cellsOf(command)];
    case "range.array":
    case "range.clear":
    case "range.fill":
      return [placeIn(command, "range")];
    case "range.copy":
    case "range.move":
      return [targetOf(command)];
    case "text.replace":
      return command.range ? [placeIn(command, "range")] : [];
    case "sheet.delete":
      return [{ sheet: String(command.sheet), area: everything }];
    default:
      return [];
  }
}

/** Foretells the moves that the engine will report. Those of a sort depend on the cells, and are left out. */
export function shiftOf(commands: Operation[] = []): Shift {
  const shifts = commands.map(shiftOfOne);
  return { moves: shifts.flatMap(({ moves }) => moves), opened: shifts.find(({ opened }) => opened)?.opened };
}

export const isStill = ({ moves, opened }: Shift) => moves.length === 0 && !opened;

function shiftOfOne(command: Operation): Shift {
  const from = { scope: String(command.sheet) };
  switch (command.kind) {
    case "rows.insert":
      return insertion(command, "rows");
    case "columns.insert":
      return insertion(command, "columns");
    case "rows.delete":
      return deletion(command, "rows");
    case "columns.delete":
      return deletion(command, "columns");
    case "range.move":
      return cut(placeIn(command, "range"), targetOf(command));
    case "sheet.add":
      return { moves: [], opened: { kind: "sheet", sheet: String(command.name), area: allOfSheet } };
    case "sheet.rename":
      return { moves: [{ from, to: { scope: String(command.name) } }] };
    case "sheet.delete":
      return { moves: [{ from }] };
    default:
      return { moves: [] };
  }
}

/** Moves all lines from one on, as far as they stay on the sheet. */
function slide(sheet: string, lines: Lines, index: number, by: number): Move[] {
  const [start, end] = ends[lines];
  const area: Area = { ...allOfSheet, [start]: index, [end]: allOfSheet[end] - Math.max(by, 0) };
  const arrival = lines === "rows" ? offset(area, by, 0) : offset(area, 0, by);
  return area[start] > area[end] ? [] : [{ from: regionOf({ sheet, area }), to: regionOf({ sheet, area: arrival }) }];
}

function insertion(command: Operation, lines: Lines): Shift {
  const band = bandOf(command, lines);
  const moves = slide(band.sheet, lines, band.area[ends[lines][0]], Number(command.count ?? 1));
  return { moves, opened: { ...band, kind: lines } };
}

function deletion(command: Operation, lines: Lines): Shift {
  const band = bandOf(command, lines);
  const closing = slide(band.sheet, lines, band.area[ends[lines][1]] + 1, -Number(command.count ?? 1));
  return { moves: [{ from: regionOf(band) }, ...closing] };
}

function cut(source: Place, target: Place): Shift {
  const buried = source.sheet === target.sheet ? without(target.area, source.area) : [target.area];
  const gone = buried.map((area) => ({ from: regionOf({ sheet: target.sheet, area }) }));
  return { moves: [...gone, { from: regionOf(source), to: regionOf(target) }], opened: { ...source, kind: "cells" } };
}

/** Reports whether only the server can tell where the keys lead after a command. */
export function rearrangesUnseen({ kind, hidden }: Operation): boolean {
  return hidden !== undefined || /^(range\.sort|filter\.|sheet\.(copy|move)|text\.replace)/.test(kind);
}
