/** Dragging a heading's edge, the fill handle or the selection's border. */

import { showMessage } from "../kit.ts";
import {
  type Area,
  areaName,
  cellName,
  clamp,
  first,
  height,
  hull,
  maxColumns,
  maxRows,
  sized,
  wholeColumns,
  wholeRows,
  width,
} from "../model/address.ts";
import { book, onSheet } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { moment, onChange } from "../model/changes.ts";
import type { Lines } from "../model/commands.ts";
import { complain, send } from "../model/edits.ts";
import { checkUnfiltered } from "../model/filters.ts";
import { intact, unmoved } from "../model/place.ts";
import { selectArea, selection } from "../model/selection.ts";
import { resize, selectedLines } from "../tools/lines.ts";
import { blockAround } from "../tools/sort.ts";
import { drag, type Position, positionOf } from "./drag.ts";
import { outlines } from "./overlay.ts";
import { across, down, rectangleOf } from "./view.ts";

/** How near the pointer must be to an edge, in pixels. */
const reach = 4;

export interface HeadingEdge {
  lines: Lines;
  line: number;
  /** The lines that change together. */
  span: [number, number];
}

export function headingEdgeAt({ x, y, row, column }: Position): HeadingEdge | undefined {
  if (y < down.heading === x < across.heading) return undefined;
  const [lines, track, position, under] =
    y < down.heading ? (["columns", across, x, column] as const) : (["rows", down, y, row] as const);
  const axis = track.axis();
  const line = [under, axis.step(under, -1)].find((each) => Math.abs(track.start(each) + axis.size(each) - position) <= reach);
  if (!line) return undefined;
  const [from, to] = selectedLines(lines);
  const among = (lines === "rows" ? wholeRows : wholeColumns)(selection().area) && from <= line && line <= to;
  return { lines, line, span: among ? [from, to] : [line, line] };
}

onChange(({ mapping, by }) => {
  if (mapping === unmoved || !outlines.target) return;
  outlines.target = intact({ sheet: book.sheet.name, area: outlines.target }, mapping)?.area;
  if (!outlines.target) showMessage(`${by} rearranged the cells that you were dragging over.`);
});

function clearOutlines(): void {
  outlines.target = outlines.guide = undefined;
}

export function dragEdge(event: PointerEvent, { lines, line, span }: HeadingEdge): void {
  const [track, side] = lines === "rows" ? ([down, "y"] as const) : ([across, "x"] as const);
  const [base, old, grabbed] = [moment(), track.axis().size(line), positionOf(event)[side]];
  let pixels = old;
  drag(event, {
    scrolls: [],
    move(to) {
      pixels = Math.max(8, Math.round(old + to[side] - grabbed));
      outlines.guide = { side, at: track.start(line) + pixels };
    },
    drop: () => pixels !== old && resize(lines, span, pixels, base),
    end: clearOutlines,
  });
}

/** One number is repeated and anything else continued, as in Excel. Ctrl turns that around. */
function fill(source: Area, range: Area, opposite: boolean): void {
  const cell = cellAt(first(source));
  const loneNumber =
    height(source) * width(source) === 1 && typeof cell?.value === "number" && !/[dy]/i.test(cell.style.number_format ?? "");
  selectArea(range, selection().active);
  void send([
    onSheet("range.fill", {
      source: areaName(source),
      range: areaName(range),
      series: loneNumber === opposite,
      visible_only: true,
    }),
  ]);
}

export function dragFill(event: PointerEvent): void {
  drag(event, {
    move({ row, column }) {
      const { area } = selection();
      const rows = Math.abs(row - clamp(row, area.top, area.bottom));
      const columns = Math.abs(column - clamp(column, area.left, area.right));
      const pointed = rows >= columns ? { ...area, top: row, bottom: row } : { ...area, left: column, right: column };
      outlines.target = rows + columns > 0 ? hull(area, pointed) : undefined;
    },
    drop: (release) => outlines.target && fill(selection().area, outlines.target, release.ctrlKey || release.altKey),
    end: clearOutlines,
  });
}

/** Fills down as far as the block beside the selection goes. */
export async function fillToEnd(): Promise<void> {
  const { bottom } = (await blockAround()).area;
  const { area } = selection();
  if (bottom > area.bottom) fill(area, { ...area, bottom }, false);
}

export function isOnBorder({ x, y }: Position): boolean {
  const { left, top, right, bottom } = rectangleOf(selection().area);
  const within = (margin: number) => x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
  return x > across.heading + reach && y > down.heading + reach && within(1) && !within(-2);
}

export function dragCells(event: PointerEvent, onClick: () => void): void {
  const start = positionOf(event);
  const held = selection().area;
  const grabbed = {
    row: clamp(start.row - held.top, 0, height(held) - 1),
    column: clamp(start.column - held.left, 0, width(held) - 1),
  };
  const moveTo = async (to: Area) => {
    const { area } = selection();
    checkUnfiltered(hull(area, to));
    selectArea(to);
    await send([onSheet("range.move", { range: areaName(area), to: cellName(first(to)) })]);
  };
  drag(event, {
    move(to) {
      const { area } = selection();
      const row = clamp(to.row - grabbed.row, 1, maxRows - height(area) + 1);
      const column = clamp(to.column - grabbed.column, 1, maxColumns - width(area) + 1);
      // A click that slips a little moves nothing.
      if (Math.hypot(to.x - start.x, to.y - start.y) > 2 * reach)
        outlines.target = sized({ row, column }, height(area), width(area));
    },
    drop: () => (outlines.target ? moveTo(outlines.target).catch(complain) : onClick()),
    end: clearOutlines,
  });
}
