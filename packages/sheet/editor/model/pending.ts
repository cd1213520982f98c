/**
 * What the person did that is not saved yet. The edits form a chain: each names its cells as they lie
 * in the last version that the editor was told of, once the edits before it are made.
 */
import type { Entry, Operation, Region, Revision } from "../../../../abi/bridge/client.ts";
import { overlap } from "./address.ts";
import { isStill, overwrittenBy, type Shift, shiftOf } from "./commands.ts";
import { type Mapping, type Place, placeOf, through, unmoved, withWholeRows } from "./place.ts";
import { past, relocate } from "./relocate.ts";

/** What the engine needs to take back an edit. */
export interface Made {
  version: number;
  outline: Operation[];
  written: Region[];
}

export interface Pending extends Entry {
  /** They are missing once their cells are gone or parted. For an Undo, they only say what to draw. */
  commands?: Operation[];
  /** The first command as it last read, once the commands are missing. */
  last?: Operation;
  /** The edit as it read when it was sent, or before someone else's change. It is sent like this, for the engine to rebase. */
  pinned?: { commands: Operation[]; baseVersion: number };
  undoes?: { id: string; made?: Made };
  /** Why it is refused, and the cells that someone else wrote first. */
  problem?: string;
  clashes?: Place[];
  /** What others wrote beneath it, which the person cannot see until the server has refused it. */
  hides?: Write[];
}

/** Cells that someone else wrote. */
export interface Write extends Place {
  by: string;
}

/** What happened beneath a chain of edits. The writes name cells where they lie afterwards. */
export interface Change {
  mapping: Mapping;
  written: Write[];
  /** The names that sheets were given, in lower case. */
  named?: string[];
  /** The person made it after a draft's edits. The server lets a session overwrite its own work, so it is judged here. */
  isOwn?: boolean;
}

/** Only the edits that are on their way move anything. */
export const shiftBy = ({ state, commands }: Pending): Shift => shiftOf(state ? [] : commands);

export function carried<Item extends Place>(places: Item[], mapping: Mapping): Item[] {
  if (mapping === unmoved) return places;
  return places.flatMap((place) => mapping(place).map((piece) => ({ ...place, ...piece })));
}

export function refuse(edit: Pending, problem: string, clashes?: Place[]): void {
  Object.assign(edit, { state: "refused", problem, clashes, pinned: undefined });
}

/** Refuses an edit that would overwrite what its author has not seen. */
export function checkWrites(edit: Pending, written: Write[]): void {
  const targets = written.length > 0 ? (edit.commands ?? []).flatMap(overwrittenBy) : [];
  const clashes = partsIn(written, targets);
  if (written.some(({ sheet }) => !sheet)) refuse(edit, wholeChanged, []);
  else if (clashes[0]) refuse(edit, `${clashes[0].by} changed this first.`, clashes);
}

export const wholeChanged = "The whole workbook was changed meanwhile. Check that this is still the right place.";

/** The parts of some places that lie in some targets. */
export function partsIn<Item extends Place>(places: Item[], targets: Place[]): Item[] {
  return targets.flatMap((target) =>
    places.flatMap((place) => {
      const area = place.sheet === target.sheet && overlap(place.area, target.area);
      return area ? [{ ...place, area }] : [];
    }),
  );
}

/** Has an edit name the same cells after some moves. */
export function follow(edit: Pending, mapping: Mapping): void {
  const commands = edit.commands && relocate(edit.commands, mapping);
  if (edit.commands && !commands) edit.last = edit.commands[0];
  edit.commands = commands;
  edit.clashes &&= carried(edit.clashes, mapping);
  edit.hides &&= carried(edit.hides, mapping);
}

/** Two people who each add a sheet are offered the same name. The later one's sheet gets another, and keeps its entries. */
function yieldName(edit: Pending, taken: string[] = []): boolean {
  const [command] = edit.commands ?? [];
  const name = String(command?.name);
  if (command?.kind !== "sheet.add" || edit.undoes || !taken.includes(name.toLowerCase())) return false;
  Object.assign(edit, { commands: [{ ...command, name: `${name.slice(0, 27)} (2)` }], pinned: undefined });
  return true;
}

export const lostCells = "Its cells were deleted or parted meanwhile.";

/**
 * Takes a chain of edits past a change beneath it, and returns the change as it shows on top of them.
 * The server judges those that `isSent`, and the one that is `dropped` no longer counts.
 */
export function followChain(chain: Pending[], change: Change, isSent?: (edit: Pending) => boolean, dropped?: Pending): Change {
  let { mapping, written } = change;
  for (const edit of chain) {
    const before = shiftBy(edit);
    follow(edit, mapping);
    const isRenamed = yieldName(edit, change.named);
    const isOpen = edit.state !== "refused" && edit !== dropped && !isSent?.(edit);
    if (isOpen && (change.isOwn || !(edit.pinned || edit.undoes))) judge(edit, written);
    else if (isStill(before)) noteWrites(edit, written);
    const after = edit === dropped ? shiftOf([]) : shiftBy(edit);
    if (mapping !== unmoved || isStill(after) || isRenamed) mapping = past(mapping, before, after);
    written = carried(written, through(after.moves));
  }
  return { mapping, written };
}

/** Records writes to the cells of an edit that the server judges, or that has clashed already. */
export function noteWrites(edit: Pending, written: Write[]): void {
  const beneath = written.length > 0 ? partsIn(written, (edit.commands ?? []).flatMap(overwrittenBy)) : [];
  if (beneath.length === 0) return;
  if (edit.clashes?.length) edit.clashes = [...edit.clashes, ...beneath];
  else edit.hides = [...(edit.hides ?? []), ...beneath];
}

function judge(edit: Pending, written: Write[]): void {
  const isUndrawn = edit.undoes && edit.commands?.length === 0;
  if (!edit.commands) refuse(edit, lostCells);
  else if (isUndrawn && written.length > 0) refuse(edit, "You have changed the workbook since.");
  else checkWrites(edit, written);
  // An Undo's commands only say what to draw, so they cannot be kept.
  if (edit.undoes && edit.state === "refused") Object.assign(edit, { commands: undefined, last: undefined, clashes: undefined });
}

/** The editor can follow a plain value as well as the engine can. */
function isPlain({ commands: [command, ...others] = [] }: Pending): boolean {
  return command?.kind === "cell.set" && others.length === 0 && !String(command.input).startsWith("=");
}

/** Leaves it to the engine to rebase the edits whose addresses are those of a saved version. */
export function pin(chain: Pending[], baseVersion: number): void {
  for (const edit of chain) {
    const { commands, state, undoes } = edit;
    if (commands && !state && !undoes && !isPlain(edit)) edit.pinned ??= { commands, baseVersion };
    if (!isStill(shiftBy(edit))) return;
  }
}

/** Reports whether an edit moved content just as it was drawn. */
export function wentAsDrawn(edit: Pending, { moves }: Revision): boolean {
  const real = moves.filter(({ from, to, order }) => JSON.stringify(from) !== JSON.stringify(to) && order?.length !== 1);
  const spelled = (list: Revision["moves"]) => JSON.stringify(list.map(({ from, to }) => [placeOf(from), to && placeOf(to)]));
  return edit.commands !== undefined && spelled(real) === spelled(shiftBy(edit).moves);
}

const undoFields = new Set("kind sheet to_sheet name to range row column count what protected keys header".split(" "));

export function madeBy({ version, commands, written }: Revision): Made {
  const outline = commands.map((command) => Object.entries(command).filter(([name]) => undoFields.has(name)));
  return { version, written, outline: outline.map((fields) => Object.fromEntries(fields) as Operation) };
}

/** Takes the chain's first edit, which is now saved, out of it. The rest follow it if it went elsewhere than it was drawn. */
export function land(chain: Pending[], edit: Pending, revision: Revision, isSent?: (edit: Pending) => boolean): Change {
  chain.splice(chain.indexOf(edit), 1);
  for (const { undoes } of chain) if (undoes?.id === edit.id) undoes.made = madeBy(revision);
  if (wentAsDrawn(edit, revision)) return { mapping: unmoved, written: [] };
  const actual = { moves: withWholeRows(revision.moves), opened: shiftOf(revision.commands).opened };
  return followChain(chain, { mapping: past(unmoved, shiftBy(edit), actual), written: undrawn(edit, revision) }, isSent);
}

/** What the person's own edit wrote, if it left the screen when its cells were parted. They may have typed there since. */
export function undrawn(edit: Pending, revision: Revision): Write[] {
  return edit.commands || edit.undoes ? [] : changeBy(revision, "You").written;
}

/** These change how cells look, which an entry in them leaves alone. */
const looks = /^(range\.style|conditional\.|validation\.|filter\.|(rows|columns)\.set)/;

/** What someone else's revision means to the person. */
export function changeBy({ commands, moves, written }: Revision, by: string): Change {
  const content = commands.every(({ kind }) => looks.test(kind)) ? [] : written;
  const namings = commands.filter(({ kind }) => /^sheet\.(add|copy|rename)$/.test(kind));
  return {
    mapping: through(withWholeRows(moves)),
    written: content.map((region) => ({ ...placeOf(region), by })),
    named: namings.map(({ name }) => String(name).toLowerCase()),
  };
}

export const replacement: Change = { mapping: unmoved, written: [{ ...placeOf({ scope: "" }), by: "Someone" }] };
