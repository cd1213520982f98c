import { ArrowDownAZ, ArrowUpZA } from "lucide";
import { ask, type Field, fieldsOf, type MenuItem, showMessage } from "../kit.ts";
import { type Area, areaName, areaOf, cellName, columnName, first, height, type Point, width } from "../model/address.ts";
import { book, onSheet, query, usedPart } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { send, settled, submit } from "../model/edits.ts";
import { filterAt } from "../model/filters.ts";
import { isOneCell, selection } from "../model/selection.ts";
import { editing } from "./action.ts";

export interface Block {
  area: Area;
  header: boolean;
}

/** The filtered range or the block of filled cells around a cell. */
export async function blockAround(point: Point): Promise<Block> {
  const question = onSheet("range.block", { cell: cellName(point) });
  await settled();
  const filter = filterAt(point);
  const { range, header = false } = await query<{ range: string; header?: boolean }>(question);
  if (!filter) return { area: areaOf(range), header };
  return { area: grownToBlock(filter.area, areaOf(range)), header: true };
}

/** Rows that were added right below a sheet's filter belong to it. A table has its own end. */
function grownToBlock(area: Area, block: Area): Area {
  const ofSheet = book.sheet.filter?.range === areaName(area);
  return ofSheet ? { ...area, bottom: Math.max(area.bottom, block.bottom) } : area;
}

/** One cell or one column stands for its whole block, since sorting it alone would tear the rows apart. */
export async function selectedBlock(): Promise<Block> {
  const now = selection();
  const area = usedPart(now.area);
  const block = await blockAround(now.active);
  if (isOneCell(now) || areaName(area) === areaName(block.area)) return block;
  if (width(area) === 1 && height(area) >= height(block.area) - 1) return block;
  return { area, header: block.header && area.top === block.area.top };
}

export function sorting({ area, header }: Block, keys: { column: string; descending: boolean }[], sheet = book.sheet.name) {
  return { kind: "range.sort", sheet, range: areaName(area), header, keys };
}

async function sortByActive(descending: boolean) {
  const [column, sheet, base] = [columnName(selection().active.column), book.sheet.name, book.version];
  const block = await selectedBlock();
  if (!(await send([sorting(block, [{ column, descending }], sheet)], base))) return;
  showMessage(`Sorted ${areaName(block.area)} by column ${column}${block.header ? ", below its header" : ""}.`);
}

async function askForKeys() {
  const [active, sheet, base] = [selection().active.column, book.sheet.name, book.version];
  const { area, header } = await selectedBlock();
  const columns = Array.from({ length: Math.min(width(area), 200) }, (_, offset): [string, string] => {
    const column = area.left + offset;
    const title = header && cellAt({ ...first(area), column })?.text.slice(0, 40);
    return [columnName(column), title ? `${columnName(column)}: ${title}` : `Column ${columnName(column)}`];
  });
  const order = (label: string): Field => ({ label, options: Object.entries({ up: "Ascending", down: "Descending" }) });
  return ask(
    `Sort ${areaName(area)}`,
    fieldsOf({
      header: { label: "The first row is a header", type: "checkbox", value: header ? "on" : "" },
      column: { label: "Sort by", options: columns, value: columnName(active) },
      order: order("Order"),
      second: { label: "Then by", options: [["", "Nothing"], ...columns] },
      secondOrder: order("In order"),
    }),
    "Sort",
    (chosen) => {
      const keys = [
        { column: chosen.column, descending: chosen.order === "down" },
        { column: chosen.second, descending: chosen.secondOrder === "down" },
      ].filter(({ column }) => column);
      return submit([sorting({ area, header: chosen.header !== "" }, keys, sheet)], base);
    },
  );
}

export const sortActions: MenuItem[] = [
  editing("Sort A to Z", () => sortByActive(false), { icon: ArrowDownAZ }),
  editing("Sort Z to A", () => sortByActive(true), { icon: ArrowUpZA }),
  editing("Sort by several columns…", askForKeys),
];
