/** @import { Remote, WholeEditorCalls } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { ApiError, identity, refused } from "../api.js";
import { download, fromBase64, sha256, toBase64 } from "../bytes.js";
import { when } from "../format.js";
import { showCustody } from "./custody.js";
import { Saver } from "./saver.js";

/** A capture follows a pause in typing, or at the latest comes this long after the first change. */
const IDLE = 300;
const LONGEST_WAIT = 2000;
const SAVE_INTERVAL = 1500;

/** Saves an editor that holds the whole document, under the exclusive lease. */
export class WholeSaver extends Saver {
  /** The latest lease status. @type {any} */
  #lease;
  #wantsLease = true;
  #firstTry = true;
  #writing = false;
  /** The version that the editor's content is based on, and the newest that is known to exist. */
  #base = 0;
  #head = 0;
  /** The editor's latest revision, and the latest that needs no saving. */
  #revision = 0;
  #savedRevision = 0;
  /** @type {{ revision: number, native: string } | undefined} */
  #captured;
  /** A save that has been sent and not answered. @type {{ body: Record<string, string>, revision: number } | undefined} */
  #attempt;
  #lastSave = 0;
  #timers = { idle: 0, longest: 0, save: 0 };
  /** What must run in turn with saving. @type {(() => Promise<void>)[]} */
  #errands = [];

  /** @param {Link} link @param {Remote<WholeEditorCalls>} editor */
  constructor(link, editor) {
    super(link);
    this.editor = editor;
  }

  async start() {
    this.#lease = await this.ask("GET craft/lease");
    await this.#showHead();
    await this.wake();
  }

  get base() {
    return this.#base;
  }

  get unsaved() {
    return this.#revision > this.#savedRevision;
  }

  get summary() {
    return this.unsaved ? "Saving…" : this.#writing ? "Saved" : "Read only";
  }

  /** @param {any} status */
  onLease(status) {
    // An answer and the stream can overtake each other.
    if (Number(status.generation) >= Number(this.#lease?.generation ?? 0)) this.#lease = status;
    if (this.#base) this.wake();
  }

  /** @param {number} version */
  onVersion(version) {
    this.#head = Math.max(this.#head, version);
    if (this.#base && this.#head > this.#base) this.wake();
  }

  /** @param {number} revision */
  changed(revision) {
    this.#revision = Math.max(this.#revision, revision);
    const capture = () => this.keepWork().then(() => this.wake());
    clearTimeout(this.#timers.idle);
    this.#timers.idle = setTimeout(capture, IDLE);
    this.#timers.longest ||= setTimeout(capture, LONGEST_WAIT);
    this.report();
  }

  /** Captures the document into the local draft. It needs no server. */
  async keepWork() {
    clearTimeout(this.#timers.idle);
    clearTimeout(this.#timers.longest);
    this.#timers.longest = 0;
    if (!this.unsaved) return;
    const captured = await this.editor.capture().catch(() => undefined);
    if (!captured || captured.revision <= this.#savedRevision) return;
    this.#captured = { revision: Number(captured.revision), native: String(captured.native) };
    await this.#keepCaptured();
  }

  #keepCaptured() {
    const captured = this.#captured;
    return this.keepDraft(captured ? { native: captured.native, base: this.#base } : null);
  }

  /** Saves now, and reports whether all is saved. */
  async flush() {
    await this.keepWork();
    this.#lastSave = 0;
    await this.wake();
    return !this.unsaved;
  }

  /** Gives up the lease, even while the tab is closing. The server first lets a save in flight land. */
  async leave() {
    this.#wantsLease = false;
    if (!this.#lease?.mine) return;
    const body = { generation: this.#lease.generation };
    this.#lease = { ...this.#lease, mine: false };
    await this.ask("POST craft/lease/release", { body, keepalive: true }).catch(() => {});
  }

  async step() {
    if (this.#attempt) await this.#reconcile(this.#attempt);
    await this.#seekLease();
    if (!this.#lease.mine) await this.#stopWriting();
    // After a lapse, or a restore whose reply was lost, the editor's base is no longer the head.
    if (this.#head > this.#base && !this.unsaved) await this.#stopWriting().then(() => this.#showHead());
    if (this.#lease.mine && !this.#writing) await this.#startWriting();
    this.#showCustody();
    if (this.#writing && this.#captured) await this.#saveWhenDue(this.#captured);
    await this.#errands.shift()?.();
  }

  async #seekLease() {
    const { mine, holder, can_edit } = this.#lease;
    // A tab that this person has just closed may still be named; only the server knows whether it has gone.
    const mayBeFree = !holder || (this.#firstTry && holder.actor_id === this.link.user.id);
    if (!mine && !mayBeFree && this.#firstTry) this.#wantsLease = false;
    this.#firstTry = false;
    if (mine || !can_edit || !this.link.editable || !this.#wantsLease || !mayBeFree) return;
    try {
      this.#lease = await this.ask("POST craft/lease/acquire");
    } catch (error) {
      if (!refused(error, 409)) throw error;
      this.#wantsLease = false;
      this.#lease = await this.ask("GET craft/lease");
    }
  }

  async #startWriting() {
    if (Number((await this.ask("GET craft/status")).version) !== this.#base) await this.#showHead();
    await this.editor.setWritable(true);
    this.#writing = this.#wantsLease = true;
    await this.#offerDrafts();
  }

  /** Work that can no longer be saved on its base becomes a draft to offer. */
  async #stopWriting() {
    if (!this.#writing) return;
    await this.editor.setWritable(false);
    this.#writing = this.#wantsLease = false;
    if (!this.unsaved) return;
    await this.keepWork();
    await this.link.drafts.startAnother();
    await this.#showHead();
    await this.#offerDrafts();
  }

  async #showHead() {
    const head = await this.ask("GET craft/document");
    if (head.enginePin !== this.link.status.enginePin) return this.link.reopen();
    this.binding = {
      workspaceId: identity.workspaceId,
      pageId: head.pageId,
      applicationId: head.applicationId,
      enginePin: head.enginePin,
    };
    const [version, native] = [Number(head.version), new TextDecoder().decode(fromBase64(head.bytes))];
    await this.editor.open({ ...this.opening, version, native, writable: this.#writing });
    [this.#base, this.#head, this.#savedRevision, this.#captured] = [
      version,
      Math.max(this.#head, version),
      this.#revision,
      undefined,
    ];
    this.opened = native;
  }

  /** @param {{ revision: number, native: string }} captured */
  async #saveWhenDue(captured) {
    const wait = this.#lastSave + SAVE_INTERVAL - Date.now();
    clearTimeout(this.#timers.save);
    if (wait > 0 && this.#errands.length === 0) this.#timers.save = setTimeout(() => this.wake(), Math.min(wait, SAVE_INTERVAL));
    else await this.#save(captured);
  }

  /** Reports whether it got a receipt. @param {{ revision: number, native: string }} captured */
  async #save({ revision, native }) {
    const bytes = new TextEncoder().encode(native);
    const hash = await sha256(bytes);
    const body = {
      ...this.binding,
      sessionId: this.link.sessionId,
      generation: this.#lease.generation,
      baseVersion: String(this.#base),
      editorRevision: String(revision),
      contentHash: `sha256:${hash}`,
      attemptId: crypto.randomUUID(),
    };
    this.#attempt = { body, revision };
    this.#lastSave = Date.now();
    try {
      await this.#confirm(await this.ask("POST craft/document/save", { body: { ...body, bytes: toBase64(bytes) } }), revision);
      return true;
    } catch (error) {
      if (error instanceof ApiError && !error.unanswered) this.#attempt = undefined;
      if (!refused(error, 409)) throw error;
      // The lease lapsed, and then perhaps someone else wrote.
      if (error.code === "precondition_failed" || error.code === "binding_mismatch") await this.#stopWriting();
      this.#lastSave = 0;
      this.onLease(await this.ask("GET craft/lease"));
      return false;
    }
  }

  /** @param {{ version: string }} receipt @param {number} revision */
  async #confirm(receipt, revision) {
    this.#attempt = undefined;
    this.#head = Math.max(this.#head, Number(receipt.version));
    // A restored draft is no revision of the editor's, which must then be shown the head.
    if (revision > this.#savedRevision) [this.#base, this.#savedRevision] = [Number(receipt.version), revision];
    if (this.#captured && this.#captured.revision <= revision) this.#captured = undefined;
    await this.#keepCaptured();
    this.link.onSaved();
  }

  /** Learns what became of a save whose reply was lost. Nothing is sent again until that is known. @param {{ body: Record<string, string>, revision: number }} attempt */
  async #reconcile({ body, revision }) {
    this.#lease = await this.ask("GET craft/lease");
    try {
      await this.#confirm(await this.ask("POST craft/document/reconcile", { body }), revision);
    } catch (error) {
      // A generation that had ended before we asked can commit nothing more, so "unconfirmed" is then final too.
      const ended = !this.#lease.mine || this.#lease.generation !== body.generation;
      if (!refused(error, 409, 410)) throw error;
      if (error.status === 410 || ended) this.#attempt = undefined;
      // The server rules out no more attempts on this version, so end the generation and ask again.
      else
        await this.ask("POST craft/lease/release", { body: { generation: body.generation } }).then(() =>
          this.#reconcile({ body, revision }),
        );
    }
  }

  /** Runs work between saves. @param {() => Promise<void>} work */
  #inTurn(work) {
    return new Promise((resolve, reject) => {
      this.#errands.push(() => work().then(resolve, reject));
      this.wake();
    });
  }

  #showCustody() {
    showCustody(this.link, this.#lease, {
      waiting: this.#wantsLease,
      ask: async () => {
        if (this.#lease.holder) await this.ask("POST craft/lease/request-handoff");
        this.#wantsLease = true;
        await this.wake();
      },
      handOver: (/** @type {string} */ request_id) => this.#inTurn(() => this.#handOver(request_id)),
    });
  }

  /** @param {string} request_id */
  #handOver(request_id) {
    return this.#whileFrozen(async () => {
      this.#lease = await this.ask("POST craft/lease/handoff", { body: { generation: this.#lease.generation, request_id } });
      this.#writing = this.#wantsLease = false;
    });
  }

  /** Runs work once typing has stopped and all of it is saved. @param {() => Promise<void>} work */
  async #whileFrozen(work) {
    await this.editor.setWritable(false);
    try {
      await this.keepWork();
      if (this.#captured) await this.#save(this.#captured);
      if (this.unsaved) throw new Error("your latest changes are not saved yet");
      await work();
    } finally {
      await this.editor.setWritable(this.#writing);
      this.wake();
    }
  }

  async #offerDrafts() {
    const { drafts, notices, title } = this.link;
    for (const { id, at, content } of await drafts.leftBehind()) {
      const done = () => drafts.discard(id).then(() => notices.hide(id));
      if (content.native === this.opened) {
        await done();
        continue;
      }
      const outdated =
        content.base === this.#base ? "" : " The document has changed since; restoring them replaces it, and history keeps both.";
      const restore = () => this.#inTurn(() => this.#restore(content.native).then(done));
      /** @type {import("./notices.js").Choice[]} */
      const choices = [
        // Also after an upgrade: the engine checks the save, and a draft that it refuses is kept.
        ["Restore", restore],
        ["Download", () => download(`${title}.json`, content.native)],
        ["Discard", done],
      ];
      notices.show(id, "warning", `You have unsaved changes from ${when(at)}.${outdated}`, ...choices);
    }
  }

  /** Saves what is being typed, and then the draft over it. @param {string} native */
  async #restore(native) {
    if (!this.#writing) throw new Error("you need to be editing the document to restore changes to it");
    await this.#whileFrozen(async () => {
      if (!(await this.#save({ revision: this.#savedRevision, native })))
        throw new Error("the changes were not restored, and are still kept");
      await this.#showHead();
    });
  }
}
