/** Undo, selecting, filling and other small actions of the grid. */
import { Eraser, Redo2, Sigma, Undo2 } from "lucide";
import { edit, entry } from "../entry/entry.ts";
import { showMessage } from "../kit.ts";
import {
  type Area,
  areaName,
  between,
  boxArea,
  covers,
  everything,
  height,
  maxColumns,
  maxRows,
  width,
} from "../model/address.ts";
import { book, onSheet, visibleSheets } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { isSettled, send } from "../model/edits.ts";
import { history, type Step, touchedBy } from "../model/history.ts";
import { isOneCell, selectArea, selection } from "../model/selection.ts";
import { redo as redoStep, undo as undoStep } from "../model/undo.ts";
import { alsoOn, editing, viewing } from "./action.ts";
import { clearing } from "./format.ts";
import { goTo } from "./names.ts";
import { blockAround } from "./sort.ts";

const patience = 1500;

/** Shows where a step was undone or redone, unless the person has moved on. */
async function showing(travel: () => Promise<Step | undefined>) {
  const before = selection();
  const notice = setTimeout(showMessage, patience, "This takes a moment. What you type meanwhile is kept.");
  const step = await travel().finally(() => clearTimeout(notice));
  const [region] = step ? touchedBy(step.made) : [];
  if (!region || entry() || selection() !== before || !visibleSheets().some(({ name }) => name === region.scope)) return;
  goTo(region.scope, region.box && covers(everything, boxArea(region.box)) ? boxArea(region.box) : undefined);
}

export const undo = editing("Undo", () => showing(undoStep), {
  icon: Undo2,
  shortcut: "Mod-z",
  enabled: () => history.done.length > 0 || !isSettled(),
});
export const redo = editing("Redo", () => showing(redoStep), {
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
  const before = selection();
  const { area } = await blockAround(before.active);
  if (selection() === before && !entry()) selectArea(covers(before.area, area) ? everything : area, before.active);
}
viewing("Select all", selectMore, { shortcut: "Mod-a" });

/** Repeats the selection's first line or, when it has only one, the line before it. */
function fillAlong(start: "top" | "left", end: "bottom" | "right", lines: (area: Area) => number) {
  const { area } = selection();
  const range = { ...area, [start]: Math.max(1, area[start] - (lines(area) === 1 ? 1 : 0)) };
  return send([
    onSheet("range.fill", { source: areaName({ ...range, [end]: range[start] }), range: areaName(range), visible_only: true }),
  ]);
}

export const fills = [
  editing("Fill down", () => fillAlong("top", "bottom", height), { shortcut: "Mod-d" }),
  editing("Fill right", () => fillAlong("left", "right", width), { shortcut: "Mod-r" }),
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
  // Past the loaded cells, the numbers are taken to reach the edge of their block.
  if (start[side] > 0 && !cellAt(start)) {
    const block = await blockAround(end);
    start[side] = side === "row" ? block.area.top - (block.header ? 0 : 1) : block.area.left - 1;
  }
  start[side]++;
  if (selection().active === active && !entry()) edit(`=${name}(${areaName(between(start, end))})`);
}

export const totals = Object.entries({ Sum: "SUM", Average: "AVERAGE", Count: "COUNT", Smallest: "MIN", Largest: "MAX" }).map(
  ([label, name]) => editing(label, () => total(name), name === "SUM" ? { icon: Sigma, shortcut: "Alt-=" } : {}),
);
