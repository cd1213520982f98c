/** Keys and text that come during a wait. They are played back, in order, to where they would have gone at once. */

import { book } from "../model/book.ts";
import { type Moment, moment, movedByOthers } from "../model/changes.ts";
import { keepSoon, unplaced } from "../model/draft.ts";
import { followFormula } from "../model/formula.ts";
import { showRefusal } from "../model/refusals.ts";
import { giveUp, goOn, held, hold, inOrder, isWaiting, newId, typing, waitFor } from "../model/waiting.ts";
import { barField, cellField, entry, field, focusGrid, isComposing, publish, splice } from "./entry.ts";

/** When the person began to type what is in the field. */
let typedAt: Moment | undefined;
/** How far the caret of an open entry was from its end. */
let caretFromEnd = 0;
let focusedAtAnswer: Element | null = null;

cellField.addEventListener("input", () => (typedAt = isWaiting() ? (typedAt ?? moment()) : undefined));
cellField.addEventListener("compositionend", () => setTimeout(goOn));

typing.isComposing = isComposing;
typing.answered = () => (focusedAtAnswer = document.activeElement);

typing.pause = () => {
  caretFromEnd = entry() ? field().value.length - field().selectionStart : 0;
  if (document.activeElement === barField) focusGrid();
  cellField.value = "";
};

typing.hold = () => {
  const text = cellField.value;
  cellField.value = "";
  if (text) hold(text, () => typeText(text), text, typedAt);
  typedAt = undefined;
  publish();
};

// Their cells were never known.
typing.giveBack = () => {
  if (isWaiting()) typing.hold();
  for (const { text } of held.splice(0)) if (text) giveBack(text);
};

typing.resume = () => {
  publish();
  const caret = cellField.value.length - caretFromEnd;
  if (document.activeElement === cellField) cellField.setSelectionRange(caret, caret);
};

/** The dialog, menu or other field to which the answer, or a key that was played back, has taken the focus. */
function newFocus(): Element | undefined {
  const focused = document.activeElement;
  return focused && ![focusedAtAnswer, cellField, barField, document.body].includes(focused) ? focused : undefined;
}

export function typeText(text: string): void {
  const other = newFocus();
  const isField = other instanceof HTMLInputElement || other instanceof HTMLTextAreaElement;
  if (!other) splice(field().selectionStart, field().selectionEnd, asItReadsNow(text));
  else if (!isField || other.selectionStart === null) giveBack(text);
  else {
    other.setRangeText(text, other.selectionStart, other.selectionEnd ?? other.selectionStart, "end");
    other.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** The references in a formula, or in more of an open one, mean the cells that were there when it was typed. */
function asItReadsNow(text: string): string {
  const { sheet = book.sheet.name, text: before = "" } = entry() ?? {};
  const sign = before.startsWith("=") ? "=" : "";
  return followFormula(sign + text, movedByOthers(), sheet, sheet).slice(sign.length);
}

function giveBack(text: string): void {
  showRefusal(unplaced(newId(), text));
  keepSoon();
}

const labels: Record<string, string> = { Enter: "↵", Tab: "⇥", ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

/** `handle` reports whether the key had a meaning beyond a text field's own. */
export function holdKey(event: KeyboardEvent, handle: (event: KeyboardEvent) => boolean): void {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  inOrder(`${ctrlKey || metaKey ? "Ctrl+" : ""}${labels[key] ?? key}`, () => {
    const other = newFocus();
    const dialog = other?.closest("dialog");
    if (dialog) pressIn(dialog, key);
    else if (other) other.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey, metaKey, bubbles: true }));
    else if (!handle(event) && entry()) editText(key);
  });
}

/** The browser acts on no key that is played back. After any but these two, it is unknown where the rest would go. */
function pressIn(dialog: HTMLDialogElement, key: string): void {
  if (key === "Escape") dialog.close();
  else if (key === "Enter") {
    dialog.querySelector<HTMLElement>("[type=submit]")?.click();
    // A dialog closes just after its button's click.
    void waitFor("close the dialog", Promise.resolve());
  } else typing.giveBack();
}

/** A key that is played back does nothing to a field by itself. */
function editText(key: string): void {
  const { value, selectionStart: caret } = field();
  const before = caret - ([...value.slice(0, caret)].at(-1)?.length ?? 0);
  const after = caret + ([...value.slice(caret)][0]?.length ?? 0);
  const to = { ArrowLeft: before, ArrowRight: after, Home: 0, End: value.length }[key];
  if (key === "Backspace") splice(before, caret, "");
  else if (key === "Delete") splice(caret, after, "");
  else if (to !== undefined) field().setSelectionRange(to, to);
}

export function stopWaiting(): void {
  giveUp();
  focusGrid();
}
