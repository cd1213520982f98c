/** Typing into a cell. The field over the active cell keeps the focus even between entries, so that an input method can start in it. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { reveal } from "../grid/view.ts";
import { h, showMessage } from "../kit.ts";
import { areaName, between, cellName, first, type Point } from "../model/address.ts";
import { withStrays } from "../model/astray.ts";
import { book } from "../model/book.ts";
import { cellAt, inputAt } from "../model/cells.ts";
import { changeSince, type Moment, moment, movedOn, onChange } from "../model/changes.ts";
import { describe } from "../model/describe.ts";
import { setTyping, unplaced } from "../model/draft.ts";
import { attempt, complain, readOnly } from "../model/edits.ts";
import { closed, followFormula } from "../model/formula.ts";
import { redraw } from "../model/frame.ts";
import { caughtUp } from "../model/loader.ts";
import { checkWrites, type Pending, refuse } from "../model/pending.ts";
import { intact, type Mapping, sheetAfter, unmoved } from "../model/place.ts";
import { dismiss, refusalAt } from "../model/refusals.ts";
import { onVanish, showSheet } from "../model/screen.ts";
import { cellArea, followSelection, lossOfPlace, type Selection, selection } from "../model/selection.ts";
import { settled } from "../model/sender.ts";
import { afterWait, isWaiting, newId, waitFor } from "../model/waiting.ts";

export interface Entry {
  id: string;
  sheet: string;
  point: Point;
  text: string;
  /** What others write in the cell after this clashes with the entry. */
  began: Moment;
  /** What the cell held, when the entry began from that. */
  original?: string;
  /** Arrow keys move the caret, where otherwise they leave the cell. */
  caretKeys: boolean;
  /** The reference that a click or an arrow key has just put in, and that the next one replaces. */
  pointing?: { start: number; end: number; cells: Selection };
  /** Why the engine turned it down before. */
  problem?: string;
  /** Why it no longer has a cell. */
  loss?: string;
}

const plain = { rows: 1, spellcheck: "false", autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
export const cellField = h("textarea", { class: "cell-field", "aria-label": "Cell contents", ...plain });
export const barField = h("textarea", { class: "bar-field", "aria-label": "Formula", ...plain });

const touchScreen = matchMedia("(pointer: coarse)");
let open: Entry | undefined;

export const entry = () => open;
export const field = () => (document.activeElement === barField ? barField : cellField);

export function focusGrid(): void {
  // A phone shows its keyboard only for an entry.
  cellField.inputMode = !open && touchScreen.matches ? "none" : "text";
  cellField.focus({ preventScroll: true });
}

for (const each of [cellField, barField]) each.addEventListener("input", () => (isWaiting() ? publish() : typed(each)));

/** While an input method composes, a change to the field would double its text. These wait for its end. */
let afterComposing: (() => void)[] | undefined;
export const isComposing = () => afterComposing !== undefined;

for (const each of [cellField, barField]) {
  each.addEventListener("compositionstart", () => (afterComposing = []));
  each.addEventListener("compositionend", () => {
    const due = afterComposing ?? [];
    afterComposing = undefined;
    if (due.length > 0 && open && !isWaiting()) typed(each);
    for (const change of due) change();
  });
}

cellField.addEventListener("compositionstart", () => isWaiting() || open || begin(""));
barField.addEventListener("focus", () => {
  if (isWaiting()) focusGrid();
  else if (open) open.caretKeys = true;
  else if (book.writable && !beginFromCell()) editWhenLoaded();
});

function typed(source: HTMLTextAreaElement): void {
  const now = open ?? begin(source.value);
  Object.assign(now, { text: source.value, pointing: undefined, problem: undefined });
  publish();
}

function begin(text: string, original?: string): Entry {
  // Someone may have merged cells over the selection.
  const point = first(cellArea(selection().active));
  const caretKeys = original !== undefined;
  const sheet = book.sheet.name;
  const began = withStrays(moment(), [{ sheet, area: between(point) }]);
  open = { id: newId(), sheet, point, text, original, began, caretKeys, loss: lossOfPlace() };
  reveal(point);
  return open;
}

/** Starts from the person's entry that the engine turned down there, or else from what the cell holds. */
function beginFromCell(): boolean {
  const { active } = selection();
  const refused = refusalAt(book.sheet.name, active);
  const input = inputAt(active);
  if (refused && !refused.clashes) {
    Object.assign(begin(String(refused.commands?.[0]?.input)), { caretKeys: true, problem: refused.problem });
  } else if (input !== undefined) begin(input, input);
  publish();
  return open !== undefined;
}

function editWhenLoaded(): void {
  focusGrid();
  const retry = () => (beginFromCell() ? focusAtEnd() : showMessage("This cell has not loaded yet."));
  waitFor("load the cell", settled().then(caughtUp)).then(() => afterWait(retry), complain);
}

/** Opens the active cell with what it holds or, if given, with some text. */
export function edit(text?: string, began?: Moment): void {
  if (!book.writable) showMessage(readOnly);
  else if (text !== undefined) Object.assign(begin(text), began && { began });
  else if (!beginFromCell()) editWhenLoaded();
  publish();
  focusAtEnd();
}

function focusAtEnd(): void {
  // A phone's keyboard appears only when the focus arrives.
  if (touchScreen.matches) cellField.blur();
  focusGrid();
  cellField.setSelectionRange(cellField.value.length, cellField.value.length);
}

/** Replaces part of the entry's text, and leaves the caret after it. */
export function splice(start: number, end: number, text: string): void {
  field().setRangeText(text, start, end, "end");
  typed(field());
}

/** Shows the entry in both fields, and has the host keep it. During a wait, the cell's field has what is typed meanwhile. */
export function publish(): void {
  const text = open?.text ?? "";
  if (!isWaiting() && cellField.value !== text) cellField.value = text;
  if (open && barField.value !== text) barField.value = text;
  const waiting = isWaiting() && cellField.value ? [unplaced(newId(), cellField.value)] : [];
  setTyping([...(open && open.text !== open.original ? [asKept(open)] : []), ...waiting]);
  redraw();
}

function asKept(now: Entry): Pending {
  const command = setCell(now, now.text);
  const kept: Pending = { id: now.id, text: describe([command]), commands: [command] };
  checkWrites(kept, changeSince(now.began).written);
  if (now.loss) refuse(Object.assign(kept, { commands: undefined, last: command }), now.loss);
  return kept;
}

function setCell({ sheet, point }: Entry, input: string): Operation {
  return { kind: "cell.set", sheet, cell: cellName(point), input };
}

/** Enters the text in its cell, in every selected cell, or as one array over them. */
export function accept(scope: "cell" | "selection" | "array" = "cell"): void {
  const done = open;
  if (!done || !book.writable || isWaiting()) return;
  close();
  if (done.text === done.original && scope === "cell") return;
  const { sheet, point } = done;
  const text = cellAt(point)?.style.number_format === "@" ? done.text : closed(done.text);
  const range = areaName(selection().area);
  const commands = scope === "array" ? [{ kind: "range.array", sheet, range, input: text }] : [setCell(done, text)];
  if (scope === "selection") commands.push({ kind: "range.fill", sheet, source: cellName(point), range, visible_only: true });
  const replaced = done.loss ? undefined : refusalAt(sheet, point);
  if (replaced) dismiss(replaced);
  void attempt(commands, movedOn(done.began), done.loss ?? "");
}

/** Closes the entry without entering it. */
export function close(): void {
  if (open) showSheet(open.sheet);
  open = undefined;
  publish();
  focusGrid();
}

onChange(({ mapping, by }) => {
  if (open && mapping !== unmoved) followEntry(open, mapping, by);
  if (open) publish();
});

function followEntry(now: Entry, mapping: Mapping, by: string): void {
  const { sheet, point } = now;
  const place = intact({ sheet, area: between(point) }, mapping);
  if (!place) now.loss ??= `${by} deleted the cell that you were typing in.`;
  now.sheet = place?.sheet ?? sheetAfter(sheet, mapping) ?? sheet;
  now.point = place ? first(place.area) : point;

  const arrival = now.sheet;
  const change = () => followText(now, mapping, (text) => followFormula(text, mapping, sheet, arrival));
  if (afterComposing && !isWaiting()) afterComposing.push(change);
  else change();
}

function followText(now: Entry, mapping: Mapping, follow: (text: string) => string): void {
  const { text: typedText, pointing } = now;
  const position = (index: number) => follow(typedText.slice(0, index)).length;
  const [start, end] = [position(field().selectionStart), position(field().selectionEnd)];
  now.text = follow(typedText);
  now.original &&= follow(now.original);
  const cells = pointing && followSelection(pointing.cells, book.sheet.name, mapping);
  now.pointing = pointing && cells && { start: position(pointing.start), end: position(pointing.end), cells };
  if (now.text === typedText || isWaiting()) return;
  publish();
  field().setSelectionRange(start, end);
}

onVanish((successor) => {
  if (!open || book.workbook.sheets.some(({ name, visibility }) => name === open?.sheet && !visibility)) return;
  Object.assign(open, { sheet: successor, point: selection().active, loss: open.loss ?? lossOfPlace() });
  publish();
});
