/** @import { Child } from "/assets/bridge/dom.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { ask, openDialog } from "/assets/bridge/kit/dialog.js";
import { openMenu } from "/assets/bridge/kit/menu.js";
import { sentence, showMessage } from "/assets/bridge/kit/message.js";
import { refused } from "./api.js";

export * from "/assets/bridge/kit/dialog.js";
export * from "/assets/bridge/kit/fields.js";
export * from "/assets/bridge/kit/message.js";

/** Runs what a person asked for, and tells them if it fails. @param {() => unknown} act */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    if (refused(error, "unauthenticated")) location.reload();
    else showMessage(sentence(error), "alert");
  }
}

/** A button that ignores further presses until its work is done. @param {Child} label @param {() => unknown} act @param {Record<string, unknown>} [attributes] */
export function button(label, act, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(act);
    element.ariaBusy = null;
  });
  return element;
}

/** @typedef {[label: string, act: () => unknown]} Item */

/**
 * A button that opens a menu.
 * @param {Child} label @param {(Item | false | undefined)[]} items @param {Record<string, unknown>} [attributes]
 */
export function menu(label, items, attributes = {}) {
  const opener = h("button", { type: "button", "aria-haspopup": "menu", "aria-expanded": "false", ...attributes }, label);
  const actions = items.flatMap((item) => (item ? { label: item[0], run: () => attempt(item[1]) } : []));
  opener.addEventListener("click", () => openMenu(opener.ariaLabel ?? opener.textContent, actions, opener));
  return opener;
}

/** Confirms what cannot be undone. @param {string} title @param {Child} warning @param {string} verb @param {() => unknown} act */
export const askFinally = (title, warning, verb, act) => ask(title, warning, verb, act, { final: true });

/** Shows a link or token to copy. @param {string} title @param {string} advice @param {string} secret */
export function showSecret(title, advice, secret) {
  /** @type {HTMLInputElement} */
  const input = h("input", { readonly: true, value: secret, "aria-label": title, onfocus: () => input.select() });
  const copy =
    navigator.clipboard && button("Copy", () => navigator.clipboard.writeText(secret).then(() => showMessage("Copied.")));
  openDialog(title, [h("p", {}, advice), h("div", { class: "secret" }, input, copy)]);
}

/**
 * A table with a column for each heading. A heading that starts with "_" is only for screen readers, and one that ends with "?" is left out on a phone.
 * @template Row @param {Row[]} rows @param {Record<string, (row: Row) => Child>} columns @param {string} empty
 */
export function table(rows, columns, empty) {
  if (rows.length === 0) return h("p", { class: "empty" }, empty);
  const style = (/** @type {string} */ name) => (name.endsWith("?") ? "optional" : name.startsWith("_") && "trailing");
  const heading = (/** @type {string} */ name) =>
    h("span", { class: name.startsWith("_") && "visually-hidden" }, name.replace(/^_|\?$/g, ""));
  const entries = Object.entries(columns);
  return h(
    "table",
    { class: "list" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        entries.map(([name]) => h("th", { scope: "col", class: style(name) }, heading(name))),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          entries.map(([name, cell]) => h("td", { class: style(name) }, cell(row))),
        ),
      ),
    ),
  );
}

/** @param {string} text @param {string} [tone] good, warning or danger */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/**
 * A part of a screen that draws itself from the server, and again after each change that it makes.
 * @param {(redraw: () => Promise<void>) => Promise<Child>} draw
 */
export async function section(draw) {
  const element = h("section");
  let latest = 0;
  const redraw = async () => {
    const asked = ++latest;
    const content = await draw(redraw);
    if (asked === latest) fill(element, content);
  };
  await redraw();
  return element;
}

/** A section's heading, with its buttons. @param {"h1" | "h2"} level @param {string} title @param {...Child} actions */
export const heading = (level, title, ...actions) =>
  h("div", { class: "heading" }, h(level, {}, title), h("div", { class: "actions" }, actions));

/** Lets the person choose files. @param {string} accept @param {(files: File[]) => unknown} take */
export function pickFiles(accept, take) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: "file",
    accept,
    multiple: true,
    onchange: () => attempt(() => take([...(input.files ?? [])])),
  });
  input.click();
}
