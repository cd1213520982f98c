/** Hands each key to the open entry, to an action or to the selection. */

import { cancelCopy } from "./clipboard/clipboard.ts";
import { barField, cellField, edit, entry, focusGrid } from "./entry/entry.ts";
import { nameBox } from "./entry/fields.ts";
import { holdKey } from "./entry/held.ts";
import { entryKey, moveOn } from "./entry/keys.ts";
import { navigate } from "./grid/navigation.ts";
import { beneath } from "./grid/view.ts";
import { showMessage } from "./kit.ts";
import { book } from "./model/book.ts";
import { complain, readOnly } from "./model/edits.ts";
import { caughtUp } from "./model/loader.ts";
import { acceptPlace, cellArea, selection } from "./model/selection.ts";
import { isWaiting, waitFor } from "./model/waiting.ts";
import { actionFor, alsoOn, viewing } from "./tools/action.ts";
import { find } from "./tools/find.ts";
import { openContextMenu, toolbar } from "./tools/menus.ts";
import { notice } from "./tools/notice.ts";
import { print } from "./tools/print.ts";
import { refusedList } from "./tools/refused.ts";
import { bottomBar, sheetKeys } from "./tools/tabs.ts";

/** The key code of a key that an input method has taken. Safari sends it after the composition has ended. */
const composing = 229;
const moving = /^(Enter|Tab|Arrow.*|Home|End|Page.*)$/;
const editing = /^(Escape|Backspace|Delete|F2|F4|F10)$/;
const endingText = /^(Enter|Tab|Arrow.*|Page.*|Escape|F2|F4)$/;

alsoOn(
  "F5",
  viewing("Go to", () => nameBox.focus(), { shortcut: "Mod-g" }),
);

export function listenToKeys(): void {
  for (const field of [cellField, barField]) field.addEventListener("keydown", onFieldKey);
  addEventListener("keydown", onAnyKey);
}

function onFieldKey(event: KeyboardEvent): void {
  if (event.isComposing || event.keyCode === composing) return;
  // Without the sheet's merges and hidden lines, a key could lead to another cell than it will.
  if (book.sheet.awaited && !isWaiting() && moving.test(event.key) && !actionFor(event)) {
    waitFor("load the sheet", caughtUp()).catch(complain);
  }
  if (isWaiting() ? waitingKey(event) : handleKey(event)) event.preventDefault();
}

function handleKey(event: KeyboardEvent): boolean {
  const now = entry();
  if (!now) return gridKey(event);
  const action = actionFor(event);
  if (!action || !sheetKeys.includes(action)) return entryKey(event, now);
  action.run();
  return true;
}

/** Text that is typed during a wait gathers in the field, with the field's own keys, until a key ends it. */
function waitingKey(event: KeyboardEvent): boolean {
  const isOurs = cellField.value
    ? endingText.test(event.key)
    : moving.test(event.key) || editing.test(event.key) || actionFor(event);
  if (isOurs) holdKey(event, handleKey);
  return Boolean(isOurs);
}

function gridKey(event: KeyboardEvent): boolean {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const action = actionFor(event);
  if (action) action.run();
  else if (key === "Enter" || key === "Tab") moveOn(key, shiftKey);
  else if (key === "F2") edit();
  else if (key === "F10" && shiftKey) openContextMenu(beneath(cellArea(selection().active)));
  else if (key === "Escape") {
    cancelCopy();
    acceptPlace();
    focusGrid();
  } else if (key.length === 1 && !ctrlKey && !metaKey && !book.writable) showMessage(readOnly);
  else return navigate(event);
  return true;
}

/** The parts of the screen that F6 goes round, after the grid. */
const parts = [
  { element: notice, focus: () => notice.querySelector("button")?.focus(), isShown: isWaiting },
  { element: refusedList, focus: () => refusedList.querySelector("button")?.focus(), isShown: () => !refusedList.hidden },
  { element: bottomBar, focus: () => bottomBar.querySelector<HTMLElement>("[aria-selected=true]")?.focus() },
  { element: toolbar.element, focus: toolbar.focus },
];

/** Tab moves between cells, so F6 is the way out of the grid. */
function onAnyKey(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  const action = actionFor(event);
  const shown = parts.filter(({ isShown }) => isShown?.() ?? true);
  const stop = shown.findIndex(({ element }) => element.contains(document.activeElement)) + 1;
  const stops = [focusGrid, ...shown.map(({ focus }) => focus)];
  if (event.key === "F6") stops.at((stop + (event.shiftKey ? -1 : 1)) % stops.length)?.();
  else if (event.key === "Escape" && stop > 0) focusGrid();
  else if (action === find || action === print) action.run();
  else return;
  event.preventDefault();
}
