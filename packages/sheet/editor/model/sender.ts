/** Sends the queue's edits one at a time, and takes out those that are refused. */
import { BridgeError, type Edit, type Operation, type Refusal } from "../../../../abi/bridge/client.ts";
import { showMessage } from "../kit.ts";
import { queue, told } from "./ahead.ts";
import { book, query } from "./book.ts";
import { isStill } from "./commands.ts";
import { reason } from "./describe.ts";
import { keepNow, keepSoon } from "./draft.ts";
import { forget } from "./history.ts";
import { type Change, carried, follow, followChain, type Made, type Pending, refuse, shiftBy, wholeChanged } from "./pending.ts";
import { placeOf, through, unmoved } from "./place.ts";
import { showRefusal } from "./refusals.ts";
import { showChange } from "./screen.ts";

/** What became of an edit: the engine's `result`, or else the refused edit. */
export interface Outcome {
  result?: unknown;
  refused?: Pending;
}

let sending: Pending | undefined;
const outcomes = new Map<string, (outcome: Outcome) => void>();
const whenSettled: (() => void)[] = [];

export const isSent = (edit: Pending) => edit === sending;
export const isSettled = () => queue.length === 0 && !sending;
export const outcomeOf = ({ id }: Pending) => new Promise<Outcome>((resolve) => outcomes.set(id, resolve));

/** Resolves when every edit has been answered. */
export const settled = () => new Promise<void>((resolve) => (isSettled() ? resolve() : whenSettled.push(resolve)));

export function conclude({ id }: Pending, outcome: Outcome): void {
  outcomes.get(id)?.(outcome);
  outcomes.delete(id);
}

export async function sendNext(): Promise<void> {
  const [edit] = queue;
  keepSoon();
  if (isSettled()) for (const resolve of whenSettled.splice(0)) resolve();
  if (sending || !edit || !book.writable) return;
  sending = edit;
  const name = addedSheet(edit);
  try {
    const { commands, baseVersion } = edit.undoes ? await undoing(edit.undoes.made) : pinnedNow(edit);
    keepNow();
    const commit =
      commands.length > 0 ? await book.host.edit({ commands, baseVersion, rebase: true, entries: [edit.id] }) : undefined;
    // It is still there only if it changed nothing.
    if (queue.includes(edit)) drop(edit);
    conclude(edit, { result: commit?.result });
  } catch (error) {
    // A sheet that has had to take another name goes again.
    if (addedSheet(edit) === name) drop(edit, error);
  }
  sending = undefined;
  void sendNext();
}

const addedSheet = ({ commands: [command] = [] }: Pending) => (command?.kind === "sheet.add" ? command.name : undefined);

/** The server judges what is sent. If the tab closes before its answer, a draft must send the same again. */
function pinnedNow(edit: Pending): Edit {
  edit.pinned ??= { commands: edit.commands ?? [], baseVersion: told.version };
  return edit.pinned;
}

/** The engine, at the version before an edit, knows how to get back there. */
async function undoing(made?: Made): Promise<Edit> {
  const commands: Operation[] = [];
  if (!made) return { commands, baseVersion: told.version };
  const question = { kind: "undo", commands: made.outline, written: made.written.map((region) => ({ region })) };
  for (let from: number | undefined = 0; from !== undefined; ) {
    const page: { commands: Operation[]; next?: number } = await query({ ...question, from }, made.version - 1);
    for (const command of page.commands) commands.push(command);
    from = page.next;
  }
  // The person's own later edits are all undone by now, so without anyone else's, the cells lie as they did then.
  return { commands, baseVersion: told.foreignAt < made.version ? told.version : made.version };
}

/** Takes an edit that was not made out of the queue, with its effect on those after it. */
function drop(edit: Pending, error?: unknown): void {
  const moved = !isStill(shiftBy(edit));
  const change = followChain(queue, { mapping: unmoved, written: [] }, isSent, edit);
  const isTakenBack = queue.some((later) => later.undoes?.id === edit.id || isRetyping(later, edit, error));
  if (error && !edit.undoes && !isTakenBack) explain(edit, error);
  else queue.splice(queue.indexOf(edit), 1);
  if (error && edit.undoes) {
    told.foreignAt = told.version;
    showMessage(`That could not be undone. ${causeOf(error)} History has the earlier versions.`);
    conclude(edit, { refused: edit });
  } else if (error && isTakenBack) conclude(edit, {});
  // The steps beyond it count on the cells being where it would have put them.
  forget(moved ? undefined : (edit.undoes?.id ?? edit.id));
  showQueue(change, "Someone");
}

/** Reports whether the person has already typed over an entry that the engine could not read. */
function isRetyping(later: Pending, edit: Pending, error: unknown): boolean {
  const [now, before] = [later.commands?.[0], edit.commands?.[0]];
  const isSameCell =
    now?.kind === "cell.set" && before?.kind === now.kind && before.sheet === now.sheet && before.cell === now.cell;
  return later === queue[1] && isSameCell && !detailsOf(error)?.conflicts?.length && !detailsOf(error)?.replaced;
}

const detailsOf = (error: unknown) => (error instanceof BridgeError ? (error.details as Refusal | undefined) : undefined);

function causeOf(error: unknown): string {
  const { conflicts: [conflict] = [], replaced } = detailsOf(error) ?? {};
  if (conflict?.message) return `${conflict.by} made a change first: ${conflict.message}.`;
  if (conflict) return `${conflict.by} changed this first.`;
  return replaced ? wholeChanged : reason(error);
}

function explain(edit: Pending, error: unknown): void {
  const { conflicts = [], version = told.version, replaced } = detailsOf(error) ?? {};
  const later = told.effects.filter((effect) => effect.version > version).flatMap(({ moves }) => moves);
  const places = conflicts.filter(({ gone, message }) => !gone && !message).map(({ region }) => placeOf(region));
  const clashes = places.length > 0 ? [...carried(places, through(later)), ...(edit.hides ?? [])] : [];
  refuse(edit, causeOf(error), conflicts.length > 0 || replaced ? clashes : undefined);
}

/** Shows the queue after a change beneath it. The edits that this has refused go before the person. */
export function showQueue(change: Change, by: string, cause: "news" | "result" = "news"): void {
  const refused: Pending[] = [];
  for (const edit of queue.splice(0)) {
    if (edit.state === "refused") refused.push(edit);
    else queue.push(edit);
    const mapping = through(shiftBy(edit).moves);
    for (const each of mapping === unmoved ? [] : refused) follow(each, mapping);
  }
  showChange({ ...change, cause, by });
  for (const edit of refused) {
    showRefusal(edit);
    forget(isStill(shiftBy({ ...edit, state: undefined })) ? edit.id : undefined);
    conclude(edit, { refused: edit });
  }
  keepSoon();
}
