/** @import { DocumentScreen } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { when } from "../format.js";
import { badge, button, showMessage } from "../ui.js";
import { Chooser } from "./chooser.js";

/** Lists the proposals beside the changes of the one that is chosen. @param {DocumentScreen} screen */
export async function open(screen) {
  const { path, admission } = screen;
  const route = `${path}/craft/proposals`;
  const [{ proposals }, { canEdit }] = await Promise.all([api(`GET ${route}`, { admission }), api(`GET ${path}/craft/status`)]);
  const chooser = new Chooser(path, "Changes");

  /** The editor lets its lease go first, so the acceptance needs an admission of its own. @param {string} id */
  const accept = (id) =>
    screen.withoutEditor(async () => {
      const { session_token } = await api(`POST ${path}/craft/sessions`);
      const { receipt } = await api(`POST ${route}/${id}/accept`, { admission: session_token, body: {} });
      showMessage(`Accepted as version ${receipt.version}.`);
    });

  /** @param {string} id */
  async function reject(id) {
    await api(`POST ${route}/${id}/reject`, { admission });
    dialog.close();
    showMessage("The proposal is rejected.");
  }

  /** Accept is offered only once the changes are on the screen. @param {number} at */
  async function choose(at) {
    const { id, state, summary, decided_at } = proposals[at];
    fill(chooser.heading);
    const outcome = await chooser.draw(at, () => api(`GET ${route}/${id}/diff`, { admission }));
    if (outcome === "overtaken") return;
    const actions = canEdit &&
      !decided_at && [
        button("Reject", () => reject(id)),
        state === "open" && outcome === "drawn" && button("Accept", () => accept(id), { class: "primary" }),
      ];
    const about = state === "stale" ? "The document has changed since, so this can no longer be accepted." : summary;
    fill(chooser.heading, h("p", {}, about), h("div", { class: "actions" }, actions));
  }

  for (const [at, proposal] of proposals.entries()) chooser.add(describe(proposal), () => choose(at));
  const dialog = chooser.open("Proposals", "Proposals");
  if (proposals.length > 0) await choose(0);
}

/** @param {any} proposal */
function describe({ agent_name, human_name, state, base_version, created_at }) {
  return [
    h("b", {}, `${agent_name} `),
    badge(state, state === "open" ? "good" : ""),
    h("span", {}, `For ${human_name}, on version ${base_version}`),
    h("span", { class: "muted" }, when(created_at)),
  ];
}
