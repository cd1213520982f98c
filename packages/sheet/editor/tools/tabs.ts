/** The sheets' tabs, and what can be done to a sheet. */

import { Copy, EyeOff, Menu, Pencil, Plus, Trash2 } from "lucide";
import type { Operation } from "../../../../abi/bridge/client.ts";
import { accept, entry, field, focusGrid } from "../entry/entry.ts";
import { canPoint } from "../entry/pointing.ts";
import { type Action, type Anchor, fieldsOf, fill, h, iconButton, type MenuItem, openMenu, showMessage } from "../kit.ts";
import { clamp } from "../model/address.ts";
import { book, onSheet, visibleSheets } from "../model/book.ts";
import { send } from "../model/edits.ts";
import { showSheet } from "../model/screen.ts";
import { acceptPlace } from "../model/selection.ts";
import { afterWait, inOrder, isWaiting } from "../model/waiting.ts";
import { alsoOn, editing, viewing } from "./action.ts";
import { askToEdit } from "./dialog.ts";
import { summary } from "./summary.ts";

const tabColors = {
  "": "None",
  "#d32f2f": "Red",
  "#ed7d14": "Orange",
  "#f5c400": "Yellow",
  "#2e8b45": "Green",
  "#1f5fbf": "Blue",
  "#7047b8": "Purple",
};
const place = (name = book.sheet.name) => book.workbook.sheets.findIndex((sheet) => sheet.name === name);
const isNotAlone = () => visibleSheets().length > 1;

/** A formula that is waiting for a reference stays open, so that it can point at the other sheet. */
function switchTo(name: string): void {
  if (!canPoint()) accept();
  showSheet(name);
  acceptPlace();
  if (entry()) field().focus();
}

const beside = (step: number) => {
  const sheets = visibleSheets();
  return sheets[clamp(sheets.findIndex(({ name }) => name === book.sheet.name) + step, 0, sheets.length - 1)]?.name ?? "";
};

/** These also work during an entry. */
export const sheetKeys = Object.entries({ PageDown: 1, PageUp: -1 }).map(([key, step]): Action => {
  const action = { label: "Another sheet", run: () => inOrder("Another sheet", () => switchTo(beside(step))) };
  // Browsers keep Ctrl with these keys for their own tabs, except in full screen.
  alsoOn(`Mod-${key}`, action);
  alsoOn(`Mod-Alt-${key}`, action);
  return action;
});

function unusedName(nameFor: (number: number) => string, number: number): string {
  const taken = book.workbook.sheets.some(({ name }) => name.toLowerCase() === nameFor(number).toLowerCase());
  return taken ? unusedName(nameFor, number + 1) : nameFor(number);
}

/** Makes an edit that brings a sheet into being or into sight, and goes there before the next key. */
function bringForth(command: Operation, name: string): void {
  const show = () => visibleSheets().some((sheet) => sheet.name === name) && switchTo(name);
  void send([command]);
  if (isWaiting()) afterWait(show);
  else show();
  focusGrid();
}

const create = (kind: string, name: string, fields = {}) => bringForth({ kind, name, ...fields }, name);

function askForName() {
  const sheet = book.sheet.name;
  return askToEdit(
    "Rename sheet",
    fieldsOf({ name: { label: "Name", value: sheet, attributes: { required: true, maxlength: 31 } } }),
    "Rename",
    ({ name }) => [{ kind: "sheet.rename", sheet, name: name.trim() }],
  );
}

function askForColor() {
  const sheet = book.sheet.name;
  return askToEdit(
    "Tab colour",
    fieldsOf({ color: { label: "Colour", options: Object.entries(tabColors), value: book.workbook.sheets[place()]?.tab_color } }),
    "Apply",
    ({ color }) => [{ kind: "sheet.set", sheet, tab_color: color || null }],
  );
}

async function remove() {
  const { name } = book.sheet;
  focusGrid();
  if (await send([onSheet("sheet.delete")])) showMessage(`Deleted ${name}. Undo brings it back.`);
}

const moveTo = (sheet: string, other: string) => send([{ kind: "sheet.move", sheet, position: place(other) + 1 }]);
const moving = (label: string, step: number) =>
  editing(label, () => moveTo(book.sheet.name, beside(step)), { enabled: () => beside(step) !== book.sheet.name });
const duplicate = () =>
  create(
    "sheet.copy",
    unusedName((number) => `${book.sheet.name.slice(0, 25)} (${number})`, 2),
    { sheet: book.sheet.name },
  );
const isProtected = () => book.sheet.protected === true;

const add = editing(
  "Add sheet",
  () =>
    create(
      "sheet.add",
      unusedName((number) => `Sheet${number}`, book.workbook.sheets.length + 1),
    ),
  {
    icon: Plus,
    shortcut: "Shift-F11",
  },
);
const rename = editing("Rename…", askForName, { icon: Pencil });
const sheetActions: MenuItem[] = [
  rename,
  editing("Duplicate", duplicate, { icon: Copy }),
  editing("Tab colour…", askForColor),
  editing("Protect locked cells", () => send([onSheet("protection.set", { protected: !isProtected() })]), {
    active: isProtected,
  }),
  "-",
  moving("Move left", -1),
  moving("Move right", 1),
  "-",
  editing("Hide", () => send([onSheet("sheet.set", { hidden: true })]), { icon: EyeOff, enabled: isNotAlone }),
  editing("Delete", remove, { icon: Trash2, enabled: isNotAlone }),
];

function allSheets(): MenuItem[] {
  const unhide = (sheet: string) => bringForth({ kind: "sheet.set", sheet, hidden: false }, sheet);
  return book.workbook.sheets.map(({ name, visibility }) => {
    if (!visibility) return viewing(name, () => switchTo(name), { active: () => name === book.sheet.name });
    return book.writable && visibility === "hidden" && editing(`Show ${name}`, () => unhide(name), { icon: EyeOff });
  });
}

const openSheetMenu = (anchor: Anchor) => book.writable && openMenu("Sheet", sheetActions, anchor);

function onKey(event: KeyboardEvent): void {
  const step = { ArrowRight: 1, ArrowLeft: -1, Home: -1000, End: 1000 }[event.key];
  if (step) inOrder("Another sheet", () => switchTo(beside(step)));
  else if (event.key === "F2") rename.run();
  else if (event.key === "ArrowUp") openSheetMenu(event.target as Element);
  else if (event.key === "Enter") focusGrid();
  else return;
  event.preventDefault();
}

const tabs = h("div", { class: "tabs", role: "tablist", "aria-label": "Sheets", onkeydown: onKey });
const addButton = iconButton(add, add.run);
const listButton: HTMLElement = iconButton({ label: "All sheets", icon: Menu }, () => {
  openMenu("All sheets", [...allSheets(), ...(book.writable ? ["-" as const, ...sheetActions] : [])], listButton);
});
export const bottomBar = h("div", { class: "bottom-bar" }, addButton, listButton, tabs, summary);

let dragged = "";
let drawnFrom = "";

function createTab(name: string, color?: string): HTMLElement {
  const choose = () => {
    inOrder(name, () => switchTo(name));
    if (!entry() || isWaiting()) focusGrid();
  };
  const listeners = {
    onclick: choose,
    ondblclick: () => book.writable && rename.run(),
    oncontextmenu: (event: MouseEvent) => {
      event.preventDefault();
      choose();
      openSheetMenu(event);
    },
    ondragstart: () => (dragged = name),
    ondragend: () => (dragged = ""),
    ondragover: (event: DragEvent) => dragged && event.preventDefault(),
    ondrop: () => inOrder("Move sheet", moveTo.bind(null, dragged, name)),
  };
  return h(
    "button",
    { type: "button", role: "tab", draggable: String(book.writable), style: color && `--tab:${color}`, ...listeners },
    name,
  );
}

export function drawTabs(): void {
  const sheets = visibleSheets();
  const from = JSON.stringify([sheets.map(({ name, tab_color }) => [name, tab_color]), book.writable]);
  const hadFocus = tabs.contains(document.activeElement);
  if (from !== drawnFrom) fill(tabs, ...sheets.map(({ name, tab_color }) => createTab(name, tab_color)));
  drawnFrom = from;
  addButton.disabled = !book.writable;
  for (const tab of tabs.querySelectorAll("button")) {
    const current = tab.textContent === book.sheet.name;
    if (tab.ariaSelected === String(current)) continue;
    tab.ariaSelected = String(current);
    tab.tabIndex = current ? 0 : -1;
    if (current) tabs.scrollLeft = clamp(tabs.scrollLeft, tab.offsetLeft + tab.offsetWidth - tabs.clientWidth, tab.offsetLeft);
    if (current && hadFocus) tab.focus();
  }
}
