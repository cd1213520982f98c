/** What lies over the cells: the selection, outlines, and the buttons of filters and lists. */
import { ChevronDown, Funnel } from "lucide";
import { entry } from "../entry/entry.ts";
import { fill, h, icon } from "../kit.ts";
import { type Area, areaName, areaOf, between, cellName, last } from "../model/address.ts";
import { book } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { contentOf } from "../model/describe.ts";
import { filters, testOn } from "../model/filters.ts";
import { referencesIn } from "../model/formula.ts";
import { peerPlaces } from "../model/presence.ts";
import { listedRefusals, placeOfRefusal } from "../model/refusals.ts";
import { cellArea, isOneCell, selection } from "../model/selection.ts";
import { buttonWidth } from "./table.ts";
import { across, down, rectangleOf } from "./view.ts";

const longestLabel = 40;
const referenceColors = ["#1a73e8", "#d93025", "#9334e6", "#188038", "#e37400", "#12a4af"];

/** Everything here can also be done by a key, so it is hidden from screen readers. */
export const overlay = h("div", { class: "overlay", "aria-hidden": "true" });

/** Outlines that other parts ask for. */
export const outlines: { copied?: { sheet: string; area: Area }; target?: Area; guide?: { side: "x" | "y"; at: number } } = {};

let drawnFrom = "";

type Shape = [classes: string, style: string, cell?: string, label?: string];

function outline(classes: string, area: Area, color = ""): Shape[] {
  const { x, y, width, height } = rectangleOf(area);
  const place = `left:${x - 1}px;top:${y - 1}px;width:${width + 1}px;height:${height + 1}px;color:${color}`;
  return width > 0 && height > 0 ? [[classes, place]] : [];
}

/** A line right across the window. */
function rule(classes: string, side: "x" | "y", at: number): Shape[] {
  return [[classes, side === "x" ? `inset:0 auto 0 ${at - 1}px;width:1px` : `inset:${at - 1}px 0 auto;height:1px`]];
}

/** A small thing at an area's bottom right corner, when that shows. */
function atCorner(classes: string, area: Area, shift: number): Shape[] {
  const { right, bottom, width, height } = rectangleOf(between(last(area)));
  return width > 0 && height > 0 ? [[classes, `left:${right + shift}px;top:${bottom}px`, cellName(last(area))]] : [];
}

function filterButtons(): Shape[] {
  return filters().flatMap((filter) => {
    const columns = across.lines().filter((column) => column >= filter.area.left && column <= filter.area.right);
    return columns.flatMap((column) => {
      const classes = `drop filter${testOn(filter, column) ? " applied" : ""}`;
      return atCorner(classes, between({ row: filter.area.top, column }), -buttonWidth);
    });
  });
}

function selectionShapes(): Shape[] {
  const now = selection();
  const active = cellArea(now.active);
  const cell = cellAt(now.active);
  const spill =
    cell?.spill ?? (cell?.anchor && cellAt({ row: areaOf(cell.anchor).top, column: areaOf(cell.anchor).left })?.spill);
  const changeable = book.writable && !entry();
  const listed = changeable && cell?.listed;
  return [
    ...(spill ? outline("spill", areaOf(spill)) : []),
    ...(isOneCell(now) ? [] : outline("range", now.area)),
    ...outline("active", active),
    ...(listed ? atCorner("drop choices", active, 3) : []),
    ...(entry() ? [] : atCorner(book.writable ? "handle" : "handle touch-only", now.area, 0)),
  ];
}

function referenceShapes(): Shape[] {
  const now = entry();
  return referencesIn(now?.text ?? "").flatMap(({ sheet = now?.sheet, area }, index) => {
    const here = sheet?.toLowerCase() === book.sheet.name.toLowerCase();
    return here ? outline("reference", area, referenceColors[index % referenceColors.length]) : [];
  });
}

function labelled(classes: string, area: Area, color: string, label: string): Shape[] {
  return outline(classes, area, color).map(([, style]) => [classes, style, areaName(area), label.slice(0, longestLabel)]);
}

function peerShapes(): Shape[] {
  const here = peerPlaces().filter(({ sheet }) => sheet === book.sheet.name);
  return here.flatMap(({ area, color, name }) => labelled("peer", area, color, name));
}

/** The cell shows what is saved, and this what the person wanted there. */
function refusalShapes(): Shape[] {
  return listedRefusals().flatMap((edit) => {
    const [place, command] = [placeOfRefusal(edit), edit.commands?.[0]];
    if (place?.sheet !== book.sheet.name || !command) return [];
    return labelled("refused", place.area, "", command.kind === "cell.set" ? `Yours: ${contentOf(command)}` : "Not saved");
  });
}

export function drawOverlay(): void {
  const { copied, target, guide } = outlines;
  const pointingElsewhere = (entry()?.sheet ?? book.sheet.name) !== book.sheet.name;
  const shapes: Shape[] = [
    ...(down.frozen ? rule("freeze", "y", down.edge) : []),
    ...(across.frozen ? rule("freeze", "x", across.edge) : []),
    ...(guide ? rule("guide", guide.side, guide.at) : []),
    ...peerShapes(),
    ...refusalShapes(),
    ...filterButtons(),
    ...(pointingElsewhere ? [] : selectionShapes()),
    ...(copied?.sheet === book.sheet.name ? outline("copied", copied.area) : []),
    ...(target ? outline("target", target) : []),
    ...referenceShapes(),
  ];
  if (shapes.join() === drawnFrom) return;
  drawnFrom = shapes.join();
  const draw = ([classes, style, cell, label]: Shape) =>
    h(
      "div",
      { class: classes, style, "data-for": cell },
      classes.includes("drop") && icon(classes.includes("applied") ? Funnel : ChevronDown),
      label && h("span", {}, h("b", {}, label)),
    );
  fill(overlay, shapes.map(draw));
}
