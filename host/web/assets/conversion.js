import { h } from "/assets/bridge/dom.js";
import { capitalised } from "./format.js";
import { field } from "./ui.js";

/** A field for each option that a format declares. @param {{ options?: { name: string, description: string }[] }} format */
export const optionFields = ({ options = [] }) =>
  options.map(({ name, description }) => field(capitalised(name).replaceAll("-", " "), name, {}, description));

/** @param {Record<string, string>} options */
export const optionsQuery = (options) =>
  Object.fromEntries(Object.entries(options).map(([name, value]) => [`option.${name}`, value]));

/** What a conversion could not keep as it was. @param {{ where?: string, message: string }[]} [notes] */
export function listNotes(notes = []) {
  return (
    notes.length > 0 &&
    h(
      "ul",
      { class: "notes", tabindex: 0 },
      notes.map(({ where, message }) => h("li", {}, where && [h("b", {}, where), ": "], message)),
    )
  );
}
