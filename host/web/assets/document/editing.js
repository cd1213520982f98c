/** @import { Handlers, HostCalls, Selection } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { ApiError, api } from "../api.js";
import { follow, pause } from "../follow.js";
import { readingCalls, readNative, refuse, relay } from "./calls.js";
import { offerCopy } from "./copy.js";
import { loadEditor } from "./frame.js";
import { LiveSaver } from "./live.js";
import { Presence } from "./presence.js";
import { WholeSaver } from "./whole.js";

const REAUTHORIZE = 30 * 60_000;
const LONGEST_ADDRESS = 2048;
/** How long an editor gets to give up its last changes when it must close. */
const LAST_CAPTURE = 3000;

/** One admission to a document: its editor, its saver and its event stream. */
export class Editing {
  /** @type {WholeSaver | LiveSaver | undefined} */
  saver;
  /** @type {import("./frame.js").Loaded | undefined} */
  #loaded;
  /** @type {any} */
  #lease;
  #head = 0;
  /** @type {Selection | null} */
  #selection = null;
  #presence;
  #opened = false;
  /** Ends with the admission that the stream came under. */
  #admitted = new AbortController();
  /** @type {Promise<void> | undefined} */
  #readmitting;

  /** @param {Omit<Link, "readmit">} opened */
  constructor(opened) {
    /** @type {Link} */
    const link = { ...opened, readmit: () => this.#readmit() };
    this.link = link;
    this.#presence = new Presence(
      link,
      () => this.selection,
      () => this.#showPeers(),
    );
  }

  /** A whole editor is not told the versions that its saves make, so its selection is taken to be of the last one. */
  get selection() {
    if (!this.#selection || !(this.saver instanceof WholeSaver)) return this.#selection;
    return { ...this.#selection, version: this.saver.base || this.#selection.version };
  }

  /** @param {HTMLElement} parent @param {(cause: string) => void} onBroken */
  async start(parent, onBroken) {
    const { link } = this;
    this.#watch();
    this.#loaded = await loadEditor(parent, link.status, this.#handlers(), onBroken);
    const { mode, editor, reveal, close } = this.#loaded;
    if (link.signal.aborted) return void close();
    const saver = mode === "whole" ? new WholeSaver(link, editor) : new LiveSaver(link, editor);
    this.saver = saver;
    const started = saver.start();
    saver.onVersion(this.#head);
    if (this.#lease) saver.onLease(this.#lease);
    await started;
    this.#opened = true;
    if (this.#presence.peers.length > 0) this.#showPeers();
    reveal();
    return this.#loaded;
  }

  /** Takes the content off the screen at once, keeps what is unsaved, and lets the lease go. */
  async stop() {
    this.#loaded?.frame.classList.add("closing");
    await Promise.race([this.saver?.keepWork(), pause(LAST_CAPTURE, new AbortController().signal)]);
    this.#loaded?.close();
  }

  /** Any change of access ends an admission. A live editor goes on under a new one, if all that it was told still holds. */
  #readmit() {
    this.#readmitting ??= this.#admitAgain().finally(() => {
      this.#readmitting = undefined;
    });
    return this.#readmitting;
  }

  async #admitAgain() {
    const { link } = this;
    const { path, signal } = link;
    if (!(this.saver instanceof LiveSaver)) return link.reopen();
    this.#admitted.abort();
    try {
      const status = await api(`GET ${path}/craft/status`, { signal });
      if (standing(status) !== standing(link.status)) return link.reopen();
      link.admission = (await api(`POST ${path}/craft/sessions`, { signal })).session_token;
    } catch (error) {
      // Without an answer, the stream is refused once the server is back, and asks again.
      if (!(error instanceof ApiError && error.unanswered)) return link.reopen();
    }
    this.#watch();
  }

  #watch() {
    const { path, admission, drafts, reopen, readmit, onProposals, editable } = this.link;
    this.#admitted = new AbortController();
    const signal = AbortSignal.any([this.link.signal, this.#admitted.signal]);
    const ask = (/** @type {string} */ method, /** @type {string} */ route, /** @type {unknown} */ body = undefined) =>
      api(`${method} ${path}/craft/${route}`, { admission, signal, body });
    /** @param {any} status */
    const onLease = (status) => {
      // A drain lets an open editor finish, and lets none start.
      if (editable ? status.turned_off === "closed" : !status.turned_off) return reopen();
      this.#lease = status;
      this.saver?.setOffline(false);
      this.saver?.onLease(status);
    };
    /** @param {number} version @param {any} [event] */
    const onVersion = (version, event) => {
      this.#head = Math.max(this.#head, version);
      this.saver?.onVersion(this.#head, event);
    };
    const readHead = async () => onVersion(Number((await ask("GET", "status")).version));
    // What was committed while no stream was open is not announced.
    let missed = true;
    follow(`${path}/craft/events`, {
      signal,
      admission,
      onEvent: (name, data) => {
        if (missed)
          readHead().then(
            () => (missed = false),
            () => {},
          );
        // The stream's beat repeats the report, since a hidden tab's timers run too seldom.
        if (name === "lease") this.#presence.report();
        if (name === "lease") onLease(data);
        else if (name === "presence") this.#presence.update(data.peers);
        else if (name === "version") onVersion(Number(data.version), data);
        else if (name === "proposals") onProposals(data.open);
        else if (name === "session_retired" && data.draft === "purge") drafts.erase().finally(reopen);
        else if (name === "session_retired") void (data.reason === "authority_changed" ? readmit() : reopen());
      },
      poll: async () => {
        missed = true;
        this.#presence.report({ polling: true });
        const status = await ask("GET", "lease");
        onLease(status.mine ? await ask("POST", "lease/renew", { generation: status.generation }).catch(() => status) : status);
        await readHead();
      },
      onConnect: () => {
        missed = true;
        // A new stream says nothing of an empty room.
        this.#presence.update([]);
      },
      onOffline: () => {
        this.saver?.setOffline(true);
        this.#presence.update([]);
      },
    }).catch(readmit);
    const timer = setInterval(() => ask("POST", "sessions/reauthorize").catch(() => {}), REAUTHORIZE);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @returns {Handlers<Omit<HostCalls, "hello">>} */
  #handlers() {
    /** @template T @param {new (...input: any[]) => T} kind */
    const saver = (kind) => (this.saver instanceof kind ? this.saver : refuse("This call is not for this kind of editor."));
    const { link } = this;
    const reading = readingCalls(link);
    return {
      ...reading,
      query: async (question) => {
        const answer = await reading.query(question);
        // An editor may wait to be told of the version that its answer is of.
        if (this.saver instanceof LiveSaver) this.saver.onVersion(answer.version);
        return answer;
      },
      readBlob: (hash) => link.drafts.blobs.get(hash) ?? reading.readBlob(hash),
      holdBlob: (content) => saver(LiveSaver).holdBlob(content),
      readNative: (version) => readNative(link, link.admission, version),
      offerCopy: (native) => offerCopy(link, String(native)),
      keep: (work) => saver(LiveSaver).keep(work),
      changed: (revision) => saver(WholeSaver).changed(Number(revision)),
      edit: (edit) => saver(LiveSaver).edit(edit),
      pending: (edit) => saver(LiveSaver).pending(edit),
      selected: (selection) => this.#noteSelection(selection),
      save: async () => void (await this.saver?.flush()),
      addBlob: async (content) => (await relay(link, "POST blobs", new Blob([content]))).hash,
    };
  }

  /** @param {Selection | null} selection */
  #noteSelection(selection) {
    const before = this.#selection;
    if (selection && !isValid(selection)) refuse(`A selection needs an address of 1 to ${LONGEST_ADDRESS} bytes, and a version.`);
    this.#selection = selection ? { address: selection.address, version: selection.version } : null;
    if (selection?.address !== before?.address) this.#presence.report();
  }

  #showPeers() {
    const { peers } = this.#presence;
    this.link.onPeers(peers);
    if (this.#opened) this.#loaded?.editor.presence(peers).catch(() => {});
  }
}

/** What an open editor and its screen rest on. @param {any} status */
const standing = ({ enginePin, epoch, revoked, actor, canShare }) => JSON.stringify([enginePin, epoch, revoked, actor, canShare]);

/** @param {Selection} selection */
function isValid({ address, version }) {
  const length = typeof address === "string" ? new TextEncoder().encode(address).length : 0;
  return length > 0 && length <= LONGEST_ADDRESS && Number.isSafeInteger(version) && version > 0;
}
