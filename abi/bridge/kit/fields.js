/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";

/** @typedef {[value: string, text: string][]} Options */

/**
 * A labelled input. Its `type` may also be "multiline". A checkbox's value is "on", or "" when it is not checked.
 * @param {Child} label @param {string} name @param {Record<string, unknown>} [attributes] @param {string} [hint]
 */
export function field(label, name, attributes = {}, hint = "") {
  const { type, value, ...rest } = attributes;
  const input =
    type === "multiline" ? h("textarea", { name, rows: 4, ...rest }, String(value ?? "")) : h("input", { name, ...attributes });
  return h("label", { class: "kit-field" }, h("span", {}, label), input, hint && h("small", { class: "muted" }, hint));
}

/** A labelled choice. @param {string} label @param {string} name @param {Options} options @param {string} [chosen] */
export function choice(label, name, options, chosen) {
  const entries = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label", { class: "kit-field" }, label, h("select", { name, "aria-label": label }, entries));
}

/**
 * @typedef {object} Field A text box, unless `options` or `type` says otherwise.
 * @property {string} label
 * @property {string | number} [value]
 * @property {"number" | "checkbox" | "multiline"} [type]
 * @property {Options} [options]
 * @property {Record<string, string | number | boolean>} [attributes] Such as `required`, `min` or `placeholder`.
 */

/** @template Name @typedef {HTMLElement[] & { names?: Name[] }} Fields `names` only gives the answer of `ask` its type. */

/** Makes several fields from data. @template {string} Name @param {Record<Name, Field>} byName @returns {Fields<Name>} */
export function fieldsOf(byName) {
  return Object.entries(/** @type {Record<string, Field>} */ (byName)).map(([name, each]) => {
    const { label, value = "", type = "text", options, attributes } = each;
    if (options) return choice(label, name, options, String(value));
    const content = type === "checkbox" ? { checked: Boolean(value) } : { value, autocomplete: "off" };
    return field(label, name, { type, ...content, ...attributes });
  });
}
