// Moving pages and folders, by a dialog or by dragging. Either way, the person first sees whose access changes.
/** @import { Folder, Tree } from "./place.js" */
/** @import { Library } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { inWords, levelsInWords } from "../access.js";
import { api, refused } from "../api.js";
import { ask, attempt, choice, sentence, showMessage } from "../ui.js";
import { UNFILED } from "./place.js";

/** The server moves this many pages at once. */
const BATCH = 100;
const DRAGGED = "application/x-crafthost-library";

/**
 * @typedef {object} Cargo Some pages, or a folder.
 * @property {string} name
 * @property {(place: string) => boolean} fits Whether the server's flags let it go into a folder, or to UNFILED.
 * @property {(target: string) => [request: string, body: object][]} requests
 * @property {(answers: any[]) => import("/assets/bridge/dom.js").Child} effects
 */

/** @param {any[]} pages @param {Tree} tree @returns {Cargo} */
export function pagesCargo(pages, tree) {
  const ids = pages.map(({ id }) => `@${id}`);
  const batches = Array.from({ length: Math.ceil(ids.length / BATCH) }, (_, at) => ids.slice(at * BATCH, (at + 1) * BATCH));
  return {
    name: pages.length === 1 ? pages[0].name : `${pages.length} pages`,
    fits: (place) =>
      place === UNFILED
        ? pages.some((page) => page.can_remove_from_folder) && pages.every((page) => page.can_remove_from_folder || page.can_move)
        : Boolean(tree.byId.get(place)?.can_accept_pages) &&
          pages.every((page) => page.can_move) &&
          pages.some((page) => page.folder?.id !== place),
    requests: (folder) => batches.map((batch) => ["POST /moves", { pages: batch, folder }]),
    effects(answers) {
      const moves = answers.flatMap((answer) => answer.pages);
      const lines = moves.flatMap(({ name, changes }) => changes.map((/** @type {any} */ c) => ({ name, ...shift(c, inWords) })));
      const withheld = moves.some((move) => move.withheld);
      return listShifts(lines, pages.length > 1, withheld);
    },
  };
}

/** @param {Folder} folder @param {Tree} tree @returns {Cargo} */
export function folderCargo(folder, tree) {
  return {
    name: folder.name,
    fits: (place) =>
      Boolean(folder.can_move) &&
      place !== (folder.parent_id ?? UNFILED) &&
      (place === UNFILED || (Boolean(tree.byId.get(place)?.can_accept_pages) && !tree.pathTo(place).includes(folder))),
    requests: (parent) => [[`POST /folders/@${folder.id}/move`, { parent }]],
    effects: ([{ changes }]) =>
      listShifts(
        changes.map((/** @type {any} */ change) => shift(change, levelsInWords)),
        false,
        false,
      ),
  };
}

/** @param {any} change @param {(rights: string[]) => string} words */
function shift({ id, name, before, after, loses }, words) {
  const [was, will] = [words(before), words(after)];
  let text = `will be able to ${will}, and now can ${was}`;
  if (after.length === 0) text = "loses access";
  else if (before.length === 0) text = `gains access, and will be able to ${will}`;
  else if (was === will) text = `${loses.length > 0 ? "loses" : "gains"} a minor right, and can still ${will}`;
  return { id, who: name, text };
}

/** One line for each person and change, however many pages it is on. @param {any[]} shifts @param {boolean} several @param {boolean} withheld */
function listShifts(shifts, several, withheld) {
  const lines = [...Map.groupBy(shifts, ({ id, text }) => id + text).values()].map((same) => {
    const [{ who, text, name }] = same;
    const where = same.length === 1 ? name : `${same.length} pages`;
    return h("li", {}, h("strong", {}, who), ` ${text}`, several && h("small", { class: "muted" }, where));
  });
  if (withheld) lines.push(h("li", {}, "The access of others changes too. Only a page’s owner sees whose."));
  return lines.length > 0 ? h("ul", { class: "holders", tabindex: 0 }, lines) : h("p", {}, "Nobody’s access changes.");
}

/** The folders that some cargo can go to, and UNFILED if it can go there. @param {Cargo} cargo @param {Tree} tree */
export const placesFor = (cargo, tree) => [...tree.inOrder().map(({ id }) => id), UNFILED].filter(cargo.fits);

/** Shows what a move does, and makes just that move. @param {Cargo} cargo @param {Library} library @param {string} [chosen] */
export async function askToMove(cargo, library, chosen) {
  const { tree } = library;
  const names = (/** @type {string} */ place) => tree.pathTo(place).map(({ name }) => name);
  /** @type {[string, string][]} */
  const options = placesFor(cargo, tree).map((place) => [place, names(place).join(" › ") || "No folder"]);
  const destination = choice("To", "to", options, chosen);
  const select = /** @type {HTMLSelectElement} */ (destination.querySelector("select"));
  const effects = h("div", { "aria-live": "polite" });
  /** The confirmations of the review on screen. @type {[string, object][] | undefined} */
  let shown;
  let latest = 0;

  async function review() {
    const asked = ++latest;
    shown = undefined;
    fill(effects, h("p", { class: "muted" }, "Checking whose access changes…"));
    const requests = cargo.requests(select.value === UNFILED ? UNFILED : `@${select.value}`);
    try {
      const answers = await Promise.all(requests.map(([request, body]) => api(request, { body: { ...body, dry_run: true } })));
      if (asked !== latest) return;
      shown = requests.map(([request, body], at) => [
        request,
        { ...body, confirm: true, review_token: answers[at].review_token },
      ]);
      fill(effects, cargo.effects(answers));
    } catch (error) {
      if (asked === latest) fill(effects, h("p", { class: "kit-problem" }, sentence(error)));
    }
  }

  async function confirm() {
    if (!shown) return "This move has not been checked, so it was not made.";
    try {
      for (const [request, body] of shown) await api(request, { body });
    } catch (error) {
      if (!refused(error, "review_outdated")) throw error;
      await review();
      return "Something changed meanwhile. Look at who gains and loses access again.";
    }
    return "";
  }

  select.addEventListener("change", review);
  await review();
  const moved = await ask(`Move ${cargo.name}`, [destination, effects], "Move", confirm);
  if (moved) showMessage(`Moved ${cargo.name}.`);
  if (moved) library.selected.clear();
  await library.refresh();
}

/** What is being dragged. A drop target cannot read a drag's data until the drop. @type {Cargo | undefined} */
let dragged;

/** @param {HTMLElement} element @param {() => Cargo} cargo */
export function makeDraggable(element, cargo) {
  element.draggable = true;
  element.addEventListener("dragstart", (event) => {
    dragged = cargo();
    event.dataTransfer?.setData(DRAGGED, "move");
  });
  element.addEventListener("dragend", () => {
    dragged = undefined;
  });
}

/** @param {HTMLElement} element @param {string} place @param {Library} library */
export function makeTarget(element, place, library) {
  const fitting = (/** @type {DragEvent} */ event) =>
    event.dataTransfer?.types.includes(DRAGGED) && dragged?.fits(place) ? dragged : undefined;
  const hover = (/** @type {DragEvent} */ event) => {
    if (!fitting(event)) return;
    event.preventDefault();
    element.classList.add("target");
  };
  element.addEventListener("dragenter", hover);
  element.addEventListener("dragover", hover);
  element.addEventListener("dragleave", () => element.classList.remove("target"));
  element.addEventListener("drop", (event) => {
    const cargo = fitting(event);
    element.classList.remove("target");
    if (!cargo) return;
    event.preventDefault();
    attempt(() => askToMove(cargo, library, place));
  });
}
