/** Keys and text that come during a wait. They are played back, in order, to where they would have gone at once. */
import { keepSoon, unplaced } from "../model/draft.ts";
import { showRefusal } from "../model/refusals.ts";
import { giveUp, goOn, hold, inOrder, newId, typing } from "../model/waiting.ts";
import { barField, cellField, entry, field, focusGrid, publish, splice } from "./entry.ts";

let composing = false;
/** How far the caret of an open entry was from its end. */
let caretFromEnd = 0;
let focusedAtAnswer: Element | null = null;

cellField.addEventListener("compositionstart", () => (composing = true));
cellField.addEventListener("compositionend", () => {
  composing = false;
  setTimeout(goOn);
});

typing.isComposing = () => composing;
typing.answered = () => (focusedAtAnswer = document.activeElement);

typing.pause = () => {
  caretFromEnd = entry() ? field().value.length - field().selectionStart : 0;
  if (document.activeElement === barField) focusGrid();
  cellField.value = "";
};

typing.hold = () => {
  const text = cellField.value;
  cellField.value = "";
  if (text) hold(text, () => typeText(text), text);
  publish();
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
  if (!other) splice(field().selectionStart, field().selectionEnd, text);
  else if (!isField || other.selectionStart === null) giveBack(text);
  else {
    other.setRangeText(text, other.selectionStart, other.selectionEnd ?? other.selectionStart, "end");
    other.dispatchEvent(new Event("input", { bubbles: true }));
  }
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
    if (other) other.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey, metaKey, bubbles: true }));
    else if (!handle(event) && entry()) editText(key);
  });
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

/** What was typed meanwhile is given back, since its cells were never known. */
export function stopWaiting(): void {
  for (const { text } of giveUp()) if (text) giveBack(text);
  focusGrid();
}
