// The shared version, as a reader or the holder of a public link gets it.
/** @import { Place } from "./calls.js" */
import { fill } from "/assets/bridge/dom.js";
import { fromBase64 } from "../bytes.js";
import { button } from "../ui.js";
import { relay } from "./calls.js";
import { showReadOnly } from "./version.js";
import { sheetOf } from "./view.js";

/** @param {any} status */
const mayExport = (status) => status.actor.rights.includes("export");

/**
 * Shows it in its editor, and resolves to that. Without one that may have it, the drawing stands in.
 * @param {HTMLElement} parent
 * @param {Place & { user: { name: string }, title: string, status: any }} place
 * @param {() => Promise<string>} draw @param {(cause: string) => void} onBroken
 */
export async function showShared(parent, place, draw, onBroken) {
  const { path, signal, status } = place;
  const readNative = async () => {
    const { bytes } = await relay(place, "GET export?fileName=shared.json");
    return new TextDecoder().decode(fromBase64(bytes));
  };
  if (status.editorURL && isSecureContext) {
    const source = { blobs: "shared/blobs", readNative: mayExport(status) ? readNative : undefined };
    const loaded = await showReadOnly(parent, place, status, source, onBroken);
    if (loaded) return loaded;
  }
  const html = await draw();
  if (!signal.aborted) fill(parent, sheetOf(html, `${path}/craft/shared/blobs`));
}

/** @param {string} path @param {string} name @param {any} status */
export const exportButton = (path, name, status) =>
  mayExport(status) && button("Export", async () => (await import("./export.js")).askToExport("Export", path, name, status));
