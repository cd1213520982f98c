/** @import { Anchor } from "./popover.js" */
import { h } from "../dom.js";
import { openPopover } from "./popover.js";

/** @typedef {[tag: string, attributes: Record<string, unknown>, ...unknown[]][]} Shape SVG strokes on a grid of 24. */

/**
 * @typedef {object} Action Something that a person can do, from a toolbar or a menu.
 * @property {string} label
 * @property {Shape} [icon]
 * @property {string} [shortcut] Such as "Mod-Shift-z". It is only shown: the editor binds its own keys.
 * @property {() => unknown} run
 * @property {() => boolean} [enabled]
 * @property {() => boolean} [active] Makes it a toggle.
 */

/** @typedef {Action | "-" | false} MenuItem An action, a "-" for a line, or false for nothing. */

/** @type {Shape} */
const tick = [["path", { d: "M4 13l5 5L20 6" }]];

/**
 * Opens a drop-down or context menu. The chosen action runs once the focus is back where it was.
 * @param {string} label @param {MenuItem[]} items @param {Anchor} anchor
 */
export function openMenu(label, items, anchor) {
  const row = (/** @type {Action} */ action) => {
    const active = action.active?.();
    const shape = active ? tick : action.icon;
    /** @type {HTMLButtonElement} */
    const element = h(
      "button",
      {
        type: "button",
        role: action.active ? "menuitemcheckbox" : "menuitem",
        "aria-checked": action.active && String(active),
        disabled: action.enabled?.() === false,
        onpointermove: () => element.focus({ preventScroll: true }),
        onclick: () => {
          close();
          action.run();
        },
      },
      icon(shape ?? []),
      action.label,
      action.shortcut && h("kbd", { "aria-hidden": "true" }, keyLabel(action.shortcut)),
    );
    return element;
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Tab") close();
    else if (!moveInMenu(menu, event.key)) return;
    event.preventDefault();
  };
  const rows = items.map((item) => (item === "-" ? h("hr") : item && row(item)));
  const menu = h("div", { class: "kit-menu", role: "menu", "aria-label": label, tabindex: -1, onkeydown }, rows);
  menu.oncontextmenu = (event) => event.preventDefault();
  const close = openPopover(menu, anchor);
  (enabledRows(menu)[0] ?? menu).focus();
}

/** @param {HTMLElement} menu */
const enabledRows = (menu) => [...menu.querySelectorAll("button")].filter((row) => !row.disabled);

/**
 * Follows an arrow, Home, End or a first letter, and says whether the key was one of them.
 * @param {HTMLElement} menu @param {string} key
 */
function moveInMenu(menu, key) {
  const rows = enabledRows(menu);
  const startsWithKey = (/** @type {HTMLElement} */ row) => row.textContent?.toLowerCase().startsWith(key.toLowerCase());
  if (key === "ArrowDown" || key === "ArrowUp") stepFocus(rows, key === "ArrowDown" ? 1 : -1);
  else if (key === "Home" || key === "End") rows.at(key === "Home" ? 0 : -1)?.focus();
  else if (/^\S$/.test(key)) stepFocus(rows.filter(startsWithKey), 1);
  else return false;
  return true;
}

/** Moves the focus some places along a ring of elements. @param {HTMLElement[]} ring @param {number} step */
export function stepFocus(ring, step) {
  const index = ring.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  ring.at((index < 0 && step < 0 ? step : index + step) % ring.length)?.focus();
}

const apple = /Mac|iPhone|iPad/.test(navigator.platform);
/** @type {Record<string, string>} */
const keyNames = apple ? { Mod: "⌘", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" };

/** Writes "Mod-Shift-z" as this keyboard labels it. @param {string} shortcut */
export function keyLabel(shortcut) {
  const keys = shortcut.split(/-(?!$)/).map((key) => keyNames[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  return keys.join(apple ? "" : "+");
}

/** @param {Shape} shape */
export function icon(shape) {
  const draw = (/** @type {Shape[number]} */ [tag, attributes]) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const picture = draw(["svg", { class: "kit-icon", viewBox: "0 0 24 24", "aria-hidden": true }]);
  picture.append(...shape.map(draw));
  return picture;
}
