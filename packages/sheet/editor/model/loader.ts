/** Keeps what is on screen up to date. One round of queries runs at a time, and always asks for the latest need. */
import type { Commit } from "../../../../abi/bridge/client.ts";
import { showMessage } from "../kit.ts";
import { type Area, contains, covers, maxRows, type Point } from "./address.ts";
import type { Layout, Workbook } from "./answers.ts";
import { book, emptyLayout, query, setLayout, visibleSheets } from "./book.ts";
import { redraw } from "./frame.ts";
import { Patch } from "./patch.ts";

/** An area that must be known, and the larger one to ask for when it is not. */
export interface Need {
  area: Area;
  padded: Area;
}

const retryAfter = 2000;
const stale = { outline: true, cells: true };
let needs: Need[] = [];
let patches: Patch[] = [];
let round: Promise<void> | undefined;

const renameListeners: ((from: string, to: string) => void)[] = [];

/** Tells of a new name for the sheet that is on screen. */
export const onRename = (listener: (from: string, to: string) => void) => void renameListeners.push(listener);
export const patchAt = (point: Point) => patches.find((patch) => contains(patch.area, point));
export const patchCovering = (area: Area) => (round ? undefined : patches.find((patch) => covers(patch.area, area)));

export function need(areas: Need[]): void {
  needs = areas;
  void load();
}

export function invalidate({ whole, moves, written }: Commit): void {
  // Row 0 and column 0 stand for sizes and settings.
  stale.outline ||= whole || moves.length > 0 || written.some(({ box }) => !box || box[0] === 0 || box[1] === 0);
  stale.cells = true;
  void load();
}

export function showSheet(name: string): void {
  if (name === book.sheet.name) return;
  setLayout(emptyLayout(name));
  patches = [];
  stale.outline = stale.cells = true;
  redraw();
  void load();
}

/** Resolves once the screen has all that is known to have changed. */
export function load(): Promise<void> {
  if (!round && isBehind()) {
    round = catchUp().finally(() => {
      round = undefined;
      redraw();
    });
  }
  return round ?? Promise.resolve();
}

const isMet = ({ area }: Need) => patches.some((patch) => covers(patch.area, area));
const isBehind = () => stale.outline || stale.cells || !needs.every(isMet);

async function catchUp(): Promise<void> {
  for (let failures = 0; isBehind(); redraw()) {
    try {
      await (stale.outline ? readOutline() : readCells());
    } catch (error) {
      // The first failure is usually a sheet that has just been renamed or deleted.
      stale.outline = stale.cells = true;
      if (++failures === 1) continue;
      showMessage(`The sheet could not be read. ${(error as Error).message}`);
      await new Promise((resolve) => setTimeout(resolve, retryAfter));
    }
  }
}

async function readOutline(): Promise<void> {
  stale.outline = false;
  const shown = book.sheet.name;
  const workbook = await query<Workbook>({ kind: "workbook" });
  const sheet = follow(shown, workbook);
  const layout = await query<Layout>({ kind: "sheet.get", sheet });
  for (let from_row = layout.next_row; from_row; ) {
    const more = await query<Layout>({ kind: "sheet.get", sheet, from_row });
    layout.rows.push(...more.rows);
    from_row = more.next_row;
  }
  if (book.sheet.name !== shown) return;
  const renamed = !hasSheet(workbook, shown) && hasSheet(book.workbook, shown) && !hasSheet(book.workbook, sheet);
  if (renamed) for (const listener of renameListeners) listener(shown, sheet);
  else if (sheet !== shown) patches = [];
  book.workbook = workbook;
  setLayout(layout);
}

const hasSheet = ({ sheets }: Workbook, name: string) => sheets.some((sheet) => sheet.name === name);

/** Picks the sheet to show: the same one, or else the one that has taken its place. */
function follow(name: string, { sheets, settings }: Workbook): string {
  const visible = sheets.filter((sheet) => !sheet.visibility);
  const place = visibleSheets().findIndex((sheet) => sheet.name === name);
  const successor = place < 0 ? sheets[settings.active_sheet ?? 0] : visible[Math.min(place, visible.length - 1)];
  return (visible.find((sheet) => sheet.name === name) ?? successor)?.name ?? name;
}

async function readCells(): Promise<void> {
  const { name, rows } = book.sheet;
  const refresh = stale.cells;
  stale.cells = false;
  const kept = refresh ? [] : patches.filter((patch) => needs.some(({ area }) => covers(patch.area, area)));
  const missing: Area[] = [];
  for (const { area, padded } of needs) {
    if (![...kept.map((patch) => patch.area), ...missing].some((known) => covers(known, area))) missing.push(padded);
  }
  const [layout, ...fresh] = await Promise.all([
    refresh && query<Layout>({ kind: "sheet.get", sheet: name, from_row: maxRows }),
    ...missing.map((area) => Patch.read(name, area)),
  ]);
  if (book.sheet.name !== name) return;
  if (layout) setLayout({ ...layout, rows });
  patches = [...fresh, ...kept];
  if (patches.length > 0) book.version = Math.min(...patches.map((patch) => patch.version));
  book.revision++;
}
