// What can be done with a folder.
/** @import { Folder } from "./place.js" */
/** @import { Library } from "./screen.js" */
import { h } from "/assets/bridge/dom.js";
import { LEVELS } from "../access.js";
import { api } from "../api.js";
import { slugOf } from "../format.js";
import { grantsOf } from "../grants.js";
import { ask, askFinally, button, choice, field, menu, openDialog, showMessage } from "../ui.js";
import { withFreeSlug } from "./create.js";
import { askToMove, folderCargo, placesFor } from "./move.js";

/** @param {Library} library @param {Folder} [parent] */
export async function createFolder(library, parent) {
  const { crews, session } = library;
  const own = crews.filter(({ members }) => session.isAdmin || members?.includes(session.user.email));
  const fields = [
    field("Name", "name", { required: true, maxlength: 200 }),
    own.length > 0 && choice("Belongs to", "owner", [["", "You"], ...own.map(crewOption)]),
  ];
  let id = "";
  await ask(parent ? `New folder in ${parent.name}` : "New folder", fields, "Create", async ({ name = "", owner }) => {
    const body = { name, owner, parent: parent && `@${parent.id}` };
    ({ id } = await withFreeSlug(slugOf(name, "folder"), (slug) => api("POST /folders", { body: { slug, ...body } })));
  });
  if (id) await library.goTo(id);
}

/** @param {any} crew @returns {[string, string]} */
const crewOption = ({ slug, name }) => [`crew/${slug}`, `Crew: ${name}`];

/** Asks whom a page or a folder goes to. @param {Library} library @param {{ name: string, owner: string }} item @param {(to: string) => Promise<unknown>} give */
export async function askForOwner(library, { name, owner }, give) {
  /** @type {any[]} */
  const users = await api("GET /users");
  /** @type {[string, string][]} */
  const people = users.filter((user) => !user.suspended && user.role !== "VIEWER").map((user) => [user.id, user.name]);
  const fields = [
    choice("New owner", "to", [...people, ...library.crews.map(crewOption)], owner.replace("user/", "")),
    h("p", { class: "muted" }, "Whoever owns it now keeps only what is granted to them."),
  ];
  await ask(`Who owns ${name}?`, fields, "Change owner", ({ to = "" }) => give(to).then(() => library.refresh()));
}

/** @param {Library} library @param {Folder} folder */
async function share(library, folder) {
  const { produce: _, ...levels } = LEVELS;
  const rule = "This holds for every page and folder inside it, now and later, unless a page is set not to inherit.";
  const readers = "Readers see only the version of each document that its owner has shared.";
  const grants = await grantsOf(`/folders/@${folder.id}`, levels, "", { owner: folder.owner });
  const dialog = openDialog(`Share ${folder.name}`, [h("p", { class: "muted" }, `${rule} ${readers}`), grants], "roomy");
  dialog.addEventListener("close", () => library.refresh());
}

/** Offers only what the server's flags allow. @param {Library} library @param {Folder} folder */
export function folderActions(library, folder) {
  const path = `/folders/@${folder.id}`;
  const cargo = folderCargo(folder, library.tree);
  const rename = () =>
    ask("Rename the folder", field("Name", "name", { value: folder.name, required: true, maxlength: 200 }), "Rename", (body) =>
      api(`PATCH ${path}`, { body }).then(() => library.refresh()),
    );
  const changeOwner = () => askForOwner(library, folder, (to) => api(`POST ${path}/transfer`, { body: { to } }));
  const remove = () =>
    askFinally(`Delete ${folder.name}?`, h("p", {}, "It must be empty. Its grants go with it."), "Delete", async () => {
      await api(`DELETE ${path}`);
      showMessage(`Deleted ${folder.name}.`);
      await library.goTo(folder.parent_id ?? "");
    });
  /** @type {(import("../ui.js").Item | false | undefined)[]} */
  const items = [
    folder.can_rename && ["Rename", rename],
    placesFor(cargo, library.tree).length > 0 && ["Move", () => askToMove(cargo, library)],
    folder.can_share && ["Change owner", changeOwner],
    folder.can_delete && ["Delete", remove],
  ];
  return [
    items.some(Boolean) && menu("⋯", items, { class: "quiet", "aria-label": `Actions for the folder ${folder.name}` }),
    folder.can_share && button("Share", () => share(library, folder)),
  ];
}
