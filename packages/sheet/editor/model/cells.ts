/** Cells as the person sees them: the engine's answers, beneath layers for all that has happened since. */
import type { Move } from "../../../../abi/bridge/client.ts";
import { between, contains, keyOf, type Point } from "./address.ts";
import { effectsSince, writtenSince } from "./ahead.ts";
import { book } from "./book.ts";
import { shiftOf } from "./commands.ts";
import { brokenReference, followFormula } from "./formula.ts";
import { loaded } from "./loaded.ts";
import { blankCell, type Patch } from "./patch.ts";
import { meet, type Place, placeOf, through } from "./place.ts";
import { type Cover, type ShownCell, sketchOf } from "./sketch.ts";

interface Moved {
  move: Move;
  from: Place;
  to?: Place;
}

/** From the oldest to the newest. */
let layers: (Cover | Moved)[] = [];
let lastMove = -1;
const known = new Map<number, ShownCell | undefined>();

const moved = (move: Move): Moved => ({ move, from: placeOf(move.from), to: move.to && placeOf(move.to) });

function coverOf(patch: Patch): Cover {
  return { sheet: patch.sheet, area: patch.area, cell: (point) => ({ ...patch.cell(point), ...patch.marks(point) }) };
}

export function stackLayers(): void {
  const patches = loaded.patches.toSorted((a, b) => a.version - b.version);
  layers = [];
  for (const { version, moves, commands } of effectsSince(patches[0]?.version ?? book.version)) {
    while (patches[0] && patches[0].version < version) layers.push(coverOf(patches.shift() as Patch));
    for (const move of moves) layers.push(moved(move));
    for (const command of commands) layers.push(...shiftOf([command]).moves.map(moved), ...[sketchOf(command) ?? []].flat());
  }
  layers.push(...patches.map(coverOf));
  lastMove = layers.findLastIndex((layer) => "move" in layer);
  known.clear();
}

/** Returns nothing for a cell that has not been loaded. */
export function cellAt(point: Point): ShownCell | undefined {
  const key = keyOf(point.row, point.column);
  if (!known.has(key)) known.set(key, cellOn(book.sheet.name, point));
  return known.get(key);
}

export function cellOn(name: string, at: Point, depth = layers.length): ShownCell | undefined {
  let [sheet, point, sorted] = [name, at, false];
  for (let index = depth - 1; index >= 0; index--) {
    const layer = layers[index] as Cover | Moved;
    if ("cell" in layer) {
      if (layer.sheet !== sheet || !contains(layer.area, point)) continue;
      const cell = layer.cell(point, (other, there) => cellOn(other, there, index));
      if (!cell?.input.startsWith("=") || index > lastMove) return cell;
      // A sort copies a formula to its new row, which only the engine can do.
      return sorted ? { ...cell, unsaved: "guess" } : { layer: index, ...cell };
    }
    const { from, to, move } = layer;
    if (to?.sheet === sheet && contains(to.area, point)) {
      sheet = from.sheet;
      point = { row: point.row - to.area.top + from.area.top, column: point.column - to.area.left + from.area.left };
    } else if (from.sheet === sheet && contains(from.area, point)) {
      const source = move.order?.[point.row - from.area.top];
      if (source === undefined) return to ? blankCell() : undefined;
      point = { ...point, row: from.area.top + source };
      sorted = true;
    }
  }
  return undefined;
}

/** What editing a cell starts from, or nothing while only the server can tell. */
export function inputAt(point: Point): string | undefined {
  const cell = cellAt(point);
  const place = { sheet: book.sheet.name, area: between(point) };
  if (!cell || cell.unsaved === "guess") return undefined;
  if (!cell.unsaved && writtenSince(book.version).some((write) => meet(write, place))) return undefined;
  if (cell.layer === undefined) return cell.input;
  const moves = layers.slice(cell.layer).flatMap((layer) => ("move" in layer && !layer.move.order ? [layer.move] : []));
  const leavesSheet = moves.some(({ from, to }) => to && from.scope !== to.scope);
  const input = followFormula(cell.input, through(moves), place.sheet, place.sheet);
  return leavesSheet || input.includes(brokenReference) ? undefined : input;
}
