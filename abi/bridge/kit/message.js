import { h } from "../dom.js";

const SHOWN_FOR = { status: 6000, alert: 10_000 };
// Screen readers announce only changes to a region that was there before.
const region = document.body.appendChild(h("div", { "aria-live": "polite" }));
let end = 0;

/** Shows a sentence for a few seconds, in place of the one before. @param {string} text @param {"status" | "alert"} [role] */
export function showMessage(text, role = "status") {
  clearTimeout(end);
  end = setTimeout(hideMessage, SHOWN_FOR[role]);
  if (!region.isConnected) document.body.append(region);
  // The same status again only stays longer, so that a screen reader does not repeat it.
  if (role === "status" && region.textContent === text) return;
  // A popover shows above an open dialog.
  const message = h("p", { class: "kit-message", role, popover: "manual" }, text);
  region.replaceChildren(message);
  message.showPopover();
}

export function hideMessage() {
  region.replaceChildren();
}

/** An error's message as a sentence. @param {unknown} error */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  const startsWithEmail = /^\S+@/.test(message);
  const text = startsWithEmail ? message : message.charAt(0).toUpperCase() + message.slice(1);
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
