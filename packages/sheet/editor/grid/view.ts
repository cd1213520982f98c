/** The window onto the sheet: its scroll position, and the cells that it needs. */

import { h } from "../kit.ts";
import { type Area, between, contains, first, overlaps, type Point, size } from "../model/address.ts";
import { book } from "../model/book.ts";
import { onChange } from "../model/changes.ts";
import { redraw } from "../model/frame.ts";
import { type Need, need } from "../model/loader.ts";
import { sheetAfter, unmoved } from "../model/place.ts";
import { listedRefusals } from "../model/refusals.ts";
import { selection } from "../model/selection.ts";
import { Track } from "./track.ts";

export const down = new Track(
  () => book.rows,
  () => book.sheet.view?.frozen_rows ?? 0,
);
export const across = new Track(
  () => book.columns,
  () => book.sheet.view?.frozen_columns ?? 0,
);

/** Stays in place while the browser scrolls the empty space around it. */
export const stage = h("div", { class: "stage" });
const space = h("div", { class: "space" }, stage);
export const scroller = h("div", { class: "scroller", onscroll: followScrollBars }, space);

const sides = [
  { track: down, scroll: "scrollTop", size: "height", client: "clientHeight" },
  { track: across, scroll: "scrollLeft", size: "width", client: "clientWidth" },
] as const;
/** What the scroll bars were last seen at or set to. */
const bars = { scrollTop: 0, scrollLeft: 0 };
const scrollBySheet = new Map<string, [top: number, left: number]>();
let shownSheet = "";
let drawnActive: Point | undefined;
let keepsActiveInSight = false;
let wanted: Partial<Point> | undefined;

new ResizeObserver(() => {
  measureWindow();
  redraw();
}).observe(scroller);

export function measureWindow(): void {
  for (const { track, size, client } of sides) {
    track.length = scroller[client];
    stage.style[size] = `${track.length}px`;
  }
}

function followScrollBars(): void {
  for (const { track, scroll } of sides) {
    if (scroller[scroll] === bars[scroll]) continue;
    bars[scroll] = scroller[scroll];
    track.scroll = Math.round(bars[scroll] * track.scale);
    redraw();
  }
}

/** Scrolls a cell, row or column into view in the next frame. */
export function reveal(point: Partial<Point>): void {
  wanted = point;
  redraw();
}

onChange(({ mapping, cause }) => {
  shownSheet = sheetAfter(shownSheet, mapping) ?? shownSheet;
  if (mapping === unmoved || cause !== "news") return;
  // The cell that the person was looking at stays in sight.
  keepsActiveInSight ||= paneAreas(0, 0).some((pane) => drawnActive && contains(pane, drawnActive));
});

export function layOut(): void {
  if (shownSheet !== book.sheet.name) {
    scrollBySheet.set(shownSheet, [down.scroll, across.scroll]);
    shownSheet = book.sheet.name;
    [down.scroll, across.scroll] = scrollBySheet.get(shownSheet) ?? [0, 0];
    down.reach = across.reach = 0;
  }
  if (keepsActiveInSight) wanted ??= selection().active;
  keepsActiveInSight = false;
  down.heading = 24;
  across.heading = Math.max(44, 16 + 8 * String(Math.max(down.window()[1], wanted?.row ?? 0)).length);
  if (wanted?.row) down.reveal(wanted.row);
  if (wanted?.column) across.reveal(wanted.column);
  // A sheet's sizes can arrive after the wish to see one of its cells.
  if (!book.sheet.awaited) wanted = undefined;
  down.reach = Math.max(down.reach, book.sheet.used_rows, down.window()[1], 100);
  across.reach = Math.max(across.reach, book.sheet.used_columns, across.window()[1], 26);
  for (const { track, scroll, size } of sides) {
    track.scrollBy(0);
    const length = `${Math.round(track.length + track.range / track.scale)}px`;
    if (space.style[size] !== length) space.style[size] = length;
    if (Math.abs(track.scroll / track.scale - bars[scroll]) < 1) continue;
    scroller[scroll] = track.scroll / track.scale;
    bars[scroll] = scroller[scroll];
  }
  drawnActive = selection().active;
  need(needs());
}

/** The merges that show in the window. */
export function visibleMerges(): Area[] {
  const panes = paneAreas(0, 0);
  return book.merges.filter((merge) => panes.some((pane) => overlaps(pane, merge)));
}

function paneAreas(before: number, after: number): Area[] {
  const parts = (track: Track, share: number): [number, number][] => {
    const scrolling = track.window(before * share, after * share);
    return track.frozen ? [scrolling, [1, track.frozen]] : [scrolling];
  };
  return parts(down, 1).flatMap(([top, bottom]) => parts(across, 0.5).map(([left, right]) => ({ top, left, bottom, right })));
}

function needs(): Need[] {
  const padded = paneAreas(1, 1.5);
  const panes = paneAreas(0.25, 0.5).map((area, index) => ({ area, padded: padded[index] ?? area }));
  // A patch is rectangular, so one that starts at the frozen lines can take them in.
  const [main] = panes;
  if (main?.padded.top === down.frozen + 1) main.padded.top = 1;
  if (main?.padded.left === across.frozen + 1) main.padded.left = 1;
  const single = [selection().active, ...visibleMerges().map(first)].map((point) => between(point));
  const sheet = book.sheet.name;
  const clashes = listedRefusals().flatMap(({ clashes = [] }) => clashes.slice(0, 1).filter(({ area }) => size(area) === 1));
  const cells = [...single.map((area) => ({ sheet, area })), ...clashes];
  return [...panes.map((pane) => ({ ...pane, sheet })), ...cells.map((place) => ({ ...place, padded: place.area }))];
}

/** An area's place in the window. */
export function rectangleOf(area: Area): DOMRect {
  const [top, bottom] = down.span(area.top, area.bottom);
  const [left, right] = across.span(area.left, area.right);
  return new DOMRect(left, top, right - left, bottom - top);
}

/** The point on the screen where a menu for an area opens. */
export function beneath(area: Area): { x: number; y: number } {
  const { left, bottom } = rectangleOf(area);
  const { x, y } = stage.getBoundingClientRect();
  return { x: x + left, y: y + Math.min(bottom, down.length) };
}
