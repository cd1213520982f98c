/** The person's own edits, for undo and redo. */
import type { Commit, Operation, Region } from "../../../../abi/bridge/client.ts";

export interface Step {
  commands: Operation[];
  /** What the commands wrote or, in the list to redo, what undoing them wrote. */
  made: Commit;
}

const mostSteps = 100;
export const history = { done: [] as Step[], undone: [] as Step[] };
const ownVersions = new Set<number>();
const rearrangements: { version: number; scopes: string[] }[] = [];

const isEmpty = ({ written, moves }: Commit) => written.length + moves.length === 0;

/** The regions that a commit wrote, took content from or brought it to. */
export const touchedBy = ({ written, moves }: Commit): Region[] => [
  ...written,
  ...moves.flatMap(({ from, to }) => (to ? [to, from] : [from])),
];

/** The scopes in which an address may mean something else after a commit. */
export function rearrangedBy(commit: Commit): string[] {
  if (commit.whole) return [""];
  const regions = touchedBy({ ...commit, written: commit.written.filter(({ box }) => !box) });
  return [...new Set(regions.map(({ scope }) => scope))];
}

export function remember(list: Step[], step: Step): void {
  if (isEmpty(step.made)) return;
  ownVersions.add(step.made.version);
  list.push(step);
  if (list.length > mostSteps) list.shift();
}

export function record(step: Step): void {
  remember(history.done, step);
  if (!isEmpty(step.made)) history.undone.length = 0;
}

export function noteRearrangement(commit: Commit): void {
  const scopes = rearrangedBy(commit);
  if (scopes.length > 0) rearrangements.push({ version: commit.version, scopes });
}

/** Reports whether a sheet was rearranged after a version, other than by an edit made here. */
export function rearrangedSince(since: number, sheet: string): boolean {
  return rearrangements.some(
    ({ version, scopes }) => version > since && !ownVersions.has(version) && (scopes.includes("") || scopes.includes(sheet)),
  );
}
