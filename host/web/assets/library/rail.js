/** @import { Child } from "/assets/bridge/dom.js" */
/** @import { Folder } from "./place.js" */
/** @import { Library } from "./screen.js" */
import { h } from "/assets/bridge/dom.js";
import { icon } from "/assets/bridge/kit/menu.js";
import { attempt } from "../ui.js";
import { folderCargo, makeDraggable, makeTarget } from "./move.js";
import { addressOfPlace, currentPlace, UNFILED, VIEWS } from "./place.js";

const folderIcon = () => icon([["path", { d: "M3 6h6l2 2h10v11H3z" }]]);
const arrow = () => icon([["path", { d: "M9 6l6 6-6 6" }]]);

/** The ids of the folders whose insides show. @type {Set<string>} */
const expanded = new Set();

/** A link to a view or a folder, which also takes what is dropped on it. @param {Library} library @param {string} place @param {Child} label */
export function linkToPlace(library, place, label) {
  const go = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    attempt(() => library.goTo(place));
  };
  const current = place === currentPlace() && "page";
  const link = h("a", { href: addressOfPlace(place), "aria-current": current, "data-place": place, onclick: go }, label);
  makeTarget(link, place, library);
  return link;
}

/** @param {Library} library @param {Folder} folder */
export function linkToFolder(library, folder) {
  const link = linkToPlace(library, folder.id, [folderIcon(), h("span", {}, folder.name)]);
  if (folder.can_move) makeDraggable(link, () => folderCargo(folder, library.tree));
  return link;
}

/** The views and the tree of folders, open down to the current one. @param {Library} library */
export function rail(library) {
  const { tree } = library;
  for (const { id } of tree.pathTo(currentPlace())) expanded.add(id);
  const views = Object.entries(VIEWS).filter(([place]) => place !== UNFILED || tree.all.length > 0);
  const links = views.map(([place, { title }]) => h("li", {}, linkToPlace(library, place, place ? title : "All pages")));
  return [h("ul", {}, links), tree.all.length > 0 && [h("h2", {}, "Folders"), branches(library, "")]];
}

/** @param {Library} library @param {string} parentId @returns {HTMLElement} */
function branches(library, parentId) {
  const items = library.tree.childrenOf(parentId).map((folder) => branch(library, folder));
  return h("ul", { class: "tree" }, items);
}

/** @param {Library} library @param {Folder} folder */
function branch(library, folder) {
  const link = linkToFolder(library, folder);
  const line = h("div", {}, link);
  const item = h("li", {}, line);
  if (library.tree.childrenOf(folder.id).length === 0) return item;
  const opener = h("button", { type: "button", class: "quiet", "aria-label": `Folders in ${folder.name}` }, arrow());
  const setOpen = (/** @type {boolean} */ open) => {
    opener.ariaExpanded = String(open);
    if (open) expanded.add(folder.id);
    else expanded.delete(folder.id);
    item.querySelector("ul")?.remove();
    if (open) item.append(branches(library, folder.id));
  };
  opener.addEventListener("click", () => setOpen(!expanded.has(folder.id)));
  line.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowRight" || key === "ArrowLeft") setOpen(key === "ArrowRight");
  });
  line.prepend(opener);
  setOpen(expanded.has(folder.id));
  return item;
}

/** Lets the up and down arrows go from link to link. @param {KeyboardEvent} event */
export function stepThroughRail(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const from = /** @type {HTMLElement} */ (event.target).closest("li")?.querySelector("a");
  if (!step || !from) return;
  event.preventDefault();
  const links = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("a")];
  links[links.indexOf(from) + step]?.focus();
}
