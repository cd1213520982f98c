/** While the place of the next key depends on the server, all that the person does waits, in order. */
import { type Moment, moment, playBack } from "./changes.ts";
import { redraw } from "./frame.ts";

export interface Held {
  id: string;
  /** What the person sees of it meanwhile. */
  label: string;
  /** What they typed or pasted, which is given back if it cannot be carried out. */
  text?: string;
  taken: Moment;
  run(): void;
}

/** Ends a wait that the person gave up. */
export class GivenUp extends Error {}

interface Wait {
  reason: string;
  giveUp(cause: GivenUp): void;
}

const waits = new Set<Wait>();
export const held: Held[] = [];

/** The entry's field sets these. It takes the text that is typed during a wait, and holds it ahead of the next key. */
export const typing = { pause() {}, hold() {}, answered() {}, resume() {}, giveBack() {}, isComposing: () => false };

let paused = false;

export const isWaiting = () => paused;
export const waitingFor = () => [...waits][0]?.reason;
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function hold(label: string, run: () => void, text?: string, taken = moment()): void {
  held.push({ id: newId(), label, text, taken, run });
  redraw();
}

/** Does something now or, during a wait, in its turn. */
export function inOrder(label: string, run: () => void, text?: string): void {
  if (paused) {
    typing.hold();
    hold(label, run, text);
  } else run();
}

/** Does something as soon as the wait is over, ahead of all that was held. An entry has its field back by then. */
export function afterWait(run: () => void): void {
  held.unshift({ id: newId(), label: "", taken: moment(), run });
}

/** Holds what the person does until some work is done, and what follows from it at once. `reason` completes "Waiting to …". */
export async function waitFor<Result>(reason: string, work: Promise<Result>): Promise<Result> {
  const { promise, reject } = Promise.withResolvers<never>();
  const wait = { reason, giveUp: reject };
  waits.add(wait);
  if (!paused) typing.pause();
  paused = true;
  redraw();
  try {
    return await Promise.race([work, promise]);
  } catch (error) {
    // What was typed meanwhile counted on the step that failed.
    if (!(error instanceof GivenUp)) typing.giveBack();
    throw error;
  } finally {
    typing.answered();
    setTimeout(() => {
      waits.delete(wait);
      goOn();
    });
  }
}

/** Carries out what was held, up to the next wait. An input method is left to finish first. */
export function goOn(): void {
  if (!paused || waits.size > 0 || typing.isComposing()) return;
  typing.hold();
  paused = false;
  typing.resume();
  while (!paused && held.length > 0) {
    const { taken, run } = held.shift() as Held;
    playBack(taken, run);
  }
  redraw();
}

/** Ends the wait, and gives back what was typed during it. */
export function giveUp(): void {
  for (const wait of waits) wait.giveUp(new GivenUp());
  typing.giveBack();
}
