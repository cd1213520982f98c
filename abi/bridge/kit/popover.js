/** @typedef {Element | { x: number, y: number }} Anchor An element to open beneath, or a point such as a pointer event. */

const margin = 6;

/**
 * Puts a fixed element beneath a rectangle, or above it when there is no room, and keeps it in the window.
 * @param {HTMLElement} element @param {{ left: number, top: number, bottom: number }} near
 */
export function place(element, near) {
  const { offsetWidth: width, offsetHeight: height } = element;
  const below = near.bottom + 2;
  const top = below + height + margin <= innerHeight ? below : near.top - height - 2;
  element.style.left = `${Math.max(margin, Math.min(near.left, innerWidth - width - margin))}px`;
  element.style.top = `${top >= margin ? top : Math.max(margin, innerHeight - height - margin)}px`;
}

/**
 * Shows an element above everything until Escape or a click elsewhere. Returns what closes it and gives the focus back.
 * @param {HTMLElement} element @param {Anchor} anchor
 */
export function openPopover(element, anchor) {
  const opener = anchor instanceof Element ? anchor : undefined;
  const focused = document.activeElement;
  const open = new AbortController();
  const close = () => {
    if (open.signal.aborted) return;
    open.abort();
    const hadFocus = element.contains(document.activeElement);
    element.remove();
    if (opener?.hasAttribute("aria-expanded")) opener.ariaExpanded = "false";
    if (hadFocus && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  };
  const onPointer = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Node) || element.contains(target)) return;
    // A second click on the opener only closes.
    if (opener?.contains(target)) opener.addEventListener("click", stop, { capture: true, once: true });
    close();
  };
  addEventListener("pointerdown", onPointer, { capture: true, signal: open.signal });
  // A click in another frame is seen here only as this.
  addEventListener("blur", () => document.activeElement instanceof HTMLIFrameElement && close(), { signal: open.signal });
  element.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  });
  element.classList.add("kit-popover");
  // An automatic popover would be dismissed by the release of the button that opened a context menu.
  element.popover = "manual";
  (opener?.closest("dialog") ?? document.body).append(element);
  element.showPopover();
  if (opener?.hasAttribute("aria-expanded")) opener.ariaExpanded = "true";
  place(element, anchor instanceof Element ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y));
  return close;
}

/** @param {Event} event */
function stop(event) {
  event.stopImmediatePropagation();
}
