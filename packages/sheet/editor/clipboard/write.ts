/** What other programs get from a copy: tab-separated text, and HTML with the exact values as each spreadsheet reads them. */
import { h } from "../kit.ts";
import type { Area } from "../model/address.ts";
import { book } from "../model/book.ts";
import type { CellSource, StyledCell } from "../model/patch.ts";
import { isDateFormat, tableRows } from "./table.ts";

export interface Flavours {
  text: string;
  html: string;
}

/** Text that another spreadsheet would run as a formula gets an apostrophe. */
function field({ text, value }: StyledCell): string {
  const safe = typeof value === "string" && /^\s*([=@]|[+-].*[(|])/s.test(text) ? `'${text}` : text;
  return /[\t\n\r]|^"/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function addExactValue(element: HTMLElement, { value, text, style }: StyledCell): void {
  const code = style.number_format ?? "General";
  const set = (attributes: Record<string, unknown>, excelFormat: string) => {
    for (const [name, each] of Object.entries(attributes))
      element.setAttribute(name, typeof each === "object" ? JSON.stringify(each) : `${each}`);
    const escaped = excelFormat.replace(/[^A-Za-z0-9]/g, (mark) => `\\${mark === '"' ? "0022" : mark}`);
    element.setAttribute("style", `${element.getAttribute("style")}mso-number-format:"${escaped}"`);
  };
  if (typeof value === "string") set({ "data-sheets-value": { 1: 2, 2: text }, sdnum: "1033;0;@" }, "@");
  // A date from 1904 would be four years off elsewhere, so it goes as its text.
  if (typeof value !== "number" || (book.workbook.settings.date_1904 && isDateFormat(code))) return;
  const google = { "data-sheets-value": { 1: 3, 3: value }, "data-sheets-numberformat": { 1: 2, 2: code } };
  set({ ...google, sdval: value, sdnum: `1033;0;${code}`, "x:num": value }, code);
}

export function writeFlavours(patch: CellSource, area: Area, id: string): Flavours {
  const [rows, columns] = [book.rows.shown(area.top, area.bottom), book.columns.shown(area.left, area.right)];
  const text = rows.map((row) => columns.map((column) => field(patch.cell({ row, column }))).join("\t")).join("\n");
  const table = h(
    "table",
    { "data-copy": id, "xmlns:x": "urn:schemas-microsoft-com:office:excel" },
    tableRows(patch, rows, columns, addExactValue),
  );
  return { text, html: `<meta charset="utf-8"><style>br{mso-data-placement:same-cell}</style>${table.outerHTML}` };
}
