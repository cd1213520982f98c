// The table of pages, and what can be done with one or with several.
/** @import { Library } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { addressOf } from "../chrome.js";
import { ago } from "../format.js";
import { deleteForGood } from "../storage.js";
import { ask, badge, button, field, menu, showMessage, table } from "../ui.js";
import { withFreeSlug } from "./create.js";
import { askForOwner } from "./folders.js";
import { askToMove, makeDraggable, pagesCargo, placesFor } from "./move.js";
import { currentPlace } from "./place.js";

/** @type {Record<string, string>} */
const TONES = { stale: "warning", failed: "danger" };

/** @param {Library} library @param {any[]} pages @param {string} empty */
export function listPages(library, pages, empty) {
  const { session, applications, selected, tree } = library;
  const selection = selecting(library, pages);
  const kindOf = (/** @type {any} */ page) =>
    applications.find(({ id }) => id === page.application_id)?.name ?? (page.panel_count ? "Panels" : "Empty");
  const element = table(
    pages,
    {
      _Select: selection.boxFor,
      Name: (page) => [
        page.deleted_at ? page.name : h("a", { href: addressOf(page.id), class: "name" }, page.name),
        page.archived && [" ", badge("archived")],
        TONES[page.state] && [" ", badge(page.state, TONES[page.state])],
        page.folder && page.folder.id !== currentPlace() && h("small", { class: "muted" }, `in ${page.folder.name}`),
      ],
      Kind: kindOf,
      "Owner?": (page) => (page.owner === `user/${session.user.id}` ? "You" : page.owner_name),
      "Changed?": (page) => ago(page.deleted_at ?? page.last_produced_at ?? page.updated_at),
      _Actions: (page) => (page.deleted_at ? actionsOnDeleted(library, page) : actionsOn(library, page)),
    },
    empty,
  );
  element.querySelector("th")?.replaceChildren(selection.boxForAll);
  for (const [at, row] of element.querySelectorAll("tbody tr").entries()) {
    const page = pages[at];
    const cargo = () => pagesCargo(selected.has(page.id) ? selection.chosen() : [page], tree);
    if (page.can_move || page.can_remove_from_folder) makeDraggable(/** @type {HTMLElement} */ (row), cargo);
  }
  return [element, selection.bar];
}

/** The boxes that select pages, and the bar that acts on those. @param {Library} library @param {any[]} pages */
function selecting(library, pages) {
  const { selected } = library;
  const chosen = () => pages.filter(({ id }) => selected.has(id));
  const bar = h("div", { class: "selection actions", role: "group", "aria-label": "Selected pages" });
  /** @param {string} label @param {(on: boolean, extend: boolean) => void} act */
  const box = (label, act) => {
    const input = h("input", { type: "checkbox", "aria-label": label });
    input.addEventListener("click", (event) => act(input.checked, event.shiftKey));
    return input;
  };
  let anchor = 0;
  const boxes = pages.map((page, at) =>
    box(`Select ${page.name}`, (on, extend) => {
      select(extend ? pages.slice(Math.min(anchor, at), Math.max(anchor, at) + 1) : [page], on);
      anchor = at;
    }),
  );
  const boxForAll = box("Select all", (on) => select(pages, on));

  /** @param {any[]} some @param {boolean} on */
  function select(some, on) {
    for (const { id } of some) on ? selected.add(id) : selected.delete(id);
    for (const [at, input] of boxes.entries()) input.checked = selected.has(pages[at].id);
    const now = chosen();
    boxForAll.checked = now.length === pages.length;
    boxForAll.indeterminate = now.length > 0 && !boxForAll.checked;
    const clear = () => {
      select(pages, false);
      boxForAll.focus();
    };
    const buttons = now.length > 0 && sharedActions(library, now).map((item) => item && button(...item));
    fill(bar, buttons && [h("strong", {}, `${now.length} selected`), buttons, button("Clear", clear, { class: "quiet" })]);
  }

  select([], false);
  return { bar, boxForAll, chosen, boxFor: (/** @type {any} */ page) => boxes[pages.indexOf(page)] };
}

/** What the server's flags allow for every one of some pages. @param {Library} library @param {any[]} pages @returns {(import("../ui.js").Item | false)[]} */
function sharedActions(library, pages) {
  const cargo = pagesCargo(pages, library.tree);
  const managed = pages.every((page) => page.can_manage);
  /** @param {(page: any) => Promise<unknown>} act */
  const onEach = async (act) => {
    try {
      for (const page of pages) {
        await act(page);
        library.selected.delete(page.id);
      }
    } finally {
      await library.refresh();
    }
  };
  if (pages[0].deleted_at) return [managed && ["Recover", () => onEach(recover)]];
  const archived = pages.every((page) => page.archived);
  const remove = async () => {
    await onEach((page) => api(`DELETE /pages/@${page.id}`));
    const stay =
      pages.length === 1 ? "It stays under Deleted, and takes its room" : "They stay under Deleted, and take their room";
    showMessage(`Deleted ${cargo.name}. ${stay}, for 30 days.`);
  };
  return [
    placesFor(cargo, library.tree).length > 0 && ["Move", () => askToMove(cargo, library)],
    managed && [archived ? "Unarchive" : "Archive", () => onEach((page) => shelve(page, !archived))],
    managed && ["Delete", remove],
  ];
}

/** @param {Library} library @param {any} page */
function actionsOn(library, page) {
  const rename = () =>
    ask("Rename", field("Name", "name", { value: page.name, required: true }), "Rename", (body) =>
      api(`PATCH /pages/@${page.id}`, { body }).then(() => library.refresh()),
    );
  const changeOwner = () => askForOwner(library, page, (to) => api("POST /transfers", { body: { page: `@${page.id}`, to } }));
  /** @type {(import("../ui.js").Item | false)[]} */
  const items = [
    page.can_manage && ["Share", () => share(page)],
    page.can_rename && ["Rename", rename],
    page.can_manage && ["Change owner", changeOwner],
    ...sharedActions(library, [page]),
  ];
  return items.some(Boolean) && menu("⋯", items, { class: "quiet", "aria-label": `Actions for ${page.name}` });
}

/** @param {Library} library @param {any} page */
function actionsOnDeleted(library, page) {
  const refresh = () => library.refresh();
  const actions = [
    button("Recover", () => recover(page).then(refresh), { "aria-label": `Recover ${page.name}` }),
    button("Delete for good", () => deleteForGood(page.id, page.name).then(refresh), {
      "aria-label": `Delete for good: ${page.name}`,
    }),
  ];
  return page.can_manage && h("div", { class: "actions" }, actions);
}

/** @param {any} page */
async function share(page) {
  const path = `/pages/@${page.id}`;
  if (page.panel_count) return (await import("../panels/share.js")).share(path, await api(`GET ${path}`));
  return (await import("../document/share.js")).open({ path, page });
}

/** @param {any} page @param {boolean} archived */
async function shelve(page, archived) {
  const request = `POST /pages/@${page.id}/${archived ? "archive" : "unarchive"}`;
  const { review_token, pages_version } = await api(request, { body: { dry_run: true } });
  await api(request, { body: { confirm: true, review_token, pages_version } });
}

/** @param {any} page */
const recover = (page) => withFreeSlug(page.slug, (as) => api(`POST /pages/@${page.id}/recover`, { body: { as } }));
