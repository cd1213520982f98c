/** @import { Place } from "./recovery.js" */
import { h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { addressOf } from "../chrome.js";
import { slugOf } from "../format.js";
import { withFreeSlug } from "../library/create.js";

/** The person decides, because an editor may not make pages by itself. @param {Place} place @param {string} native */
export function offerCopy(place, native) {
  return new Promise((resolve) => {
    /** @param {boolean} made */
    const answer = (made) => {
      place.notices.hide("offered copy");
      resolve(made);
    };
    place.notices.show(
      "offered copy",
      "info",
      "Make a new document with your unsaved changes?",
      ["Make a copy", () => makeCopy(place, native).then(() => answer(true))],
      ["Cancel", () => answer(false)],
    );
  });
}

/** Makes a new document of native bytes, with the blobs that they name, and shows a link to it. @param {Place} place @param {string} native */
export async function makeCopy({ path, title, drafts, notices }, native) {
  const { applicationId } = await api(`GET ${path}/craft/reach`);
  const name = `${title} (unsaved changes)`;
  const { id } = await withFreeSlug(slugOf(name), (slug) => api("POST /documents", { query: { slug, name, applicationId } }));
  // The host cannot read native bytes, so it tries whatever looks like a hash.
  for (const hash of new Set(native.match(/\b[0-9a-f]{64}\b/g))) {
    const content = drafts.blobs.get(hash) ?? (await storedBlob(path, hash));
    if (content) await api(`POST /pages/@${id}/craft/blobs`, { body: content });
  }
  await api(`POST /pages/@${id}/craft/replace`, { body: new Blob([native]) });
  const link = h("a", { href: addressOf(id), target: "_blank" }, name);
  notices.show("copy", "info", ["Your changes are in ", link, "."], ["Dismiss", () => notices.hide("copy")]);
}

/** @param {string} path @param {string} hash */
function storedBlob(path, hash) {
  return api(`GET ${path}/craft/blobs/${hash}`).then(
    ({ bytes }) => fromBase64(bytes).buffer,
    (error) => (refused(error, 403, 404) ? undefined : Promise.reject(error)),
  );
}
