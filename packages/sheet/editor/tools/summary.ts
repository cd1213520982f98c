/** The sum, average and count of the selection. */
import { fill, h } from "../kit.ts";
import type { Value } from "../model/answers.ts";
import { book, query } from "../model/book.ts";
import { latest } from "../model/details.ts";
import { isOneCell, selection, target } from "../model/selection.ts";

interface Summary {
  count: number;
  sum?: Value;
  average?: Value;
}

export const summary = h("div", { class: "summary" });
const summaryFor = latest(() => query<Summary>({ kind: "range.summary", ...target().on }));
let drawnFrom = "";

export function drawSummary(): void {
  const { on } = target();
  const { sum, average, count } = (!isOneCell(selection()) && summaryFor([on.sheet, on.range, book.version].join())) || {};
  const figures = Object.entries({ Sum: sum, Average: average, Count: count || undefined });
  const state = book.writable ? book.sheet.protected && "Protected sheet" : "View only";
  if ([figures, state].join() === drawnFrom) return;
  drawnFrom = [figures, state].join();
  const format = new Intl.NumberFormat(book.workbook.settings.locale, { maximumSignificantDigits: 12 });
  const figure = ([label, value]: [string, unknown]) =>
    typeof value === "number" && h("span", {}, `${label} `, h("b", {}, format.format(value)));
  fill(summary, figures.map(figure), state && h("span", {}, state));
}
