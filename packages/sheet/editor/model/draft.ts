/** Has the host keep all that is not saved, so that it outlives the tab. */
import { queue, told } from "./ahead.ts";
import { book } from "./book.ts";
import type { Pending } from "./pending.ts";
import { refusals } from "./refusals.ts";
import { held } from "./waiting.ts";

let typed: Pending[] = [];
let hasKept = false;
let isDue = false;

/** Text whose cell is not known. It is given back, and never entered somewhere else. */
export function unplaced(id: string, text: string): Pending {
  const problem = "It was typed while the editor waited for the server, so its cell is not known.";
  return { id, text, state: "refused", problem, last: { kind: "cell.set", input: text } };
}

/** Records what is typed and not yet entered. */
export function setTyping(edits: Pending[]): void {
  typed = edits;
  keepSoon();
}

export function keepSoon(): void {
  if (!isDue) queueMicrotask(() => isDue && keepNow());
  isDue = true;
}

export function keepNow(): void {
  isDue = false;
  const waiting = held.flatMap(({ id, text }) => (text ? [unplaced(id, text)] : []));
  const unentered = [...waiting, ...typed].map((edit): Pending => ({ ...edit, state: "typing" }));
  const entries = [...queue, ...refusals, ...unentered];
  if (entries.length > 0 || hasKept) void book.host.keep(entries.length > 0 ? { baseVersion: told.version, entries } : null);
  hasKept = entries.length > 0;
}
