/** @import { DocumentScreen } from "./screen.js" */
/** @import { PendingUpgrade } from "../upgrades.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { sentence, showMessage } from "../ui.js";
import { explainWait, targetOf, upgrade } from "../upgrades.js";

/**
 * Says that a newer version of the application is there, with what it would change.
 * @param {DocumentScreen} screen @param {boolean} canManage @param {AbortSignal} signal
 */
export async function offerUpgrade(screen, canManage, signal) {
  /** @type {PendingUpgrade | undefined} */
  const pending = await api(`GET ${screen.path}/craft/upgrade`, { signal }).catch(() => undefined);
  if (!pending) return;
  const goAhead = () => screen.withoutEditor(() => upgrade(pending)).catch((error) => showMessage(sentence(error), "alert"));
  const advice = canManage ? "History can take an upgrade back." : "Its owner or an admin can upgrade it.";
  const lead = `${targetOf(pending)} is available for this document. ${advice}`;
  /** @type {import("./notices.js").Choice[]} */
  const choices = [["Not now", () => screen.notices.hide("upgrade")]];
  if (canManage) choices.unshift(["Upgrade", goAhead]);
  screen.notices.show("upgrade", "info", [h("b", {}, lead), explainWait(pending)], ...choices);
}
