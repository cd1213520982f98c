/** @import { Child } from "/assets/bridge/dom.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { sentence } from "../ui.js";

/** @typedef {[label: string, act: () => unknown]} Choice */

/** The save status, and the bars above a document. */
export class Notices {
  status = h("span", { id: "save-status", role: "status" });
  bars = h("div", { class: "notices", "aria-live": "polite" });
  /** @type {Map<string, { bar: HTMLElement, key: string, choices: Choice[] }>} */
  #shown = new Map();

  /** @param {string} text @param {"" | "trouble"} [tone] */
  say(text, tone = "") {
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = tone;
  }

  /**
   * Shows a bar under a name, in place of any that has it. The same words again leave it, and its focus, alone,
   * but its buttons then do what was given last.
   * @param {string} name @param {"info" | "warning"} tone @param {Child} content @param {...Choice} choices
   */
  show(name, tone, content, ...choices) {
    const press = (/** @type {number} */ at) => this.#perform(() => this.#shown.get(name)?.choices[at]?.[1]());
    const buttons = choices.map(([label], at) => h("button", { type: "button", onclick: () => press(at) }, label));
    const bar = h("div", { class: `notice ${tone}` }, h("div", {}, content), h("div", { class: "actions" }, buttons));
    const [before, key] = [this.#shown.get(name), bar.textContent];
    if (before?.key === key) return void Object.assign(before, { choices });
    this.#shown.set(name, { bar, key, choices });
    if (before) before.bar.replaceWith(bar);
    else this.bars.append(bar);
  }

  /** @param {() => unknown} act */
  async #perform(act) {
    try {
      await act();
    } catch (error) {
      this.show("failure", "warning", sentence(error), ["Dismiss", () => this.hide("failure")]);
    }
  }

  /** @param {string} name */
  hide(name) {
    this.#shown.get(name)?.bar.remove();
    this.#shown.delete(name);
  }

  clear() {
    this.#shown.clear();
    fill(this.bars);
    this.say("");
  }
}
