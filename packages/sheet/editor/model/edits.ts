/** Sends the person's edits in order, and tells the host of what has not been sent yet. */
import { BridgeError, type Commit, type Edit, type Operation } from "../../../../abi/bridge/client.ts";
import { showMessage } from "../kit.ts";
import { book } from "./book.ts";
import { redraw } from "./frame.ts";
import { record } from "./history.ts";
import { load } from "./loader.ts";

/** Commands after which an address may mean another cell. */
const rearranging = /^((rows|columns)\.(insert|delete)|range\.(sort|reorder|move)|sheet\.(rename|delete|restore))$/;

export const readOnly = "You can read this workbook, but not change it.";

interface Job {
  edit?: Edit;
  /** Later jobs wait for this one, and are given up when it fails. */
  exclusive: boolean;
  start(): Promise<unknown>;
  abandon(cause: Error): void;
}

const waiting: Job[] = [];
const running = new Set<Promise<unknown>>();
let blocked = false;
let typing: Edit[] = [];
let reported = false;

export const isSettled = () => running.size === 0 && waiting.length === 0;
const rearranges = (commands: Operation[]) => commands.some(({ kind }) => rearranging.test(kind));
export const isConflict = (error: unknown) => error instanceof BridgeError && error.code === "conflict";

/** Resolves when all that was sent so far has been answered. */
export async function settled(): Promise<void> {
  while (running.size > 0) await Promise.allSettled(running);
}

/** Records what is typed and not yet entered. */
export function setTyping(edits: Edit[]): void {
  typing = edits;
  reportUnsent();
}

function reportUnsent(): void {
  const edits = [...waiting.flatMap((job) => job.edit ?? []), ...typing];
  const baseVersion = Math.min(...edits.map((edit) => edit.baseVersion));
  const unsent = edits.length > 0 ? { commands: edits.flatMap((edit) => edit.commands), baseVersion } : null;
  if (unsent || reported) void book.host.pending(unsent);
  reported = unsent !== null;
}

function enqueue<Result>(work: () => Promise<Result>, exclusive: boolean, edit?: Edit): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const start = () => {
    const result = work();
    result.then(resolve, reject);
    return result;
  };
  waiting.push({ edit, exclusive, start, abandon: reject });
  startWaiting();
  return promise;
}

function startWaiting(): void {
  while (!blocked) {
    const job = waiting.shift();
    if (!job) break;
    blocked = job.exclusive;
    const abandonRest = () => {
      if (!job.exclusive) return;
      for (const later of waiting.splice(0))
        later.abandon(new Error("The change before this one was not made. Check the place."));
    };
    const done: Promise<unknown> = job
      .start()
      .catch(abandonRest)
      .finally(() => {
        running.delete(done);
        if (job.exclusive) blocked = false;
        startWaiting();
      });
    running.add(done);
  }
  reportUnsent();
}

/** Sends an edit past the queue. It resolves once the result is on screen. */
export async function commit(edit: Edit, onDurable: (made: Commit) => void): Promise<void> {
  const moves = rearranges(edit.commands);
  if (moves) book.moving = true;
  redraw();
  try {
    onDurable(await book.host.edit(edit));
    await load();
  } finally {
    if (moves) book.moving = false;
    redraw();
  }
}

/** Runs some work after all earlier edits, and before any later one. */
export function alone(work: () => Promise<void>): Promise<void> {
  const earlier = () => Promise.allSettled([...running]);
  return enqueue(() => earlier().then(work), true);
}

/** Makes an edit that can be undone, and rejects when it is refused. `base` was on screen when the person began it. */
export function attempt(commands: Operation[], base = book.version): Promise<void> {
  if (!book.writable) return Promise.reject(new Error(readOnly));
  const edit = { commands, baseVersion: base };
  return enqueue(() => commit(edit, (made) => record({ commands, made })), rearranges(commands), edit);
}

/** Makes an edit, shows why if it is refused, and resolves to whether it was made. */
export function send(commands: Operation[], base?: number): Promise<boolean> {
  return attempt(commands, base).then(
    () => true,
    (error) => complain(error) ?? false,
  );
}

/** The host's page shows conflicts itself. */
export function complain(error: unknown): undefined {
  if (!isConflict(error)) showMessage(reason(error));
}

/** Leaves out the command's number and kind, which mean nothing to the person. */
export function reason(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).replace(/^.*?command \d+( \([\w.]+\))?: /i, "");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Makes an edit for a dialog, and resolves to why it was refused, if the dialog should say so. */
export function submit(commands: Operation[], base?: number): Promise<string | undefined> {
  return attempt(commands, base).then(
    () => undefined,
    (error) => (isConflict(error) ? undefined : reason(error)),
  );
}
