/** Cells and rectangles. Rows and columns count from 1, as they do in the engine's answers. */
import { carry, type Region } from "../../../../abi/bridge/client.ts";

export const maxRows = 1_048_576;
export const maxColumns = 16_384;

export interface Point {
  row: number;
  column: number;
}

export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const everything: Area = { top: 1, left: 1, bottom: maxRows, right: maxColumns };

export const height = (area: Area) => area.bottom - area.top + 1;
export const width = (area: Area) => area.right - area.left + 1;
export const size = (area: Area) => height(area) * width(area);
export const first = (area: Area): Point => ({ row: area.top, column: area.left });
export const last = (area: Area): Point => ({ row: area.bottom, column: area.right });
export const wholeRows = (area: Area) => width(area) === maxColumns;
export const wholeColumns = (area: Area) => height(area) === maxRows;
export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));
export const samePoint = (a: Point, b: Point) => a.row === b.row && a.column === b.column;
export const keyOf = (row: number, column: number) => row * maxColumns + column;

export function between(a: Point, b = a): Area {
  return {
    top: Math.min(a.row, b.row),
    left: Math.min(a.column, b.column),
    bottom: Math.max(a.row, b.row),
    right: Math.max(a.column, b.column),
  };
}

export function sized(corner: Point, rows: number, columns: number): Area {
  const row = Math.min(corner.row + rows - 1, maxRows);
  return between(corner, { row, column: Math.min(corner.column + columns - 1, maxColumns) });
}

export function hull(a: Area, b: Area): Area {
  return between(first(between(first(a), first(b))), last(between(last(a), last(b))));
}

export function offset({ top, left, bottom, right }: Area, rows: number, columns: number): Area {
  return { top: top + rows, left: left + columns, bottom: bottom + rows, right: right + columns };
}

export function overlap(a: Area, b: Area): Area | undefined {
  const start = { top: Math.max(a.top, b.top), left: Math.max(a.left, b.left) };
  return overlaps(a, b) ? { ...start, bottom: Math.min(a.bottom, b.bottom), right: Math.min(a.right, b.right) } : undefined;
}

/** The parts of an area that lie outside another. */
export function without(area: Area, other: Area): Area[] {
  const region = ({ top, left, bottom, right }: Area): Region => ({ scope: "area", box: [top, left, bottom, right] });
  return carry([region(area)], [{ from: region(other) }]).flatMap(({ box }) => (box ? [boxArea(box)] : []));
}

export function contains(area: Area, { row, column }: Point): boolean {
  return row >= area.top && row <= area.bottom && column >= area.left && column <= area.right;
}

export const covers = (outer: Area, inner: Area) => contains(outer, first(inner)) && contains(outer, last(inner));
export const overlaps = (a: Area, b: Area) => a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
export const boxArea = ([top, left, bottom, right]: [number, number, number, number]): Area => ({ top, left, bottom, right });

export function columnName(column: number): string {
  return column > 0 ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
}

export const cellName = ({ row, column }: Point) => columnName(column) + row;

export function areaName(area: Area): string {
  if (wholeColumns(area)) return `${columnName(area.left)}:${columnName(area.right)}`;
  if (wholeRows(area)) return `${area.top}:${area.bottom}`;
  return size(area) === 1 ? cellName(first(area)) : `${cellName(first(area))}:${cellName(last(area))}`;
}

const columnNumber = (letters: string) => [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);

/** Reads B2, A1:C9, A:C or 2:5, with or without dollar signs. */
export function parseArea(text: string): Area | undefined {
  const plain = text.replaceAll("$", "").toUpperCase();
  const whole = /^[A-Z]+:[A-Z]+$/.test(plain) ? `${plain.replace(":", "1:")}${maxRows}` : plain;
  const match = /^([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?$/.exec(whole.replace(/^(\d+):(\d+)$/, "A$1:XFD$2"));
  if (!match) return undefined;
  const [, left = "", top, right = left, bottom = top] = match;
  const area = between({ row: Number(top), column: columnNumber(left) }, { row: Number(bottom), column: columnNumber(right) });
  return covers(everything, area) ? area : undefined;
}

/** Reads an address that the engine wrote. */
export function areaOf(text: string): Area {
  const area = parseArea(text);
  if (!area) throw new Error(`${text} is not a range.`);
  return area;
}

/** Writes a sheet's name as a formula needs it. */
export function quoteSheet(name: string): string {
  const plain = /^[A-Za-z_]\w*$/.test(name) && !parseArea(name) && !/^(r\d*)?(c\d*)?$|^(true|false)$/i.test(name);
  return plain ? name : `'${name.replaceAll("'", "''")}'`;
}

export const unquoteSheet = (name: string) => name.replace(/^'(.*)'$/s, "$1").replaceAll("''", "'");
