/** Works out the sheets and the layout that the person sees, from the engine's answers and all that has happened since. */

import type { Operation } from "../../../../abi/bridge/client.ts";
import { areaName, areaOf, overlaps, size } from "./address.ts";
import { effectsSince, movesOf } from "./ahead.ts";
import type { Filter, Layout, LineRun, Workbook } from "./answers.ts";
import { book, emptyLayout, forgetFittedRows, type ShownLayout, setLayout, visibleSheets } from "./book.ts";
import { stackLayers } from "./cells.ts";
import { announce, type ScreenChange } from "./changes.ts";
import { ends, type Lines, overwrittenBy, placeIn, shiftOf } from "./commands.ts";
import { redraw } from "./frame.ts";
import { type Answer, loaded } from "./loaded.ts";
import { cornerOf, type Mapping, sheetAfter, spanned, through, unmoved } from "./place.ts";
import { isWaiting } from "./waiting.ts";

/** Those that fill more, such as a copy into whole columns, do not count towards the part that is in use. */
const mostFilled = 2_000_000;
const vanishListeners: ((successor: string, by?: string) => void)[] = [];

/** Tells of the sheet that takes the place of the one on screen, when that is deleted or hidden, and of who else did it. */
export const onVanish = (listener: (successor: string, by?: string) => void) => void vanishListeners.push(listener);

export function showSheet(name: string): void {
  if (name !== book.sheet.name) refresh(name);
}

/** Shows a change, and has all that points at cells follow it. */
export function showChange(change: ScreenChange): void {
  if (change.mapping !== unmoved) forgetFittedRows();
  announce(change);
  refresh(sheetAfter(book.sheet.name, change.mapping) ?? "", change.cause === "news" ? change.by : "");
}

export function refresh(wanted = book.sheet.name, by = isWaiting() ? "" : "Someone"): void {
  if (!loaded.workbook) return;
  const position = visibleSheets().findIndex(({ name }) => name === book.sheet.name);
  book.workbook = shownWorkbook(loaded.workbook);
  const visible = visibleSheets();
  const { sheets, settings } = book.workbook;
  const successor = position < 0 ? sheets[settings.active_sheet ?? 0] : visible[Math.min(position, visible.length - 1)];
  const name = (visible.find((sheet) => sheet.name === wanted) ?? successor)?.name ?? wanted;
  setLayout(shownLayout(name));
  stackLayers();
  if (name !== wanted && position >= 0) for (const listener of vanishListeners) listener(name, by);
  redraw();
}

function shownWorkbook({ version, result }: Answer<Workbook>): Workbook {
  let { sheets } = result;
  for (const effect of effectsSince(version)) {
    const mapping = through(movesOf(effect).filter(({ from }) => !from.box));
    const { opened } = shiftOf(effect.commands);
    if (mapping !== unmoved) {
      sheets = sheets.flatMap((sheet) => mapping(cornerOf(sheet.name)).map((now) => ({ ...sheet, name: now.sheet })));
    }
    if (opened?.kind === "sheet" && !sheets.some(({ name }) => name === opened.sheet))
      sheets = [...sheets, { name: opened.sheet }];
  }
  return { ...result, sheets };
}

function shownLayout(name: string): ShownLayout {
  const oldest = Math.min(loaded.workbook?.version ?? 0, ...loaded.layouts.map(({ version }) => version));
  let layouts = loaded.layouts;
  for (const effect of effectsSince(oldest)) {
    const mapping = through(movesOf(effect));
    const { opened } = shiftOf(effect.commands);
    layouts = layouts.flatMap((answer) => {
      if (answer.version >= effect.version) return [answer];
      const result = mapping === unmoved ? answer.result : movedLayout(answer.result, mapping);
      return result ? [{ ...answer, result: effect.commands.reduce(withCommand, result) }] : [];
    });
    if (opened?.kind === "sheet") layouts.push({ version: 0, result: emptyLayout(opened.sheet) });
  }
  const [newest] = layouts.filter(({ result }) => result.name === name).sort((a, b) => b.version - a.version);
  return newest?.result ?? { ...emptyLayout(name), awaited: true };
}

function movedLayout(layout: Layout, mapping: Mapping): Layout | undefined {
  const sheet = layout.name;
  const name = sheetAfter(sheet, mapping);
  if (!name) return undefined;
  const ranges = (range: string): string[] => {
    const now = spanned({ sheet, area: areaOf(range) }, mapping);
    return now?.sheet === name ? [areaName(now.area)] : [];
  };
  const filter = (old?: Filter) => old && ranges(old.range).map((range) => ({ ...old, range }))[0];
  const runs = (lines: Lines): LineRun[] => {
    const [start, end] = ends[lines];
    const headings = ({ first, last }: LineRun) => ({ sheet, area: { ...cornerOf(sheet).area, [start]: first, [end]: last } });
    return layout[lines].flatMap((run) =>
      mapping(headings(run)).map(({ area }) => ({ ...run, first: area[start], last: area[end] })),
    );
  };
  const used = mapping({ sheet, area: { top: 0, left: 0, bottom: layout.used_rows, right: layout.used_columns } });
  return {
    ...layout,
    name,
    rows: runs("rows"),
    columns: runs("columns"),
    merges: layout.merges?.flatMap(ranges),
    filter: filter(layout.filter),
    tables: layout.tables?.map((table) => ({ ...table, filter: filter(table.filter) })),
    used_rows: used.reduce((most, { area }) => Math.max(most, area.bottom), 0),
    used_columns: used.reduce((most, { area }) => Math.max(most, area.right), 0),
  };
}

function withCommand(layout: Layout, command: Operation): Layout {
  if (/merge$/.test(command.kind) && command.sheet === layout.name) {
    const { area } = placeIn(command, "range");
    const others = (layout.merges ?? []).filter((merge) => !overlaps(areaOf(merge), area));
    return { ...layout, merges: command.kind === "range.merge" ? [...others, areaName(area)] : others };
  }
  const [filled] = /\.(clear|delete)$/.test(command.kind) ? [] : overwrittenBy(command);
  if (filled?.sheet !== layout.name || size(filled.area) > mostFilled) return layout;
  const { bottom, right } = filled.area;
  if (bottom <= layout.used_rows && right <= layout.used_columns) return layout;
  return { ...layout, used_rows: Math.max(layout.used_rows, bottom), used_columns: Math.max(layout.used_columns, right) };
}
