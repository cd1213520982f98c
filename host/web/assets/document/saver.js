/** @import { Drafts } from "../drafts.js" */
/** @import { Progress } from "../progress.js" */
/** @import { Notices } from "./notices.js" */
import { ApiError, api, refused } from "../api.js";
import { withProgress } from "../progress.js";
import { sentence } from "../ui.js";

/**
 * @typedef {object} Link What a saver has of the open document.
 * @property {string} path The page's path in the API.
 * @property {string} admission
 * @property {string} sessionId
 * @property {{ id: string, name: string }} user
 * @property {string} title
 * @property {any} status The document's status when it was opened.
 * @property {boolean} editable Whether its application was turned on then.
 * @property {Drafts} drafts
 * @property {Notices} notices
 * @property {AbortSignal} signal Aborts when the document is closed.
 * @property {() => void} reopen Starts again with a new admission, after authority or the engine has changed.
 * @property {() => Promise<void>} readmit The same, except that a live editor stays open if nothing has changed for it.
 * @property {() => void} onSaved
 * @property {(open: number) => void} onProposals
 * @property {(peers: import("../../../../abi/bridge/protocol.ts").Peer[]) => void} onPeers
 */

const RETRY = 1000;
const REFUSAL_RETRY = 5000;
/** A request is given up only after this long with neither an answer nor progress. */
const LONGEST_SILENCE = 120_000;

/** What saving by whole documents and by commands share: one loop that works, fails, says so and tries again. */
export class Saver {
  /** Why the last try failed. @type {unknown} */
  trouble;
  offline = false;
  #again = false;
  /** @type {Promise<void> | undefined} */
  #running;
  #retry = 0;
  /** How far the server is with a slow request. @type {Progress | undefined} */
  #progress;

  /** @param {Link} link */
  constructor(link) {
    this.link = link;
  }

  /** What an editor is told of the document and the person. */
  get opening() {
    const { title, status, user } = this.link;
    return { title, actor: status.actor, userName: user.name };
  }

  /** Does whatever is due. @returns {Promise<void>} */
  async step() {}

  /** Whether there is work that no receipt covers. */
  get unsaved() {
    return false;
  }

  /** What the status says when nothing is wrong. */
  get summary() {
    return "";
  }

  /** @param {string} request such as "POST craft/edits" @param {import("../api.js").Options} [options] */
  async ask(request, options) {
    const { path, admission } = this.link;
    const giveUp = new AbortController();
    let silence = setTimeout(() => giveUp.abort(), LONGEST_SILENCE);
    const onProgress = (/** @type {Progress} */ progress) => {
      clearTimeout(silence);
      silence = setTimeout(() => giveUp.abort(), LONGEST_SILENCE);
      this.#progress = progress;
      this.report();
    };
    try {
      return await api(request.replace(" ", ` ${path}/`), { admission, signal: giveUp.signal, onProgress, ...options });
    } finally {
      clearTimeout(silence);
      this.#progress = undefined;
    }
  }

  /** Has `step` run again, after any run that is under way. It never rejects. */
  wake() {
    this.#again = true;
    this.#running ??= this.#run().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #run() {
    clearTimeout(this.#retry);
    while (this.#again && !this.link.signal.aborted) {
      this.#again = false;
      try {
        await this.step();
        this.trouble = undefined;
      } catch (error) {
        this.trouble = error;
        this.#again = false;
        const unadmitted = refused(error, 401, 403, 404);
        const soon = unadmitted || (error instanceof ApiError && error.unanswered);
        this.#retry = setTimeout(() => this.wake(), soon ? RETRY : REFUSAL_RETRY);
        if (unadmitted) return this.link.readmit();
      }
      this.report();
    }
  }

  /** @param {boolean} offline */
  setOffline(offline) {
    const changed = offline !== this.offline;
    this.offline = offline;
    if (changed) offline ? this.report() : this.wake();
  }

  /** "Saved" is only ever said here, and only when nothing is unsaved. */
  report() {
    const { notices, signal } = this.link;
    if (signal.aborted) return;
    const unreachable = this.offline || (this.trouble instanceof ApiError && this.trouble.unanswered);
    if (this.trouble && !unreachable) notices.show("trouble", "warning", sentence(this.trouble));
    else notices.hide("trouble");
    if (unreachable) notices.say(this.unsaved ? "Offline: not saved yet" : "Offline", "trouble");
    else if (this.trouble && this.unsaved) notices.say("Not saved", "trouble");
    else notices.say(withProgress(this.summary, this.#progress), this.summary === "Not saved" ? "trouble" : "");
  }

  /** Replaces this tab's local draft, or with null deletes it. @param {unknown} content */
  async keepDraft(content) {
    const { drafts, notices } = this.link;
    try {
      await drafts.keep(content);
      notices.hide("no draft");
    } catch {
      notices.show("no draft", "warning", "This browser cannot keep a local copy. Leave this tab open until it says Saved.");
    }
  }
}
