import { h } from "../../../abi/bridge/dom.js";
import { type Action, icon, keyLabel } from "../../../abi/bridge/kit/menu.js";

/** A flat button that shows an icon, or else its label. A click leaves the focus and the selection where they are. */
export function iconButton(action: Pick<Action, "label" | "icon" | "shortcut">, onclick: () => unknown): HTMLButtonElement {
  const title = action.shortcut ? `${action.label} (${keyLabel(action.shortcut)})` : action.label;
  return h(
    "button",
    { type: "button", class: "kit-button", title, "aria-label": action.label, onclick, onmousedown: keepFocus },
    action.icon ? icon(action.icon) : action.label,
  );
}

function keepFocus(event: Event): void {
  event.preventDefault();
}
