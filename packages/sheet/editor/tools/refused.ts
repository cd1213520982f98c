/** The list of edits that were not made, where the person settles them one by one or all at once. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { edit as editCell, focusGrid } from "../entry/entry.ts";
import { fill, h } from "../kit.ts";
import { between, cellName, first, size } from "../model/address.ts";
import { book } from "../model/book.ts";
import { cellOn } from "../model/cells.ts";
import { cellsOf, inputsOf, isEntry } from "../model/commands.ts";
import { contentOf } from "../model/describe.ts";
import { keepSoon } from "../model/draft.ts";
import { attempt } from "../model/edits.ts";
import type { Pending } from "../model/pending.ts";
import { meet, placeName } from "../model/place.ts";
import { dismiss, listedRefusals, placeOfRefusal, refusals, reopeners } from "../model/refusals.ts";
import { selection } from "../model/selection.ts";
import { editing, viewing } from "./action.ts";
import { goTo } from "./names.ts";

const mostShown = 200;
const heading = h("h2", { role: "status" });
const allButtons = h("span", { class: "buttons" });
const list = h("ul");
export const refusedList = h(
  "section",
  { class: "refused-list", "aria-label": "Not saved", hidden: true },
  h("header", {}, heading, allButtons),
  list,
);

function settle(edit: Pending, commands: Operation[] = []): void {
  if (!refusals.includes(edit)) return;
  dismiss(edit);
  if (commands.length > 0) void attempt(commands, undefined, "");
  keepSoon();
}

const canKeep = (edit: Pending) => edit.clashes !== undefined && edit.commands !== undefined;
const keepMine = (edit: Pending) => settle(edit, edit.commands);
const takeTheirs = (edit: Pending) => settle(edit, book.writable ? restOf(edit) : []);

/** What is left of a paste when the other person's cells stand. */
function restOf({ commands: [command] = [], clashes = [] }: Pending): Operation[] {
  if (command?.kind !== "range.set" || clashes.length === 0) return [];
  const { sheet, area } = cellsOf(command);
  const isTheirs = (row: number, column: number) =>
    clashes.some((clash) => meet(clash, { sheet, area: between({ row, column }) }));
  const inputs = inputsOf(command).map((row, down) =>
    row.map((input, across) => (isTheirs(area.top + down, area.left + across) ? null : input)),
  );
  return inputs.some((row) => row.some((input) => input !== null)) ? [{ ...command, inputs }] : [];
}

function enterHere(edit: Pending, command: Operation): void {
  settle(edit, [{ ...command, sheet: book.sheet.name, cell: cellName(selection().active) }]);
}

function show(edit: Pending): void {
  const place = placeOfRefusal(edit);
  if (place) goTo(place.sheet, place.area);
}

function reopen(edit: Pending): void {
  show(edit);
  editCell();
}

function choice(label: string, run: () => void, action = editing): HTMLElement {
  const { run: inTurn } = action(label, run);
  const onclick = () => {
    focusGrid();
    inTurn();
  };
  return h("button", { type: "button", disabled: action === editing && !book.writable, onclick }, label);
}

function choicesFor(edit: Pending): HTMLElement[] {
  const command = edit.commands?.[0] ?? edit.last;
  if (canKeep(edit)) return [choice("Keep mine", () => keepMine(edit)), choice("Take theirs", () => takeTheirs(edit), viewing)];
  const discard = choice("Discard", () => settle(edit), viewing);
  const reopenDialog = reopeners.get(edit);
  if (reopenDialog) return [choice("Edit", reopenDialog), discard];
  if (edit.commands?.[0]?.kind === "cell.set") return [choice("Edit", () => reopen(edit)), discard];
  return command && isEntry(command)
    ? [choice("Enter in the selected cell", () => enterHere(edit, command)), discard]
    : [discard];
}

function theirsIn({ clashes: [clash] = [] }: Pending): string | undefined {
  const cell = clash && size(clash.area) === 1 ? cellOn(clash.sheet, first(clash.area)) : undefined;
  return cell && (cell.input || "(empty)");
}

function wordsFor(edit: Pending) {
  const command = edit.commands?.[0] ?? edit.last;
  const place = placeOfRefusal(edit);
  return { address: place && placeName(place), mine: command ? contentOf(command) : edit.text, theirs: theirsIn(edit) };
}

function item(edit: Pending): HTMLElement {
  const { address, mine = "", theirs } = wordsFor(edit);
  const value = (text: string) => h("q", {}, text.length > mostShown ? `${text.slice(0, mostShown)}…` : text);
  return h(
    "li",
    {},
    address && choice(address, () => show(edit), viewing),
    h(
      "span",
      { class: "words" },
      "Yours: ",
      value(mine),
      theirs && [" Theirs: ", value(theirs)],
      " ",
      h("small", {}, edit.problem),
    ),
    h("span", { class: "buttons" }, choicesFor(edit)),
  );
}

function choicesForAll(): HTMLElement[] {
  const clashing = refusals.filter(canKeep);
  const others = refusals.filter((edit) => !canKeep(edit));
  const forEach = (edits: Pending[], act: (edit: Pending) => void) => () => {
    for (const edit of edits) act(edit);
  };
  const both = [
    choice("Keep all of mine", forEach(clashing, keepMine)),
    choice("Take all of theirs", forEach(clashing, takeTheirs), viewing),
  ];
  const discard = choice(clashing.length > 0 ? "Discard the others" : "Discard all", forEach(others, settle), viewing);
  return [...(clashing.length > 1 ? both : []), ...(others.length > 1 ? [discard] : [])];
}

let drawnFrom = "";
let drawnAt = "";

export function drawRefused(): void {
  const listed = listedRefusals();
  const at = [book.revision, book.writable, refusals.length, refusals.at(-1)?.id].join();
  if (at === drawnAt) return;
  drawnAt = at;
  // Drawing again would take the focus from its buttons.
  const from = JSON.stringify([book.writable, refusals.map(({ id }) => id), listed.map(wordsFor)]);
  if (from === drawnFrom) return;
  drawnFrom = from;
  refusedList.hidden = refusals.length === 0;
  heading.textContent = refusals.length === 1 ? "1 change is not saved" : `${refusals.length} changes are not saved`;
  fill(allButtons, choicesForAll());
  fill(list, listed.map(item), refusals.length > listed.length && h("li", {}, `and ${refusals.length - listed.length} more`));
}
