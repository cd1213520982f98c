/** Undo, selecting, filling and other small actions of the grid. */

import { Eraser, Redo2, Sigma, Undo2 } from "lucide";
import { edit } from "../entry/entry.ts";
import {
  type Area,
  areaName,
  between,
  covers,
  everything,
  maxColumns,
  maxRows,
  type Point,
  wholeColumns,
  wholeRows,
  width,
} from "../model/address.ts";
import { book, onSheet, visibleSheets } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { ends, type Lines } from "../model/commands.ts";
import { send } from "../model/edits.ts";
import { history } from "../model/history.ts";
import type { Place } from "../model/place.ts";
import { isOneCell, selectArea, selection } from "../model/selection.ts";
import { redo as redoStep, undo as undoStep } from "../model/undo.ts";
import { afterWait, isWaiting } from "../model/waiting.ts";
import { alsoOn, editing, viewing } from "./action.ts";
import { clearing } from "./format.ts";
import { goTo } from "./names.ts";
import { blockAround } from "./sort.ts";

/** Shows where a step was undone or redone. */
function show({ sheet, area }: Place): void {
  if (!visibleSheets().some(({ name }) => name === sheet)) return;
  const { active } = selection();
  const row = wholeColumns(area) ? active.row : area.top;
  const column = wholeRows(area) ? active.column : area.left;
  goTo(sheet, wholeRows(area) || wholeColumns(area) ? between({ row, column }) : area);
}

export const undo = editing("Undo", () => undoStep(show), {
  icon: Undo2,
  shortcut: "Mod-z",
  enabled: () => history.done.length > 0 || isWaiting(),
});
export const redo = editing("Redo", () => redoStep(show), {
  icon: Redo2,
  shortcut: "Mod-y",
  enabled: () => history.undone.length > 0,
});
alsoOn("Mod-Shift-z", redo);

export const clear = editing("Clear contents", clearing("contents"), { icon: Eraser, shortcut: "Delete" });
alsoOn("Backspace", clear);

const widen = (to: Partial<Area>) => () => selectArea({ ...selection().area, ...to }, selection().active);
viewing("Select columns", widen({ top: 1, bottom: maxRows }), { shortcut: "Mod-Space" });
viewing("Select rows", widen({ left: 1, right: maxColumns }), { shortcut: "Shift-Space" });

/** Selects the block around the active cell, and the second time the whole sheet. */
async function selectMore() {
  const { area } = await blockAround();
  const before = selection();
  selectArea(covers(before.area, area) ? everything : area, before.active);
}
viewing("Select all", selectMore, { shortcut: "Mod-a" });

/** Repeats the selection's first line that shows or, when it has only one, the line that shows before it. */
function fillAlong(lines: Lines) {
  const [{ area }, axis, [start, end]] = [selection(), book[lines], ends[lines]];
  const shown = axis.size(area[start]) > 0 ? area[start] : Math.min(axis.step(area[start], 1), area[end]);
  const range = { ...area, [start]: area[start] === area[end] ? axis.step(area[start], -1) : shown };
  return send([
    onSheet("range.fill", { source: areaName({ ...range, [end]: range[start] }), range: areaName(range), visible_only: true }),
  ]);
}

export const fills = [
  editing("Fill down", () => fillAlong("rows"), { shortcut: "Mod-d" }),
  editing("Fill right", () => fillAlong("columns"), { shortcut: "Mod-r" }),
];

/** The present moment in the workbook's time zone, as 2024-03-31 14:05. */
const now = () => new Date().toLocaleString("sv", { timeZone: book.workbook.settings.time_zone });
export const today = editing("Today's date", () => edit(now().slice(0, 10)), { shortcut: "Mod-;" });
export const time = editing("The time", () => edit(now().slice(11, 16)), { shortcut: "Mod-Shift-;" });
alsoOn("Mod-Shift-:", time);

/** Puts a total under each selected column or, in one cell, starts one of the numbers above or else to the left. */
async function total(name: string) {
  const { area, active } = selection();
  if (!isOneCell(selection()) && area.bottom < maxRows) {
    const inputs = Array.from({ length: Math.min(width(area), 200) }, (_, offset) => {
      const column = area.left + offset;
      if (cellAt({ row: area.bottom + 1, column })?.input !== "")
        throw new Error("The cells below the selection must be empty and in view.");
      return `=${name}(${areaName({ ...area, left: column, right: column })})`;
    });
    return send([
      onSheet("range.set", { cell: areaName(between({ row: area.bottom + 1, column: area.left })), inputs: [inputs] }),
    ]);
  }
  const isNumber = (row: number, column: number) => typeof cellAt({ row, column })?.value === "number";
  const side = isNumber(active.row - 1, active.column) ? "row" : "column";
  const end = { ...active, [side]: active[side] - 1 };
  if (!isNumber(end.row, end.column)) return edit(`=${name}(`);
  const start = { ...end };
  while (isNumber(start.row, start.column)) start[side]--;
  const begin = (from: Point, to: Point) => edit(`=${name}(${areaName(between(from, to))})`);
  if (start[side] === 0 || cellAt(start)) return begin({ ...start, [side]: start[side] + 1 }, end);
  // Past the loaded cells, the numbers are taken to reach the edge of their block.
  const last = () => ({ ...selection().active, [side]: selection().active[side] - 1 });
  const block = await blockAround(last);
  const edge = side === "row" ? block.area.top + Number(block.header) : block.area.left;
  afterWait(() => begin({ ...last(), [side]: edge }, last()));
}

export const totals = Object.entries({ Sum: "SUM", Average: "AVERAGE", Count: "COUNT", Smallest: "MIN", Largest: "MAX" }).map(
  ([label, name]) => editing(label, () => total(name), name === "SUM" ? { icon: Sigma, shortcut: "Alt-=" } : {}),
);
