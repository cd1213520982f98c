/** @import { Session } from "../signin.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { addressOf, showScreen } from "../chrome.js";
import { ago } from "../format.js";
import { deleteForGood } from "../storage.js";
import { ask, attempt, badge, button, choice, field, heading, menu, pickFiles, showMessage, table } from "../ui.js";
import { acceptDrops, createBlank, importable, importFiles, withFreeSlug } from "./create.js";

const PAGE_SIZE = 100;
const TYPING = 150;

/** @param {Session} session */
export async function show(session) {
  /** @type {[any[], any[], any[]]} */
  const [applications, kinds, crews] = await Promise.all([
    api("GET /applications"),
    session.canCreate ? api("GET /panel-kinds") : [],
    session.canCreate ? api("GET /crews") : [],
  ]);
  const ownCrews = crews.filter(({ members }) => members?.includes(session.user.email));
  const owners = [`user/${session.user.id}`, ...ownCrews.map(({ slug }) => `crew/${slug}`)];
  const usable = session.canCreate
    ? applications.filter((application) => application.holds_documents && application.mode === "open")
    : [];
  const results = h("div", { "aria-live": "polite" });
  const shelves = /** @type {[string, string][]} */ ([
    ["", "Current"],
    ["owner=me", "Mine"],
    ["archived=only", "Archived"],
    ["archived=include", "Everything"],
    ["deleted=true", "Deleted"],
  ]);
  const filters = h(
    "form",
    { class: "filters", role: "search", onsubmit: (event) => event.preventDefault() },
    field("Search", "q", { type: "search", placeholder: "Name" }),
    choice("Show", "shelf", shelves),
  );
  let [limit, latest, typing, drawn] = [PAGE_SIZE, 0, 0, ""];

  async function redraw() {
    const { q, shelf } = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(filters)));
    const asked = ++latest;
    const pages = await api("GET /pages", { query: { q, limit, ...Object.fromEntries(new URLSearchParams(shelf)) } });
    const listing = JSON.stringify([pages, limit, Boolean(pages.length || q || shelf)]);
    // Drawing the same list again would close a menu that the person has just opened.
    if (asked !== latest || listing === drawn) return;
    drawn = listing;
    const hint =
      usable.length > 0
        ? "Nothing here yet. Choose New, or drop a file anywhere on this page."
        : "Nothing has been shared with you yet.";
    const more = () => {
      limit += PAGE_SIZE;
      return redraw();
    };
    fill(
      results,
      list({ ...session, owners }, pages, applications, redraw, q || shelf ? "Nothing matches." : hint),
      pages.length === limit && button("Show more", more),
    );
  }

  filters.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => attempt(redraw), TYPING);
  });
  addEventListener("pageshow", (event) => event.persisted && attempt(redraw));
  const take = (/** @type {File[]} */ files) => importFiles(files, usable).finally(redraw);
  if (usable.length > 0) acceptDrops(take);
  const createPanels = async () => (await import("../panels/editor.js")).createPage(session, kinds);
  /** @type {import("../ui.js").Item[]} */
  const blanks = usable.map((application) => [application.name, () => createBlank(application)]);
  if (kinds.length > 0) blanks.push(["Page of panels", createPanels]);
  const actions = blanks.length > 0 && [
    usable.length > 0 && button("Import", () => pickFiles(importable(usable).join(), take)),
    menu("New", blanks, { class: "primary" }),
  ];
  await redraw();
  showScreen(session, "Library", heading("h1", "Library", actions), filters, results);
}

/** @typedef {Session & { owners: string[] }} Viewer `owners` are the person and their crews, as a page names its owner. */

/** @param {Viewer} session @param {any[]} pages @param {any[]} applications @param {() => Promise<void>} redraw @param {string} empty */
function list(session, pages, applications, redraw, empty) {
  const kindOf = (/** @type {any} */ page) =>
    applications.find(({ id }) => id === page.application_id)?.name ?? (page.panel_count ? "Panels" : "Empty");
  const tones = /** @type {Record<string, string>} */ ({ stale: "warning", failed: "danger" });
  return table(
    pages,
    {
      Name: (page) => [
        page.deleted_at ? page.name : h("a", { href: addressOf(page.id), class: "name" }, page.name),
        page.archived && [" ", badge("archived")],
        tones[page.state] && [" ", badge(page.state, tones[page.state])],
      ],
      Kind: kindOf,
      "Owner?": (page) => (page.owner === `user/${session.user.id}` ? "You" : page.owner_name),
      "Changed?": (page) => ago(page.deleted_at ?? page.last_produced_at ?? page.updated_at),
      _Actions: (page) => actionsOn(session, page, redraw),
    },
    empty,
  );
}

/** Offers only what the server allows this person. @param {Viewer} session @param {any} page @param {() => Promise<void>} redraw */
function actionsOn({ owners, isAdmin, canCreate }, page, redraw) {
  const owns = canCreate && owners.includes(page.owner);
  if (!owns && !isAdmin) return null;
  const path = `/pages/@${page.id}`;
  if (page.deleted_at)
    return h(
      "div",
      { class: "actions" },
      button("Recover", () => recover(page).then(redraw), { "aria-label": `Recover ${page.name}` }),
      button("Delete for good", () => deleteForGood(page.id, page.name).then(redraw), {
        "aria-label": `Delete for good: ${page.name}`,
      }),
    );
  const rename = () =>
    ask("Rename", field("Name", "name", { value: page.name, required: true }), "Rename", (body) =>
      api(`PATCH ${path}`, { body }).then(redraw),
    );
  const remove = async () => {
    await api(`DELETE ${path}`);
    showMessage(`Deleted ${page.name}. It stays under Deleted, and takes its room, for 30 days.`);
    await redraw();
  };
  const shelve = async () => {
    const request = `POST ${path}/${page.archived ? "unarchive" : "archive"}`;
    const { review_token, pages_version } = await api(request, { body: { dry_run: true, pages_version: page.pages_version } });
    await api(request, { body: { confirm: true, review_token, pages_version } });
    await redraw();
  };
  return menu(
    "⋯",
    [(owns || page.panel_count > 0) && ["Rename", rename], [page.archived ? "Unarchive" : "Archive", shelve], ["Delete", remove]],
    { class: "quiet", "aria-label": `Actions for ${page.name}` },
  );
}

/** @param {any} page */
const recover = (page) => withFreeSlug(page.slug, (as) => api(`POST /pages/@${page.id}/recover`, { body: { as } }));
