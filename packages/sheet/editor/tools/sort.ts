import { ArrowDownAZ, ArrowUpZA } from "lucide";
import { type Field, fieldsOf, type MenuItem, showMessage } from "../kit.ts";
import { type Area, areaName, areaOf, cellName, columnName, first, height, width } from "../model/address.ts";
import { book, onSheet, usedPart } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { askInTurn, send } from "../model/edits.ts";
import { isOneCell, selection } from "../model/selection.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";

export interface Block {
  area: Area;
  header: boolean;
  /** How many of its last rows add up those above. A sort leaves them where they are. */
  totals: number;
}

async function askForBlock(fields: () => object): Promise<Block> {
  const question = () => onSheet("range.block", fields());
  const { range, header = false, totals = 0 } = await askInTurn<Partial<Block> & { range: string }>("find the list", question);
  return { area: areaOf(range), header, totals };
}

/** The table, the filtered range or the block of filled cells around a cell. */
export const blockAround = (cell = () => selection().active) => askForBlock(() => ({ cell: cellName(cell()) }));

/** One cell or one column stands for its whole block, since sorting it alone would tear the rows apart. */
export async function selectedBlock(): Promise<Block> {
  const block = await blockAround();
  const area = usedPart(selection().area);
  if (isOneCell(selection()) || areaName(area) === areaName(block.area)) return block;
  if (width(area) === 1 && height(area) >= height(block.area) - 1 - block.totals) return block;
  const part = await askForBlock(() => ({ range: areaName(usedPart(selection().area)) }));
  return { ...part, header: block.header && area.top === block.area.top };
}

export function sorting(
  { area, header, totals }: Block,
  keys: { column: string; descending: boolean }[],
  sheet = book.sheet.name,
) {
  const rows = { ...area, bottom: Math.max(area.top, area.bottom - totals) };
  return { kind: "range.sort", sheet, range: areaName(rows), header, keys };
}

async function sortByActive(descending: boolean) {
  const block = await selectedBlock();
  const column = columnName(selection().active.column);
  if (!(await send([sorting(block, [{ column, descending }])]))) return;
  const kept = [block.header && "below its header", block.totals > 0 && "above its totals"].filter(Boolean).join(" and ");
  showMessage(`Sorted ${areaName(block.area)} by column ${column}${kept && `, ${kept}`}.`);
}

async function askForKeys() {
  const { area, header, totals } = await selectedBlock();
  const [active, sheet] = [selection().active.column, book.sheet.name];
  const columns = Array.from({ length: Math.min(width(area), 200) }, (_, offset): [string, string] => {
    const column = area.left + offset;
    const title = header && cellAt({ ...first(area), column })?.text.slice(0, 40);
    return [columnName(column), title ? `${columnName(column)}: ${title}` : `Column ${columnName(column)}`];
  });
  const order = (label: string): Field => ({ label, options: Object.entries({ up: "Ascending", down: "Descending" }) });
  return askToEdit(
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
      return [sorting({ area, totals, header: chosen.header !== "" }, keys, sheet)];
    },
  );
}

export const sortActions: MenuItem[] = [
  editing("Sort A to Z", () => sortByActive(false), { icon: ArrowDownAZ }),
  editing("Sort Z to A", () => sortByActive(true), { icon: ArrowUpZA }),
  editing("Sort by several columns…", askForKeys),
];
