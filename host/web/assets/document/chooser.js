/** @import { Child } from "/assets/bridge/dom.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { openDialog, sentence } from "../ui.js";
import { viewOf } from "./view.js";

/** A dialog that lists entries beside a drawing of the one that is chosen. */
export class Chooser {
  /** The bar above the drawing. */
  heading = h("div", { class: "heading" });
  chosen = 0;
  #list = h("ol");
  #drawing;
  #path;
  #latest = 0;

  /** @param {string} path The page's path in the API. @param {string} label What the drawing shows. */
  constructor(path, label) {
    this.#path = path;
    this.#drawing = h("div", { class: "document-sheet", tabindex: 0, role: "region", "aria-label": label });
  }

  /** @param {Child} description @param {() => unknown} choose */
  add(description, choose) {
    this.#list.append(h("li", {}, h("button", { type: "button", onclick: choose }, description)));
  }

  /** @param {string} title @param {string} label What the list holds. @param {Child} [footer] What follows the list. */
  open(title, label, footer) {
    const list = h("nav", { "aria-label": label }, this.#list, footer);
    return openDialog(title, h("div", { class: "history" }, list, this.heading, this.#drawing), "wide");
  }

  /**
   * Marks an entry as chosen and draws it, unless another is chosen meanwhile.
   * @param {number} at @param {() => Promise<{ html: string }>} fetchView
   * @returns {Promise<"drawn" | "failed" | "overtaken">}
   */
  async draw(at, fetchView) {
    const request = ++this.#latest;
    this.chosen = at;
    for (const [index, entry] of this.#list.querySelectorAll("button").entries())
      entry.ariaCurrent = index === at ? "true" : null;
    try {
      const { html } = await fetchView();
      if (request !== this.#latest) return "overtaken";
      fill(this.#drawing, viewOf(html, `${this.#path}/craft/blobs`));
      return "drawn";
    } catch (error) {
      if (request !== this.#latest) return "overtaken";
      fill(this.#drawing, h("p", { class: "kit-problem" }, sentence(error)));
      return "failed";
    }
  }
}
