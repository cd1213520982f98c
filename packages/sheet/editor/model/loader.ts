/** Keeps the engine's answers up to date. One round of queries runs at a time, and always asks for the latest need. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { showMessage } from "../kit.ts";
import { type Area, covers, maxRows } from "./address.ts";
import { forgetOldEffects, onServer, queue, told, toldOf } from "./ahead.ts";
import type { Layout, Workbook } from "./answers.ts";
import { book } from "./book.ts";
import { redraw } from "./frame.ts";
import { type Answer, loaded } from "./loaded.ts";
import { Patch } from "./patch.ts";
import { shiftBy } from "./pending.ts";
import { cornerOf, type Place } from "./place.ts";
import { refresh } from "./screen.ts";

/** Cells on screen that must be known, and the larger area to ask for when they are not. */
export interface Need extends Place {
  padded: Area;
}

const retryAfter = 2000;
const mostPatches = 64;
/** The first failures are usually of a sheet that has just been renamed or deleted. */
const patience = 3;
let failures = 0;
let needs: Need[] = [];
let round: Promise<void> | undefined;

export function need(places: Need[]): void {
  needs = places;
  void load();
}

/** Resolves once the screen has caught up with the versions that it was told of so far. */
export async function caughtUp(): Promise<void> {
  const { version } = told;
  do await load();
  while (round && failures <= patience && (book.version < version || book.sheet.awaited));
}

/** Resolves after one round. */
export function load(): Promise<void> {
  if (round) return round;
  const reads = missing();
  if (reads.length === 0) return Promise.resolve();
  round = readAll(reads).finally(() => {
    round = undefined;
    redraw();
    void load();
  });
  return round;
}

const isWithin = (place: Place, others: Place[]) =>
  others.some(({ sheet, area }) => sheet === place.sheet && covers(area, place.area));

/** The reads that would bring the screen up to date. */
function missing(): (() => Promise<void>)[] {
  const reads = [];
  if ((loaded.workbook?.version ?? -1) < told.outlineAt) reads.push(readWorkbook);
  if (!loaded.workbook) return reads;
  for (const { sheet } of onServer(cornerOf(book.sheet.name))) {
    const layout = loaded.layouts.find(({ version, result }) => result.name === sheet && version >= told.outlineAt);
    if (!layout || layout.version < told.version) reads.push(() => readLayout(sheet, layout));
  }
  const known: Place[] = loaded.patches.filter(({ version }) => version >= told.version);
  for (const { sheet, area, padded } of needs) {
    const exists = book.workbook.sheets.some(({ name }) => name === sheet);
    if (!exists || onServer({ sheet, area }).every((piece) => isWithin(piece, known))) continue;
    for (const piece of onServer({ sheet, area: padded })) {
      known.push(piece);
      reads.push(() => readCells(piece));
    }
  }
  return reads;
}

async function readAll(reads: (() => Promise<void>)[]): Promise<void> {
  const { version, outlineAt } = told;
  const wasAhead = queue.some((edit) => shiftBy(edit).moves.length > 0);
  const failed = (await Promise.allSettled(reads.map((read) => read()))).find((each) => each.status === "rejected");
  failures = failed ? failures + 1 : 0;
  // The round asked for cells where they lay before an unsaved move. If that has landed since, the answers have gaps.
  const hasGaps = wasAhead && told.movedAt > version;
  if (!failed && !hasGaps) dropOlder(version, outlineAt);
  refresh();
  if (failures > patience) showMessage(`The sheet could not be read. ${failed?.reason.message}`);
  if (failed) await new Promise((resolve) => setTimeout(resolve, failures > patience ? retryAfter : 100 * failures));
}

/** Drops the answers that the round has replaced, and those out of sight that it has outdated. */
function dropOlder(version: number, outlineAt: number): void {
  loaded.patches = loaded.patches.filter((patch) => patch.version >= version).slice(-mostPatches);
  loaded.layouts = loaded.layouts.filter((layout) => layout.version >= outlineAt);
  book.version = Math.min(told.version, ...loaded.patches.map((patch) => patch.version));
  if (version === told.version) forgetOldEffects();
}

async function ask<Result>(query: Operation): Promise<Answer<Result>> {
  const answer = (await book.host.query({ query })) as Answer<Result>;
  await toldOf(answer.version);
  return answer;
}

async function readWorkbook(): Promise<void> {
  loaded.workbook = await ask<Workbook>({ kind: "workbook" });
}

/** The rows can be many, so they are read only when their sizes may have changed. */
async function readLayout(sheet: string, old?: Answer<Layout>): Promise<void> {
  const answer = await ask<Layout>({ kind: "sheet.get", sheet, from_row: old && maxRows });
  const { result } = answer;
  for (let from_row = result.next_row; from_row && !old; ) {
    const more = await ask<Layout>({ kind: "sheet.get", sheet, from_row });
    result.rows.push(...more.result.rows);
    from_row = more.result.next_row;
  }
  if (old && old.version < told.outlineAt) return;
  if (old) Object.assign(result, { rows: old.result.rows, columns: old.result.columns });
  loaded.layouts = [...loaded.layouts.filter((layout) => layout !== old), answer];
}

async function readCells({ sheet, area }: Place): Promise<void> {
  const patch = await Patch.read(sheet, area);
  await toldOf(patch.newest);
  // Pages from before and after a move do not fit together.
  if (patch.version === patch.newest || told.movedAt <= patch.version) loaded.patches.push(patch);
}
