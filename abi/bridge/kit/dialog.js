/** @import { Child } from "../dom.js" */
/** @import { Fields } from "./fields.js" */
import { fill, h } from "../dom.js";
import { sentence } from "./message.js";

/**
 * A form that shows why `submit` refused its values, and keeps what was entered.
 * `submit` refuses by throwing, or by returning a sentence.
 * @param {Child} content @param {Child} buttons
 * @param {(values: Record<string, string>) => unknown} submit @param {Record<string, unknown>} [attributes]
 */
export function form(content, buttons, submit, attributes = {}) {
  const problem = h("p", { class: "kit-problem", role: "alert" });
  const element = h("form", attributes, content, h("div", { class: "kit-buttons" }, buttons), problem);
  const send = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (element.ariaBusy || !element.reportValidity()) return;
    element.ariaBusy = "true";
    problem.textContent = "";
    const refusal = await (async () => submit(valuesOf(element)))().catch(sentence);
    if (typeof refusal === "string") problem.textContent = refusal;
    element.ariaBusy = null;
  };
  element.addEventListener("submit", send);
  element.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send(event));
  // A sandboxed frame may not submit, but Enter still clicks the button.
  if (origin === "null") element.querySelector("[type=submit]")?.addEventListener("click", send);
  return element;
}

/** @param {HTMLFormElement} element @returns {Record<string, string>} */
function valuesOf(element) {
  const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("[type=checkbox][name]"));
  return Object.fromEntries([...Array.from(boxes, ({ name }) => [name, ""]), ...new FormData(element)]);
}

/** @param {string} label */
export const submitButton = (label) => h("button", { type: "submit", class: "primary" }, label);

/** Returns a function that puts the caret back. Chromium gives an element its focus back without it, and drops the next keys. */
function rememberCaret() {
  const focused = document.activeElement;
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
  return () => {
    if (!(focused instanceof HTMLElement) || focused !== document.activeElement) return;
    if (focused instanceof HTMLTextAreaElement || focused instanceof HTMLInputElement) {
      focused.blur();
      focused.focus({ preventScroll: true });
    } else if (focused.isContentEditable && anchorNode?.isConnected && focusNode?.isConnected) {
      const within = (/** @type {Node} */ node, /** @type {number} */ offset) =>
        Math.min(offset, node.nodeValue?.length ?? node.childNodes.length);
      getSelection()?.setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
    }
  };
}

/**
 * Opens a modal dialog, which is removed when it closes.
 * @param {string} title @param {Child} content @param {"roomy" | "wide"} [size]
 */
export function openDialog(title, content, size) {
  const dialog = h("dialog", { class: `kit-dialog ${size ?? ""}`, "aria-label": title });
  const restoreCaret = rememberCaret();
  // The close event comes a frame later, when the next key may have been pressed.
  dialog.close = () => {
    HTMLDialogElement.prototype.close.call(dialog);
    dialog.remove();
    restoreCaret();
  };
  dialog.addEventListener("cancel", () => dialog.close());
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  const close = h("button", { type: "button", class: "kit-close", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  // The close button comes last, so that the first field gets the focus.
  fill(dialog, h("h2", {}, title), content, close);
  document.body.append(dialog);
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  return dialog;
}

/**
 * Asks for a confirmation or some values, and stays open while `submit` refuses them, as in `form`.
 * It resolves to the values, or to null when it is cancelled.
 * @template {string} [Name=string]
 * @param {string} title @param {Fields<Name> | Child} content @param {string} verb
 * @param {(values: Record<Name, string>) => unknown} [submit]
 * @param {{ final?: boolean }} [options] What is final starts on Cancel, so that no stray Enter does it.
 * @returns {Promise<Record<Name, string> | null>}
 */
export function ask(title, content, verb, submit, { final = false } = {}) {
  return new Promise((resolve) => {
    const finish = (/** @type {Record<Name, string> | null} */ values) => {
      dialog.close();
      resolve(values);
    };
    const accept = async (/** @type {Record<Name, string>} */ values) => {
      const refusal = await submit?.(values);
      return typeof refusal === "string" && refusal !== "" ? refusal : finish(values);
    };
    const cancel = h("button", { type: "button", autofocus: final, onclick: () => finish(null) }, "Cancel");
    const dialog = openDialog(title, form(content, [submitButton(verb), cancel], accept));
    dialog.addEventListener("close", () => resolve(null));
  });
}
