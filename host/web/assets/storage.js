// The two ways to make room, each of which asks first.
import { h } from "/assets/bridge/dom.js";
import { api } from "./api.js";
import { size } from "./format.js";
import { askFinally, showMessage } from "./ui.js";

/** Destroys a deleted page. It resolves to whether it did. @param {string} pageId @param {string} name */
export function deleteForGood(pageId, name) {
  const warning = h("p", {}, "It and its history can never be recovered, and the room that they take is freed.");
  return askFinally(`Delete ${name} for good?`, warning, "Delete for good", async () => {
    const { freed_bytes } = await api(`POST /pages/@${pageId}/purge`);
    showMessage(`Deleted ${name} for good, freeing ${size(freed_bytes)}.`);
  });
}

/**
 * Deletes a document's versions before one, and no more than the person was shown. It resolves to whether it did.
 * @param {string} pageId @param {{ beforeVersion: string } | { beforeTime: string }} cutoff
 */
export async function deleteHistory(pageId, cutoff) {
  const request = `POST /pages/@${pageId}/craft/compact`;
  const { deleted, oldest, sharedVersion, freedBytes } = await api(request, { body: { ...cutoff, dryRun: true } });
  if (deleted === 0) {
    showMessage("There are no older versions to delete.");
    return false;
  }
  const versions = deleted === 1 ? "1 version" : `${deleted} versions`;
  const effects = [
    Number(freedBytes) > 0 ? `This frees ${size(freedBytes)}.` : "This frees no room.",
    `History is kept from version ${oldest}.`,
    Number(sharedVersion) < Number(oldest) ? `So is the shared version, ${sharedVersion}.` : "",
    "What is older can never be restored, and neither can a file that it was imported from.",
  ];
  return askFinally(`Delete ${versions} for good?`, h("p", {}, effects.join(" ")), "Delete for good", async () => {
    await api(request, { body: { beforeVersion: oldest } });
    showMessage(`Deleted ${versions}.`);
  });
}
