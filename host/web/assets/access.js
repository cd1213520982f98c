import { h } from "/assets/bridge/dom.js";
import { api } from "./api.js";
import { attempt, section } from "./ui.js";

/** What a level lets someone do with a document, in the order in which Share offers them. @type {Record<string, string>} */
export const LEVELS = {
  write: "Edit",
  view: "Read the latest version",
  export: "Read the latest version, and export",
  approve: "Read the latest version, and approve",
  run: "Read the latest version, and run",
  read: "Read the shared version",
  comment: "Read the shared version, as a commenter",
  produce: "See that it exists",
};

/** The rights that people think in, each with those that it makes needless to name. @type {[string, string, ...string[]][]} */
const RIGHTS = [
  ["manage", "manage"],
  ["edit", "edit"],
  ["approve", "approve"],
  ["run", "run"],
  ["read_latest", "read the latest version", "edit"],
  ["export", "export"],
  ["read_shared", "read the shared version", "read_latest"],
];

const listed = new Intl.ListFormat("en-GB");

/** Words a person's effective permissions. @param {string[]} rights */
export function inWords(rights) {
  const named = RIGHTS.filter(([right, , ...implying]) => rights.includes(right) && !implying.some((r) => rights.includes(r)));
  return listed.format(named.map(([, words]) => words)) || "see that it exists";
}

/** Words the levels that someone has on a folder. @param {string[]} levels */
export const levelsInWords = (levels) =>
  listed.format(levels.map((level) => LEVELS[level]?.toLowerCase() ?? "manage the folder"));

/** @param {{ kind: string, through?: string, level?: string, folder?: { name: string } }} source */
function origin({ kind, through, level, folder }) {
  const group = through === "workspace" ? "everyone" : through?.replace("crew/", "the crew ");
  const place = folder ? `the folder ${folder.name}` : "a folder that is closed to you";
  const grant = `${level} grant${group ? ` to ${group}` : ""}`;
  /** @type {Record<string, string>} */
  const words = {
    owner: "owner",
    owning_crew: `in ${group}, which owns it`,
    admin: "workspace admin",
    panel: "in the crew of a panel",
    grant,
    folder: level === "own" ? `${group ? `in ${group}, which ` : ""}owns ${place}` : `${grant} on ${place}`,
  };
  return words[kind];
}

/** Who has which right on a page and from where, with the choice of whether its folders count. @param {string} path */
export function accessTo(path) {
  return section(async (redraw) => {
    const { subjects, filed, folder, inherits } = await api(`GET ${path}/access`);
    /** @type {HTMLInputElement} */
    const box = h("input", { type: "checkbox", checked: inherits });
    box.addEventListener("change", () =>
      attempt(async () => {
        await api(`PUT ${path}/inheritance`, { body: { inherits: box.checked } }).finally(redraw);
        /** @type {HTMLElement | null} */ (document.querySelector(".inherits input"))?.focus();
      }),
    );
    const person = (/** @type {any} */ { name, email, effective_permissions, sources }) =>
      h(
        "li",
        {},
        h("strong", { title: email }, name),
        ` can ${inWords(effective_permissions)}`,
        h("small", { class: "muted" }, sources.map(origin).join("; ")),
      );
    return [
      h("h3", {}, "Who has access"),
      (filed || !inherits) &&
        h("label", { class: "inherits" }, box, ` Inherit access from ${folder ? `the folder ${folder.name}` : "its folder"}`),
      h("ul", { class: "holders", "aria-label": "Who has access", tabindex: 0 }, subjects.map(person)),
    ];
  });
}
