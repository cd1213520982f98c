/** Reads what other programs copy into the rows that range.set takes. */
import { type Area, maxColumns } from "../model/address.ts";
import type { Style } from "../model/answers.ts";
import { book } from "../model/book.ts";
import { readStyle, styleReader } from "./styles.ts";
import { isDateFormat } from "./table.ts";

type Input = string | number;
export interface Pasted {
  inputs: (Input | { input: Input; style: Style })[][];
  /** Counted from 0 at the first cell. */
  merges: Area[];
}

/** A few bytes of spans or ragged rows can stand for more cells than a tab can hold. */
export function checkPasteSize(cells: number): void {
  if (cells > 2_000_000) throw new Error("A paste holds at most 2,000,000 cells. Import the file instead.");
}

/** A spreadsheet quotes only a field that has a tab, a line break or a leading quote, so other quotes are text. */
export function readText(text: string): Pasted {
  const inputs: string[][] = [[]];
  const body = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  for (const [, quoted, plain = "", end] of body.matchAll(/(?:"([^"]*(?:""[^"]*)*)"(?=[\t\n]|$)|([^\t\n]*))(\t|\n|$)/g)) {
    const content = quoted === undefined ? plain : /[\t\n"]/.test(quoted) ? quoted.replaceAll('""', '"') : `"${quoted}"`;
    inputs.at(-1)?.push(/^'(?![=@+-])/.test(content) ? `'${content}` : content);
    if (end === "") break;
    if (end === "\n") inputs.push([]);
  }
  return { inputs, merges: [] };
}

/** Returns nothing unless the HTML is one table and no more. The parsed document runs and loads nothing. */
export function readHTML(html: string, withStyles: boolean): Pasted | undefined {
  const page = new DOMParser().parseFromString(html, "text/html");
  const declarationsOf = styleReader(page);
  for (const unseen of page.querySelectorAll("style, script")) unseen.remove();
  const table = page.querySelector("table");
  if (!table || page.body.textContent?.trim() !== table.textContent?.trim()) return undefined;
  const pasted: Pasted = { inputs: Array.from(table.rows, () => []), merges: [] };
  let covered = 0;
  for (const [top, row] of [...table.rows].entries()) {
    let left = 0;
    for (const cell of row.cells) {
      while (pasted.inputs[top]?.[left] !== undefined) left++;
      const bottom = Math.min(top + Math.max(cell.rowSpan, 1), pasted.inputs.length) - 1;
      const right = Math.min(left + cell.colSpan, maxColumns) - 1;
      covered += (bottom - top + 1) * Math.max(right - left + 1, 1);
      checkPasteSize(covered);
      for (const inputs of pasted.inputs.slice(top, bottom + 1))
        for (let column = left; column <= right; column++) inputs[column] = "";
      const declarations = declarationsOf(cell);
      const { input, format } = readValue(cell, declarations.get("mso-number-format"));
      const style = { ...(withStyles && readStyle(cell, declarations)), ...(format && { number_format: format }) };
      (pasted.inputs[top] ?? [])[left] = Object.keys(style).length > 0 ? { input, style } : input;
      if (withStyles && (bottom > top || right > left)) pasted.merges.push({ top, left, bottom, right });
    }
  }
  return pasted;
}

function jsonAttribute(cell: Element, name: string): Record<number, unknown> {
  try {
    return Object(JSON.parse(cell.getAttribute(name) ?? "{}"));
  } catch {
    return {};
  }
}

const blocks = `address, article, aside, blockquote, caption, center, dd, details, dialog, div, dl, dt, fieldset, figcaption,
  figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, nav, ol, p, pre, section,
  summary, table, tr, ul`;
const [lineBreak, blockEdge] = ["\u2028", "\u2029"];

function isBlock(element: HTMLElement): boolean {
  const { display } = element.style ?? {};
  return display ? /^(block|flex|grid|list-item|table|table-row)$/.test(display) : element.matches(blocks);
}

/** A break at the end of a block starts no line, and an empty block has none. */
function linesOf(block: string): string[] {
  const lines = block.split(lineBreak).map((line) => line.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, ""));
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

function shownText(cell: HTMLElement): string {
  for (const parent of cell.querySelectorAll("pre, pre *"))
    for (const node of parent.childNodes) if (node instanceof Text) node.data = node.data.replaceAll("\n", lineBreak);
  for (const each of cell.querySelectorAll<HTMLElement>("*")) {
    if (each.tagName === "BR") each.replaceWith(lineBreak);
    else if (each.style?.display === "none") each.remove();
    else if (isBlock(each)) {
      each.before(blockEdge);
      each.after(blockEdge);
    } else if (each.matches("td, th")) each.after(" ");
  }
  const lines = (cell.textContent ?? "").split(blockEdge).flatMap(linesOf);
  return lines
    .map((line) => line.trim().replaceAll("\u00a0", " "))
    .join("\n")
    .trim();
}

/** Takes the exact number and its format where Google Sheets, LibreOffice or Excel give both, and else the text that showed. */
function readValue(cell: HTMLElement, excelFormat = ""): { input: Input; format?: string } {
  const google = jsonAttribute(cell, "data-sheets-value");
  const [, language, calcFormat] = /^(\d+);\d*;?(.*)$/s.exec(cell.getAttribute("sdnum") ?? "") ?? [];
  const excelCode = excelFormat.replace(/^"|"$/g, "").replace(/\\(0022|.)/g, (_, mark) => (mark === "0022" ? '"' : mark));
  const text = shownText(cell);
  if (typeof google[2] === "string") return { input: google[2] && `'${google[2]}` };
  if (excelCode === "@" || calcFormat === "@") return { input: text && `'${text}` };

  const number = Number.parseFloat(String(google[3] ?? cell.getAttribute("sdval") ?? cell.getAttribute("x:num")));
  const code = String(jsonAttribute(cell, "data-sheets-numberformat")[2] ?? calcFormat ?? excelCode);
  // Excel gives its built-in formats by name, and LibreOffice spells codes in its own language.
  const foreign =
    /^(?!General$)[A-Z][a-z]{3,}( [A-Z][a-z]+)?$|^BOOLEAN$/.test(code) ||
    (code !== "" && language !== undefined && language !== "1033");
  const shifted = book.workbook.settings.date_1904 && isDateFormat(code);
  if (Number.isFinite(number) && !foreign && !shifted) return { input: number, format: code === "General" ? undefined : code };
  return { input: /^['=]/.test(text) ? `'${text}` : text };
}
