/** @import { DocumentScreen } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { when } from "../format.js";
import { badge, button, showMessage } from "../ui.js";
import { Chooser } from "./chooser.js";

const CHANGED = "Nothing was accepted, because the document changed while you reviewed. This is what the proposal does now.";

/**
 * Lists the proposals beside the changes of the one that is chosen.
 * @param {DocumentScreen} screen @param {string} [redrawn] The id of one that has to be reviewed again.
 */
export async function open(screen, redrawn) {
  const { path, admission } = screen;
  const route = `${path}/craft/proposals`;
  const [{ proposals }, { canEdit }] = await Promise.all([api(`GET ${route}`, { admission }), api(`GET ${path}/craft/status`)]);
  const chooser = new Chooser(path, "Changes");

  /** @param {string} id @param {string} drawn The server commits only what it drew under this name. */
  async function accept(id, drawn) {
    const send = async () => {
      // A whole editor has let its lease go by now, and its admission with it.
      const { session_token } = await api(`POST ${path}/craft/sessions`);
      const { receipt } = await api(`POST ${route}/${id}/accept`, { admission: session_token, body: { drawn } });
      showMessage(`Accepted as version ${receipt.version}.`);
    };
    try {
      await (screen.live ? send() : screen.withoutEditor(send));
      dialog.close();
    } catch (error) {
      const changed = refused(error, "review_again", "precondition_failed");
      if (changed || refused(error, "stale", "already_decided")) {
        dialog.close();
        await open(screen, id);
      }
      if (!changed) throw error;
    }
  }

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
    const review = api(`GET ${route}/${id}/diff`, { admission });
    const outcome = await chooser.draw(at, () => review);
    const drawn = outcome === "drawn" && (await review).drawn;
    if (outcome === "overtaken") return;
    const actions = canEdit &&
      !decided_at && [
        button("Reject", () => reject(id)),
        drawn && button("Accept", () => accept(id, drawn), { class: "primary" }),
      ];
    const stale = state === "stale" || (state === "open" && outcome === "drawn" && !drawn);
    const about = stale ? "The document has changed since, so this can no longer be accepted." : summary;
    const warning = drawn && !decided_at && id === redrawn && h("p", { class: "callout", role: "alert" }, CHANGED);
    fill(chooser.heading, warning, h("p", {}, about), h("div", { class: "actions" }, actions));
  }

  for (const [at, proposal] of proposals.entries()) chooser.add(describe(proposal), () => choose(at));
  const dialog = chooser.open("Proposals", "Proposals");
  const again = proposals.findIndex((/** @type {any} */ { id }) => id === redrawn);
  if (proposals.length > 0) await choose(Math.max(again, 0));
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
