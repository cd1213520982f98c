import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { when } from "../format.js";
import { attempt, badge, button, choice, field, heading, openDialog, section, showMessage, table } from "../ui.js";

const STRETCH = 100;

/** @type {[start: string, text: string][]} */
const ACTIONS = [
  ["", "Anything"],
  ["document.", "Documents' content"],
  ["page.", "Pages, grants and panels"],
  ["folder.", "Folders and their grants"],
  ["member.", "Members"],
  ["crew.", "Crews"],
  ["account.", "Sign-ins and passwords"],
  ["token.", "API tokens"],
  ["application.", "Applications"],
  ["task.", "Agents' tasks"],
  ["quota.", "Quotas"],
];

/** @param {any} entry */
function describe({ detail, names = {} }) {
  const shown = (/** @type {any} */ value) => (Object.hasOwn(names, value) ? names[value] : String(value).slice(0, 32));
  return Object.entries(detail)
    .filter(([name]) => name !== "hash")
    .map(([name, value]) => `${name.replace(/_id$/, "").replaceAll("_", " ")}: ${shown(value)}`)
    .join(", ");
}

/** The start of a day where the reader is. @param {string} [date] @param {number} [daysLater] */
function midnight(date, daysLater = 0) {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

async function filterForm() {
  const [users, { pages }] = await Promise.all([api("GET /users"), api("GET /quotas")]);
  /** @type {[string, string][]} */
  const people = users.map((/** @type {any} */ { id, name }) => [id, name]);
  /** @type {[string, string][]} */
  const places = pages.map((/** @type {any} */ page) => [`@${page.pageId}`, page.name + (page.deleted ? " (deleted)" : "")]);
  places.sort(([, a], [, b]) => a.localeCompare(b));
  return h(
    "form",
    { class: "filters", role: "search", onsubmit: (event) => event.preventDefault() },
    choice("Page", "page", [["", "Any"], ...places]),
    choice("Who", "actor", [["", "Anyone"], ...people, ["system", "The host itself"]]),
    choice("What", "action", ACTIONS),
    field("From", "from", { type: "date" }),
    field("To", "to", { type: "date" }),
  );
}

export async function audit() {
  const filters = await filterForm();
  let offset = 0;
  const entries = await section(async (redraw) => {
    const moveTo = (/** @type {number} */ to) => {
      offset = to;
      return redraw();
    };
    filters.onchange = () => attempt(() => moveTo(0));
    const { from, to, ...chosen } = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(filters)));
    const query = { ...chosen, since: midnight(from), until: midnight(to, 1), limit: STRETCH, offset };
    /** @type {any[]} */
    const found = await api("GET /audit", { query });
    return [
      table(
        found,
        {
          When: ({ at }) => h("time", { datetime: at }, when(at)),
          Who: ({ actor }) => actor,
          What: ({ action }) => h("code", {}, action),
          Page: ({ page, page_deleted }) => [page, page_deleted && [" ", badge("deleted")]],
          "Detail?": (entry) => h("span", { class: "muted" }, describe(entry)),
        },
        offset > 0 ? "There are no older entries." : "Nothing matches.",
      ),
      h(
        "div",
        { class: "actions" },
        offset > 0 && button("Newer", () => moveTo(query.offset - STRETCH)),
        found.length === STRETCH && button("Older", () => moveTo(query.offset + STRETCH)),
      ),
    ];
  });
  entries.className = "journal";
  return [heading("h2", "Audit journal", button("Verify", verify)), filters, entries];
}

async function verify() {
  const { ok, entries, faults } = await api("POST /audit/verify");
  if (ok) showMessage(`The journal is whole: ${entries} entries.`);
  else
    openDialog(
      "The journal was altered",
      h(
        "ul",
        {},
        faults.map((/** @type {string} */ fault) => h("li", {}, fault)),
      ),
    );
}
