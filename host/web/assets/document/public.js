import { fill, h } from "/assets/bridge/dom.js";
import { identity } from "../api.js";
import { Notices } from "./notices.js";
import { exportButton, showShared } from "./reader.js";

/** A document as its public link shows it. */
export class PublicDocument {
  #open = new AbortController();
  #shown = "";

  /** @param {string} path the link's, in the API */
  constructor(path) {
    this.path = path;
  }

  /** Shows what the link gives now, unless that is on screen already. @param {{ name: string, document: any }} page */
  async show({ name, document: status }) {
    const showing = JSON.stringify([name, status.version, status.editorBundle]);
    if (showing === this.#shown) return;
    this.close();
    this.#shown = showing;
    identity.linkPass = status.pass ?? "";
    const notices = new Notices();
    notices.say("Read only");
    const body = h("main", { class: "document-body" });
    const tools = h("div", { class: "actions" }, exportButton(this.path, name, status));
    const bar = h("div", { class: "document-bar" }, h("h1", {}, name), notices.status, tools);
    fill(document.body, h("div", { class: "document" }, h("header", {}, bar, notices.bars), body));
    const { path } = this;
    const place = { path, signal: this.#open.signal, reopen() {}, notices, user: { name: "Visitor" }, title: name, status };
    const onBroken = (/** @type {string} */ cause) => notices.show("broken", "warning", cause);
    await showShared(body, place, async () => status.html, onBroken).catch((error) => {
      this.close();
      throw error;
    });
  }

  close() {
    this.#open.abort();
    this.#open = new AbortController();
    this.#shown = "";
  }
}
