/** What the editor knows of the workbook. The engine, in the host, knows the rest. */
import type { Host, Operation } from "../../../../abi/bridge/client.ts";
import { textWidth } from "../grid/measure.ts";
import { type Area, areaOf, contains, maxColumns, maxRows, type Point } from "./address.ts";
import type { Layout, LineRun, Workbook } from "./answers.ts";
import { Axis, type Stretch } from "./axis.ts";

export const pixelsPerPoint = 1.6;
const usualHeight = 15;
const usualPixelsWide = 100;

/** An empty one that is `awaited` stands in for a sheet's layout until that arrives. */
export type ShownLayout = Layout & { awaited?: true };

export const book = {
  host: undefined as unknown as Host,
  title: "",
  userName: "",
  actorId: "",
  writable: false,
  /** The version whose cells are on screen. */
  version: 0,
  /** Counts the changes to what cells look like. */
  revision: 0,
  workbook: { settings: { locale: "en-US", time_zone: "UTC" }, locales: [], default_style: {}, sheets: [] } as Workbook,
  sheet: { ...emptyLayout(""), awaited: true } as ShownLayout,
  merges: [] as Area[],
  validated: [] as Area[],
  rows: new Axis(maxRows, usualHeight * pixelsPerPoint, []),
  columns: new Axis(maxColumns, usualPixelsWide, []),
};

/** The heights that rows without a set one need for what they hold, as far as they have been seen. */
const fittedHeights = new Map<number, { pixels: number; version: number }>();

export const forgetFittedRows = () => fittedHeights.clear();

/** A width counts the digits of the workbook's own font. A little is added, since the font on screen is seldom the author's. */
export const pixelsPerCharacter = () => textWidth("0", book.workbook.default_style) * 1.1;

export function emptyLayout(name: string): Layout {
  return { name, used_rows: 0, used_columns: 0, rows: [], columns: [] };
}

/** Asks the engine about the latest version, or an earlier one. */
export async function query<Result>(question: Operation, version?: number): Promise<Result> {
  return (await book.host.query({ query: question, version })).result as Result;
}

/** A command or query about the sheet that is on screen. */
export function onSheet(kind: string, fields: object = {}): Operation {
  return { kind, sheet: book.sheet.name, ...fields };
}

export const visibleSheets = () => book.workbook.sheets.filter((sheet) => !sheet.visibility);
export const mergeAt = (point: Point) => book.merges.find((merge) => contains(merge, point));

/** Cuts an area to the part of the sheet that is in use. */
export function usedPart(area: Area): Area {
  const bottom = Math.max(area.top, Math.min(area.bottom, book.sheet.used_rows));
  return { ...area, bottom, right: Math.max(area.left, Math.min(area.right, book.sheet.used_columns)) };
}

export function setLayout(layout: ShownLayout): void {
  const old = book.sheet;
  const sameLines = layout.rows === old.rows && layout.columns === old.columns;
  if (layout.name !== old.name) forgetFittedRows();
  book.sheet = layout;
  if (layout.merges !== old.merges) book.merges = (layout.merges ?? []).map(areaOf);
  book.validated = (layout.validations ?? []).flatMap((rule) => rule.ranges.map(areaOf));
  if (sameLines) book.revision++;
  else measure();
}

/**
 * Gives rows the heights that their content needs, and reports whether any changed.
 * A row shrinks only in a later version, or it would jump as its tallest cell scrolls sideways out of view.
 */
export function fitRows(needed: Map<number, number>): boolean {
  const changes = [...needed].filter(([row, pixels]) => {
    const fitted = fittedHeights.get(row);
    if (fitted?.pixels === pixels) fitted.version = book.version;
    return pixels > (fitted?.pixels ?? book.rows.usual) || (fitted && fitted.version < book.version);
  });
  for (const [row, pixels] of changes) fittedHeights.set(row, { pixels, version: book.version });
  if (changes.length > 0) measure();
  return changes.length > 0;
}

function measure(): void {
  const { rows, columns, default_height = usualHeight, default_width } = book.sheet;
  const set = stretches(rows, pixelsPerPoint);
  const usual = Math.round(default_height * pixelsPerPoint);
  // An axis skips a stretch that an earlier one covers, so a set height wins.
  const fitted = [...fittedHeights].map(([row, { pixels }]) => ({ first: row, last: row, pixels }));
  book.rows = new Axis(
    maxRows,
    usual,
    [...set, ...fitted].sort((a, b) => a.first - b.first),
  );
  const scale = pixelsPerCharacter();
  book.columns = new Axis(
    maxColumns,
    default_width ? Math.ceil(default_width * scale) : usualPixelsWide,
    stretches(columns, scale),
  );
  book.revision++;
}

function stretches(runs: LineRun[], scale: number): Stretch[] {
  return runs
    .filter((run) => run.size || run.hidden || run.filtered)
    .map(({ first, last, size = 0, hidden, filtered }) => ({
      first,
      last,
      pixels: hidden || filtered ? 0 : Math.ceil(size * scale),
    }));
}
