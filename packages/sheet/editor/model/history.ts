/** The person's own edits, for Undo and Redo. Each list is a chain that starts at its end, on what the screen shows. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { type Area, areaName, cellName, first, height, overlap, size, width } from "./address.ts";
import { book, usedPart } from "./book.ts";
import { cellOn } from "./cells.ts";
import { type Moment, onChange } from "./changes.ts";
import { type Input, linesIn, overwrittenBy, placeIn, shiftOf, targetOf } from "./commands.ts";
import type { Made } from "./pending.ts";
import { type Mapping, type Place, unmoved } from "./place.ts";
import { past, relocate } from "./relocate.ts";

export interface Step {
  id: string;
  /** What Redo sends. */
  commands?: Operation[];
  /** What Undo draws until the engine has answered. Without it, Undo waits. */
  sketch?: Operation[];
  made?: Made;
  /** Redo clashes with what others write after this. */
  undoneAt?: Moment;
}

const mostSteps = 100;
const mostSketched = 2000;
export const history = { done: [] as Step[], undone: [] as Step[] };

export function remember(step: Step): void {
  history.done.push(step);
  if (history.done.length > mostSteps) history.done.shift();
}

export function forget(id?: string): void {
  history.done = id ? history.done.filter((step) => step.id !== id) : [];
  history.undone = id ? history.undone.filter((step) => step.id !== id) : [];
}

onChange(({ mapping, cause }) => {
  if (cause === "done" || mapping === unmoved) return;
  history.done.reduceRight((ahead, step) => {
    const before = followPart(step, "sketch", ahead);
    followPart(step, "commands", before);
    followOpened(step);
    return before;
  }, mapping);
  history.undone.reduceRight((ahead, step) => followPart(step, "commands", ahead), mapping);
});

/** Returns the mapping for what comes after that part. */
function followPart(step: Step, part: "commands" | "sketch", mapping: Mapping): Mapping {
  const before = step[part];
  step[part] = before && relocate(before, mapping);
  return past(mapping, shiftOf(before), shiftOf(step[part]));
}

/** Redo opens lines or a sheet just where Undo takes them away, since the steps after it fill them there. */
function followOpened(step: Step): void {
  const [command] = step.commands ?? [];
  const [back] = step.sketch ?? [];
  if (command?.kind === "sheet.add") step.commands = back && [{ ...command, name: back.sheet }];
  else if (command?.kind.endsWith(".insert")) step.commands = back && [{ ...back, kind: command.kind }];
}

/** Commands that draw the screen as it is now, once some others have changed it. */
export function sketchBack(commands: Operation[]): Operation[] | undefined {
  const sketches = commands.toReversed().map(sketchOneBack);
  return sketches.every((sketch) => sketch !== undefined) ? sketches.flat() : undefined;
}

function sketchOneBack(command: Operation): Operation[] | undefined {
  const { kind, sheet, name } = command;
  const lines = linesIn(command);
  const cells = overwrittenBy(command).flatMap(asShown);
  if (command.hidden !== undefined) return undefined;
  if (kind === `${lines}.insert`) return [{ ...command, kind: `${lines}.delete` }];
  if (kind === `${lines}.delete`) return [{ ...command, kind: `${lines}.insert` }, ...cells];
  switch (kind) {
    case "range.move": {
      const target = targetOf(command);
      const to = cellName(first(placeIn(command, "range").area));
      return [{ kind, sheet: target.sheet, range: areaName(target.area), to_sheet: sheet, to }, ...cells];
    }
    case "range.style":
      return asShown(placeIn(command, "range"));
    case "sheet.add":
      return [{ kind: "sheet.delete", sheet: name }];
    case "sheet.rename":
      return [{ kind, sheet: name, name: sheet }];
    default:
      return /^(cell\.set|range\.(set|array|clear|fill|copy))$/.test(kind) ? cells : undefined;
  }
}

function asShown({ sheet, area: whole }: Place): Operation[] {
  const cells = overlap(whole, { top: 1, left: 1, bottom: whole.bottom, right: whole.right }) as Area;
  const area = size(cells) > mostSketched && sheet === book.sheet.name ? usedPart(cells) : cells;
  if (size(area) > mostSketched) return [];
  const shown = (down: number, across: number): Input => {
    const cell = cellOn(sheet, { row: area.top + down, column: area.left + across });
    return cell ? { shown: cell } : null;
  };
  const inputs = Array.from({ length: height(area) }, (_, down) =>
    Array.from({ length: width(area) }, (_, across) => shown(down, across)),
  );
  return [{ kind: "range.set", sheet, cell: cellName(first(area)), inputs }];
}
