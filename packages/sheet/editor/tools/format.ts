/** Fonts, colours, borders, alignment and merges. */
import * as icons from "lucide";
import { rgb, sides } from "../grid/look.ts";
import { fieldsOf, type MenuItem } from "../kit.ts";
import { overlaps } from "../model/address.ts";
import type { Style } from "../model/answers.ts";
import { book } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { send } from "../model/edits.ts";
import { isOneCell, selection, target } from "../model/selection.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";

export const activeStyle = (): Style => cellAt(selection().active)?.style ?? book.workbook.default_style;
export const styling = (style: object, { on } = target()) => ({ kind: "range.style", ...on, style, visible_only: true });
export const restyle = (style: object) => send([styling(style)]);

function fontToggle(label: string, name: "bold" | "italic" | "strike" | "underline", icon: icons.IconNode, shortcut: string) {
  const active = () => Boolean(activeStyle().font?.[name]);
  const [on, off] = name === "underline" ? ["single", null] : [true, false];
  return editing(label, () => restyle({ font: { [name]: active() ? off : on } }), { icon, shortcut, active });
}

export const fontToggles = [
  fontToggle("Bold", "bold", icons.Bold, "Mod-b"),
  fontToggle("Italic", "italic", icons.Italic, "Mod-i"),
  fontToggle("Underline", "underline", icons.Underline, "Mod-u"),
  fontToggle("Strikethrough", "strike", icons.Strikethrough, "Mod-5"),
];

const paint = (style: object) => editing("Colour", () => restyle(style)).run();

export const colors = {
  text: { value: () => rgb(activeStyle().font?.color) ?? null, choose: (color: string | null) => paint({ font: { color } }) },
  fill: {
    value: () => rgb(activeStyle().fill?.color) ?? null,
    choose: (color: string | null) => paint({ fill: color && { color } }),
  },
};

function aligning(label: string, axis: "horizontal" | "vertical", value: string, icon: icons.IconNode) {
  const active = () => activeStyle().alignment?.[axis] === value;
  return editing(label, () => restyle({ alignment: { [axis]: active() ? null : value } }), { icon, active });
}

const indenting = (step: number) =>
  restyle({ alignment: { indent: Math.max(0, (activeStyle().alignment?.indent ?? 0) + step) } });

export const alignments: MenuItem[] = [
  aligning("Left", "horizontal", "left", icons.TextAlignStart),
  aligning("Centre", "horizontal", "center", icons.TextAlignCenter),
  aligning("Right", "horizontal", "right", icons.TextAlignEnd),
  "-",
  aligning("Top", "vertical", "top", icons.ArrowUpToLine),
  aligning("Middle", "vertical", "center", icons.FoldVertical),
  aligning("Bottom", "vertical", "bottom", icons.ArrowDownToLine),
  "-",
  editing("Indent more", () => indenting(1), { icon: icons.ListIndentIncrease }),
  editing("Indent less", () => indenting(-1), { icon: icons.ListIndentDecrease }),
];

const isWrapping = () => activeStyle().alignment?.wrap === true;
export const wrap = editing("Wrap text", () => restyle({ alignment: { wrap: !isWrapping() } }), {
  icon: icons.TextWrap,
  active: isWrapping,
});

const edge = { style: "thin", color: "#000000" };

function borderAlong(side: (typeof sides)[number]) {
  const { area } = selection();
  const opposite = sides[(sides.indexOf(side) + 2) % 4] ?? side;
  return send([styling({ border: { [side]: edge } }, target({ ...area, [opposite]: area[side] }))]);
}

const outline = () => send([{ kind: "range.style", ...target().on, outline: edge }]);

function chooseLine() {
  const { on } = target();
  const styles = ["thin", "medium", "thick", "dashed", "dotted", "double"];
  const inks = Object.entries({ "#000000": "Black", "#b3b3b3": "Grey", "#d32f2f": "Red", "#2e8b45": "Green", "#1f5fbf": "Blue" });
  return askToEdit(
    `Borders of ${on.range}`,
    fieldsOf({
      where: {
        label: "Where",
        options: Object.entries({ outline: "Around the range", all: "Around each cell", bottom: "Under each cell" }),
      },
      style: { label: "Line", options: styles.map((style) => [style, style.replace(/^./, (letter) => letter.toUpperCase())]) },
      color: { label: "Colour", options: inks },
    }),
    "Apply",
    ({ where, ...line }) => {
      const border = Object.fromEntries(sides.filter((side) => where === "all" || side === where).map((side) => [side, line]));
      return [{ kind: "range.style", ...on, ...(where === "outline" ? { outline: line } : { style: { border } }) }];
    },
  );
}

export const borders: MenuItem[] = [
  editing("All borders", () => restyle({ border: Object.fromEntries(sides.map((side) => [side, edge])) }), {
    icon: icons.Grid2x2,
  }),
  editing("Outline", outline, { icon: icons.Square, shortcut: "Mod-Shift-7" }),
  editing("Top border", () => borderAlong("top"), { icon: icons.PanelTop }),
  editing("Bottom border", () => borderAlong("bottom"), { icon: icons.PanelBottom }),
  editing("Left border", () => borderAlong("left"), { icon: icons.PanelLeft }),
  editing("Right border", () => borderAlong("right"), { icon: icons.PanelRight }),
  "-",
  editing("Other lines…", chooseLine),
  editing("No borders", () => restyle({ border: null }), { icon: icons.SquareDashed }),
];

const hasMerges = () => book.merges.some((area) => overlaps(area, selection().area));

export const merge = editing(
  "Merge cells",
  () => send([{ kind: hasMerges() ? "range.unmerge" : "range.merge", ...target().on }]),
  {
    icon: icons.TableCellsMerge,
    active: hasMerges,
    enabled: () => hasMerges() || !isOneCell(selection()),
  },
);

export const clearing = (what: string) => () => send([{ kind: "range.clear", ...target().on, what, visible_only: true }]);
export const clearFormats = editing("Clear formats", clearing("formats"), { icon: icons.RemoveFormatting, shortcut: "Mod-\\" });
