/** @import { DocumentScreen } from "./screen.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { grantsOf } from "../grants.js";
import { button, openDialog, section } from "../ui.js";

const levels = { write: "Edit", read: "Read the shared version" };

/** @param {DocumentScreen} screen */
export async function open({ path, page }) {
  const status = await api(`GET ${path}/craft/status`);
  const parts = [
    concealed(path, status),
    grantsOf(path, levels, "Workspace admins can read it, and each such read is recorded.", page.owner),
    sharedVersion(path),
  ];
  openDialog(`Share ${page.name}`, await Promise.all(parts), "roomy");
}

/** Points out what others would get without seeing it at a glance. @param {string} path @param {any} status */
async function concealed(path, status) {
  if (!status.queries?.includes("concealed")) return null;
  /** @type {string[]} */
  const notes = (await api(`POST ${path}/craft/query`, { body: { query: { kind: "concealed" } } })).result.notes;
  const items = notes.map((note) => h("li", {}, String(note)));
  return (
    notes.length > 0 &&
    h("div", { class: "callout" }, "Whoever you share with also gets what is not in plain view:", h("ul", {}, items))
  );
}

/** @param {string} path */
function sharedVersion(path) {
  return section(async (redraw) => {
    const { version, sharedVersion, canShare } = await api(`GET ${path}/craft/status`);
    const change = (/** @type {string} */ method, /** @type {unknown} */ body) => () =>
      api(`${method} ${path}/craft/shared`, { body }).then(redraw);
    let state = "No version is shared, so readers see nothing yet.";
    if (sharedVersion)
      state = `Readers see version ${sharedVersion}${sharedVersion === version ? ", the latest" : `. The latest is ${version}`}.`;
    const actions = [
      sharedVersion !== version && button("Share the latest version", change("PUT", { version })),
      sharedVersion && button("Stop sharing it", change("DELETE", undefined)),
    ];
    return [
      h("h3", {}, "Shared version"),
      h("p", {}, state),
      canShare ? h("div", { class: "actions" }, actions) : h("p", { class: "muted" }, "Only the owner can change this."),
    ];
  });
}
