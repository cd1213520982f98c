/** @import { Commit, Edit, LiveEditorCalls, Remote, Work } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { BridgeError } from "/assets/bridge/channel.js";
import { refused } from "../api.js";
import { sha256 } from "../bytes.js";
import { sentence } from "../ui.js";
import { refuse } from "./calls.js";
import { askAboutRefusal, refusalOf } from "./conflict.js";
import { showAgentCustody } from "./custody.js";
import { canFollow, commitOf, Feed } from "./feed.js";
import { offerDrafts } from "./recovery.js";
import { Saver } from "./saver.js";

/**
 * An edit on its way. Once it has a `sessionId` it may have been sent, and is only ever sent again unchanged.
 * @typedef {{ attemptId: string, sessionId?: string }} Attempt
 * @typedef {Edit & Attempt & { caller?: PromiseWithResolvers<any> }} Queued
 * @typedef {{ edits: Queued[], work?: Work, attempts?: Record<string, Attempt> }} Kept A live editor's draft.
 */

const EDIT_FOLLOWS = 50;
/** Sending an edit again would not help after these. */
const REFUSALS = ["precondition_failed", "engine_forbidden", "engine_conflict", "too_large", 400, 422];

/** Saves an editor's commands in order, in a session that it shares with others. */
export class LiveSaver extends Saver {
  /** @type {Queued[]} */
  #queue = [];
  /** Edits that wait for the person to decide. @type {Set<Queued>} */
  #undecided = new Set();
  /** @type {Edit | null} */
  #typed = null;
  #untyping = 0;
  /** What an editor with a queue of its own has yet to save. @type {Work | undefined} */
  #work;
  /** The last attempt at each of that work's entries. @type {Map<string, Attempt>} */
  #attempts = new Map();
  #sessionId = "";
  /** The versions that this editor wrote. @type {Set<number>} */
  #own = new Set();
  /** The held blobs that the server has. @type {Set<string>} */
  #stored = new Set();

  /** @param {Link} link @param {Remote<LiveEditorCalls>} editor */
  constructor(link, editor) {
    super(link);
    this.editor = editor;
    this.feed = new Feed(this, (attemptId) => {
      // Only what the editor itself asked for is known to it.
      const [sent] = this.#queue;
      return sent?.caller && sent.attemptId === attemptId ? { own: true, entries: sent.entries } : { own: false };
    });
    this.feed.shown = this.feed.lastMove = Number(link.status.version);
  }

  async start() {
    const { status } = this.link;
    await this.feed.inTurn(() =>
      this.editor.open({ ...this.opening, version: Number(status.version), writable: status.canEdit }),
    );
    await this.wake();
    await offerDrafts(this.link, status.canEdit ? this : undefined);
  }

  get unsaved() {
    return this.#queue.length > 0 || this.#undecided.size > 0 || this.#typed !== null || this.#work !== undefined;
  }

  get summary() {
    const states = new Set(this.#work?.entries.map(({ state }) => state));
    if (this.#undecided.size > 0 || states.has("refused")) return "Not saved";
    if (this.#queue.length > 0 || states.has(undefined)) return "Saving…";
    if (this.#typed || states.has("typing")) return "Editing…";
    return this.link.status.canEdit ? "Saved" : "Read only";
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

  /** @param {number} version @param {{ since?: string, commits?: any[] }} [pushed] What the stream brought along. */
  onVersion(version, { since, commits = [] } = {}) {
    if (canFollow(commits)) this.feed.take(Number(since), commits);
    // The loop reports a failure, and tries again.
    this.feed.reach(version).catch(() => this.wake());
  }

  /** @param {Edit} edit @returns {Promise<Commit>} */
  edit(edit) {
    const caller = Promise.withResolvers();
    if (JSON.stringify(edit.commands) === JSON.stringify(this.#typed?.commands)) this.#typed = null;
    this.enqueue(edit, caller);
    return caller.promise;
  }

  /** @param {Edit} edit @param {Queued["caller"]} [caller] */
  enqueue({ commands, baseVersion, rebase, entries }, caller) {
    if (!Array.isArray(commands) || !isVersion(baseVersion)) refuse("An edit needs commands and a base version.");
    if (entries !== undefined && !Array.isArray(entries)) refuse("An edit's entries are a list of ids.");
    this.#queue.push({ commands, baseVersion, rebase: rebase === true, entries, attemptId: crypto.randomUUID(), caller });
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

  /** @param {Work | null} work */
  keep(work) {
    if (work && !isWork(work)) refuse("Work needs a base version, and entries that each have an id.");
    this.#work = work?.entries.length ? work : undefined;
    const ids = new Set(work?.entries.map(({ id }) => id));
    for (const id of this.#attempts.keys()) if (!ids.has(id)) this.#attempts.delete(id);
    this.keepWork();
  }

  /** @param {ArrayBuffer} content */
  async holdBlob(content) {
    const hash = await sha256(content);
    this.link.drafts.blobs.set(hash, content);
    return hash;
  }

  keepWork() {
    this.report();
    // An edit of entries is in the editor's work already.
    const plain = [...this.#undecided, ...this.#queue, ...(this.#typed ? [this.#typed] : [])].filter(({ entries }) => !entries);
    const edits = plain.map((edit) => ({ ...edit, caller: undefined }));
    const kept = { edits, work: this.#work, attempts: Object.fromEntries(this.#attempts) };
    return this.keepDraft(edits.length > 0 || this.#work ? kept : null);
  }

  /** Saves now, and reports whether all is saved. */
  async flush() {
    await this.wake();
    // An editor sends its next entries only once it has heard of the last.
    while (this.summary === "Saving…" && !this.trouble && !this.offline && !this.link.signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, EDIT_FOLLOWS));
      if (this.#queue.length === 0) break;
      await this.wake();
    }
    return !this.unsaved;
  }

  /** An edit in flight keeps its session, so that it can still land. */
  async leave() {
    if (this.#sessionId && this.#queue.length === 0)
      await this.ask(`DELETE craft/editor-sessions/${this.#sessionId}`, { keepalive: true }).catch(() => {});
  }

  async step() {
    const [next] = this.#queue;
    if (!next) return this.feed.reach(this.feed.head);
    await this.#send(next);
    this.keepWork();
    this.wake();
  }

  /** Sending an attempt again is how it is reconciled: the server answers a repeat with the first receipt. @param {Queued} edit */
  async #send(edit) {
    const sessionId = edit.sessionId ?? (await this.#begin(edit));
    const { commands, baseVersion, attemptId } = edit;
    const body = { commands, baseVersion: String(baseVersion), rebase: edit.rebase || undefined, attemptId, sessionId };
    try {
      await this.#storeBlobs(commands);
      await this.#confirm(edit, await this.ask("POST craft/edits", { body }));
    } catch (error) {
      if (refused(error, "editor_session_expired", "not_found") && this.#sessionId)
        [this.#sessionId, edit.sessionId] = ["", undefined];
      else if (refused(error, ...REFUSALS)) await this.#refuse(edit, error);
      else throw error;
    }
  }

  /** The draft has an attempt before the server can, so that another tab can always learn what became of it. @param {Queued} edit */
  async #begin(edit) {
    this.#sessionId ||= (await this.ask("POST craft/editor-sessions")).session_id;
    // The editor knows its own edits, so they do not count as falling behind. A rebase needs the very base.
    while (!edit.rebase && this.#own.has(edit.baseVersion + 1)) edit.baseVersion++;
    const sessionId = this.#sessionId;
    edit.sessionId = sessionId;
    for (const id of edit.entries ?? []) this.#attempts.set(id, { attemptId: edit.attemptId, sessionId });
    await this.keepWork();
    return sessionId;
  }

  /** @param {Edit["commands"]} commands */
  async #storeBlobs(commands) {
    const waiting = [...this.link.drafts.blobs].filter(([hash]) => !this.#stored.has(hash));
    const named = waiting.length > 0 ? JSON.stringify(commands) : "";
    for (const [hash, content] of waiting.filter(([hash]) => named.includes(hash))) {
      await this.ask("POST craft/blobs", { body: content });
      this.#stored.add(hash);
    }
  }

  /** @param {Queued} edit @param {any} receipt */
  async #confirm(edit, receipt) {
    const { feed } = this;
    const version = Number(receipt.version);
    const commands = receipt.rebased ?? edit.commands;
    const made = receipt.unchanged ? [] : [{ ...receipt, actorId: this.link.status.actor.id, commands }];
    const commit = { ...commitOf(made, feed.recognize), version };
    if (edit.caller && !edit.rebase && !receipt.unchanged) this.#own.add(version);
    feed.take(version - 1, made);
    await feed.reach(version);
    this.#queue.shift();
    edit.caller?.resolve({ ...commit, result: receipt.result });
    this.link.onSaved();
  }

  /** @param {Queued} edit @param {import("../api.js").ApiError} error */
  async #refuse(edit, error) {
    const refusal = refusalOf(error, this.feed.shown);
    const conflicted = error.code === "precondition_failed";
    if (conflicted && !refusal.replaced && refusal.conflicts.length === 0) return; // It was overtaken, and goes again as it is.
    // The editor explains the edit as things stand now.
    await this.feed.reach(refusal.version);
    this.#queue.shift();
    const { caller } = edit;
    caller?.reject(new BridgeError(conflicted ? "conflict" : error.code, sentence(error), refusal));
    // The editor still has what the person typed, and shows them why it was refused.
    if (caller && (edit.entries || !conflicted)) return;
    this.#undecided.add(edit);
    await askAboutRefusal(this, edit, error, (next) => {
      this.#undecided.delete(edit);
      if (next.commands.length > 0) this.enqueue(next);
      return this.keepWork();
    });
  }
}

/** @param {number} version */
const isVersion = (version) => Number.isSafeInteger(version) && version > 0;

/** @param {Work} work */
const isWork = ({ baseVersion, entries }) =>
  isVersion(baseVersion) && Array.isArray(entries) && entries.every((entry) => typeof entry?.id === "string");
