/** @import { Handlers, HostCalls, Selection } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { BridgeError } from "/assets/bridge/channel.js";
import { ApiError, api, refused } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { follow, pause } from "../follow.js";
import { loadEditor } from "./frame.js";
import { LiveSaver } from "./live.js";
import { printHTML } from "./print.js";
import { WholeSaver } from "./whole.js";

const REAUTHORIZE = 30 * 60_000;
const RETRY = 1000;
/** How long an editor gets to give up its last changes when it must close. */
const LAST_CAPTURE = 3000;

/** One admission to a document: its editor, its saver and its event stream. */
export class Editing {
  /** @type {WholeSaver | LiveSaver | undefined} */
  saver;
  /** @type {Awaited<ReturnType<typeof loadEditor>> | undefined} */
  #loaded;
  /** @type {any} */
  #lease;
  #head = 0;
  /** @type {Selection | null} */
  selection = null;

  /** @param {Link} link */
  constructor(link) {
    this.link = link;
  }

  /** @param {HTMLElement} parent @param {(cause: string) => void} onBroken */
  async start(parent, onBroken) {
    const { link } = this;
    this.#watch();
    this.#loaded = await loadEditor(parent, link.status, this.#handlers(), onBroken);
    const { mode, editor, frame, close } = this.#loaded;
    if (link.signal.aborted) return close();
    const saver = mode === "whole" ? new WholeSaver(link, editor) : new LiveSaver(link, editor);
    this.saver = saver;
    saver.onVersion(this.#head);
    if (this.#lease) saver.onLease(this.#lease);
    await saver.start();
    frame.classList.remove("opening");
    frame.focus();
    // WebKit sends keys to the frame only once its window has the focus too.
    frame.contentWindow?.focus();
  }

  /** Takes the content off the screen at once, keeps what is unsaved, and lets the lease go. */
  async stop() {
    this.#loaded?.frame.classList.add("closing");
    await Promise.race([this.saver?.keepWork(), pause(LAST_CAPTURE, new AbortController().signal)]);
    this.#loaded?.close();
  }

  #watch() {
    const { path, admission, signal, drafts, reopen, onProposals, editable } = this.link;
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
    /** @param {number} version */
    const onVersion = (version) => {
      this.#head = Math.max(this.#head, version);
      this.saver?.onVersion(this.#head);
    };
    const readHead = async () => onVersion(Number((await ask("GET", "status")).version));
    // What was committed while no stream was open is not announced.
    let missed = true;
    follow(`${path}/craft/events`, {
      signal,
      admission,
      onEvent(name, data) {
        if (missed)
          readHead().then(
            () => (missed = false),
            () => {},
          );
        if (name === "lease") onLease(data);
        else if (name === "version") onVersion(Number(data.version));
        else if (name === "proposals") onProposals(data.open);
        else if (name === "session_retired") Promise.resolve(data.draft === "purge" && drafts.erase()).finally(reopen);
      },
      async poll() {
        missed = true;
        const status = await ask("GET", "lease");
        onLease(status.mine ? await ask("POST", "lease/renew", { generation: status.generation }).catch(() => status) : status);
        await readHead();
      },
      onConnect: () => (missed = true),
      onOffline: () => this.saver?.setOffline(true),
    }).catch(reopen);
    const timer = setInterval(() => ask("POST", "sessions/reauthorize").catch(() => {}), REAUTHORIZE);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Asks the server for an editor, for as long as it takes to get an answer. @param {string} request @param {unknown} [body] */
  async #relay(request, body) {
    const { path, signal, reopen } = this.link;
    for (;;) {
      try {
        return await api(request.replace(" ", ` ${path}/craft/`), { body, signal });
      } catch (error) {
        if (refused(error, 401)) reopen();
        const transient = error instanceof ApiError && (error.unanswered || error.passing);
        if (!transient || signal.aborted) throw error;
        await pause(RETRY, signal);
      }
    }
  }

  /** An editor is not trusted: each call is checked, and reaches only its own document. @returns {Handlers<Omit<HostCalls, "hello">>} */
  #handlers() {
    /** @template T @param {new (...input: any[]) => T} kind */
    const saver = (kind) => (this.saver instanceof kind ? this.saver : refuse("This call is not for this kind of editor."));
    return {
      changed: (revision) => saver(WholeSaver).changed(Number(revision)),
      edit: (edit) => saver(LiveSaver).edit(edit),
      pending: (edit) => saver(LiveSaver).pending(edit),
      selected: (selection) => {
        this.selection = selection && { address: String(selection.address), version: Number(selection.version) };
      },
      save: async () => void (await this.saver?.flush()),
      query: async ({ query, version }) => {
        const answer = await this.#relay("POST query", { query, version: version === undefined ? undefined : String(version) });
        return { version: Number(answer.version), result: answer.result };
      },
      readBlob: async (hash) => {
        if (typeof hash !== "string" || !/^[0-9a-f]{64}$/.test(hash)) refuse("A blob is named by its SHA-256.");
        return fromBase64((await this.#relay(`GET blobs/${hash}`)).bytes).buffer;
      },
      addBlob: async (content) => (await this.#relay("POST blobs", new Blob([content]))).hash,
      print: (html) => printHTML(String(html)),
      openLink: (address) => this.#offerLink(String(address)),
    };
  }

  /** The person sees the address first, because an editor could put the document into it. @param {string} address */
  #offerLink(address) {
    const { notices } = this.link;
    const url = URL.parse(address);
    if (!url || !["http:", "https:", "mailto:"].includes(url.protocol))
      return refuse("Only http, https and mailto addresses can be opened.");
    const dismiss = () => notices.hide("link");
    const follow = () => {
      dismiss();
      open(url, "_blank", "noopener,noreferrer");
    };
    notices.show("link", "info", `Open ${url.href}?`, ["Open", follow], ["Cancel", dismiss]);
  }
}

/** @param {string} message @returns {never} */
function refuse(message) {
  throw new BridgeError("invalid_request", message);
}
