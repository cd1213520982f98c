/** Copy, cut and paste. Within the workbook the engine copies, so formulas and formats go along. */
import { ClipboardPaste, Copy, Scissors } from "lucide";
import type { Operation } from "../../../../abi/bridge/client.ts";
import { cellField, entry, focusGrid } from "../entry/entry.ts";
import { typeText } from "../entry/held.ts";
import { outlines } from "../grid/overlay.ts";
import { keyLabel, type MenuItem, showMessage } from "../kit.ts";
import { type Area, areaName, between, cellName, covers, first, height, hull, size, sized, width } from "../model/address.ts";
import { told } from "../model/ahead.ts";
import { book, onSheet, usedPart } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { onChange } from "../model/changes.ts";
import { afterEdits, complain, send } from "../model/edits.ts";
import { checkUnfiltered } from "../model/filters.ts";
import { redraw } from "../model/frame.ts";
import { blankCell, Patch } from "../model/patch.ts";
import { intact, meet, spanned } from "../model/place.ts";
import { isOneCell, selectArea, selection, target } from "../model/selection.ts";
import { isSettled } from "../model/sender.ts";
import { inOrder, isWaiting } from "../model/waiting.ts";
import { editing, viewing } from "../tools/action.ts";
import { checkPasteSize, type Pasted, readHTML, readText } from "./read.ts";
import { type Flavours, writeFlavours } from "./write.ts";

interface Clip {
  id: string;
  sheet: string;
  area: Area;
  cut: boolean;
  /** What is on the system's clipboard, or is about to be. */
  flavours?: Flavours;
  delivered?: boolean;
  /** The cells have been written or parted since, so only the flavours still say what was copied. */
  outdated?: boolean;
}

type Special = { what?: string; transpose?: boolean };

/** Other programs get up to this many cells. */
const mostCells = 200_000;
/** An area up to this size is copied with its empty cells, so that they overwrite too. */
const smallArea = 10_000;
let clip: Clip | undefined;
let valuesOnly = false;

function setClip(next: Clip | undefined): void {
  clip = outlines.copied = next;
  redraw();
}

/** Ends the outline. A copy can still be pasted, and a cut becomes one. */
export function cancelCopy(): void {
  if (clip) clip.cut = false;
  outlines.copied = undefined;
  redraw();
}

// A cut takes along whatever its cells hold by then. A copy is of the cells as they were.
onChange(({ mapping, written }) => {
  if (!clip || clip.outdated) return;
  const now = clip.cut ? spanned(clip, mapping) : intact(clip, mapping);
  const isWritten = now && written.some((write) => meet(write, now) && (!write.sheet || !clip?.cut));
  if (now && !isWritten) Object.assign(clip, now);
  else {
    clip.outdated = true;
    cancelCopy();
  }
});

/** Text that is being typed has the clipboard to itself. */
const concernsGrid = () => document.activeElement === cellField && (isWaiting() ? cellField.value === "" : !entry());

function write({ clipboardData }: ClipboardEvent, { text, html }: Flavours): void {
  clipboardData?.setData("text/plain", text);
  clipboardData?.setData("text/html", html);
}

function onCopy(event: ClipboardEvent): void {
  if (!concernsGrid()) return;
  event.preventDefault();
  const id = crypto.getRandomValues(new Uint32Array(2)).join("");
  const cut = event.type === "cut" && book.writable;
  write(event, marker(id));
  if (isWaiting()) inOrder(cut ? "Cut" : "Copy", () => entry() ?? copy(id, cut));
  else copy(id, cut, event);
}

function copy(id: string, cut: boolean, event?: ClipboardEvent): void {
  const { area } = selection();
  const isReady =
    clip?.flavours &&
    !clip.delivered &&
    !clip.outdated &&
    clip.sheet === book.sheet.name &&
    covers(clip.area, area) &&
    covers(area, clip.area);
  const now: Clip = isReady && clip && event ? clip : { id, sheet: book.sheet.name, area, cut };
  setClip(now);
  const part = partOf(area);
  if (size(part) > mostCells) {
    now.flavours = marker(now.id);
    showMessage(
      `More than ${mostCells.toLocaleString("en")} cells can be pasted only in this workbook. Export gives them to other programs.`,
    );
  } else if (isOnScreen(part)) now.flavours ??= writeFlavours({ cell: (point) => cellAt(point) ?? blankCell() }, part, now.id);
  if (!now.flavours) copyWhenRead(now).catch(complain);
  else if (!event) deliver(now);
  else {
    write(event, now.flavours);
    now.delivered = true;
  }
}

const partOf = (area: Area) => (size(area) > smallArea ? usedPart(area) : area);

/** Reports whether the screen has what the engine made of each cell. */
function isOnScreen(area: Area): boolean {
  if (size(area) > smallArea || !isSettled() || book.version < told.version) return false;
  const columns = book.columns.shown(area.left, area.right);
  return book.rows.shown(area.top, area.bottom).every((row) => columns.every((column) => cellAt({ row, column })));
}

/** Is enough for a paste in this workbook. */
const marker = (id: string): Flavours => ({ text: "", html: `<p data-copy="${id}"></p>` });

async function copyWhenRead(waiting: Clip): Promise<void> {
  const patch = await afterEdits(() => Patch.read(waiting.sheet, partOf(waiting.area)));
  if (clip !== waiting || waiting.outdated || waiting.sheet !== book.sheet.name) return;
  waiting.flavours = writeFlavours(patch, patch.area, waiting.id);
  deliver(waiting);
}

/** A copy event cannot wait, so a second one is raised when the cells are ready. */
function deliver(ready: Clip): void {
  const listener = (event: ClipboardEvent) => {
    event.stopPropagation();
    event.preventDefault();
    write(event, ready.flavours ?? marker(ready.id));
    ready.delivered = true;
  };
  addEventListener("copy", listener, { capture: true });
  document.execCommand("copy");
  removeEventListener("copy", listener, { capture: true });
  if (!ready.delivered) showMessage(`The cells are ready. Press ${keyLabel("Mod-c")} again to copy them for another program.`);
}

function onPaste(event: ClipboardEvent): void {
  if (!concernsGrid() || !event.clipboardData) return;
  event.preventDefault();
  const flavours = { text: event.clipboardData.getData("text/plain"), html: event.clipboardData.getData("text/html") };
  inOrder("Paste", paste.bind(null, flavours, valuesOnly), flavours.text);
}

function paste(flavours: Flavours, onlyValues: boolean): void {
  // Pasting without formats gives only the text.
  const sameText = onlyValues && flavours.text.replaceAll("\r", "") === (clip?.delivered ? clip.flavours?.text : "");
  const own = clip && (flavours.html ? flavours.html.includes(clip.id) : sameText);
  if (entry()) typeText(flavours.text);
  else if (own) pasteClip(onlyValues ? { what: "values" } : {}).catch(complain);
  else pasteFlavours(flavours, !onlyValues).catch(complain);
}

async function pasteClip(special: Special = {}): Promise<unknown> {
  if (!clip) return showMessage(`Press ${keyLabel("Mod-v")} to paste from another program.`);
  const { sheet, area, cut, flavours, outdated } = clip;
  if (outdated) {
    if (!flavours?.text || special.transpose || special.what === "formats")
      throw new Error("The copied cells have changed. Copy them again.");
    showMessage("The copied cells have changed since, so their values are pasted as they were.");
    return pasteFlavours(flavours, !special.what);
  }
  const { on } = target();
  const into = selection().area;
  const common = { sheet, range: areaName(area), to_sheet: on.sheet };
  const moves = cut && !special.what && !special.transpose;
  const [rows, columns] = special.transpose ? [width(area), height(area)] : [height(area), width(area)];
  checkUnfiltered(hull(into, sized(first(into), rows, columns)));
  if (moves) setClip(undefined);
  if (size(into) <= size(area) || moves) selectArea(sized(first(into), rows, columns));
  const copying = { kind: "range.copy", ...common, to: on.range, ...special, visible_only: true };
  return send([moves ? { kind: "range.move", ...common, to: cellName(first(into)) } : copying]);
}

async function pasteFlavours({ text, html }: Flavours, withStyles: boolean): Promise<unknown> {
  const pasted = (html && readHTML(html, withStyles)) || (text ? readText(text) : undefined);
  return pasted && send(pasteCommands(pasted));
}

function pasteCommands({ inputs, merges }: Pasted): Operation[] {
  const { area } = selection();
  const columns = inputs.reduce((most, row) => Math.max(most, row.length), 1);
  checkPasteSize(inputs.length * columns);
  const cell = cellName(first(area));
  const commands = [
    onSheet("range.set", {
      cell,
      lenient: true,
      inputs: inputs.map((row) => Array.from({ length: columns }, (_, index) => row[index] ?? "")),
    }),
  ];
  if (inputs.length * columns === 1 && !isOneCell(selection())) {
    return [...commands, onSheet("range.fill", { source: cell, range: areaName(area), visible_only: true })];
  }
  checkUnfiltered(sized(first(area), inputs.length, columns));
  selectArea(sized(first(area), inputs.length, columns));
  const at = (row: number, column: number) => ({ row: area.top + row, column: area.left + column });
  const merging = ({ top, left, bottom, right }: Area) =>
    onSheet("range.merge", { range: areaName(between(at(top, left), at(bottom, right))) });
  return [...commands, ...merges.map(merging)];
}

export function listenToClipboard(): void {
  document.addEventListener("copy", onCopy);
  document.addEventListener("cut", onCopy);
  document.addEventListener("paste", onPaste);
  // With no text selected, WebKit copies and cuts only for a page that cancels these.
  for (const type of ["beforecopy", "beforecut"])
    document.addEventListener(type, (event) => concernsGrid() && event.preventDefault());
  cellField.addEventListener("keydown", (event) => {
    valuesOnly = event.shiftKey && (event.ctrlKey || event.metaKey);
  });
}

function raise(command: "copy" | "cut"): void {
  focusGrid();
  document.execCommand(command);
}

const hasClip = { enabled: () => clip !== undefined };

/** The browser turns these shortcuts into events by itself. */
export const clipboardActions: MenuItem[] = [
  { ...editing("Cut", () => raise("cut"), { icon: Scissors }), shortcut: "Mod-x" },
  { ...viewing("Copy", () => raise("copy"), { icon: Copy }), shortcut: "Mod-c" },
  { ...editing("Paste", () => pasteClip(), { icon: ClipboardPaste }), shortcut: "Mod-v" },
  { ...editing("Paste values", () => pasteClip({ what: "values" })), shortcut: "Mod-Shift-v" },
];

export const specialPastes: MenuItem[] = [
  editing("Paste formats", () => pasteClip({ what: "formats" }), hasClip),
  editing("Paste transposed", () => pasteClip({ transpose: true }), hasClip),
];
