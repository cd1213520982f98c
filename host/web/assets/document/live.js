/** @import { Commit, Conflict, Edit, Explanation, LiveEditorCalls, Remote, Revision } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { carry } from "/assets/bridge/carry.js";
import { BridgeError } from "/assets/bridge/channel.js";
import { h } from "/assets/bridge/dom.js";
import { refused } from "../api.js";
import { download } from "../bytes.js";
import { when } from "../format.js";
import { sentence } from "../ui.js";
import { showAgentCustody } from "./custody.js";
import { Saver } from "./saver.js";

/**
 * An edit on its way. Once it has a `sessionId` it may have been sent, and is only ever sent again unchanged.
 * @typedef {Edit & { attemptId: string, sessionId?: string, caller?: PromiseWithResolvers<any> }} Queued
 */

const MOST_ROWS = 5;
const EDIT_FOLLOWS = 50;

/** Saves an editor's commands in order, in a session that it shares with others. */
export class LiveSaver extends Saver {
  /** @type {Queued[]} */
  #queue = [];
  /** Edits that wait for the person to decide. @type {Set<Queued>} */
  #undecided = new Set();
  /** @type {Edit | null} */
  #typed = null;
  #untyping = 0;
  #sessionId = "";
  /** The version that the editor has been told of, and the newest that is known to exist. */
  #shown = 0;
  #head = 0;
  /** Content may have moved at this version, and has not since. */
  #lastMove = 0;
  /** The versions that this editor wrote. @type {Set<number>} */
  #own = new Set();

  /** @param {Link} link @param {Remote<LiveEditorCalls>} editor */
  constructor(link, editor) {
    super(link);
    this.editor = editor;
  }

  async start() {
    const { status } = this.link;
    this.#shown = Number(status.version);
    this.#lastMove = this.#shown;
    await this.editor.open({ ...this.opening, version: this.#shown, writable: status.canEdit });
    await this.wake();
    if (status.canEdit) await this.#offerDrafts();
  }

  get unsaved() {
    return this.#queue.length > 0 || this.#undecided.size > 0 || this.#typed !== null;
  }

  get summary() {
    if (this.#undecided.size > 0) return "Not saved";
    if (this.#queue.length > 0) return "Saving…";
    return this.#typed ? "Editing…" : this.link.status.canEdit ? "Saved" : "Read only";
  }

  /** @param {any} lease */
  onLease(lease) {
    const { holder } = lease;
    if (holder?.kind === "agent") showAgentCustody(this.link, lease);
    else if (holder)
      this.link.notices.show(
        "custody",
        "info",
        `${holder.display_name} holds the whole document. Edits wait until they are done.`,
      );
    else this.link.notices.hide("custody");
    if (!holder && this.trouble) this.wake();
  }

  /** @param {number} version */
  onVersion(version) {
    this.#head = Math.max(this.#head, version);
    if (this.#shown && this.#head > this.#shown) this.wake();
  }

  /** @param {Edit} edit @returns {Promise<Commit>} */
  edit(edit) {
    const caller = Promise.withResolvers();
    if (JSON.stringify(edit.commands) === JSON.stringify(this.#typed?.commands)) this.#typed = null;
    this.#enqueue(edit, caller);
    return caller.promise;
  }

  /** @param {Edit} edit @param {Queued["caller"]} [caller] */
  #enqueue({ commands, baseVersion, rebase }, caller) {
    if (!Array.isArray(commands) || !Number.isSafeInteger(baseVersion) || baseVersion < 1)
      throw new BridgeError("invalid_request", "An edit needs commands and a base version.");
    this.#queue.push({ commands, baseVersion, rebase: rebase === true, attemptId: crypto.randomUUID(), caller });
    this.keepWork();
    this.wake();
  }

  /** @param {Edit | null} edit */
  pending(edit) {
    const note = () => {
      this.#typed = edit;
      return this.keepWork();
    };
    clearTimeout(this.#untyping);
    // The edit that the text became may be the next message, and until then nothing is saved.
    if (edit) return note();
    this.#untyping = setTimeout(note, EDIT_FOLLOWS);
  }

  keepWork() {
    this.report();
    const edits = [...this.#undecided, ...this.#queue, ...(this.#typed ? [this.#typed] : [])];
    return this.keepDraft(edits.length > 0 ? { edits: edits.map((edit) => ({ ...edit, caller: undefined })) } : null);
  }

  /** Saves now, and reports whether all is saved. */
  async flush() {
    await this.wake();
    return !this.unsaved;
  }

  /** An edit in flight keeps its session, so that it can still land. */
  async leave() {
    if (this.#sessionId && this.#queue.length === 0)
      await this.ask(`DELETE craft/editor-sessions/${this.#sessionId}`, { keepalive: true }).catch(() => {});
  }

  async step() {
    await this.#catchUp();
    const [next] = this.#queue;
    if (!next) return;
    await this.#send(next);
    await this.keepWork();
    this.wake();
  }

  /** Sending an attempt again is how it is reconciled: the server answers a repeat with the first receipt. @param {Queued} edit */
  async #send(edit) {
    if (!edit.sessionId) {
      this.#sessionId ||= (await this.ask("POST craft/editor-sessions")).session_id;
      // The editor knows its own edits, so they do not count as falling behind. A rebase needs the very base.
      while (!edit.rebase && this.#own.has(edit.baseVersion + 1)) edit.baseVersion++;
      edit.sessionId = this.#sessionId;
      await this.keepWork();
    }
    const { commands, baseVersion, attemptId, sessionId } = edit;
    const body = { commands, baseVersion: String(baseVersion), rebase: edit.rebase || undefined, attemptId, sessionId };
    try {
      await this.#confirm(edit, await this.ask("POST craft/edits", { body }));
    } catch (error) {
      if (refused(error, "editor_session_expired", "not_found") && this.#sessionId)
        [this.#sessionId, edit.sessionId] = ["", undefined];
      else if (refused(error, "precondition_failed", 400, 422, "too_large")) await this.#refuse(edit, error);
      else throw error;
    }
  }

  /** @param {Queued} edit @param {any} receipt */
  async #confirm(edit, receipt) {
    const version = Number(receipt.version);
    // Only what the editor itself asked for is known to it.
    const own = Boolean(edit.caller);
    const entry = { ...receipt, actorId: this.link.status.actor.id, commands: receipt.rebased ?? edit.commands };
    const commit = commitOf(version, receipt.unchanged ? [] : [revisionOf(entry, own)]);
    if (own && !receipt.unchanged) this.#own.add(version);
    this.#head = Math.max(this.#head, version);
    if (version === this.#shown + 1 && !receipt.unchanged) await this.#tell(commit);
    else if (version > this.#shown) await this.#catchUp();
    this.#queue.shift();
    edit.caller?.resolve({ ...commit, result: receipt.result });
    this.link.onSaved();
  }

  /** @param {Commit} commit */
  async #tell(commit) {
    this.#shown = commit.version;
    if (commit.whole || commit.moves.length > 0) this.#lastMove = commit.version;
    await this.editor.committed(commit).catch(() => {});
  }

  /** Tells the editor of each stretch of the feed, up to the head as it is known now. */
  async #catchUp() {
    const head = this.#head;
    while (this.#shown < head) {
      const feed = await this.ask("GET craft/commits", { query: { since: this.#shown, limit: 200 } }).catch((error) =>
        refused(error, 410) ? { head: error.body.head_rev, commits: [] } : Promise.reject(error),
      );
      /** @type {any[]} */
      const entries = feed.commits;
      if (entries.length === 0 || entries.some((entry) => !entry.commands)) return this.#tellWhole(Number(feed.head));
      // An edit whose reply was lost shows here first.
      const [sent] = this.#queue;
      const isOwn = (/** @type {any} */ entry) => sent?.caller !== undefined && entry.attemptId === sent.attemptId;
      const revisions = entries.map((entry) => revisionOf(entry, isOwn(entry)));
      await this.#tell(commitOf(Number(entries.at(-1).version), revisions));
    }
  }

  /** @param {number} version */
  async #tellWhole(version) {
    const { enginePin } = await this.ask("GET craft/status");
    if (enginePin !== this.link.status.enginePin) return this.link.reopen();
    await this.#tell({ ...commitOf(version, []), whole: true });
  }

  /** @param {Queued} edit @param {import("../api.js").ApiError} error */
  async #refuse(edit, error) {
    const { conflicts = [], snapshot_required: rearranged, head_rev: head = this.#shown } = error.body;
    const conflicted = error.code === "precondition_failed";
    if (conflicted && !rearranged && conflicts.length === 0) return; // It was overtaken, and goes again as it is.
    // The editor explains the edit as things stand now.
    this.#head = Math.max(this.#head, head);
    await this.#catchUp();
    const shown = this.#shown;
    this.#queue.shift();
    const { caller } = edit;
    // The editor still has what the person typed, and shows them why it was refused.
    if (!conflicted && caller) return caller.reject(new BridgeError(error.code, sentence(error)));
    this.#undecided.add(edit);
    caller?.reject(new BridgeError("conflict", sentence(error)));
    /** @type {Conflict[]} */
    const parts = conflicts.map((/** @type {any} */ part) => ({ region: { scope: "" }, address: "", value: null, ...part }));
    /** @type {Explanation} */
    const { rows, rest, again } = await this.editor
      .explain({ commands: edit.commands, conflicts: parts })
      .catch(() => ({ rows: [], rest: [] }));
    const decide = (/** @type {Edit} */ next) => () => {
      this.#undecided.delete(edit);
      this.link.notices.hide(edit.attemptId);
      if (next.commands.length > 0) this.#enqueue(next);
      return this.keepWork();
    };
    const onHead = (/** @type {Edit["commands"]} */ commands) => ({ commands, baseVersion: head, rebase: edit.rebase });
    const theirs = edit.rebase ? { ...edit, commands: rest } : onHead(rest);
    /** @type {import("./notices.js").Choice[]} */
    const choices = [conflicts.length > 0 ? ["Take theirs", decide(theirs)] : ["Discard mine", decide(onHead([]))]];
    // A rebase looks past moves, so on the head the same commands could land in another place, and nobody was warned.
    const misplaced = edit.rebase && !rearranged && (edit.baseVersion < this.#lastMove || parts.some(({ gone }) => gone));
    if (conflicted && Array.isArray(again)) choices.unshift(["Keep mine", decide({ ...onHead(again), baseVersion: shown })]);
    else if (conflicted && !misplaced) choices.unshift(["Keep mine", decide(onHead(edit.commands))]);
    this.link.notices.show(edit.attemptId, "warning", describeRefusal(error, rows), ...choices);
  }

  async #offerDrafts() {
    const { drafts, notices, title } = this.link;
    for (const { id, at, content } of await drafts.leftBehind()) {
      const done = () => drafts.discard(id).then(() => notices.hide(id));
      const edits = await this.#notLanded(content.edits);
      if (edits.length === 0) {
        await done();
        continue;
      }
      const restore = async () => {
        for (const edit of edits) this.#enqueue(edit);
        await this.keepWork();
        await done();
      };
      const keep = () => download(`${title} changes.json`, JSON.stringify(edits.flatMap((edit) => edit.commands)));
      notices.show(
        id,
        "warning",
        `You have unsaved changes from ${when(at)}.`,
        ["Restore", restore],
        ["Download", keep],
        ["Discard", done],
      );
    }
  }

  /** Closes the sessions that a draft's edits were sent in, so that what has not landed by then never will. @param {Queued[]} edits */
  async #notLanded(edits) {
    /** @param {string} request */
    const found = (request) =>
      this.ask(request).then(
        () => true,
        (error) => (refused(error, 404) ? false : Promise.reject(error)),
      );
    const rest = [];
    for (const edit of edits) {
      if (edit.sessionId) await found(`DELETE craft/editor-sessions/${edit.sessionId}`);
      if (!edit.sessionId || !(await found(`GET craft/attempts/${edit.attemptId}`))) rest.push(edit);
    }
    return rest;
  }
}

/** @param {any} entry A commit of the feed, or a receipt. @param {boolean} own @returns {Revision} */
function revisionOf({ version, actorId, agentId, commands, moves = [], written = [], changed = [] }, own) {
  return { version: Number(version), actorId: agentId ?? actorId, own, commands, moves, written, changed };
}

/** @param {number} version @param {Revision[]} revisions @returns {Commit} */
function commitOf(version, revisions) {
  /** @type {Commit} */
  const commit = { version, revisions, moves: [], written: [], changed: [], whole: false };
  for (const { moves, written, changed } of revisions) {
    commit.moves = commit.moves.concat(moves);
    commit.written = carry(commit.written, moves).concat(written);
    commit.changed = carry(commit.changed, moves).concat(changed);
  }
  return commit;
}

/** @param {import("../api.js").ApiError} error @param {Explanation["rows"]} rows */
function describeRefusal(error, rows) {
  const [first] = error.body.conflicts ?? [];
  let cause = sentence(error);
  if (first?.message) cause = `${first.actor_label} made a change while you were editing. ${sentence(first.message)}`;
  else if (first) cause = `${first.actor_label} changed the same part while you were editing it.`;
  else if (error.body.snapshot_required)
    cause = "The document was rearranged or replaced while you were editing. Check that this is still the right place.";
  const value = (/** @type {unknown} */ text) => h("q", {}, String(text).slice(0, 200));
  const items = rows
    .slice(0, MOST_ROWS)
    .map(({ address, mine, theirs }) =>
      h("li", {}, h("b", {}, String(address)), " yours: ", value(mine), theirs !== undefined && [", theirs: ", value(theirs)]),
    );
  return [cause, h("ul", {}, items, rows.length > MOST_ROWS && h("li", {}, `and ${rows.length - MOST_ROWS} more`))];
}
