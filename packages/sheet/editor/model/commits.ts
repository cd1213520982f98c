/** Takes in each new version, and the draft that a closed tab left. */

import type { Commit, Draft, Revision } from "../../../../abi/bridge/client.ts";
import { noteVersion, queue, told } from "./ahead.ts";
import { book } from "./book.ts";
import { isStill, overwrittenBy } from "./commands.ts";
import { keepNow, keepSoon } from "./draft.ts";
import { append } from "./edits.ts";
import { forget, history } from "./history.ts";
import { load } from "./loader.ts";
import {
  type Change,
  changeBy,
  followChain,
  land,
  madeBy,
  type Pending,
  pin,
  replacement,
  shiftBy,
  undrawn,
  wentAsDrawn,
} from "./pending.ts";
import { through, unmoved } from "./place.ts";
import { nameOf } from "./presence.ts";
import { showRefusal } from "./refusals.ts";
import { refresh } from "./screen.ts";
import { losePlace } from "./selection.ts";
import { isSent, sendNext, showQueue } from "./sender.ts";
import { isWaiting } from "./waiting.ts";

const ownEdit = (chain: Pending[], { own, entries }: Revision) => chain.find(({ id }) => own && entries?.includes(id));

export function takeCommit({ version, revisions, whole }: Commit): void {
  for (const revision of revisions) takeRevision(revision);
  if (whole) {
    Object.assign(told, { outlineAt: version, movedAt: version, foreignAt: version });
    told.effects.push({ version, commands: [], moves: [], written: replacement.written });
    pin(queue, told.version);
    forget();
    showQueue(followChain(queue, replacement, isSent), "Someone");
    if (book.writable) losePlace("The whole workbook was changed, so you may be on another cell.");
  }
  noteVersion(version);
  refresh();
  keepSoon();
  void load();
  void sendNext();
}

function takeRevision(revision: Revision): void {
  const { version, moves, written } = revision;
  const edit = ownEdit(queue, revision);
  const by = nameOf(revision.actorId);
  // Row 0 and column 0 stand for sizes and settings.
  if (moves.length > 0 || written.some(({ box }) => !box || box[0] === 0 || box[1] === 0)) told.outlineAt = version;
  if (moves.length > 0) told.movedAt = version;
  if (edit) {
    const drawn = wentAsDrawn(edit, revision) ? { commands: edit.commands ?? [], moves: [] } : { commands: [], moves };
    told.effects.push({ version, written: undrawn(edit, revision), ...drawn });
    for (const step of history.done) if (step.id === edit.id) step.made = madeBy(revision);
    told.version = version;
    const wasAwaited = isWaiting() && isStill(shiftBy(edit));
    showQueue(land(queue, edit, revision, isSent), by, wasAwaited ? "result" : "news");
    return;
  }
  const change = changeBy(revision, by);
  pin(queue, told.version);
  told.effects.push({ version, commands: [], moves, written: change.written });
  told.version = told.foreignAt = version;
  showQueue(followChain(queue, change, isSent), by);
}

/** What an edit in the queue means to a draft's, which go after it. */
function changeAhead(edit: Pending): Change {
  const shift = shiftBy(edit);
  const places = isStill(shift) ? (edit.commands ?? []).flatMap(overwrittenBy) : [];
  return { mapping: through(shift.moves), written: places.map((place) => ({ ...place, by: "You" })), isOwn: true };
}

/** Takes a draft's edits past all that has happened since, and queues them one by one. */
export function restoreDraft({ work, landed, since }: Draft): void {
  const chain = work.entries as Pending[];
  const hasLanded = ({ id }: Pending) => landed.includes(id);
  const pass = (change: Change) => followChain(chain, change, hasLanded);
  let version = work.baseVersion;
  for (const edit of chain) if (edit.problem) edit.state = "refused";
  for (const revision of since.revisions) {
    const edit = ownEdit(chain, revision);
    if (!edit) pin(chain, version);
    if (edit) land(chain, edit, revision, hasLanded);
    else pass({ ...changeBy(revision, nameOf(revision.actorId)), isOwn: revision.actorId === book.actorId });
    version = revision.version;
  }
  if (since.whole) pass(replacement);
  // These changed nothing.
  for (const edit of chain.filter(hasLanded)) {
    followChain(chain, { mapping: unmoved, written: [] }, hasLanded, edit);
    chain.splice(chain.indexOf(edit), 1);
  }
  for (const edit of queue) pass(changeAhead(edit));
  for (const edit of chain) {
    if (edit.state === "refused") showRefusal(edit);
    else append({ ...edit, state: undefined }, "news");
  }
  keepNow();
}
