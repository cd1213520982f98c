import { ChevronDown } from "lucide";
import { h } from "../../../abi/bridge/dom.js";
import { type Action, icon, type MenuItem, openMenu, stepFocus } from "../../../abi/bridge/kit/menu.js";
import { iconButton } from "./button.ts";

/** A part of a toolbar. `refresh` makes it show the editor's present state. */
export interface Control {
  element: HTMLButtonElement | HTMLSelectElement;
  refresh(): void;
}

/** A button or, when the action has `active`, a toggle. */
export function button(action: Action): Control {
  const element = iconButton(action, () => action.run());
  return {
    element,
    refresh() {
      element.disabled = action.enabled?.() === false;
      if (action.active) element.ariaPressed = String(action.active());
    },
  };
}

/** A button that opens a menu. */
export function menuButton(menu: Pick<Action, "label" | "icon" | "enabled"> & { items(): MenuItem[] }): Control {
  const control = button({ ...menu, run: () => openMenu(menu.label, menu.items(), control.element) });
  control.element.ariaHasPopup = "menu";
  control.element.ariaExpanded = "false";
  control.element.append(icon(ChevronDown));
  return control;
}

interface Choice {
  label: string;
  /** A CSS width. */
  width: string;
  options(): [value: string, label: string][];
  /** A value that is not among the options is shown as it is. */
  value(): string;
  choose(value: string): unknown;
  enabled?(): boolean;
}

export function select(choice: Choice): Control {
  const element = h("select", { title: choice.label, "aria-label": choice.label, style: `width: ${choice.width}` });
  element.onchange = () => choice.choose(element.value);
  let shown = "";
  return {
    element,
    refresh() {
      const value = choice.value();
      const listed = choice.options();
      const options: typeof listed = listed.some(([known]) => known === value) ? listed : [[value, value], ...listed];
      if (shown !== options.join()) element.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
      shown = options.join();
      if (element.value !== value) element.value = value;
      element.disabled = choice.enabled?.() === false;
    },
  };
}

/** One tab stop, with the arrow keys moving inside it. It wraps on a wide screen, and scrolls sideways on a phone. */
export function createToolbar(label: string, groups: Control[][]): { element: HTMLElement; refresh(): void; focus(): void } {
  const controls = groups.flat();
  const enabled = () => controls.map(({ element }) => element).filter((element) => !element.disabled && !element.hidden);
  let stop: HTMLElement | undefined;
  const moveStop = (wanted: unknown) => {
    const ring = enabled();
    stop = ring.find((element) => element === wanted) ?? ring[0];
    for (const { element } of controls) element.tabIndex = element === stop ? 0 : -1;
  };
  const onkeydown = (event: KeyboardEvent) => {
    if (event.key === "ArrowRight" || event.key === "ArrowLeft") stepFocus(enabled(), event.key === "ArrowRight" ? 1 : -1);
    else if (event.key === "Home" || event.key === "End") (event.key === "Home" ? enabled()[0] : enabled().at(-1))?.focus();
    else return;
    event.preventDefault();
  };
  const element = h(
    "div",
    { class: "kit-toolbar", role: "toolbar", "aria-label": label, onkeydown, onfocusin: ({ target }) => moveStop(target) },
    groups.map((group) => h("div", { class: "kit-group" }, ...group.map(({ element }) => element))),
  );
  return {
    element,
    refresh() {
      for (const control of controls) control.refresh();
      moveStop(stop);
    },
    focus: () => stop?.focus(),
  };
}
