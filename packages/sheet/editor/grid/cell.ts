/** Draws one cell. */
import { fill, h } from "../kit.ts";
import { type Area, first, type Point, size } from "../model/address.ts";
import type { Cell } from "../model/answers.ts";
import { book, mergeAt } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import type { StyledCell } from "../model/patch.ts";
import { alignmentOf, bordersOf, decorationOf, fontOf, fontPixels, inkOf, onSurface, rgb } from "./look.ts";
import { fittedNumber, isWrapped, padding, textWidth } from "./measure.ts";

const traffic = ["#d93025", "#e8a000", "#1e8e3e"];
const glyphs: Record<string, string[]> = {
  Arrows: ["↓", "↘", "→", "↗", "↑"],
  Symbols: ["✕", "!", "✓"],
  Flags: ["⚑"],
  Rating: ["▁", "▂", "▄", "▆", "█"],
  Quarters: ["○", "◔", "◑", "◕", "●"],
};

/** What an element was last drawn from, so that it is only touched when that changes. */
const drawn = new WeakMap<HTMLElement, string>();

/** `place` is the CSS that positions the cell, which is `width` pixels wide. `reserved` pixels at its right are for a button. */
export function drawCell(element: HTMLElement, area: Area, place: string, width: number, reserved: number): void {
  const point = first(area);
  const cell = cellAt(point);
  const marks = [
    cell?.flag && (cell.flag === "uncertain" ? "uncertain" : "unsupported"),
    cell?.invalid && "invalid",
    cell?.noted && "noted",
    cell?.link && "linked",
  ];
  const room = width - padding - reserved - (cell?.icons ? 16 : 0);
  const spill = cell && size(area) === 1 && !reserved ? spillRoom(point, cell, room) : undefined;
  const classes = marks.filter(Boolean).join(" ");
  const signature = JSON.stringify([place, classes, room, spill, cell]);
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const background = rgb(cell?.style.fill?.color);
  element.className = `cell ${classes}${spill ? " spilling" : ""}`;
  element.style.cssText = place + (background ? `background:${background};border-color:${background};` : "");
  const borders = cell && bordersOf(cell.style, background ? undefined : onSurface);
  fill(
    element,
    cell?.bar_color && h("i", { class: "bar", style: `width:${(cell.bar ?? 0) * 100}%;background:${cell.bar_color}` }),
    cell?.text ? content(cell, room, reserved, spill) : undefined,
    cell?.icons && iconFor(cell),
    borders ? h("i", { class: "borders", style: borders }) : undefined,
  );
}

function content(cell: StyledCell, room: number, reserved: number, [before, after] = [0, 0]): HTMLElement {
  const { style, value } = cell;
  const align = alignmentOf(cell, style);
  const text = typeof value === "number" ? fittedNumber(value, cell.text, style, room) : cell.text;
  const failed = value !== null && typeof value === "object";
  const background = rgb(style.fill?.color);
  const ink = failed && !background ? "var(--danger)" : inkOf(cell.color ?? rgb(style.font?.color), background);
  const words = h("span", {}, text);
  Object.assign(words.style, { font: fontOf(style), color: ink, textDecoration: decorationOf(style), textAlign: align });
  const shrinks = typeof value === "number" || (style.alignment?.shrink && !isWrapped(cell, style));
  const scale = shrinks ? room / textWidth(text, style) : 1;
  if (scale < 1 && text !== "###") words.style.fontSize = `${fontPixels(style) * scale}px`;
  const indent = (style.alignment?.indent ?? 0) * 10;
  if (indent) words.style[align === "right" ? "marginRight" : "marginLeft"] = `${indent}px`;
  const classes = `text ${align} ${style.alignment?.vertical ?? "bottom"}-vertically${isWrapped(cell, style) ? " wrapped" : ""}`;
  const inset = `left:${(cell.icons ? 16 : 0) - before}px;right:${reserved - after}px`;
  if ((before || after) && !background) words.style.background = "var(--surface)";
  return h("div", { class: classes, style: inset }, words);
}

/** How far text that is too long for its cell may run over the empty cells before and after it. */
function spillRoom(point: Point, cell: StyledCell, room: number): [before: number, after: number] | undefined {
  if (typeof cell.value !== "string" || isWrapped(cell, cell.style) || cell.style.alignment?.shrink) return undefined;
  const excess = textWidth(cell.text.slice(0, 500), cell.style) + (cell.style.alignment?.indent ?? 0) * 10 - room;
  if (excess <= 0) return undefined;
  const align = alignmentOf(cell, cell.style);
  const free = (direction: number) => freePixels(point, direction, excess);
  const both = align === "center" ? Math.min(free(-1), free(1)) : 0;
  const spill: [number, number] = [align === "right" ? free(-1) : both, align === "left" ? free(1) : both];
  return spill[0] || spill[1] ? spill : undefined;
}

function freePixels({ row, column }: Point, direction: number, enough: number): number {
  const frozen = book.sheet.view?.frozen_columns ?? 0;
  let pixels = 0;
  for (let at = column; pixels < enough; ) {
    const next = { row, column: book.columns.step(at, direction) };
    if (next.column === at || next.column > frozen !== column > frozen || cellAt(next)?.text !== "" || mergeAt(next)) break;
    at = next.column;
    pixels += book.columns.size(at);
  }
  return pixels;
}

/** A set's name starts with the number of its icons, of which the first is the lowest. */
function iconFor({ icons = "", icon = 0 }: Cell): HTMLElement {
  const count = Number.parseInt(icons, 10);
  const pick = (list: string[]) => list[Math.round((icon / (count - 1)) * (list.length - 1))];
  const shapes = Object.entries(glyphs).find(([name]) => icons.includes(name))?.[1] ?? ["●"];
  const color = /Gray|Rating|Quarters/.test(icons) ? "var(--muted)" : pick(traffic);
  const label = `Level ${icon + 1} of ${count}`;
  return h("i", { class: "icon", role: "img", "aria-label": label, style: `color:${color}`, "data-glyph": pick(shapes) });
}
