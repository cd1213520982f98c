import { identity } from "../api.js";

/** @typedef {{ id: string, name: string, parent_id?: string, owner: string, owner_name: string } & Record<`can_${string}`, boolean>} Folder */

/** Stands for no folder, in the API and in the library's address. */
export const UNFILED = "~unfiled";

/** The parts of the library that are not folders, by their key in its address. @type {Record<string, { title: string, query: object, empty?: string }>} */
export const VIEWS = {
  "": { title: "Library", query: {} },
  recent: { title: "Recent", query: { recent: true }, empty: "The pages that you open will be listed here." },
  shared: { title: "Shared with me", query: { shared_with_me: true }, empty: "Nothing has been shared with you yet." },
  [UNFILED]: { title: "Not in a folder", query: { folder: UNFILED }, empty: "Every page is in a folder." },
};

/** The key of the view, or the id of the folder, that the address names. */
export const currentPlace = () => new URLSearchParams(location.search).get("in") ?? "";

/** @param {string} place */
export function addressOfPlace(place) {
  const query = new URLSearchParams({ ...(place && { in: place }), workspace_id: identity.workspaceId });
  return `/artifacts?${query}`;
}

/** The folders that a person reaches. */
export class Tree {
  /** @param {Folder[]} folders by name */
  constructor(folders) {
    this.all = folders;
    this.byId = new Map(folders.map((folder) => [folder.id, folder]));
    this.byParent = Map.groupBy(folders, (folder) => folder.parent_id ?? "");
  }

  /** @param {string} id empty for the top */
  childrenOf(id) {
    return this.byParent.get(id) ?? [];
  }

  /** The folders from the top down to one. @param {string} [id] @returns {Folder[]} */
  pathTo(id = "") {
    const folder = this.byId.get(id);
    return folder ? [...this.pathTo(folder.parent_id), folder] : [];
  }

  /** Each folder before those inside it. @param {string} [id] @returns {Folder[]} */
  inOrder(id = "") {
    return this.childrenOf(id).flatMap((folder) => [folder, ...this.inOrder(folder.id)]);
  }
}
