/** @import { Folder } from "./place.js" */
/** @import { Session } from "../signin.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { showScreen } from "../chrome.js";
import { attempt, button, heading, menu, pickFiles } from "../ui.js";
import { acceptDrops, createBlank, importable, importFiles } from "./create.js";
import { filterForm, queryOf } from "./filters.js";
import { createFolder, folderActions } from "./folders.js";
import { findMatches, listMatches } from "./matches.js";
import { listPages } from "./pages.js";
import { addressOfPlace, currentPlace, Tree, VIEWS } from "./place.js";
import { linkToFolder, linkToPlace, rail, stepThroughRail } from "./rail.js";

const PAGE_SIZE = 100;
const TYPING = 150;
const narrow = matchMedia("(max-width: 48rem)");

/** @param {Session} session */
export async function show(session) {
  const [applications, kinds, crews, users] = await Promise.all([
    api("GET /applications"),
    session.canCreate ? api("GET /panel-kinds") : [],
    api("GET /crews"),
    api("GET /users"),
  ]);
  const library = new Library(session, { applications, kinds, crews, users });
  await library.refresh();
  showScreen(session, library.title, library.element);
}

/** The library's screen: the rail, and the pages of the view or folder that the address names. */
export class Library {
  tree = new Tree([]);
  /** The ids of the selected pages. @type {Set<string>} */
  selected = new Set();
  title = "";
  #rail = h("nav", { "aria-label": "Places", onkeydown: stepThroughRail });
  #drawer = h("details", { class: "rail", open: !narrow.matches }, h("summary", {}, "Folders and views"), this.#rail);
  #top = h("div");
  #results = h("div", { class: "pages" });
  #limit = PAGE_SIZE;
  #latest = 0;
  /** What each part last showed. Drawing the same again would close a menu that the person has just opened. */
  #drawn = { places: "", pages: "" };
  /** The folder on screen. The address names another while that is loading, or could not be loaded. @type {Folder | undefined} */
  #folder;
  #filters;
  #kinds;
  #usable;

  /** @param {Session} session @param {Record<"applications" | "kinds" | "crews" | "users", any[]>} known */
  constructor(session, { applications, kinds, crews, users }) {
    this.session = session;
    this.applications = applications;
    this.crews = crews;
    this.#kinds = kinds;
    this.#usable = applications.filter(({ holds_documents, mode }) => session.canCreate && holds_documents && mode === "open");
    this.#filters = filterForm(applications, crews, users);
    this.element = h("div", { class: "library" }, this.#drawer, h("div", {}, this.#top, this.#filters, this.#results));
    let typing = 0;
    this.#filters.addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(() => attempt(() => this.#draw()), TYPING);
    });
    narrow.addEventListener("change", () => this.#drawer.toggleAttribute("open", !narrow.matches));
    addEventListener("pageshow", (event) => event.persisted && attempt(() => this.refresh()));
    addEventListener("popstate", () => attempt(() => this.#arrive()));
    if (this.#usable.length > 0) acceptDrops((files) => this.#import(files));
  }

  /** @param {string} place */
  async goTo(place) {
    const fromRail = this.#rail.contains(document.activeElement);
    if (place !== currentPlace()) history.pushState(null, "", addressOfPlace(place));
    this.#drawer.open = !narrow.matches;
    await this.#arrive();
    // The link that had the focus has been drawn anew.
    const next = fromRail && !narrow.matches ? this.#rail.querySelector("[aria-current]") : this.#top.querySelector("h1");
    /** @type {HTMLElement | null} */ (next)?.focus();
  }

  #arrive() {
    this.selected.clear();
    this.#limit = PAGE_SIZE;
    return this.refresh();
  }

  /** Reads the folders and the pages again. */
  async refresh() {
    this.tree = new Tree(await api("GET /folders"));
    await this.#draw();
  }

  async #draw() {
    const asked = ++this.#latest;
    const [place, filters] = [currentPlace(), queryOf(this.#filters)];
    const folder = this.tree.byId.get(place);
    const view = folder
      ? { title: folder.name, query: { folder: `@${folder.id}` }, empty: "There are no pages in this folder." }
      : Object.hasOwn(VIEWS, place) && VIEWS[place];
    const [pages, matches] = await Promise.all([
      view ? api("GET /pages", { query: { ...view.query, ...filters, limit: this.#limit, uncounted: true } }) : [],
      findMatches(filters.deleted ? "" : filters.q),
    ]);
    if (asked !== this.#latest) return;
    this.#folder = folder;
    this.title = view ? view.title : "Library";
    document.title = `${this.title} · Crafthost`;
    if (this.#changed("places", [place, this.tree.all])) {
      fill(this.#rail, rail(this));
      fill(this.#top, this.#header());
    }
    let empty = view ? (view.empty ?? this.#hint()) : "This folder does not exist, or has not been shared with you.";
    if (view && Object.keys(filters).some((name) => name !== "sort"))
      empty = matches.hits.length > 0 ? "No title matches." : "Nothing matches.";
    const shown = [pages, matches, this.#limit, [...this.selected], pages.length === 0 && empty, this.#drawn.places];
    if (!this.#changed("pages", shown)) return;
    const more = pages.length === this.#limit && button("Show more", () => this.#showMore());
    fill(this.#results, listPages(this, pages, empty), more, listMatches(matches));
  }

  /** @param {"places" | "pages"} part @param {unknown} content */
  #changed(part, content) {
    const before = this.#drawn[part];
    this.#drawn[part] = JSON.stringify(content);
    return this.#drawn[part] !== before;
  }

  async #showMore() {
    const firstNew = this.#limit;
    this.#limit += PAGE_SIZE;
    await this.#draw();
    this.#results.querySelectorAll("tbody tr")[firstNew]?.querySelector("input")?.focus();
  }

  #hint() {
    return this.#usable.length > 0
      ? "Nothing here yet. Choose New, or drop a file anywhere on this page."
      : "Nothing has been shared with you yet.";
  }

  #header() {
    const folder = this.#folder;
    const above = this.tree.pathTo(folder?.parent_id).map(({ id, name }) => [linkToPlace(this, id, name), " › "]);
    const inside = folder ? this.tree.childrenOf(folder.id).map((child) => h("li", {}, linkToFolder(this, child))) : [];
    const top = heading("h1", this.title, folder && folderActions(this, folder), this.#creating());
    top.querySelector("h1")?.setAttribute("tabindex", "-1");
    return [
      above.length > 0 && h("nav", { "aria-label": "Folders above" }, above),
      top,
      inside.length > 0 && h("ul", { class: "subfolders", "aria-label": "Folders inside" }, inside),
    ];
  }

  /** What is made here goes into the folder that is shown. */
  #creating() {
    const { session } = this;
    const folder = this.#folder;
    if (!session.canCreate || (folder && !folder.can_accept_pages)) return null;
    const into = folder && `@${folder.id}`;
    const createPanels = async () => (await import("../panels/editor.js")).createPage(session, this.#kinds, into);
    /** @type {import("../ui.js").Item[]} */
    const blanks = this.#usable.map((application) => [application.name, () => createBlank(application, into)]);
    if (this.#kinds.length > 0) blanks.push(["Page of panels", createPanels]);
    blanks.push(["Folder", () => createFolder(this, folder)]);
    const pick = () => pickFiles(importable(this.#usable).join(), (files) => this.#import(files));
    return [this.#usable.length > 0 && button("Import", pick), menu("New", blanks, { class: "primary" })];
  }

  /** @param {File[]} files */
  #import(files) {
    const folder = this.#folder;
    return importFiles(files, { applications: this.#usable, folder: folder && `@${folder.id}` }).finally(() => this.refresh());
  }
}
