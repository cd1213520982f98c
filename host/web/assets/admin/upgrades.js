/** @import { PendingUpgrade } from "../upgrades.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { button, heading, section, showMessage } from "../ui.js";
import { explainWait, targetOf, upgrade } from "../upgrades.js";

export function upgrades() {
  return section(async (redraw) => {
    /** @type {{ total: number, documents: PendingUpgrade[] }} */
    const { total, documents } = await api("GET /upgrades");
    const summary =
      total === 0
        ? "No document is waiting for an upgrade."
        : "These documents are on an earlier version of their application. An upgrade is a new version, so History can take it back.";
    return [
      heading("h2", "Upgrades"),
      h("p", { class: "muted" }, summary),
      documents.map((pending) => describe(pending, redraw)),
      total > documents.length && h("p", { class: "muted" }, `${total - documents.length} more are not listed.`),
    ];
  });
}

/** @param {PendingUpgrade} pending @param {() => Promise<void>} redraw */
function describe(pending, redraw) {
  const goAhead = async () => {
    await upgrade(pending);
    showMessage(`${pending.name} is on ${targetOf(pending)}.`);
    await redraw();
  };
  return h(
    "section",
    { class: "application", "aria-label": pending.name },
    h("div", { class: "heading" }, h("h3", {}, pending.name), button(`Upgrade to ${targetOf(pending)}`, goAhead)),
    explainWait(pending),
  );
}
