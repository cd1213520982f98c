/** Going to places, and naming them. */

import type { Region } from "../../../../abi/bridge/client.ts";
import { reveal } from "../grid/view.ts";
import { fieldsOf, fill, h, openDialog } from "../kit.ts";
import { type Area, areaName, boxArea, first, parseArea, quoteSheet, size, unquoteSheet } from "../model/address.ts";
import type { Name } from "../model/answers.ts";
import { book, visibleSheets } from "../model/book.ts";
import { movedByOthers } from "../model/changes.ts";
import { askInTurn, send } from "../model/edits.ts";
import { caughtUp } from "../model/loader.ts";
import { spanned } from "../model/place.ts";
import { showSheet } from "../model/screen.ts";
import { acceptPlace, confirmAim, losePlace, select, selectArea, selection } from "../model/selection.ts";
import { settled } from "../model/sender.ts";
import { GivenUp } from "../model/waiting.ts";
import { askToEdit } from "./dialog.ts";

export function goTo(sheet: string, area?: Area): void {
  if (!visibleSheets().some(({ name }) => name === sheet)) throw new Error(`The sheet ${sheet} is hidden.`);
  showSheet(sheet);
  acceptPlace();
  if (!area) return;
  if (size(area) === 1) select(first(area));
  else selectArea(area);
  confirmAim();
  reveal(first(area));
}

/** Goes to cells, a sheet, a table or a defined name. */
export async function goToAddress(address: string): Promise<void> {
  const [, named, range = ""] = /^(?:(.+)!)?([^!]+)$/s.exec(address) ?? [];
  const sheet = named === undefined ? book.sheet.name : unquoteSheet(named);
  const area = parseArea(range);
  const place = area && spanned({ sheet, area }, movedByOthers());
  if (area && !place) return losePlace(`${address} was deleted while the editor waited.`);
  if (place && book.workbook.sheets.some(({ name }) => name === place.sheet)) return goTo(place.sheet, place.area);
  const [region] = (await askInTurn<{ regions: Region[] }>("find the place", () => ({ kind: "regions", address }))).regions;
  const box = region?.box && boxArea(region.box);
  if (region) goTo(region.scope, box && { ...box, top: Math.max(box.top, 1), left: Math.max(box.left, 1) });
}

const selectionFormula = () => `=${quoteSheet(book.sheet.name)}!${areaName(selection().area).replace(/[A-Z]+|\d+/g, "$$$&")}`;
const findName = (text: string) => book.workbook.names?.find(({ name }) => name.toLowerCase() === text.toLowerCase());

/** What the name box does. A word that names nothing yet is offered as a name for the selection. */
export async function goToOrName(text: string): Promise<void> {
  try {
    await goToAddress(text);
  } catch (error) {
    const known = findName(text) || book.workbook.sheets.some(({ name }) => name.toLowerCase() === text.toLowerCase());
    if (error instanceof GivenUp || known || !book.writable || !/^[\p{L}_][\p{L}\d_.]*$/u.test(text)) throw error;
    await askForName({ name: text, formula: selectionFormula() });
  }
}

function askForName({ name, formula, comment }: Name) {
  return askToEdit(
    "Name cells",
    fieldsOf({
      name: { label: "Name", value: name, attributes: { required: true, readonly: Boolean(findName(name)) } },
      formula: { label: "Stands for", value: formula, attributes: { required: true } },
    }),
    "Save",
    (values) => [{ kind: "name.set", name: values.name.trim(), formula: values.formula.replace(/^=?/, "="), comment }],
  );
}

export function manageNames(): HTMLDialogElement {
  const list = h("ul", { class: "items" });
  const act = (label: string, subject: string, run: () => Promise<unknown>) =>
    book.writable &&
    h(
      "button",
      { type: "button", "aria-label": `${label} ${subject}`, onclick: () => run().then(settled).then(caughtUp).then(draw) },
      label,
    );
  const item = (each: Name) =>
    h(
      "li",
      {},
      h("span", {}, h("b", {}, each.name), " ", each.formula),
      act("Edit", each.name, () => askForName(each)),
      act("Delete", each.name, () => send([{ kind: "name.delete", name: each.name }])),
    );
  const draw = () => {
    const names = book.workbook.names?.filter(({ hidden }) => !hidden) ?? [];
    fill(list, names.length > 0 ? names.map(item) : h("li", { class: "muted" }, "This workbook has no names yet."));
  };
  draw();
  const add = act("Add", "a name", () => askForName({ name: "", formula: selectionFormula() }));
  return openDialog("Names", [list, add]);
}
