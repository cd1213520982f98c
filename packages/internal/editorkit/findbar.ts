import { CaseSensitive, ChevronDown, ChevronUp, WholeWord, X } from "lucide";
import { h } from "../../../abi/bridge/dom.js";
import { iconButton } from "./button.ts";

export interface Search {
  text: string;
  matchCase: boolean;
  whole: boolean;
}

interface Finder {
  /** What `whole` means here, such as "Whole words". */
  wholeLabel: string;
  /** The step is 0 when the search itself has changed. */
  find(search: Search, step: -1 | 0 | 1): unknown;
  replace(search: Search, replacement: string, all: boolean): unknown;
  /** Clears the matches and takes the focus back. */
  closed(): unknown;
}

export interface FindBar {
  element: HTMLElement;
  /** Shows the bar and selects its text, which `text` replaces when it is not empty. */
  open(text?: string): void;
  /** Shows an outcome, such as "2 of 14". */
  report(outcome: string): void;
  /** Shows or hides the part that replaces. */
  setWritable(writable: boolean): void;
}

/** A bar for finding and replacing, hidden until it is opened. */
export function createFindBar(finder: Finder): FindBar {
  const text = h("input", { type: "text", "aria-label": "Find", placeholder: "Find", oninput: () => find(0) });
  const replacement = h("input", { type: "text", "aria-label": "Replace with", placeholder: "Replace with" });
  const outcome = h("span", { class: "kit-outcome muted", role: "status" });
  const toggle = (look: Parameters<typeof iconButton>[0]) => {
    const element = iconButton(look, () => {
      element.ariaPressed = String(element.ariaPressed !== "true");
      find(0);
    });
    element.ariaPressed = "false";
    return element;
  };
  const matchCase = toggle({ label: "Match case", icon: CaseSensitive });
  const whole = toggle({ label: finder.wholeLabel, icon: WholeWord });
  const search = () => ({ text: text.value, matchCase: matchCase.ariaPressed === "true", whole: whole.ariaPressed === "true" });
  const find = (step: -1 | 0 | 1): unknown => finder.find(search(), step);
  const replace = (all: boolean) => text.value && finder.replace(search(), replacement.value, all);
  const close = () => {
    element.hidden = true;
    finder.closed();
  };
  const onkeydown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === text) find(event.shiftKey ? -1 : 1);
    else if (event.key === "Enter" && event.target === replacement) replace(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const replacing = h(
    "div",
    {},
    replacement,
    h("button", { type: "button", onclick: () => replace(false) }, "Replace"),
    h("button", { type: "button", onclick: () => replace(true) }, "Replace all"),
  );
  const previous = iconButton({ label: "Previous match", icon: ChevronUp, shortcut: "Shift-Enter" }, () => find(-1));
  const next = iconButton({ label: "Next match", icon: ChevronDown, shortcut: "Enter" }, () => find(1));
  const element = h(
    "div",
    { class: "kit-find", role: "search", hidden: true, onkeydown },
    h("div", {}, text, matchCase, whole, previous, next, outcome),
    replacing,
    iconButton({ label: "Close find", icon: X, shortcut: "Esc" }, close),
  );
  return {
    element,
    open(initial) {
      element.hidden = false;
      if (initial) text.value = initial;
      text.focus();
      text.select();
      find(0);
    },
    report: (words) => outcome.replaceChildren(words),
    setWritable: (writable) => replacing.toggleAttribute("hidden", !writable),
  };
}
