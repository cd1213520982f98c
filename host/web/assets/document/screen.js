import { fill, h } from "/assets/bridge/dom.js";
import { ApiError, api, identity, refused } from "../api.js";
import { Drafts } from "../drafts.js";
import { follow, pause } from "../follow.js";
import { sentence } from "../ui.js";
import { Editing } from "./editing.js";
import { Notices } from "./notices.js";
import { People } from "./presence.js";
import { offerDrafts } from "./recovery.js";
import { documentTools } from "./tools.js";
import { offerUpgrade } from "./upgrade.js";
import { sheetOf } from "./view.js";

const RETRY = 1000;
const QUOTA_CHECK = 15_000;
/** A hint on the stream is the quick way to learn of a change; this catches one that sent none. */
const REACH_CHECK = 4000;

/**
 * A document's screen: its editor for those who read the latest version, and the shared version for the rest.
 * Whenever authority may have changed, it closes what it shows and asks again.
 */
export class DocumentScreen {
  notices = new Notices();
  /** False while the document's application is turned off, or on its way there. */
  editable = true;
  #tools = h("div", { class: "actions" });
  #body = h("main", { class: "document-body" });
  #title = h("h1");
  #open = new AbortController();
  /** @type {Editing | undefined} */
  #editing;
  /** The editor that is on screen. @type {import("./frame.js").Loaded | undefined} */
  #loaded;
  #people;
  #quotaCheck = 0;

  /** @param {{ id: string, name: string }} user @param {{ id: string, name: string, owner: string }} page @param {() => void} onSignedOut */
  constructor(user, page, onSignedOut) {
    this.user = user;
    this.page = page;
    this.path = `/pages/@${page.id}`;
    this.onSignedOut = onSignedOut;
    this.#title.textContent = page.name;
    this.#people = new People(user.id, (address) => this.#goTo(address));
    const back = h(
      "a",
      { href: "/artifacts", onclick: (event) => this.#leaveTo(event, "/artifacts") },
      h("img", { class: "logo", src: "/assets/icon.svg", alt: "Library" }),
    );
    this.element = h(
      "div",
      { class: "document" },
      h(
        "header",
        {},
        h("div", { class: "document-bar" }, back, this.#title, this.notices.status, this.#people.element, this.#tools),
        this.notices.bars,
      ),
      this.#body,
    );
    addEventListener("beforeunload", (event) => this.#editing?.saver?.unsaved && event.preventDefault());
    addEventListener("pagehide", () => {
      this.#editing?.saver?.leave();
      this.#open.abort();
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    document.addEventListener("visibilitychange", () => document.hidden && this.flush());
    addEventListener("hashchange", () => this.#goToLinked());
    this.#show().then(() => this.#goToLinked());
  }

  get admission() {
    return this.#editing?.link.admission;
  }

  get selection() {
    return this.#editing?.selection ?? null;
  }

  /** Whether the editor leaves the lease free, and follows what others change. */
  get live() {
    return this.#loaded?.mode === "live";
  }

  /** The page's address for one version, or for a part of the latest. @param {{ version?: string, at?: string }} part */
  linkTo({ version, at }) {
    const link = new URL(`/artifacts/${this.page.id}`, location.origin);
    link.searchParams.set("workspace_id", identity.workspaceId);
    if (version) link.searchParams.set("version", version);
    if (at) link.hash = `at=${encodeURIComponent(at)}`;
    return link.href;
  }

  async #goToLinked() {
    // Unlike in a query, a plus is not a space here.
    const address = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("at");
    if (address) await this.#goTo(address);
  }

  /** @param {string} address */
  async #goTo(address) {
    const dismiss = () => this.notices.hide("address");
    dismiss();
    this.#loaded?.reveal();
    await this.#loaded?.editor.select(address).catch((error) => {
      if (error.code === "closed") return;
      const cause = error.code === "unknown_call" ? "This editor cannot go to a part." : sentence(error);
      this.notices.show("address", "info", `${address} cannot be shown. ${cause}`, ["Dismiss", dismiss]);
    });
  }

  /** Saves now, and reports whether all is saved. */
  async flush() {
    return (await this.#editing?.saver?.flush()) ?? true;
  }

  /** Runs a one-shot change, such as a restore, with the editor closed and its lease free. @param {() => Promise<unknown>} change */
  async withoutEditor(change) {
    if (!(await this.flush())) throw new Error("your latest changes are not saved yet");
    const saver = this.#editing?.saver;
    await this.#close();
    await saver?.leave();
    await change().finally(() => this.#show());
  }

  /** @param {MouseEvent} event @param {string} address */
  async #leaveTo(event, address) {
    if (!this.#editing?.saver?.unsaved || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await this.flush();
    location.assign(address);
  }

  async #close() {
    const editing = this.#editing;
    this.#open.abort();
    this.#editing = undefined;
    this.#loaded = undefined;
    this.#people.show([]);
    this.notices.clear();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    await editing?.stop();
    await editing?.link.drafts.close();
    fill(this.#body);
    fill(this.#tools);
  }

  async #show() {
    this.#open = new AbortController();
    const { signal } = this.#open;
    const reopen = () => void (signal.aborted || this.#close().then(() => this.#show()));
    try {
      await this.#choose(signal, reopen);
    } catch (error) {
      if (signal.aborted) return;
      await this.#close();
      await this.#explain(error);
    }
  }

  /** @param {AbortSignal} signal @param {() => void} reopen */
  async #choose(signal, reopen) {
    const reach = await api(`GET ${this.path}/craft/reach`, { signal });
    const drafts = new Drafts(this.user.id, this.page.id);
    if (!reach.latest) {
      await drafts.eraseIfRevoked();
      this.#watchReach(reach, signal, reopen);
      if (!reach.preview) return this.#say("You do not have access to this document.");
      this.notices.say("Shared version");
      await offerDrafts({ path: this.path, signal, drafts, notices: this.notices, title: this.page.name });
      if (!reach.sharedVersion) return this.#say("The owner has not shared a version of this document yet.");
      return this.#showShared(signal, reopen);
    }
    const status = await api(`GET ${this.path}/craft/status`, { signal });
    const version = new URLSearchParams(location.search).get("version");
    if (version) {
      this.#watchReach(reach, signal, reopen);
      return this.#showVersion(version, status, signal, reopen);
    }
    this.editable = !reach.turnedOff;
    if (!this.editable) {
      Object.assign(status, { canEdit: false, canStartTask: false });
      this.notices.show(
        "off",
        "info",
        "This document's application is turned off, so it can be read and exported, but not edited.",
      );
    }
    fill(this.#tools, documentTools(this, status));
    this.#showQuota(status.quota);
    if (status.upgradable) offerUpgrade(this, status.canManage, signal);
    if (status.revoked) {
      this.#watchReach(reach, signal, reopen);
      return this.#say(
        "This document's version of its application was revoked. It can be exported, and edited again once it is upgraded.",
      );
    }
    // Drafts and saves need the browser's cryptography, which plain HTTP does not get.
    if (!status.editorURL || !isSecureContext) {
      this.#watchReach(reach, signal, reopen);
      this.notices.say("Read only");
      this.notices.show(
        "no editor",
        "info",
        status.editorURL ? "Editing needs HTTPS, or localhost." : "This application has no editor.",
      );
      return this.#showDrawing("view", signal);
    }
    const [admission] = await Promise.all([api(`POST ${this.path}/craft/sessions`, { signal }), drafts.prepare(reopen, signal)]);
    const { path, user, notices } = this;
    const onSaved = () => this.#checkQuotaSoon();
    const [token, sessionId, title] = [admission.session_token, admission.session_id, this.page.name];
    this.#editing = new Editing({
      path,
      admission: token,
      sessionId,
      user,
      title,
      status,
      editable: this.editable,
      drafts,
      notices,
      signal,
      reopen,
      onSaved,
      onProposals: (open) => this.#announceProposals(open),
      onPeers: (peers) => this.#people.show(peers),
    });
    this.#loaded = await this.#editing.start(this.#body, this.#onBroken);
  }

  #onBroken = (/** @type {string} */ cause) => this.#close().then(() => this.#explain(new Error(cause)));

  /** @param {string} version @param {any} status @param {AbortSignal} signal @param {() => void} reopen */
  async #showVersion(version, status, signal, reopen) {
    const { path, user, notices } = this;
    const showLatest = () => location.assign(this.linkTo({}));
    const [bundle, { showVersion }] = await Promise.all([
      api(`GET ${path}/craft/editor`, { signal, query: { version } }),
      import("./version.js"),
    ]);
    notices.say("Read only");
    notices.show("version", "info", `This is version ${bundle.version}.`, ["Go to the latest", showLatest]);
    if (!bundle.editorURL) return this.#showDrawing(`view?version=${bundle.version}`, signal);
    const place = { path, signal, reopen, notices, user, title: this.page.name, status };
    this.#loaded = await showVersion(this.#body, place, bundle, this.#onBroken);
  }

  /** @param {number} open */
  #announceProposals(open) {
    const review = async () => (await Promise.all([import("./proposals.js"), this.flush()]))[0].open(this);
    const text = open === 1 ? "An agent has proposed a change." : `Agents have proposed ${open} changes.`;
    if (open > 0) this.notices.show("proposals", "info", text, ["Review", review]);
    else this.notices.hide("proposals");
  }

  /** @param {unknown} error */
  async #explain(error) {
    if (refused(error, 401)) return this.onSignedOut();
    if (error instanceof ApiError && error.unanswered) {
      this.notices.say("Offline", "trouble");
      await pause(RETRY, new AbortController().signal);
      return this.#show();
    }
    this.#say(sentence(error), h("button", { type: "button", onclick: () => location.reload() }, "Try again"));
  }

  /** @param {string} text @param {HTMLElement} [action] */
  #say(text, action) {
    fill(this.#body, h("div", { class: "document-message" }, h("p", { role: "alert" }, text), action));
  }

  /** Starts again when what the person may see has changed, or cannot be confirmed. @param {unknown} reach @param {AbortSignal} signal @param {() => void} reopen */
  #watchReach(reach, signal, reopen) {
    const check = async () => {
      const now = await api(`GET ${this.path}/craft/reach`, { signal }).catch(() => null);
      if (JSON.stringify(now) !== JSON.stringify(reach)) reopen();
    };
    const timer = setInterval(check, REACH_CHECK);
    signal.addEventListener("abort", () => clearInterval(timer));
    follow("/events", { signal, onEvent: check, poll: check, onOffline: check }).catch(reopen);
  }

  /** @param {string} route @param {AbortSignal} signal */
  async #showDrawing(route, signal) {
    const { html } = await api(`GET ${this.path}/craft/${route}`, { signal });
    if (!signal.aborted) fill(this.#body, sheetOf(html, `${this.path}/craft/blobs`));
  }

  /** @param {AbortSignal} signal @param {() => void} reopen */
  async #showShared(signal, reopen) {
    const { path, user, notices } = this;
    const [status, { showShared, exportButton }] = await Promise.all([
      api(`GET ${path}/craft/shared/status`, { signal }),
      import("./reader.js"),
    ]);
    if (signal.aborted) return;
    const title = this.page.name;
    fill(this.#tools, exportButton(path, title, status));
    const draw = async () => (await api(`GET ${path}/craft/shared`, { signal })).html;
    this.#loaded = await showShared(this.#body, { path, signal, reopen, notices, user, title, status }, draw, this.#onBroken);
  }

  #checkQuotaSoon() {
    this.#quotaCheck ||= setTimeout(async () => {
      await this.checkQuota();
      this.#quotaCheck = 0;
    }, QUOTA_CHECK);
  }

  /** Shows or withdraws the warning that storage is running out. */
  async checkQuota() {
    const status = await api(`GET ${this.path}/craft/status`, { signal: this.#open.signal }).catch(() => null);
    if (status) this.#showQuota(status.quota);
  }

  /** @param {{ level: string, warning: boolean }} quota */
  #showQuota({ level, warning }) {
    const state = { near: "over 80% full", critical: "almost full", full: "full, so nothing more can be saved" }[level];
    if (warning)
      this.notices.show(
        "quota",
        "warning",
        `Storage for this document is ${state}. An admin can raise the quota, or its owner can delete older versions under History.`,
      );
    else this.notices.hide("quota");
  }
}
