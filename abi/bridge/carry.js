/** @import { Box, Move, Region } from "./protocol.ts" */
// The same rule as Carry in ../move.go. Both are tested against ../testdata/carry.json.

/** @typedef {Required<Region>} Area A region with a box. */

/**
 * Returns where the content of the regions lies after the moves, without what is gone.
 * A box that a move cuts in two takes in the gap, as a range does when a row is inserted in it.
 * @param {Region[]} regions @param {Move[]} moves @returns {Region[]}
 */
export function carry(regions, moves) {
  return moves.reduce((carried, move) => carried.flatMap((region) => carryOne(region, move)), regions);
}

/** Reports whether two regions share a part. @param {Region} a @param {Region} b */
export function meets(a, b) {
  if (a.scope === "" || b.scope === "") return true;
  if (a.scope !== b.scope) return false;
  if (!a.box || !b.box) return true;
  return a.box[0] <= b.box[2] && b.box[0] <= a.box[2] && a.box[1] <= b.box[3] && b.box[1] <= a.box[3];
}

/** @param {Region} region @param {Move} move @returns {Region[]} */
function carryOne(region, { from, to, order }) {
  const inFrom = meets(region, from);
  const inTo = to !== undefined && meets(region, to);
  if (region.scope === "" || (!inFrom && !inTo)) return [region];
  if (!from.box) return inFrom && to ? [{ ...region, scope: to.scope }] : [];
  if (!region.box) return inFrom && to && to.scope !== region.scope ? [region, to] : [region];
  const area = { scope: region.scope, box: region.box };
  const source = { scope: from.scope, box: from.box };
  if (order) return reorder(area, source, order);
  return to?.box ? shift(area, source, { scope: to.scope, box: to.box }) : without(area, source);
}

/** @param {Area} area @param {Area} from @param {Area} to @returns {Area[]} */
function shift(area, from, to) {
  const pieces = without(area, from).flatMap((piece) => without(piece, to));
  if (!meets(area, from)) return pieces;
  const [top, left, bottom, right] = overlap(area.box, from.box);
  const down = to.box[0] - from.box[0];
  const across = to.box[1] - from.box[1];
  /** @type {Area} */
  const moved = { scope: to.scope, box: [top + down, left + across, bottom + down, right + across] };
  const whole = pieces.length === 1 && pieces[0] && join(pieces[0], moved, from, to);
  return whole ? [whole] : [...pieces, moved];
}

/**
 * Makes one box of two that lie in line, if there is nothing between them but what the move emptied.
 * @param {Area} stayed @param {Area} moved @param {Area} from @param {Area} to @returns {Area | undefined}
 */
function join(stayed, moved, from, to) {
  const [a, b] = [stayed.box, moved.box];
  const inLine = (a[0] === b[0] && a[2] === b[2]) || (a[1] === b[1] && a[3] === b[3]);
  if (stayed.scope !== moved.scope || !inLine) return undefined;
  /** @type {Box} */
  const box = [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
  const whole = { scope: stayed.scope, box };
  const gaps = without(whole, stayed).flatMap((rest) => without(rest, moved));
  return gaps.every((gap) => without(gap, from).length === 0 && !meets(gap, to)) ? whole : undefined;
}

/** @param {Area} area @param {Area} from @param {number[]} order @returns {Area[]} */
function reorder(area, from, order) {
  const [first, left, last, right] = overlap(area.box, from.box);
  const top = from.box[0];
  if (first === top && last === from.box[2]) return [area];
  /** @type {Area[]} */
  const runs = [];
  for (const [place, source] of order.entries()) {
    if (top + source < first || top + source > last) continue;
    const row = top + place;
    const run = runs.at(-1);
    if (run?.box[2] === row - 1) run.box[2] = row;
    else runs.push({ scope: area.scope, box: [row, left, row, right] });
  }
  return [...without(area, from), ...runs];
}

/** @param {Box} a @param {Box} b @returns {Box} */
function overlap(a, b) {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/**
 * Returns the parts of an area that lie above, below, left and right of another.
 * @param {Area} area @param {Area} other @returns {Area[]}
 */
function without(area, other) {
  if (!meets(area, other)) return [area];
  const [a, b] = [area.box, overlap(area.box, other.box)];
  /** @type {Box[]} */
  const sides = [
    [a[0], a[1], b[0] - 1, a[3]],
    [b[2] + 1, a[1], a[2], a[3]],
    [b[0], a[1], b[2], b[1] - 1],
    [b[0], b[3] + 1, b[2], a[3]],
  ];
  return sides.filter((box) => box[0] <= box[2] && box[1] <= box[3]).map((box) => ({ scope: area.scope, box }));
}
