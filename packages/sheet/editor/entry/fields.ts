/** Shows the name box, the formula bar and the field over the active cell. */

import { Check, X } from "lucide";
import { fontOf } from "../grid/look.ts";
import { textWidth } from "../grid/measure.ts";
import { across, down, rectangleOf } from "../grid/view.ts";
import { h, iconButton } from "../kit.ts";
import { areaName, cellName, clamp, height, width } from "../model/address.ts";
import { book } from "../model/book.ts";
import { cellAt, inputAt } from "../model/cells.ts";
import { complain } from "../model/edits.ts";
import { cellArea, isOneCell, selection } from "../model/selection.ts";
import { inOrder, isWaiting } from "../model/waiting.ts";
import { goToOrName } from "../tools/names.ts";
import { accept, barField, cellField, close, entry, focusGrid } from "./entry.ts";

export const nameBox = h("input", {
  class: "name-box",
  "aria-label": "Cell",
  autocomplete: "off",
  spellcheck: "false",
  onfocus: () => {
    accept();
    nameBox.focus();
    drawName();
    nameBox.select();
  },
  onkeydown: (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    const address = nameBox.value.trim();
    focusGrid();
    if (event.key === "Enter") inOrder(address, () => void goToOrName(address).catch(complain));
    drawName();
  },
  onblur: () => drawName(),
});

const symbol = h("span", { class: "symbol", "aria-hidden": "true" }, "fx");
const buttons = h(
  "span",
  { class: "entry-buttons" },
  iconButton({ label: "Cancel entry", icon: X, shortcut: "Esc" }, () => inOrder("Esc", close)),
  iconButton({ label: "Accept entry", icon: Check, shortcut: "Enter" }, () => inOrder("↵", accept)),
);
export const formulaBar = h("div", { class: "formula-bar" }, nameBox, symbol, barField, buttons);

function drawName(): void {
  const now = selection();
  nameBox.value = isOneCell(now) ? cellName(now.active) : areaName(now.area);
  nameBox.title = `${height(now.area)} × ${width(now.area)}`;
}

export function drawFields(): void {
  const now = entry();
  const cell = cellAt(selection().active);
  if (document.activeElement !== nameBox) drawName();
  const typed = (cell?.layer === undefined ? cell?.input : inputAt(selection().active)) ?? "";
  const input = cell?.array === "fixed" ? `{${typed}}` : typed;
  if (!now && barField.value !== input) barField.value = input;
  barField.placeholder = !now && cell?.anchor ? `Part of the result of ${cell.anchor}` : "";
  barField.readOnly = cellField.readOnly = !book.writable;
  buttons.hidden = !now;
  placeCellField();
}

function placeCellField(): void {
  const now = entry();
  const point = now?.point ?? selection().active;
  const shown = now?.sheet === book.sheet.name && !isWaiting();
  const cell = rectangleOf(cellArea(point));
  const style = (!now?.text.startsWith("=") && cellAt(point)?.style) || book.workbook.default_style;
  const lines = now && shown ? now.text.slice(0, 2000).split("\n") : [];
  const widest = Math.max(cell.width + 2, 40, ...lines.map((line) => textWidth(line, style) + 24));
  // The field stays inside the window, or the browser would scroll to its caret.
  const left = clamp(cell.left - 1, 0, across.length - Math.min(widest, 240));
  const top = clamp(cell.top - 1, 0, down.length - 26);
  cellField.classList.toggle("open", shown);
  Object.assign(cellField.style, {
    font: fontOf(style),
    left: `${left}px`,
    top: `${top}px`,
    width: `${Math.min(widest, across.length - left)}px`,
    height: `${clamp(cell.height + 1, 25, down.length - top)}px`,
  });
  if (shown && cellField.scrollHeight > cellField.clientHeight) {
    cellField.style.height = `${Math.min(cellField.scrollHeight + 4, down.length - top)}px`;
  }
}
