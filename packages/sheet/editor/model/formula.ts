/** Reads as much of a formula as typing help needs. The engine alone decides what it means. */
import { type Area, columnName, parseArea, quoteSheet, unquoteSheet } from "./address.ts";
import { type Mapping, spanned } from "./place.ts";

export interface Reference {
  start: number;
  end: number;
  sheet?: string;
  area: Area;
}

const cell = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const range = String.raw`${cell}(?::${cell})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+`;
const reference = new RegExp(String.raw`(?<![\p{L}\d_.$])(?:('(?:[^']|'')+'|[\p{L}\d_.]+)!)?(${range})(?![\p{L}\d_.(!])`, "giu");

/** Fills texts and table brackets with quotes, so that nothing in them is taken for syntax. */
function masked(formula: string): string {
  return formula.replace(/'[^']*'|"[^"]*"?|\[[^\]]*\]?/g, (part) => (part[0] === "'" ? part : '"'.repeat(part.length)));
}

const withoutNames = (formula: string) => masked(formula).replace(/'[^']*'?/g, (name) => "'".repeat(name.length));

export function referencesIn(formula: string): Reference[] {
  if (!formula.startsWith("=")) return [];
  return [...masked(formula).matchAll(reference)].flatMap(({ 0: text, 1: sheet, 2: cells = "", index: start }) => {
    const area = parseArea(cells);
    return area ? [{ start, end: start + text.length, sheet: sheet && unquoteSheet(sheet), area }] : [];
  });
}

export const brokenReference = "#REF!";

/** Makes a formula's references follow their cells. Its own cell was on the sheet `from`, and is now on `to`. */
export function followFormula(formula: string, mapping: Mapping, from: string, to: string): string {
  return referencesIn(formula).reduceRight((text, { start, end, sheet, area }) => {
    // A range of sheets follows no move on one of them.
    if (sheet && (formula[start - 1] === ":" || sheet.includes(":"))) return text;
    const now = spanned({ sheet: sheet ?? from, area }, mapping);
    if (!now) return text.slice(0, start) + brokenReference + text.slice(end);
    const old = formula.slice(start, end);
    const cut = old.lastIndexOf("!") + 1;
    const sameSheet = now.sheet.toLowerCase() === (sheet ?? to).toLowerCase();
    const prefix = sameSheet ? old.slice(0, cut) : `${quoteSheet(now.sheet)}!`;
    const sameCells = JSON.stringify(now.area) === JSON.stringify(area);
    return text.slice(0, start) + prefix + (sameCells ? old.slice(cut) : respelled(old.slice(cut), now.area)) + text.slice(end);
  }, formula);
}

/** Keeps a reference's dollar signs. */
function respelled(cells: string, { top, left, bottom, right }: Area): string {
  const [rows, columns] = [
    [top, bottom],
    [left, right],
  ];
  return cells.replace(/[A-Z]+/gi, () => columnName(columns.shift() ?? left)).replace(/\d+/g, () => String(rows.shift()));
}

/** Reports whether a reference could come after this start of a formula. */
export const expectsReference = (before: string) => before.startsWith("=") && /[=(,;:+\-*/^&<>]\s*$/.test(withoutNames(before));

/** The start of the name that is being typed. */
export function partialName(before: string): string {
  return (before.startsWith("=") && /[=(,;+\-*/^&<>\s]([\p{L}_][\p{L}\d_.]*)$/u.exec(withoutNames(before))?.[1]) || "";
}

/** The calls that are still open, from the outermost, each with the index of the argument that it has reached. */
export function openCalls(before: string): { name: string; argument: number }[] {
  const calls: ReturnType<typeof openCalls> = [];
  for (const [token] of withoutNames(before).matchAll(/(?<![\w.])[\w.]*\(|[(){},]/g)) {
    const innermost = calls.at(-1);
    if (token === ")" || token === "}") calls.pop();
    else if (token !== ",") calls.push({ name: token.slice(0, -1).toUpperCase(), argument: 0 });
    else if (innermost) innermost.argument++;
  }
  return calls;
}

/** Adds the closing brackets that people leave out. */
export const closed = (text: string) => (text.startsWith("=") ? text + ")".repeat(openCalls(text).length) : text);

/** Takes a reference one step through A1, $A$1, A$1 and $A1. */
export function nextAnchoring(text: string): string {
  const cut = text.lastIndexOf("!") + 1;
  const cells = text.slice(cut);
  const [column, row] = [/^\$[A-Z]/i.test(cells), /^[^:]*\$\d/.test(cells)];
  const wholeLines = !/[A-Z]\$?\d/i.test(cells);
  const [fixColumn, fixRow] = wholeLines ? [!column && !row, !column && !row] : [!column, column === row];
  const plain = cells.replaceAll("$", "");
  return text.slice(0, cut) + plain.replace(/[A-Z]+/gi, fixColumn ? "$$$&" : "$&").replace(/\d+/g, fixRow ? "$$$&" : "$&");
}
