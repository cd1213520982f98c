import { h } from "../../../abi/bridge/dom.js";
import { type Action, stepFocus } from "../../../abi/bridge/kit/menu.js";
import { openPopover } from "../../../abi/bridge/kit/popover.js";
import { button, type Control } from "./toolbar.ts";

type Swatch = [name: string, color: string];

const hues = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"];
const shades = {
  Pale: "#f8d7d4 #fde3c8 #fff2b3 #d5eed8 #cdeeee #d6e4fa #e4daf5 #f9d9e8",
  Light: "#f0938b #f9b872 #ffe45c #8fd19a #7fd0d0 #8fb5f0 #b69fe3 #ee97c0",
  Strong: "#d32f2f #ed7d14 #f5c400 #2e8b45 #11898c #1f5fbf #7047b8 #c72c78",
  Dark: "#8c1d18 #984b06 #806600 #1a5429 #0a5254 #143c78 #452a75 #7d1a4b",
};
const greys = {
  Black: "00",
  Charcoal: "33",
  "Dark grey": "59",
  Grey: "80",
  Silver: "b3",
  "Light grey": "d9",
  Mist: "f2",
  White: "ff",
};
const palette: Swatch[] = [
  ...Object.entries(greys).map(([name, level]): Swatch => [name, `#${level.repeat(3)}`]),
  ...Object.entries(shades).flatMap(([shade, colors]) =>
    colors.split(" ").map((color, index): Swatch => [`${shade} ${hues[index]}`, color]),
  ),
];
const steps: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: hues.length, ArrowUp: -hues.length };

interface ColorChoice extends Pick<Action, "label" | "icon" | "enabled"> {
  /** What having no colour is called, such as "Automatic". */
  none: string;
  /** The only colours on offer, in place of the palette and a custom colour. */
  only?: Swatch[];
  value(): string | null;
  /** Gets "#rrggbb", or null for none. */
  choose(color: string | null): unknown;
}

/** A toolbar button that shows the present colour and opens a palette. */
export function colorPicker(choice: ColorChoice): Control {
  const { element, refresh } = button({ ...choice, run: () => openPalette(choice, element) });
  element.classList.add("kit-color");
  element.ariaHasPopup = "dialog";
  element.ariaExpanded = "false";
  return {
    element,
    refresh() {
      refresh();
      element.style.setProperty("--chosen", choice.value() ?? "transparent");
    },
  };
}

function openPalette(choice: ColorChoice, anchor: Element): void {
  const current = choice.value();
  const choose = (color: string | null) => {
    close();
    choice.choose(color);
  };
  const swatches = (choice.only ?? palette).map(([title, color]) => {
    const look = { title, "aria-label": title, "aria-pressed": String(color === current), style: `background: ${color}` };
    return h("button", { type: "button", ...look, onclick: () => choose(color) });
  });
  const onkeydown = (event: KeyboardEvent) => {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    stepFocus(swatches, step);
  };
  const custom = h("input", { type: "color", value: current ?? "#000000" });
  custom.onchange = () => choose(custom.value);
  const panel = h(
    "div",
    { class: "kit-palette", role: "dialog", "aria-label": choice.label },
    h("div", { class: "kit-swatches", onkeydown }, swatches),
    h("button", { type: "button", onclick: () => choose(null) }, choice.none),
    !choice.only && h("label", {}, "Custom", custom),
  );
  const close = openPopover(panel, anchor);
  (swatches.find((swatch) => swatch.ariaPressed === "true") ?? swatches[0])?.focus();
}
