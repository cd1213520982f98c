/** Says what there is to know of the active cell: on a card beside it, and to a screen reader. */

import { entry } from "../entry/entry.ts";
import { beneath, rectangleOf } from "../grid/view.ts";
import { fill, h, place } from "../kit.ts";
import { areaName, cellName, contains } from "../model/address.ts";
import type { Cell, CellDetails } from "../model/answers.ts";
import { book, query } from "../model/book.ts";
import { cellAt, inputAt } from "../model/cells.ts";
import { detailsQuery, latest } from "../model/details.ts";
import { filterButtonAt } from "../model/filters.ts";
import { refusalAt } from "../model/refusals.ts";
import { cellArea, isOneCell, selection } from "../model/selection.ts";
import { activeLink, followLink } from "./attachments.ts";

export const card = h("div", { class: "cell-card", hidden: true, onmousedown: (event) => event.preventDefault() });
export const announcer = h("div", { class: "visually-hidden", id: "active-cell", "aria-live": "polite", "aria-atomic": "true" });

const errors: Record<string, string> = {
  "#DIV/0!": "The formula divides by zero, or by an empty cell.",
  "#N/A": "A value that the formula looks for is not there.",
  "#NAME?": "The formula uses a name or function that is not known.",
  "#NUM!": "The result is not a number that can be calculated.",
  "#REF!": "The formula refers to cells that no longer exist.",
  "#VALUE!": "The formula was given the wrong kind of value, such as text for a number.",
  "#SPILL!": "The result needs more cells, and some of them are not empty.",
};
const detailsFor = latest(() => query<CellDetails>(detailsQuery()));
let drawnFrom = "";

function warningFor({ flag, invalid, value }: Cell, details?: CellDetails): string | undefined {
  const cause = `Sheet cannot calculate ${details?.unsupported ?? "this formula"}.`;
  if (flag === "kept") return `${cause} This is the value from the imported file, and it will not change.`;
  if (flag === "unsupported") return cause;
  if (flag === "uncertain") return "This depends on a formula that Sheet cannot calculate, so it may be out of date.";
  if (invalid) return details?.validation?.error_message ?? "This value is not one that the cell accepts.";
  return value !== null && typeof value === "object" ? errors[value.error] : undefined;
}

export function drawCard(): void {
  const now = selection();
  const name = cellName(now.active);
  const [cell, link] = [cellAt(now.active), activeLink()];
  const worthAsking = cell?.flag || cell?.noted || book.validated.some((area) => contains(area, now.active));
  const details = worthAsking ? detailsFor([book.sheet.name, name, book.version].join()) : undefined;
  const refused = refusalAt(book.sheet.name, now.active);
  const warning = refused ? `Your entry is not saved. ${refused.problem}` : cell && warningFor(cell, details);
  const note = details?.note && (details.note_author ? `${details.note_author}: ${details.note}` : details.note);
  const lines = [warning, note, details?.validation?.prompt].filter((line) => line);
  const address = link?.url ?? link?.location;

  const listed = filterButtonAt(now.active) ? "has a filter" : cell?.listed && "has a list";
  const formula = cell?.input.startsWith("=") && `formula ${inputAt(now.active) ?? cell.input}`;
  const spoken = [!isOneCell(now) && `${areaName(now.area)} selected`, name, cell && (cell.text || "empty"), formula, listed];
  const words = [...spoken, ...lines, address && `link to ${address}`].filter(Boolean).join(", ");
  if (words !== drawnFrom) {
    announcer.textContent = drawnFrom = words;
    const open = address && h("p", {}, h("button", { type: "button", tabindex: -1, onclick: followLink.run }, address));
    fill(
      card,
      lines.map((line) => h("p", {}, line)),
      open,
    );
  }
  const area = cellArea(now.active);
  const { width, height } = rectangleOf(area);
  card.hidden = (lines.length === 0 && !address) || entry() !== undefined || !isOneCell(now) || width < 5 || height < 5;
  const { x, y } = card.hidden ? { x: 0, y: 0 } : beneath(area);
  if (!card.hidden) place(card, { left: x, top: y - height, bottom: y + 4 });
}
