import { h } from "/assets/bridge/dom.js";
import { api } from "./api.js";
import { badge, button, choice, form, section, submitButton, table } from "./ui.js";

/** The levels that only the API and the command line give. @type {Record<string, string>} */
const OTHER_LEVELS = {
  view: "Read the latest version",
  export: "Read the latest version, and export",
  approve: "Read the latest version, and approve",
  run: "Read the latest version, and run",
};

/** Whoever is made a reader loses each level that shows more. @type {Record<string, string[]>} */
const REPLACES = { read: ["write", ...Object.keys(OTHER_LEVELS)], write: ["read"] };

/**
 * Who may use a page, with the means to change that.
 * @param {string} path @param {Record<string, string>} levels what each level means here @param {string} anyway who needs no grant
 * @param {string} [owner] someone to whom a grant would add nothing, as user/ID
 */
export function grantsOf(path, levels, anyway, owner) {
  return section(async (redraw) => {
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
    const add = async (/** @type {Record<string, string>} */ { who = "", level = "" }) => {
      const [subject_type, subject] = who.split(" ");
      if (!subject_type) throw new Error("choose whom to share with");
      await api(`PUT ${path}/grants`, { body: { subject_type, subject, level } });
      for (const grant of grants) {
        const theirs = grant.subject_type === subject_type && (!subject || grant.subject_id === subject);
        if (theirs && REPLACES[level]?.includes(grant.level)) await revoke(grant);
      }
      await redraw();
    };
    /** @param {any} grant */
    const revoke = ({ subject_type, subject_id, level }) =>
      api(`DELETE ${path}/grants`, { query: { subject_type, subject: subject_id, level } });
    /** @param {any} grant */
    const remove = (grant) => button("Remove", () => revoke(grant).then(redraw), { "aria-label": `Remove ${grant.subject}` });
    return [
      form(
        [choice("Share with", "who", subjects), choice("They can", "level", Object.entries(levels))],
        submitButton("Add"),
        add,
        { class: "inline" },
      ),
      table(
        /** @type {any[]} */ (grants),
        {
          Who: ({ subject_type, subject }) =>
            ({ user: subject, workspace: "Everyone in the workspace" })[String(subject_type)] ?? [
              subject,
              " ",
              badge(subject_type),
            ],
          Can: ({ level, live }) =>
            live
              ? (levels[level] ?? OTHER_LEVELS[level] ?? level)
              : h("span", { title: "Whoever gave this can no longer give it." }, badge("ended", "warning")),
          _Actions: remove,
        },
        `It has not been shared with anyone. ${anyway}`,
      ),
    ];
  });
}
