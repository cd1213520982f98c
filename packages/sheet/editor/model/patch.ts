import { type Area, areaName, areaOf, cellName, contains, keyOf, type Point } from "./address.ts";
import type { Cell, LineRun, Link, Style, Viewport } from "./answers.ts";
import { book } from "./book.ts";

export type StyledCell = Cell & { style: Style };
type PlacedCell = StyledCell & Point;

/** What hangs on a cell, whatever it holds. */
export interface Marks {
  noted?: boolean;
  listed?: boolean;
  link?: Link;
}

/** Cells that can be written out, for the clipboard or for paper. */
export interface CellSource {
  cell(point: Point): StyledCell;
}

export const blankCell = (style = book.workbook.default_style): StyledCell => ({ input: "", value: null, text: "", style });

/** All that is needed to draw one rectangle of a sheet. */
export class Patch {
  /** The oldest and the newest version that any of it is from. */
  version = Number.POSITIVE_INFINITY;
  newest = 0;
  readonly cells = new Map<number, PlacedCell>();
  readonly #notes = new Set<string>();
  readonly #lists: Area[] = [];
  readonly #links: (Link & { area: Area })[] = [];
  readonly #rowStyles: (Omit<LineRun, "style"> & { style: Style })[] = [];
  readonly #columnStyles: (Omit<LineRun, "style"> & { style: Style })[] = [];

  private constructor(
    readonly sheet: string,
    readonly area: Area,
  ) {}

  static async read(sheet: string, area: Area): Promise<Patch> {
    const patch = new Patch(sheet, area);
    for (let range: string | undefined = areaName(area); range; ) {
      const { version, result } = await book.host.query({ query: { kind: "viewport", sheet, range, time: Date.now() } });
      patch.version = Math.min(patch.version, version);
      patch.newest = version;
      patch.#add(result as Viewport);
      range = (result as Viewport).next;
    }
    return patch;
  }

  #add({ cells, styles, rows, columns, notes, lists, links }: Viewport): void {
    const styled = <Item extends { style?: number }>(item: Item) => ({ ...item, style: styles[item.style ?? 0] ?? {} });
    for (const cell of cells) this.cells.set(keyOf(cell.row, cell.column), styled(cell));
    for (const run of rows) if (run.style) this.#rowStyles.push(styled(run));
    for (const run of columns) if (run.style) this.#columnStyles.push(styled(run));
    for (const note of notes) this.#notes.add(note);
    for (const list of lists) this.#lists.push(areaOf(list));
    for (const link of links) this.#links.push({ ...link, area: areaOf(link.range) });
  }

  /** An empty cell has the style of its row or column. */
  cell({ row, column }: Point): StyledCell {
    const cell = this.cells.get(keyOf(row, column));
    if (cell) return cell;
    const line =
      this.#rowStyles.find((run) => run.first <= row && row <= run.last) ??
      this.#columnStyles.find((run) => run.first <= column && column <= run.last);
    return blankCell(line?.style);
  }

  marks(point: Point): Marks {
    return {
      noted: this.#notes.size > 0 && this.#notes.has(cellName(point)),
      listed: this.#lists.some((area) => contains(area, point)),
      link: this.#links.find(({ area }) => contains(area, point)),
    };
  }
}
