/** Arranges the actions into the toolbar and the grid's context menu. */
import * as icons from "lucide";
import { clipboardActions, specialPastes } from "../clipboard/clipboard.ts";
import { focusGrid } from "../entry/entry.ts";
import { type Anchor, button, colorPicker, createToolbar, type MenuItem, menuButton, openMenu, select } from "../kit.ts";
import { wholeColumns, wholeRows } from "../model/address.ts";
import { book } from "../model/book.ts";
import { send } from "../model/edits.ts";
import { selection } from "../model/selection.ts";
import { editing, viewing } from "./action.ts";
import { link, note } from "./attachments.ts";
import { clear, fills, redo, time, today, totals, undo } from "./basics.ts";
import { conditionalFormats } from "./conditional.ts";
import { toggleFilter } from "./filter.ts";
import { find } from "./find.ts";
import { activeStyle, alignments, borders, clearFormats, colors, fontToggles, merge, restyle, wrap } from "./format.ts";
import { lineActions, viewActions } from "./lines.ts";
import { manageNames } from "./names.ts";
import { numberButtons, numberFormats } from "./numbers.ts";
import { print } from "./print.ts";
import { settings } from "./settings.ts";
import { sortActions } from "./sort.ts";
import { validation } from "./validation.ts";

const enabled = () => book.writable;
const menu = (label: string, icon: icons.IconNode, items: MenuItem[]) => menuButton({ label, icon, enabled, items: () => items });
const { rows, columns } = lineActions;

function fontChoice(label: string, field: "name" | "size", width: string, options: (string | number)[]) {
  const choose = (value: string) => {
    editing(label, () => restyle({ font: { [field]: field === "size" ? Number(value) : value } })).run();
    focusGrid();
  };
  const value = () => String(activeStyle().font?.[field] ?? "");
  return select({ label, width, enabled, value, choose, options: () => options.map((option) => [`${option}`, `${option}`]) });
}

const isLocked = () => !activeStyle().unlocked;
const more: MenuItem[] = [
  conditionalFormats,
  validation,
  note,
  link,
  viewing("Names…", manageNames, { icon: icons.Tag }),
  "-",
  ...fills,
  today,
  time,
  ...specialPastes,
  "-",
  clearFormats,
  editing("Locked when protected", () => restyle({ unlocked: isLocked() }), { active: isLocked }),
  editing("Recalculate", () => send([{ kind: "workbook.recalculate" }]), { icon: icons.RefreshCw, shortcut: "F9" }),
  settings,
];

export const toolbar = createToolbar("Tools", [
  [button(undo), button(redo)],
  [menu("Number format", icons.Hash, numberFormats), ...numberButtons.map(button)],
  [
    fontChoice("Font", "name", "6.5rem", ["Calibri", "Arial", "Courier New", "Georgia", "Times New Roman", "Verdana"]),
    fontChoice("Font size", "size", "4rem", [8, 9, 10, 11, 12, 14, 16, 18, 24, 36]),
  ],
  [
    ...fontToggles.map(button),
    colorPicker({ label: "Text colour", icon: icons.Baseline, none: "Automatic", enabled, ...colors.text }),
    colorPicker({ label: "Fill colour", icon: icons.PaintBucket, none: "No fill", enabled, ...colors.fill }),
  ],
  [menu("Borders", icons.Grid2x2, borders), menu("Alignment", icons.TextAlignStart, alignments), button(wrap), button(merge)],
  [
    menu("Rows", icons.Rows3, [rows.before, rows.after, rows.remove, "-", ...rows.sizing]),
    menu("Columns", icons.Columns3, [columns.before, columns.after, columns.remove, "-", ...columns.sizing]),
    menu("Freeze", icons.Snowflake, viewActions),
  ],
  [menu("Sort", icons.ArrowDownUp, sortActions), button(toggleFilter), menu("Totals", icons.Sigma, totals)],
  [button(find), button(print), menuButton({ label: "More", icon: icons.Ellipsis, items: () => more })],
]);

export function openContextMenu(anchor: Anchor): void {
  const { area } = selection();
  const lines = wholeColumns(area) ? columns : wholeRows(area) ? rows : undefined;
  const specific: MenuItem[] = lines
    ? [lines.before, lines.after, lines.remove, clear, "-", ...lines.sizing]
    : [rows.before, columns.before, rows.remove, columns.remove, clear, "-", note, link, validation];
  openMenu("Cells", [...clipboardActions, "-", ...specific], anchor);
}
