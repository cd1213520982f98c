// One person's eyes and hands on the Sheet editor in a simulated tab. They know only what is on screen.
import { raise } from "./elements.js";

export const columns = "ABCDEF";

export class Hands {
  /** What was last cut or copied. */
  #clipboard = {};
  #grid;
  #drawn;
  #frames;

  constructor(tab) {
    this.tab = tab;
  }

  /** The screen, once the frame that is due has been drawn. */
  get screen() {
    this.tab.frame.paint();
    return this.tab.frame.document;
  }

  get #focused() {
    return this.tab.frame.document.activeElement;
  }

  /** The elements of the cells on screen, by name. A selector would search the whole page for each. */
  get #cells() {
    this.#grid ??= this.screen.querySelector("[role=grid]");
    if (this.tab.frame.paint() !== this.#frames) {
      const cells = [...this.#grid.children].flatMap((row) => [...row.children]);
      this.#drawn = new Map(cells.map((cell) => [cell.getAttribute("data-cell"), cell]));
      this.#frames = this.tab.frame.paint();
    }
    return this.#drawn;
  }

  text(name) {
    return this.#cells.get(name)?.textContent;
  }

  row(number) {
    return [...columns].map((column) => this.text(column + number) ?? "");
  }

  get sheet() {
    return this.screen.querySelector("[role=grid]").getAttribute("aria-label");
  }

  /** The selected cell, if it is only one. */
  get selected() {
    const [, column, row] = /^([A-Z]+)(\d+)$/.exec(this.screen.querySelector(".name-box").value) ?? [];
    return column && { column, row: Number(row) };
  }

  get notice() {
    return this.screen.querySelector(".notice [role=status]")?.textContent ?? "";
  }

  get refusals() {
    return [...this.screen.querySelectorAll(".refused-list li")];
  }

  press(...chords) {
    for (const chord of chords) {
      const [key, ...held] = chord.split(/\+(?!$)/).reverse();
      const modifiers = { ctrlKey: held.includes("Control"), shiftKey: held.includes("Shift"), altKey: held.includes("Alt") };
      const field = this.#focused;
      const isNative = raise(field, "keydown", { key, code: "", ...modifiers, getModifierState: () => false });
      if (!isNative || key.length > 1 || held.length > 0) continue;
      field.setRangeText(key);
      raise(field, "input");
    }
  }

  type(text) {
    this.press(...text);
  }

  goTo(address) {
    this.screen.querySelector(".name-box").focus();
    this.type(address);
    this.press("Enter");
  }

  click(name) {
    const cell = this.#cells.get(name);
    const clientX = Number.parseFloat(/left:\s*(\d+)/.exec(cell.getAttribute("style"))[1]) + 30;
    const clientY = Number.parseFloat(cell.parentNode.style.top) + 12;
    for (const type of ["pointerdown", "pointerup"]) raise(cell, type, { button: 0, pointerType: "mouse", clientX, clientY });
  }

  /** Clicks the button with a label, and reports whether there was one. */
  choose(label, within = this.screen) {
    const isIt = (button) => (button.getAttribute("aria-label") ?? button.textContent) === label;
    const button = [...within.querySelectorAll("button")].find(isIt);
    button?.click();
    return button !== undefined;
  }

  cut() {
    this.#clipboard = {};
    const setData = (flavour, data) => Object.assign(this.#clipboard, { [flavour]: data });
    raise(this.#focused, "cut", { clipboardData: { setData } });
  }

  /** Pastes text from another program, or else what was cut. */
  paste(text) {
    const flavours = text ? { "text/plain": text } : this.#clipboard;
    raise(this.#focused, "paste", { clipboardData: { getData: (flavour) => flavours[flavour] ?? "" } });
  }
}
