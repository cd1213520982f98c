/** Tells whatever points at cells on screen, such as the selection or an open dialog, when they move or are written. */
import { writtenSince } from "./ahead.ts";
import { book } from "./book.ts";
import { type Change, carried, type Write } from "./pending.ts";
import { compose, type Mapping, rearranges, unmoved } from "./place.ts";

export interface ScreenChange extends Change {
  /** The person has just `done` it, or it is the late `result` of what they waited for, or it is `news` to them. */
  cause: "done" | "result" | "news";
  by: string;
}

interface Link {
  next?: { change: ScreenChange; link: Link };
}

/** The screen as it was when the person began something. */
export interface Moment {
  link: Link;
  /** What others had written that did not show yet. */
  unseen: Write[];
}

const listeners: ((change: ScreenChange) => void)[] = [];
let latest: Link = {};

export const onChange = (listener: (change: ScreenChange) => void) => void listeners.push(listener);

/** When the person took the step that is now being played back. */
let takenAt: Moment | undefined;

export const isPlayingBack = () => takenAt !== undefined;

export const moment = (): Moment => (takenAt ? movedOn(takenAt) : { link: latest, unseen: writtenSince(book.version) });

/** For commands that have followed every move since a moment, and still clash with what others wrote after it. */
export const movedOn = (since = moment()): Moment => ({ link: latest, unseen: changeSince(since).written });

/** Carries out a step that had to wait. What others have written since it was taken is unseen. */
export function playBack(taken: Moment, step: () => void): void {
  takenAt = taken;
  try {
    step();
  } finally {
    takenAt = undefined;
  }
}

/** Where others have moved the cells that a step which is being played back names by address. */
export function movedByOthers(): Mapping {
  let mapping = unmoved;
  for (let next = takenAt?.link.next; next; next = next.link.next) {
    if (next.change.cause === "news") mapping = compose(mapping, next.change.mapping);
  }
  return mapping;
}

/** Who has moved cells of a sheet since the step that is being played back was taken. */
export function rearrangedBy(sheet: string): string | undefined {
  for (let next = takenAt?.link.next; next; next = next.link.next) {
    const { cause, mapping, by } = next.change;
    if (cause === "news" && rearranges(mapping, sheet)) return by;
  }
  return undefined;
}

export function announce(change: ScreenChange): void {
  if (change.mapping === unmoved && change.written.length === 0) return;
  const link = {};
  latest.next = { change, link };
  latest = link;
  for (const listener of listeners) listener(change);
}

/** All the moves since a moment, and what others wrote that the person had not seen by then. */
export function changeSince({ link, unseen }: Moment): Change {
  let [mapping, written] = [unmoved, unseen];
  for (let { next } = link; next; next = next.link.next) {
    const { change } = next;
    mapping = compose(mapping, change.mapping);
    written = carried(written, change.mapping).concat(change.cause === "news" ? change.written : []);
  }
  return { mapping, written };
}
