/** Decides what a press on the grid means, from a mouse, a pen or a finger. */

import { accept, cellField, edit, entry, focusGrid } from "../entry/entry.ts";
import { canPoint } from "../entry/pointing.ts";
import { areaOf, between, cellName, contains, covers, first, maxColumns, maxRows, type Point } from "../model/address.ts";
import { book } from "../model/book.ts";
import { changeSince, moment } from "../model/changes.ts";
import { complain } from "../model/edits.ts";
import { intact } from "../model/place.ts";
import {
  acceptPlace,
  cellArea,
  confirmAim,
  isOneCell,
  losePlace,
  type Selection,
  select,
  selection,
  spanning,
} from "../model/selection.ts";
import { inOrder, isWaiting } from "../model/waiting.ts";
import { activeLink, followLink } from "../tools/attachments.ts";
import { fit } from "../tools/lines.ts";
import { openContextMenu } from "../tools/menus.ts";
import { dropDown } from "../tools/validation.ts";
import { drag, type Position, positionOf } from "./drag.ts";
import { dragCells, dragEdge, dragFill, fillToEnd, headingEdgeAt, isOnBorder } from "./handles.ts";
import { cursor, setCursor } from "./navigation.ts";
import { across, beneath, down, stage } from "./view.ts";

/** The latest press. A drag captures the pointer, so the clicks that follow no longer say what was pressed. */
let pressed = { finger: false, handle: false, button: false };

export function listenToPointer(): void {
  const outsideField =
    <Kind extends Event>(listener: (event: Kind) => unknown) =>
    (event: Kind) =>
      event.target !== cellField && listener(event);
  stage.addEventListener("pointerdown", outsideField(onPress));
  // The focus stays in the field, whatever is clicked.
  stage.addEventListener(
    "mousedown",
    outsideField((event) => event.preventDefault()),
  );
  stage.addEventListener("click", outsideField(onClick));
  stage.addEventListener("dblclick", outsideField(onDoubleClick));
  stage.addEventListener("pointermove", showCursor);
  stage.addEventListener("contextmenu", onContextMenu);
}

function showCursor(event: PointerEvent): void {
  if (event.buttons) return;
  const at = positionOf(event);
  const edge = book.writable && headingEdgeAt(at);
  const movable = book.writable && !entry() && isOnBorder(at);
  stage.dataset.cursor = edge ? edge.lines : movable ? "move" : "";
}

/** Ends the entry, unless it is waiting for a reference. */
function settleEntry(): void {
  if (!canPoint()) accept();
  if (!entry()) focusGrid();
  acceptPlace();
}

/** What a press selects: a cell or, on a heading, whole lines. */
function selectionFrom(start: Position, origin: Point, to: Point): Selection {
  const [columns, rows] = [start.y < down.heading, start.x < across.heading];
  if (!columns && !rows) return spanning(origin, to);
  const corner = { row: columns ? 1 : origin.row, column: rows ? 1 : origin.column };
  const end = { row: columns ? maxRows : to.row, column: rows ? maxColumns : to.column };
  const active = { row: columns ? down.at(0) : origin.row, column: rows ? across.at(0) : origin.column };
  return { area: between(corner, end), active: first(cellArea(active)), end };
}

function onPress(event: PointerEvent): void {
  const part = event.target as Element;
  pressed = { finger: event.pointerType === "touch", handle: part.matches(".handle"), button: part.closest(".drop") !== null };
  if (event.button !== 0) return;
  // A finger scrolls, and selects by tapping or with the handle.
  if (isWaiting() && pressed.finger) return;
  if (isWaiting()) holdClick(positionOf(event), event.shiftKey);
  else if (pressed.button) openDropDown(part.closest<HTMLElement>(".drop")?.dataset.for ?? "");
  else if (!pressed.finger) startDrag(event, positionOf(event));
  else if (pressed.handle) dragEnd(event, selection());
}

/** A click during a wait means the cell that was under the pointer, wherever that is when its turn comes. */
function holdClick(at: Position, extending: boolean): void {
  const [sheet, clicked] = [book.sheet.name, moment()];
  focusGrid();
  inOrder(cellName(at), () => {
    const now = intact({ sheet, area: between(at) }, changeSince(clicked).mapping);
    settleEntry();
    if (!now) return losePlace("The cell that you clicked was deleted.");
    if (now.sheet !== book.sheet.name) return losePlace(`You clicked on ${now.sheet}, after asking for another sheet.`);
    const point = first(now.area);
    setCursor(selectionFrom(at, extending ? cursor().active : point, point));
    if (!extending) confirmAim();
  });
}

function startDrag(event: PointerEvent, at: Position): void {
  settleEntry();
  const edge = book.writable && headingEdgeAt(at);
  const choose = () => setCursor(selectionFrom(at, at, at));
  if (edge) dragEdge(event, edge);
  else if (pressed.handle && book.writable) dragFill(event);
  else if (book.writable && !entry() && !event.shiftKey && isOnBorder(at)) dragCells(event, choose);
  else dragSelection(event, at);
}

function dragSelection(event: PointerEvent, at: Position): void {
  const origin = event.shiftKey ? cursor().active : at;
  setCursor(selectionFrom(at, origin, at));
  const scrolls = [...(at.y < down.heading ? [] : [down]), ...(at.x < across.heading ? [] : [across])];
  drag(event, { scrolls, move: (to) => setCursor(selectionFrom(at, origin, to)) });
}

function dragEnd(event: PointerEvent, from: Selection): void {
  drag(event, { move: (to) => setCursor(spanning(first(from.area), to)) });
}

function openDropDown(cell: string): void {
  accept();
  focusGrid();
  select(first(areaOf(cell)));
  dropDown.run();
}

function onClick(event: MouseEvent): void {
  if (pressed.button || pressed.handle) return;
  if ((event.ctrlKey || event.metaKey) && !entry() && activeLink()) followLink.run();
  if (!pressed.finger) return;
  const at = positionOf(event);
  if (isWaiting()) holdClick(at, false);
  else tap(at);
}

function tap(at: Position): void {
  const again = !entry() && isOneCell(selection()) && contains(selection().area, at) && !isOnHeading(at);
  settleEntry();
  if (again && book.writable) edit();
  else setCursor(selectionFrom(at, at, at));
}

const isOnHeading = ({ x, y }: Position) => y < down.heading || x < across.heading;

function onDoubleClick(event: MouseEvent): void {
  const at = positionOf(event);
  const edge = headingEdgeAt(at);
  if (entry() || pressed.finger || pressed.button) return;
  if (isWaiting()) inOrder("F2", () => isOnHeading(at) || edit());
  else if (edge) fit(edge.lines, edge.span).catch(complain);
  else if (pressed.handle) fillToEnd().catch(complain);
  else if (!isOnHeading(at)) edit();
}

function onContextMenu(event: MouseEvent): void {
  if (event.target === cellField && entry()) return;
  event.preventDefault();
  if (isWaiting()) return;
  accept();
  focusGrid();
  // The keyboard's menu key sends the event to the field.
  const byKey = event.target === cellField;
  const at = positionOf(event);
  const chosen = selectionFrom(at, at, at);
  if (!byKey && !covers(selection().area, chosen.area)) setCursor(chosen);
  openContextMenu(byKey ? beneath(cellArea(selection().active)) : event);
}
