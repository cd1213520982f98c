import { Printer } from "lucide";
import { tableRows } from "../clipboard/table.ts";
import { alignmentOf, fontOf } from "../grid/look.ts";
import { isWrapped, padding, textWidth } from "../grid/measure.ts";
import { ask, fieldsOf, h } from "../kit.ts";
import { type Area, everything, size } from "../model/address.ts";
import { book, usedPart } from "../model/book.ts";
import { afterEdits } from "../model/edits.ts";
import { Patch, type StyledCell } from "../model/patch.ts";
import { isOneCell, selection } from "../model/selection.ts";
import { viewing } from "./action.ts";

const mostCells = 200_000;
/** The pixels between the margins that both A4 and Letter have. */
const pageWidths = { portrait: 700, landscape: 960 };

interface Setup {
  area: Area;
  orientation: keyof typeof pageWidths;
  fit: boolean;
  lines: boolean;
}

const total = (columns: number[]) => columns.reduce((sum, column) => sum + book.columns.size(column), 0);

/** Splits columns into runs that each fit across a page. */
function bands(columns: number[], pageWidth: number): number[][] {
  const result: number[][] = [];
  for (const column of columns) {
    const band = result.at(-1);
    if (band && total([...band, column]) <= pageWidth) band.push(column);
    else result.push([column]);
  }
  return result;
}

interface Placed {
  element: HTMLTableCellElement;
  cell: StyledCell;
  columns: number[];
}

/** Lets long text take over the empty cells beside it, as it runs over them on screen. */
function spill(placed: Placed[], band: number[]): void {
  for (const [index, { element, cell, columns }] of placed.entries()) {
    const align = alignmentOf(cell, cell.style);
    if (typeof cell.value !== "string" || isWrapped(cell, cell.style) || align === "center" || element.rowSpan > 1) continue;
    const step = align === "left" ? 1 : -1;
    let edge = band.indexOf(columns.at(step > 0 ? -1 : 0) ?? 0);
    for (let at = index + step, room = total(columns); room < textWidth(cell.text, cell.style) + padding; at += step) {
      const next = placed[at];
      edge += step;
      if (!next || next.cell.text || next.element.parentNode !== element.parentNode) break;
      if (next.element.rowSpan > 1 || next.columns.join() !== String(band[edge])) break;
      next.element.remove();
      element.colSpan++;
      room += total(next.columns);
    }
  }
}

function printedRows(patch: Patch, rows: number[], band: number[]): HTMLElement[] {
  const placed: Placed[] = [];
  const elements = tableRows(patch, rows, band, (element, cell, columns) => {
    Object.assign(element.style, { font: fontOf(cell.style), textAlign: alignmentOf(cell, cell.style) });
    element.className = typeof cell.value === "string" ? "words" : "";
    placed.push({ element, cell, columns });
  });
  spill(placed, band);
  for (const [index, element] of elements.entries()) element.style.height = `${book.rows.size(rows[index] ?? 1)}px`;
  return elements;
}

async function documentFor({ area, orientation, fit, lines }: Setup): Promise<string> {
  const patch = await afterEdits(() => Patch.read(book.sheet.name, area));
  const [rows, columns] = [book.rows.shown(area.top, area.bottom), book.columns.shown(area.left, area.right)];
  const frozen = book.sheet.view?.frozen_rows ?? 0;
  const table = (band: number[]) => {
    const part = (repeats: boolean) => {
      const own = rows.filter((row) => row <= frozen === repeats);
      return printedRows(patch, own, band);
    };
    const widths = band.map((column) => h("col", { style: `width:${book.columns.size(column)}px` }));
    const style = `width:${total(band)}px;zoom:${Math.min(1, pageWidths[orientation] / total(band))}`;
    return h("table", { style }, h("colgroup", {}, widths), h("thead", {}, part(true)), h("tbody", {}, part(false)));
  };
  // Paper cannot be scrolled, so text wraps and a number widens its column.
  const css = `@page{size:${orientation};margin:12mm}
    body{margin:0;print-color-adjust:exact}
    table{border-collapse:collapse}table+table{break-before:page}tr{break-inside:avoid}
    td{padding:1px 4px;vertical-align:bottom;white-space:nowrap;${lines ? "border:1px solid #ccc" : ""}}
    td.words{white-space:pre-wrap;overflow-wrap:break-word}`;
  const tables = (fit ? [columns] : bands(columns, pageWidths[orientation])).map(table);
  return [h("title", {}, `${book.title}: ${book.sheet.name}`), h("style", {}, css), ...tables]
    .map((part) => part.outerHTML)
    .join("");
}

function askAndPrint() {
  const selected = selection();
  const wide = book.columns.offset(book.sheet.used_columns + 1) > pageWidths.portrait;
  return ask(
    "Print",
    fieldsOf({
      what: {
        label: "What",
        options: Object.entries({ sheet: "This sheet", selection: "The selection" }),
        value: isOneCell(selected) ? "sheet" : "selection",
      },
      orientation: {
        label: "Paper",
        options: Object.entries({ portrait: "Portrait", landscape: "Landscape" }),
        value: wide ? "landscape" : "portrait",
      },
      fit: { label: "Fit all columns on one page", type: "checkbox", value: book.sheet.used_columns <= 16 ? "on" : "" },
      lines: { label: "Grid lines", type: "checkbox", value: book.sheet.view?.hide_grid_lines ? "" : "on" },
    }),
    "Print",
    async ({ what, orientation, fit, lines }) => {
      const area = usedPart(what === "sheet" ? everything : selected.area);
      if (size(area) > mostCells) return `Up to ${mostCells.toLocaleString("en")} cells can be printed at once. Select a part.`;
      await book.host.print(
        await documentFor({ area, orientation: orientation as Setup["orientation"], fit: fit !== "", lines: lines !== "" }),
      );
      return undefined;
    },
  );
}

export const print = viewing("Print", askAndPrint, { icon: Printer, shortcut: "Mod-p" });
