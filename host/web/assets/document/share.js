import { h } from "/assets/bridge/dom.js";
import { LEVELS } from "../access.js";
import { api, refused } from "../api.js";
import { sharingOf } from "../grants.js";
import { linksOf } from "../links.js";
import { ask, button, openDialog, section } from "../ui.js";

const admins = "Workspace admins can read it unless it is governed, and each such read is recorded.";

/** @param {{ path: string, page: { name: string, owner: string, application_id?: string } }} screen */
export async function open({ path, page }) {
  // An admin also shares what they cannot read: a governed document, or an empty page.
  const readable = page.application_id && (await api(`GET ${path}/craft/reach`)).latest;
  const status = readable ? await api(`GET ${path}/craft/status`) : undefined;
  const versions = status && (await sharedVersion(path));
  const hidden = status ? await concealedIn(path, status, status.version) : [];
  const parts = [
    callout("People who can edit, or read the latest version, also get what is not in plain view:", hidden),
    sharingOf(path, LEVELS, admins, { owner: page.owner, offer: versions?.offer }),
    versions?.element,
  ];
  openDialog(`Share ${page.name}`, await Promise.all(parts), "roomy");
}

/**
 * What a version holds that nobody would see at a glance.
 * @param {string} path @param {any} status @param {string | undefined} version @returns {Promise<string[]>}
 */
async function concealedIn(path, status, version) {
  if (!version || !status.queries?.includes("concealed")) return [];
  const body = { version, query: { kind: "concealed" } };
  // An admin's own history may start after the shared version.
  const answer = await api(`POST ${path}/craft/query`, { body }).catch((error) =>
    refused(error, 404, 422) ? undefined : Promise.reject(error),
  );
  return answer?.result.notes ?? [];
}

/** @param {string} lead @param {string[]} notes */
function callout(lead, notes) {
  const items = notes.map((note) => h("li", {}, String(note)));
  return notes.length > 0 && h("div", { class: "callout" }, lead, h("ul", {}, items));
}

/** @param {any} status */
function describe({ version, sharedVersion }) {
  if (!sharedVersion) return "No version is shared, so readers see nothing yet.";
  return `Readers see version ${sharedVersion}${sharedVersion === version ? ", the latest" : `. The latest is ${version}`}.`;
}

/** The shared version and its public links, and an offer to share the latest while that is not it. @param {string} path */
async function sharedVersion(path) {
  /** @type {{ usual: boolean, share: () => Promise<unknown> } | undefined} */
  let offer;
  const element = await section(async (redraw) => {
    const status = await api(`GET ${path}/craft/status`);
    const { version, sharedVersion, sharesConcealed, canShare } = status;
    const concealed = await concealedIn(path, status, sharedVersion);

    /** @param {string} version @param {boolean} withConcealed */
    const share = (version, withConcealed) => api(`PUT ${path}/craft/shared`, { body: { version, withConcealed } }).then(redraw);
    /** @param {string} version @param {string} lead */
    const offerConcealed = async (version, lead) => {
      const warning = h("p", {}, lead);
      const notes = callout("Readers will also get:", await concealedIn(path, status, version));
      await ask("Share hidden content?", [warning, notes], "Share it too", () => share(version, true));
    };
    const shareLatest = () =>
      share(version, false).catch((error) =>
        refused(error, "cannot_clean")
          ? offerConcealed(version, "This application cannot take hidden content out of a document.")
          : Promise.reject(error),
      );
    const includeConcealed = () => offerConcealed(sharedVersion, "Readers will get the version just as it was saved.");

    offer = canShare && sharedVersion !== version ? { usual: !sharedVersion, share: shareLatest } : undefined;
    const actions = [
      sharedVersion !== version && button("Share the latest version", shareLatest),
      sharesConcealed && button("Leave hidden content out", () => share(sharedVersion, false)),
      !sharesConcealed && concealed.length > 0 && button("Include hidden content", includeConcealed),
      sharedVersion && button("Stop sharing it", () => api(`DELETE ${path}/craft/shared`).then(redraw)),
    ];
    return [
      h("h3", {}, "Shared version"),
      h("p", {}, describe(status)),
      callout(
        sharesConcealed ? "Readers also get what is not in plain view:" : "This is left out of the readers’ copy:",
        concealed,
      ),
      canShare ? h("div", { class: "actions" }, actions) : h("p", { class: "muted" }, "Only the owner can change this."),
      await linksOf(path, () => "the shared version, without hidden content", obstacleToLink(status)),
    ];
  });
  return { element, offer: () => offer };
}

/** @param {any} status */
function obstacleToLink({ governed, canShare, sharedVersion }) {
  if (governed) return "A governed document cannot have one.";
  if (!canShare) return "Only the owner can make one.";
  return !sharedVersion && "A link shows the shared version, so share one first.";
}
