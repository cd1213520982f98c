/** @import { Board } from "./board.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { addressOf } from "../chrome.js";
import { ago } from "../format.js";
import { ask, badge, button, choice, field, openDialog, showMessage, table } from "../ui.js";

/**
 * The buttons that the page declares for a panel. Those that lead nowhere in this app are left out.
 * @param {string} path @param {any} panel @param {boolean} canAct @param {Board} board
 */
export function buttonsOf(path, panel, canAct, board) {
  /** @param {any} action @param {number} index */
  const buttonOf = ({ id, kind, label, style, target, ref }, index) => {
    const suggested = panel.data?.actions?.find((/** @type {any} */ suggestion) => suggestion.index === index)?.inputs ?? {};
    if (kind === "call")
      return canAct && button(label, () => call(`${path}/panels/${panel.id}/actions`, id, suggested), { class: style });
    if (kind === "toggle") return button(label, () => board.toggle(target), { class: style });
    if (ref?.kind === "run") return button(label, () => showRuns(path), { class: style });
    return ref?.kind === "page" && h("a", { class: "button", href: addressOf(ref.id) }, label);
  };
  return panel.actions && h("div", { class: "actions" }, panel.actions.map(buttonOf));
}

/** Asks about the action as it is declared now, which is what its token vouches for. @param {string} path @param {string} id @param {Record<string, unknown>} suggested */
async function call(path, id, suggested) {
  const action = (await api(`GET ${path}`)).actions.find((/** @type {any} */ offered) => offered.id === id);
  if (!action) throw new Error("this action is no longer on the page");
  const { label, confirm, inputs = [], token, onSuccess } = action;
  // Trying again after a lost answer reuses the key, and so starts no second run.
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const send = async (/** @type {Record<string, string>} */ values) => {
    await api(`POST ${path}/${id}`, { body: { inputs: values, token }, headers });
    showMessage(onSuccess?.toast ?? `${label} is queued. Runs shows how it stands.`);
  };
  if (!confirm && inputs.length === 0) return send({});
  const fields = inputs.map((/** @type {any} */ input) => fieldOf(input, String(suggested[input.name] ?? input.default ?? "")));
  return ask(confirm?.title ?? label, [confirm?.body && h("p", {}, confirm.body), fields], confirm?.confirmLabel ?? label, send);
}

/** @param {any} input @param {string} value */
function fieldOf({ name, label = name, type, required, options = [] }, value) {
  if (type === "textarea") return field(label, name, { type: "multiline", required, value });
  if (type === "text" || type === "number")
    return field(label, name, { type, required, value, step: type === "number" && "any" });
  const answers =
    type === "boolean"
      ? Object.entries({ true: "Yes", false: "No" })
      : options.map((/** @type {string} */ option) => [option, option]);
  return choice(label, name, [["", "Choose…"], ...answers], value);
}

/** @param {string} path */
export async function showRuns(path) {
  const tones = /** @type {Record<string, string>} */ ({ delivered: "good", failed: "danger" });
  const runs = table(
    /** @type {any[]} */ (await api(`GET ${path}/runs`)),
    {
      Routine: (run) => run.routine,
      "Started by?": (run) => `${run.action ?? run.cause} on ${run.panel}`,
      When: (run) => ago(run.created_at),
      State: (run) => [badge(run.state, tones[run.state]), run.last_error && h("div", { class: "muted" }, run.last_error)],
    },
    "Nothing has run in the last 7 days. An action, a wake gate or a lapse runs a routine.",
  );
  openDialog("Runs", runs, "roomy");
}
