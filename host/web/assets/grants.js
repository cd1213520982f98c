import { fill, h } from "/assets/bridge/dom.js";
import { accessTo, LEVELS } from "./access.js";
import { api } from "./api.js";
import { attempt, badge, button, choice, form, section, submitButton, table } from "./ui.js";

const LATEST = ["write", "view", "export", "approve", "run"];

/** Giving one of these levels takes away those that show more, and those that it makes needless. @type {Record<string, string[]>} */
const REPLACES = {
  comment: [...LATEST, "read"],
  read: [...LATEST, "comment"],
  view: [...LATEST.filter((level) => level !== "view"), "read", "comment"],
  write: ["read", "comment"],
};

/**
 * @typedef {object} Options
 * @property {string} [owner] Someone to whom a grant would add nothing, as user/ID.
 * @property {() => unknown} [onChange]
 * @property {() => { usual: boolean, share: () => Promise<unknown> } | undefined} [offer] A way to share a version with a new reader.
 */

/** A page's grants, and under them all who have access, which follows each change. @param {Parameters<typeof grantsOf>} page */
export async function sharingOf(...[path, levels, anyway, options]) {
  const people = h("div", {}, await accessTo(path));
  const onChange = async () => fill(people, await accessTo(path));
  return [await grantsOf(path, levels, anyway, { ...options, onChange }), people];
}

/**
 * The grants of a page or a folder, with the means to change them.
 * @param {string} path @param {Record<string, string>} levels what each level means here @param {string} anyway who needs no grant
 * @param {Options} [options]
 */
export function grantsOf(path, levels, anyway, { owner, onChange, offer } = {}) {
  return section(async (redrawGrants) => {
    const redraw = () => Promise.all([redrawGrants(), onChange?.()]);
    const [{ grants }, users, crews] = await Promise.all([api(`GET ${path}/grants`), api("GET /users"), api("GET /crews")]);
    /** @type {[string, string][]} */
    const subjects = [
      ["", "Choose…"],
      ...users
        .filter((/** @type {any} */ { id }) => `user/${id}` !== owner)
        .map((/** @type {any} */ { id, name, email }) => [`user ${id}`, name === email ? email : `${name} (${email})`]),
      ...crews.map((/** @type {any} */ { id, name }) => [`crew ${id}`, `Crew: ${name}`]),
      ["workspace", "Everyone in the workspace"],
    ];
    const add = async (/** @type {Record<string, string>} */ { who = "", level = "", withVersion }) => {
      const [subject_type, subject] = who.split(" ");
      if (!subject_type) throw new Error("choose whom to share with");
      await api(`PUT ${path}/grants`, { body: { subject_type, subject, level } });
      for (const grant of grants) {
        const theirs = grant.subject_type === subject_type && (!subject || grant.subject_id === subject);
        if (theirs && !grant.inherited && REPLACES[level]?.includes(grant.level)) await revoke(grant);
      }
      await redraw();
      if (withVersion) await attempt(() => offer?.()?.share());
    };
    const levelChoice = choice("They can", "level", Object.entries(levels));
    const offered = h("label", { class: "offer" });
    levelChoice.addEventListener("change", () => {
      const version = ["read", "comment"].includes(levelChoice.querySelector("select")?.value ?? "") && offer?.();
      const box = version && h("input", { type: "checkbox", name: "withVersion", checked: version.usual });
      fill(offered, box && [box, " Also share the latest version with all readers"]);
    });
    /** @param {any} grant */
    const revoke = ({ subject_type, subject_id, level }) =>
      api(`DELETE ${path}/grants`, { query: { subject_type, subject: subject_id, level } });
    /** @param {any} grant */
    const remove = (grant) =>
      !grant.inherited &&
      grant.level !== "own" &&
      button("Remove", () => revoke(grant).then(redraw), { "aria-label": `Remove ${grant.subject}` });
    return [
      form([choice("Share with", "who", subjects), levelChoice, offered], submitButton("Add"), add, { class: "inline" }),
      table(
        /** @type {any[]} */ (grants),
        {
          Who: ({ subject_type, subject }) =>
            ({ user: subject, workspace: "Everyone in the workspace" })[String(subject_type)] ?? [
              subject,
              " ",
              badge(subject_type),
            ],
          Can: ({ level, live = true, inherited, from }) =>
            live
              ? [
                  levels[level] ?? LEVELS[level] ?? "Edit and manage, as owner",
                  inherited && h("div", { class: "muted" }, `from ${from?.name ?? "a folder above"}`),
                ]
              : h("span", { title: "Whoever gave this can no longer give it." }, badge("ended", "warning")),
          _Actions: remove,
        },
        `It has no grants of its own. ${anyway}`,
      ),
    ];
  });
}
