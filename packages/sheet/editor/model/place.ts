/** Some cells of one sheet, and where moves take them. */
import { carry, type Move, type Region } from "../../../../abi/bridge/client.ts";
import {
  type Area,
  areaName,
  between,
  boxArea,
  height,
  hull,
  last,
  maxColumns,
  maxRows,
  overlaps,
  quoteSheet,
  size,
  width,
} from "./address.ts";

export interface Place {
  sheet: string;
  area: Area;
}

/** Returns what is left of a place. With `exact`, nothing is left of one whose rows changed their order. */
export type Mapping = (place: Place, exact?: boolean) => Place[];

/** Row 0 and column 0 are the headings. */
export const allOfSheet: Area = { top: 0, left: 0, bottom: maxRows, right: maxColumns };
/** Stands for the sheet itself, since no change to its cells moves it. */
export const cornerOf = (sheet: string): Place => ({ sheet, area: { top: 0, left: 0, bottom: 0, right: 0 } });

export const placeOf = ({ scope, box }: Region): Place => ({ sheet: scope, area: box ? boxArea(box) : allOfSheet });
export const placeName = ({ sheet, area }: Place) => `${quoteSheet(sheet)}!${areaName(area)}`;

export function regionOf({ sheet, area: { top, left, bottom, right } }: Place): Region {
  return { scope: sheet, box: [top, left, bottom, right] };
}

/** The sheet "" stands for the whole workbook. */
export const meet = (a: Place, b: Place) => (a.sheet === b.sheet || !a.sheet || !b.sheet) && overlaps(a.area, b.area);

export const unmoved: Mapping = (place) => [place];

export function through(moves: Move[]): Mapping {
  if (moves.length === 0) return unmoved;
  return (place, exact) => {
    let pieces = [place];
    for (const move of moves) pieces = rejoined(pieces, exact).flatMap((piece) => moved(piece, move, exact));
    return pieces;
  };
}

/** A range that has closed up after a deletion takes in new lines again, but its cells have not kept their positions. */
const rejoined = (pieces: Place[], exact = false) => (exact || pieces.length < 2 ? pieces : joined(pieces));

function moved(place: Place, move: Move, exact = false): Place[] {
  const from = placeOf(move.from);
  // A formula may spell a sheet's name in any case.
  const named = place.sheet.toLowerCase() === from.sheet.toLowerCase() ? { ...place, sheet: from.sheet } : place;
  if (exact && move.order && height(place.area) > 1 && meet(named, from)) return [];
  return carry([regionOf(named)], [move]).map(placeOf);
}

export function compose(first: Mapping, second: Mapping): Mapping {
  if (first === unmoved) return second;
  if (second === unmoved) return first;
  return (place, exact) => rejoined(first(place, exact), exact).flatMap((piece) => second(piece, exact));
}

/** The moves that lead back. What was deleted comes back as a gap. No sort is among them, since none is made ahead of the server. */
export const reversed = (moves: Move[]): Move[] =>
  moves.toReversed().flatMap(({ from, to }) => (to ? [{ from: to, to: from }] : []));

/** A sort of all that some rows hold takes along their empty cells too, where the person may be about to type. */
export function withWholeRows(moves: Move[]): Move[] {
  return moves.map((move) => {
    const { scope, box } = move.from;
    return move.kind === "rows.sort" && box ? { ...move, from: { scope, box: [box[0], 0, box[2], maxColumns] } } : move;
  });
}

/** Makes one place of pieces that fill a rectangle. */
export function joined(pieces: Place[]): Place[] {
  const [first] = pieces;
  if (!first || pieces.some(({ sheet }) => sheet !== first.sheet)) return pieces;
  const area = pieces.map((piece) => piece.area).reduce(hull);
  const cells = pieces.reduce((sum, piece) => sum + size(piece.area), 0);
  return cells === size(area) ? [{ sheet: first.sheet, area }] : pieces;
}

/** Where a place is now as one range, which takes in new lines and loses deleted ones. Whole rows and columns stay whole. */
export function spanned(place: Place, mapping: Mapping, exact = false): Place | undefined {
  const [now, ...others] = joined(mapping(place, exact));
  if (!now || others.length > 0) return undefined;
  const { top, left, bottom, right } = place.area;
  const area = { ...now.area };
  if (top <= 1 && bottom === maxRows) Object.assign(area, { top, bottom });
  if (left <= 1 && right === maxColumns) Object.assign(area, { left, right });
  return { sheet: now.sheet, area };
}

/** Where a place is now, if each of its cells has kept its position in it. */
export function intact(place: Place, mapping: Mapping): Place | undefined {
  const now = spanned(place, mapping, true);
  return now && height(now.area) === height(place.area) && width(now.area) === width(place.area) ? now : undefined;
}

export const sheetAfter = (sheet: string, mapping: Mapping) => mapping(cornerOf(sheet))[0]?.sheet;

/** A cut or a sort parts a sheet, and an insertion or a deletion moves its last cell. */
export function rearranges(mapping: Mapping, sheet: string): boolean {
  const end = between(last(allOfSheet));
  const [endNow] = mapping({ sheet, area: end });
  return mapping({ sheet, area: allOfSheet }, true).length !== 1 || !endNow || !overlaps(endNow.area, end);
}
