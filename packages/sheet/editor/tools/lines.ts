/** Inserting, deleting, sizing, hiding and freezing rows and columns. */

import { BetweenHorizontalStart, BetweenVerticalStart, EyeOff, Trash2 } from "lucide";
import { padding, textWidth } from "../grid/measure.ts";
import { down } from "../grid/view.ts";
import { fieldsOf, type MenuItem } from "../kit.ts";
import { clamp, columnName, wholeColumns, wholeRows } from "../model/address.ts";
import { book, onSheet, pixelsPerCharacter, pixelsPerPoint, usedPart } from "../model/book.ts";
import { type Moment, moment } from "../model/changes.ts";
import type { Lines } from "../model/commands.ts";
import { afterEdits, send } from "../model/edits.ts";
import { checkUnfiltered } from "../model/filters.ts";
import { Patch } from "../model/patch.ts";
import { selection } from "../model/selection.ts";
import { waitFor } from "../model/waiting.ts";
import { alsoOn, editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";

const measures = {
  rows: { name: "height", unit: "points", scale: () => pixelsPerPoint, most: 409 },
  columns: { name: "width", unit: "characters", scale: pixelsPerCharacter, most: 255 },
};
/** Fitting a column looks at this many rows around the top of the window. */
const fittedRows = 1000;

export function selectedLines(lines: Lines): [first: number, last: number] {
  const { top, left, bottom, right } = selection().area;
  return lines === "rows" ? [top, bottom] : [left, right];
}

function command(lines: Lines, verb: string, [first, last] = selectedLines(lines), fields = {}) {
  const start = lines === "rows" ? { row: first } : { column: columnName(first) };
  return onSheet(`${lines}.${verb}`, { ...start, count: last - first + 1, ...fields });
}

export function resize(lines: Lines, span: [number, number], pixels: number, base: Moment) {
  const { name, scale, most } = measures[lines];
  return send([command(lines, "set", span, { [name]: clamp(Math.floor((pixels / scale()) * 100) / 100, 1, most) })], base);
}

/** Rows without a height fit by themselves. Columns are measured. */
export async function fit(lines: Lines, [first, last] = selectedLines(lines)) {
  if (lines === "rows") return send([command(lines, "set", [first, last], { height: null })]);
  const { name: sheet } = book.sheet;
  const area = usedPart({
    top: Math.max(1, down.window()[0] - fittedRows / 2),
    left: first,
    bottom: down.window()[0] + fittedRows / 2,
    right: last,
  });
  const base = moment();
  const patch = await waitFor(
    "measure the columns",
    afterEdits(() => Patch.read(sheet, area)),
  );
  const widest = new Map<number, number>();
  for (const { text, style, column, row } of patch.cells.values()) {
    if (!text || book.merges.some((merge) => merge.top === row && merge.left === column && merge.right > column)) continue;
    const pixels = Math.max(...text.split("\n").map((line) => textWidth(line, style)));
    widest.set(column, Math.max(widest.get(column) ?? 0, pixels));
  }
  const width = (pixels: number) => clamp(Math.ceil((pixels + 2 * padding) / pixelsPerCharacter()), 3, 100);
  const commands = [...widest].map(([column, pixels]) => ({
    ...command(lines, "set", [column, column], { width: width(pixels) }),
    sheet,
  }));
  return commands.length > 0 && send(commands, base);
}

function askForSize(lines: Lines) {
  const { name, unit, scale, most } = measures[lines];
  const [span, sheet] = [selectedLines(lines), book.sheet.name];
  const value = Math.round((book[lines].size(span[0]) / scale()) * 10) / 10;
  return askToEdit(
    lines === "rows" ? "Row height" : "Column width",
    fieldsOf({
      size: {
        label: `In ${unit}, or empty for the usual`,
        type: "number",
        value,
        attributes: { min: 1, max: most, step: "any" },
      },
    }),
    "Apply",
    ({ size }) => [command(lines, "set", span, { sheet, [name]: size ? Number(size) : null })],
  );
}

/** Shows the hidden lines in the selection, and those right beside it. */
function unhide(lines: Lines) {
  const [first, last] = selectedLines(lines);
  const hidden = book.sheet[lines].filter((run) => run.hidden && !run.filtered && run.last >= first - 1 && run.first <= last + 1);
  return hidden.length > 0 && send(hidden.map((run) => command(lines, "set", [run.first, run.last], { hidden: false })));
}

function insertAfter(lines: Lines) {
  const [first, last] = selectedLines(lines);
  return send([command(lines, "insert", [last + 1, 2 * last - first + 1])]);
}

function remove(lines: Lines) {
  if (lines === "rows") checkUnfiltered(selection().area);
  return send([command(lines, "delete")]);
}

function actionsFor(lines: Lines) {
  const rows = lines === "rows";
  const enabled = () => !(rows ? wholeColumns : wholeRows)(selection().area);
  const icon = rows ? BetweenHorizontalStart : BetweenVerticalStart;
  return {
    before: editing(rows ? "Insert rows above" : "Insert columns left", () => send([command(lines, "insert")]), {
      icon,
      enabled,
    }),
    after: editing(rows ? "Insert rows below" : "Insert columns right", () => insertAfter(lines), { enabled }),
    remove: editing(`Delete ${lines}`, () => remove(lines), { icon: Trash2, enabled }),
    sizing: [
      editing(rows ? "Row height…" : "Column width…", () => askForSize(lines)),
      editing(`Fit ${lines} to content`, () => fit(lines)),
      editing(`Hide ${lines}`, () => enabled() && send([command(lines, "set", undefined, { hidden: true })]), {
        icon: EyeOff,
        enabled,
      }),
      editing(`Show hidden ${lines}`, () => unhide(lines)),
    ],
  };
}

export const lineActions = { rows: actionsFor("rows"), columns: actionsFor("columns") };

const selected = () => lineActions[wholeColumns(selection().area) ? "columns" : "rows"];
alsoOn("Mod-Alt-=", { label: "Insert", run: () => selected().before.run() });
alsoOn("Mod-Alt--", { label: "Delete", run: () => selected().remove.run() });

const setView = (view: object) => send([onSheet("sheet.set", { view })]);

function freezing(label: string, counts: () => { frozen_rows?: number; frozen_columns?: number }) {
  return editing(label, () => setView(counts()));
}

const hasGridLines = () => !book.sheet.view?.hide_grid_lines;

export const viewActions: MenuItem[] = [
  freezing("Freeze first row", () => ({ frozen_rows: 1 })),
  freezing("Freeze first column", () => ({ frozen_columns: 1 })),
  freezing("Freeze above and left of this cell", () => {
    const { row, column } = selection().active;
    return { frozen_rows: row - 1, frozen_columns: column - 1 };
  }),
  freezing("Unfreeze", () => ({ frozen_rows: 0, frozen_columns: 0 })),
  "-",
  editing("Grid lines", () => setView({ hide_grid_lines: hasGridLines() }), { active: hasGridLines }),
];
