/** How far the screen is ahead of the engine's answers: by the versions that it was told of since, and by the person's unsaved edits. */
import type { Move, Operation } from "../../../../abi/bridge/client.ts";
import { shiftOf } from "./commands.ts";
import { carried, type Pending, shiftBy, type Write } from "./pending.ts";
import { type Place, reversed, through } from "./place.ts";

/** What a version or an unsaved edit does to the screen. The person's own commands stand for their moves too. */
export interface Effect {
  version: number;
  commands: Operation[];
  moves: Move[];
  written: Write[];
}

export const told = {
  version: 0,
  /** The last versions that changed sheets, sizes or settings, that moved content, and that someone else made. */
  outlineAt: 0,
  movedAt: 0,
  foreignAt: 0,
  effects: [] as Effect[],
};

export const queue: Pending[] = [];

const keptEffects = 256;
let awaited: { version: number; resolve(): void }[] = [];

/** Resolves the first time that an answer is newer than the editor has been told of. */
export const { promise: overtaken, resolve: noteOvertaken } = Promise.withResolvers<void>();

export function noteVersion(version: number): void {
  told.version = version;
  for (const each of awaited) if (each.version <= version) each.resolve();
  awaited = awaited.filter((each) => each.version > version);
}

/** A query can be answered from a version whose moves are still on their way. */
export function toldOf(version: number): Promise<void> {
  if (version <= told.version) return Promise.resolve();
  noteOvertaken();
  return new Promise((resolve) => awaited.push({ version, resolve }));
}

/** Others' selections can be a little behind, so the latest effects stay even when the screen has caught up. */
export function forgetOldEffects(): void {
  told.effects = told.effects.slice(-keptEffects);
}

export function effectsSince(version: number): Effect[] {
  const unsaved = queue.map(({ commands = [], hides = [] }) => ({
    version: Number.POSITIVE_INFINITY,
    commands,
    moves: [],
    written: hides,
  }));
  return [...told.effects.filter((effect) => effect.version > version), ...unsaved];
}

export const movesOf = ({ moves, commands }: Effect) => [...moves, ...shiftOf(commands).moves];
export const movesSince = (version: number) => effectsSince(version).flatMap(movesOf);

/** What others wrote after a version, where it now lies on screen. */
export function writtenSince(version: number): Write[] {
  let written: Write[] = [];
  for (const effect of effectsSince(version)) {
    written = carried(written, through(written.length > 0 ? movesOf(effect) : []));
    for (const write of effect.written) written.push(write);
  }
  return written;
}

/** Where the server has some cells that are on screen. It does not have those that an unsaved edit makes. */
export function onServer(place: Place): Place[] {
  let pieces = [place];
  for (const edit of queue.toReversed()) {
    const { moves, opened } = shiftBy(edit);
    if (opened?.kind === "sheet") pieces = pieces.filter(({ sheet }) => sheet !== opened.sheet);
    pieces = carried(pieces, through(reversed(moves)));
  }
  return pieces;
}
