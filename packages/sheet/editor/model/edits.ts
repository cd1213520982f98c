/** Makes the person's edits. Each shows at once, and joins the queue. */

import type { Operation } from "../../../../abi/bridge/client.ts";
import { showMessage } from "../kit.ts";
import { queue, told, toldOf } from "./ahead.ts";
import { withStrays } from "./astray.ts";
import { book } from "./book.ts";
import { changeSince, type Moment, moment } from "./changes.ts";
import { isEntry, isStill, overwrittenBy, rearrangesUnseen, shiftOf } from "./commands.ts";
import { contentOf, describe, reason, subjectOf } from "./describe.ts";
import { keepSoon } from "./draft.ts";
import { history, remember, sketchBack } from "./history.ts";
import type { Answer } from "./loaded.ts";
import { caughtUp } from "./loader.ts";
import { followChain, type Pending, refuse, shiftBy } from "./pending.ts";
import { through } from "./place.ts";
import { dismiss, showRefusal } from "./refusals.ts";
import { showChange } from "./screen.ts";
import { lossOfPlace } from "./selection.ts";
import { type Outcome, outcomeOf, sendNext, settled } from "./sender.ts";
import { GivenUp, newId, typing, waitFor } from "./waiting.ts";

export const readOnly = "You can read this workbook, but not change it.";

/** A refusal that comes this soon is shown where the person asked. A later one joins the list. */
export const patience = 1000;

/** Puts an edit at the end of the queue, and draws it. */
export function append(edit: Pending, cause: "done" | "news" = "done"): Promise<Outcome> {
  const { id, commands } = edit;
  const step = edit.undoes ? undefined : { id, commands, sketch: commands && sketchBack(commands) };
  const written = cause === "done" ? (commands ?? []).flatMap(overwrittenBy).map((place) => ({ ...place, by: "You" })) : [];
  const outcome = outcomeOf(edit);
  queue.push(edit);
  showChange({ mapping: through(shiftBy(edit).moves), written, cause, by: "Your draft" });
  // A draft's moves are news to the earlier steps, which have just followed them.
  if (step) remember(cause === "done" ? step : { id });
  void sendNext();
  return outcome;
}

const lossFor = (commands: Operation[]) => (commands.some(subjectOf) ? lossOfPlace() : undefined);

/** Queues commands that were made on the screen as it was at some moment. With a `problem`, they are refused. */
export function make(commands: Operation[], since = moment(), problem = lossFor(commands)): Promise<Outcome> {
  const edit: Pending = { id: newId(), text: describe(commands), commands };
  followChain([edit], changeSince(withStrays(since, commands.flatMap(overwrittenBy))));
  if (problem) refuse(Object.assign(edit, { commands: undefined, last: commands[0] }), problem);
  if (edit.state) {
    showRefusal(edit);
    keepSoon();
    // The steps that wait behind it count on its moves.
    if (!isStill(shiftOf(commands))) typing.giveBack();
    return Promise.resolve({ refused: edit });
  }
  const outcome = append(edit);
  const [unseen] = commands.filter(rearrangesUnseen);
  if (unseen) waitToSee(contentOf(unseen).slice(1, -1), outcome).catch(complain);
  return outcome;
}

/** Holds what the person does until an edit's result shows. If it is refused, what they typed meanwhile is given back. */
export function waitToSee(purpose: string, outcome: Promise<Outcome>): Promise<void> {
  const shown = outcome.then(({ refused }) => {
    if (refused) typing.giveBack();
    return caughtUp();
  });
  return waitFor(purpose, shown);
}

/** Makes an edit that the person has just asked for. */
export function attempt(commands: Operation[], since?: Moment, problem?: string): Promise<Outcome> {
  if (!book.writable) return Promise.reject(new Error(readOnly));
  history.undone.length = 0;
  return make(commands, since, problem);
}

/** Resolves to why an edit was refused, if that comes soon and leaves the person nothing to decide. */
async function objection(outcome: Promise<Outcome>): Promise<string | undefined> {
  const { refused } = await Promise.race([outcome, new Promise<Outcome>((resolve) => setTimeout(resolve, patience, {}))]);
  const command = refused?.commands?.[0] ?? refused?.last;
  if (!refused || refused.clashes || (command && isEntry(command))) return undefined;
  dismiss(refused);
  keepSoon();
  return refused.problem;
}

/** Makes an edit, shows why if it is refused, and resolves to whether it was made. */
export async function send(commands: Operation[], since?: Moment): Promise<boolean> {
  const outcome = attempt(commands, since);
  objection(outcome).then((problem) => problem && showMessage(problem), complain);
  return outcome.then(
    ({ refused }) => !refused,
    () => false,
  );
}

export function complain(error: unknown): undefined {
  if (!(error instanceof GivenUp)) showMessage(reason(error));
}

/**
 * Reads from the engine once it has all of the person's edits, so that its addresses are those on screen.
 * If someone moves content meanwhile, it reads again.
 */
export async function afterEdits<Read extends { version: number }>(read: () => Promise<Read>): Promise<Read> {
  for (;;) {
    await settled();
    const asked = told.version;
    const answer = await read().catch((error) => (told.movedAt > asked ? undefined : Promise.reject(error)));
    await toldOf(answer?.version ?? 0);
    if (answer && told.movedAt <= asked) return answer;
  }
}

/** Asks what the person's next step depends on. All that they do meanwhile waits. `purpose` completes "Waiting to …". */
export async function askInTurn<Result>(purpose: string, question: () => Operation): Promise<Result> {
  const answer = afterEdits(() => book.host.query({ query: question() }) as Promise<Answer<Result>>);
  return (await waitFor(purpose, answer)).result;
}
