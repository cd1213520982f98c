/** @import { DocumentScreen } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { when } from "../format.js";
import { deleteHistory } from "../storage.js";
import { ask, badge, button, choice, sentence, showMessage } from "../ui.js";
import { Chooser } from "./chooser.js";
import { open as openExport } from "./export.js";

const STRETCH = 100;
const VERBS = { create: "Created", edit: "Edited", save: "Saved", import: "Imported", restore: "Restored", upgrade: "Upgraded" };

/** Lists the versions beside the one that is chosen, or a comparison with it. @param {DocumentScreen} screen */
export async function open(screen) {
  const { path } = screen;
  const status = await api(`GET ${path}/craft/status`);
  const [chooser, actions] = [new Chooser(path, "Version"), h("div", { class: "actions" })];
  const picker = choice("Show", "show", [
    ["changes", "What this version changed"],
    ["since", "What has changed since"],
    ["whole", "The whole version"],
  ]);
  /** @type {any[]} */
  const versions = [];
  let nextBefore = "";
  const older = button("Older versions", loadOlder);

  async function loadOlder() {
    const before = nextBefore;
    const stretch = await api(`GET ${path}/craft/history`, { query: { limit: STRETCH, before } });
    if (before !== nextBefore) return; // Another request brought the same stretch.
    for (const version of stretch.versions) {
      const at = versions.push(version) - 1;
      chooser.add(describe(version), () => choose(at));
    }
    nextBefore = stretch.nextBefore;
    older.hidden = !nextBefore;
  }

  /** @param {number} at */
  function choose(at) {
    const { version } = versions[at];
    const hasOlder = at < versions.length - 1 || Boolean(nextBefore);
    fill(
      actions,
      h("a", { class: "button", href: screen.linkTo({ version }), target: "_blank" }, "Open this version"),
      status.actor.rights.includes("export") && button("Export", () => openExport(screen, version)),
      status.canManage && hasOlder && button("Delete older versions", () => deleteOlder(version)),
      status.canEdit &&
        !status.governed &&
        screen.editable &&
        at > 0 &&
        button("Restore this version", () => restore(screen, version), { class: "primary" }),
    );
    return chooser.draw(at, async () => {
      if (at === versions.length - 1 && nextBefore) await loadOlder();
      const mode = picker.querySelector("select")?.value;
      const from = mode === "since" ? version : mode === "changes" && versions[at + 1]?.version;
      return api(`GET ${path}/craft/${from ? "diff" : "view"}`, {
        query: { from: from || undefined, version: mode === "since" ? versions[0].version : version },
      });
    });
  }

  /** @param {string} beforeVersion */
  async function deleteOlder(beforeVersion) {
    const deleted = await deleteHistory(screen.page.id, { beforeVersion });
    if (!deleted) return;
    dialog.close();
    await Promise.all([screen.checkQuota(), screen.flush(), open(screen)]);
  }

  picker.addEventListener("change", () => choose(chooser.chosen));
  fill(chooser.heading, picker, actions);
  await loadOlder();
  const dialog = chooser.open("History", "Versions", older);
  await choose(0);
}

/** @param {any} entry */
function describe({ version, kind, actorLabel, createdAt, restoredFrom, shared }) {
  const deed = `${VERBS[/** @type {keyof typeof VERBS} */ (kind)]}${restoredFrom ? ` version ${restoredFrom}` : ""} by ${actorLabel}`;
  return [
    h("b", {}, `Version ${version} `),
    shared && badge("shared"),
    h("span", {}, deed),
    h("span", { class: "muted" }, when(createdAt)),
  ];
}

/** @param {DocumentScreen} screen @param {string} version */
function restore(screen, version) {
  const advice = h("p", {}, "It becomes the newest version. The versions in between stay in the history.");
  return ask(`Restore version ${version}?`, advice, "Restore", () =>
    screen
      .withoutEditor(() => api(`POST ${screen.path}/craft/restore`, { body: { version } }))
      .then(
        () => showMessage(`Version ${version} is restored.`),
        (error) => showMessage(sentence(error), "alert"),
      ),
  );
}
