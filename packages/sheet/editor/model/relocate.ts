/** Rewrites commands that are not saved yet, so that they name the same cells after a move. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import {
  areaName,
  areaOf,
  boxArea,
  cellName,
  columnName,
  covers,
  first,
  height,
  offset,
  overlap,
  width,
  without,
} from "./address.ts";
import type { Rule } from "./answers.ts";
import {
  bandOf,
  cellsOf,
  ends,
  type Input,
  inputsOf,
  isStill,
  type Lines,
  linesIn,
  placeIn,
  type Shift,
  shiftOf,
  targetOf,
} from "./commands.ts";
import { brokenReference, followFormula } from "./formula.ts";
import {
  allOfSheet,
  intact,
  joined,
  type Mapping,
  type Place,
  placeOf,
  reversed,
  sheetAfter,
  spanned,
  through,
  unmoved,
} from "./place.ts";

/** Each cell of these has its own part to play, so their ranges cannot take in new lines. */
const cellByCell = /^(range\.(array|clear|copy|fill|merge|move)|text\.replace)$/;

class Lost extends Error {}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Lost();
  return value;
}

/** Returns nothing if some of their cells are gone, or no longer lie together. */
export function relocate(commands: Operation[], mapping: Mapping): Operation[] | undefined {
  if (mapping === unmoved) return commands;
  let ahead = mapping;
  try {
    return commands.map((command) => {
      const now = relocateOne(command, ahead);
      ahead = past(ahead, shiftOf([command]), shiftOf([now]));
      return now;
    });
  } catch (error) {
    if (error instanceof Lost) return undefined;
    throw error;
  }
}

function relocateOne(command: Operation, mapping: Mapping): Operation {
  const now = { ...command };
  const lines = linesIn(command);
  if (typeof command.sheet === "string") now.sheet = found(sheetAfter(command.sheet, mapping));
  if (lines) return { ...now, ...relocateLines(command, lines, mapping) };
  if (command.cell) {
    const { sheet, area } = found(intact(cellsOf(command), mapping));
    Object.assign(now, { sheet, cell: cellName(first(area)) });
  }
  if (command.range) Object.assign(now, relocateRange(command, mapping));
  if (command.source) now.source = areaName(found(intact(placeIn(command, "source"), mapping)).area);
  if (command.range && command.to) Object.assign(now, relocateTarget(command, mapping));

  const follow = (text: string) => {
    const followed = followFormula(text, mapping, String(command.sheet), String(now.sheet));
    if (followed.split(brokenReference).length > text.split(brokenReference).length) throw new Lost();
    return followed;
  };
  const followInput = (input: Input): Input => {
    if (typeof input === "string") return follow(input);
    return typeof input === "object" && typeof input?.input === "string" ? { ...input, input: follow(input.input) } : input;
  };
  for (const field of ["input", "formula"]) if (typeof command[field] === "string") now[field] = follow(command[field]);
  if (command.inputs) now.inputs = inputsOf(command).map((row) => row.map(followInput));
  if (command.rule) {
    const rule = command.rule as Rule;
    const places = rule.ranges.map((range) => found(spanned({ sheet: String(command.sheet), area: areaOf(range) }, mapping)));
    now.sheet = places[0]?.sheet;
    now.rule = { ...rule, ranges: places.map(({ area }) => areaName(area)), formulas: rule.formulas?.map(follow) };
  }
  return now;
}

function relocateRange(command: Operation, mapping: Mapping): Partial<Operation> {
  const before = placeIn(command, "range");
  const { sheet, area } = found(cellByCell.test(command.kind) ? intact(before, mapping) : spanned(before, mapping));
  const keys = command.keys as { column: string }[] | undefined;
  // A sort's keys and a filter's tests count on the columns.
  if ((keys || command.columns) && width(area) !== width(before.area)) throw new Lost();
  const shifted = (column: string) => columnName(areaOf(`${column}1`).left + area.left - before.area.left);
  return { sheet, range: areaName(area), ...(keys && { keys: keys.map((key) => ({ ...key, column: shifted(key.column) })) }) };
}

function relocateTarget(command: Operation, mapping: Mapping): Partial<Operation> {
  const before = targetOf(command);
  const { sheet, area } = found(intact(before, mapping));
  const to = offset(placeIn(command, "to").area, area.top - before.area.top, area.left - before.area.left);
  return { to_sheet: sheet, to: areaName(to) };
}

function relocateLines(command: Operation, lines: Lines, mapping: Mapping): Partial<Operation> {
  const [start, end] = ends[lines];
  const band = bandOf(command, lines);
  const headings = (last: number) => {
    const area = { top: 0, left: 0, bottom: 0, right: 0, [start]: band.area[start], [end]: last };
    return { sheet: band.sheet, area };
  };
  let now: Place | undefined;
  if (command.kind.endsWith(".delete")) now = intact(band, mapping);
  else if (command.kind.endsWith(".set")) now = intact(headings(band.area[end]), mapping);
  // New lines stay before the same line or, if that is gone, the next.
  else now = mapping(headings(band.area[start]))[0] ?? mapping(headings(allOfSheet[end]))[0];
  const index = found(now).area[start];
  return lines === "rows" ? { row: index } : { column: columnName(index) };
}

/**
 * Extends a mapping past a command that moves content. It leads from the sheet as that command was to leave it,
 * to the sheet as it now does.
 */
export function past(mapping: Mapping, before: Shift, after: Shift): Mapping {
  if (isStill(before) && isStill(after)) return mapping;
  const [back, forth] = [through(reversed(before.moves)), through(after.moves)];
  const follow: Mapping = (place, exact) => {
    const opened = inOpened(place, mapping, before, after);
    if (before.opened?.kind === "sheet" && before.opened.sheet === place.sheet) return opened;
    const old = back(place)
      .flatMap((piece) => mapping(piece, exact))
      .flatMap((piece) => forth(piece, exact));
    const isNew = ({ sheet, area }: Place) => !old.some((piece) => piece.sheet === sheet && covers(piece.area, area));
    return joined([...old, ...opened.filter(isNew)]);
  };
  return (place, exact) => (exact ? inSameOrder(partedBy(before, place), follow) : follow(place));
}

/** Cuts a place along the edges of what a command moves. */
function partedBy({ moves, opened }: Shift, { sheet, area }: Place): Place[] {
  const edges = [...moves.flatMap(({ to }) => (to ? [placeOf(to)] : [])), ...(opened ? [opened] : [])];
  let parts = [area];
  for (const edge of edges.filter((each) => each.sheet === sheet)) {
    parts = parts.flatMap((part) => {
      const inside = overlap(part, edge.area);
      return inside ? [inside, ...without(part, inside)] : [part];
    });
  }
  return parts.map((part) => ({ sheet, area: part }));
}

/** A sort can take parts of one row each to a block of the same shape, in another order. Then nothing is left. */
function inSameOrder(parts: Place[], mapping: Mapping): Place[] {
  const arrivals: Place[] = [];
  const distances = new Set<number>();
  for (const part of parts) {
    const pieces = mapping(part, true);
    arrivals.push(...pieces);
    if (pieces[0] && height(part.area) === 1) distances.add(pieces[0].area.top - part.area.top);
  }
  return distances.size > 1 ? [] : joined(arrivals);
}

/** Follows the part of a place that exists only because of the command. */
function inOpened(place: Place, mapping: Mapping, { opened: was, moves }: Shift, { opened: now }: Shift): Place[] {
  const area = was?.sheet === place.sheet ? overlap(was.area, place.area) : undefined;
  if (!was || !area || now?.kind !== was.kind) return [];
  if (was.kind === "sheet") return [{ sheet: now.sheet, area }];
  if (was.kind === "cells") {
    const { scope, box } = moves.at(-1)?.to ?? {};
    const emptied = scope === place.sheet && box ? without(area, boxArea(box)) : [area];
    return emptied.flatMap((part) => mapping({ sheet: place.sheet, area: part }));
  }
  // New rows have the sheet's columns, which the headings lead to, and the other way round.
  const [start, end] = ends[was.kind];
  const by = now.area[start] - was.area[start];
  const headings = spanned({ sheet: place.sheet, area: { ...area, [start]: 0, [end]: 0 } }, mapping);
  return headings ? [{ sheet: now.sheet, area: { ...headings.area, [start]: area[start] + by, [end]: area[end] + by } }] : [];
}
