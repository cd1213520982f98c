/** The help beneath an entry: names to complete, a function's arguments, or what is wrong. */
import { fill, h, place } from "../kit.ts";
import { book, query } from "../model/book.ts";
import { openCalls, partialName } from "../model/formula.ts";
import { redraw } from "../model/frame.ts";
import { barField, cellField, type Entry, entry, field, splice } from "./entry.ts";
import { signatures } from "./signatures.ts";

interface Callable {
  name: string;
  min_arguments: number;
  max_arguments: number;
}

const mostSuggestions = 8;
export const help = h("div", { class: "entry-help", hidden: true, onmousedown: (event) => event.preventDefault() });
const list = h("div", { role: "listbox", id: "suggestions", "aria-label": "Suggestions" });
const hint = h("p", { role: "status" });
help.append(list, hint);

let functions: Callable[] | undefined;
/** The text that the highlight, or its dismissal, belongs to. */
let choice = { text: "", index: 0, dismissed: false };
let drawnFrom = "";

document.addEventListener("selectionchange", () => entry() && redraw());

function knownFunctions(): Callable[] {
  if (functions) return functions;
  functions = [];
  query<{ functions: Callable[] }>({ kind: "functions" }).then((answer) => {
    functions = answer.functions;
    redraw();
  }, console.warn);
  return functions;
}

function suggestions(): string[] {
  const now = entry();
  const typed = now && !now.pointing ? partialName(now.text.slice(0, field().selectionStart)).toUpperCase() : "";
  if (choice.text !== now?.text) choice = { text: now?.text ?? "", index: 0, dismissed: false };
  if (!typed || choice.dismissed || now?.text === now?.original || now?.problem) return [];
  const { names = [], sheets } = book.workbook;
  const own = [...names, ...(sheets.find(({ name }) => name === now?.sheet)?.names ?? [])].filter(({ hidden }) => !hidden);
  const all = [...own.map(({ name }) => name), ...sheets.flatMap(({ tables = {} }) => Object.keys(tables))];
  const common = (name: string) => Number(!signatures.has(name.slice(0, -1)));
  const calls = knownFunctions().map(({ name }) => `${name}(`);
  const matches = (name: string) => name.toUpperCase().startsWith(typed);
  const sorted = calls.filter(matches).sort((a, b) => common(a) - common(b) || a.length - b.length);
  return [...all.filter(matches), ...sorted].slice(0, mostSuggestions);
}

function complete(name: string): void {
  const caret = field().selectionStart;
  splice(caret - partialName(field().value.slice(0, caret)).length, caret, name);
  choice = { text: field().value, index: 0, dismissed: true };
}

/** Handles a key that belongs to the open list. Enter takes a suggestion only after an arrow key, since =A1 is a whole formula. */
export function completionKey(key: string): boolean {
  const names = suggestions();
  const name = names.at(choice.index % names.length);
  if (!name) return false;
  if (key === "ArrowDown" || key === "ArrowUp") choice.index += (key === "ArrowDown" ? 1 : -1) + names.length;
  else if (key === "Tab" || (key === "Enter" && choice.index > 0)) complete(name);
  else if (key === "Escape") choice.dismissed = true;
  else return false;
  redraw();
  return true;
}

function signature(now: Entry) {
  const call = now.text.startsWith("=")
    ? openCalls(now.text.slice(0, field().selectionStart)).findLast(({ name }) => name)
    : undefined;
  const known = knownFunctions().find(({ name }) => name === call?.name);
  if (!call || !known) return undefined;
  const { min_arguments: least, max_arguments: most } = known;
  const numbered = (_: unknown, index: number) => (index < least ? `value ${index + 1}` : `[value ${index + 1}]`);
  const generic =
    most > 8 ? [...Array.from({ length: Math.max(least, 1) }, numbered), "…"] : Array.from({ length: most }, numbered);
  const names = signatures.get(call.name) ?? generic;
  const current = Math.min(call.argument, names.includes("…") ? names.indexOf("…") : call.argument);
  return [`${call.name}(`, names.map((name, index) => [index > 0 && ", ", index === current ? h("b", {}, name) : name]), ")"];
}

export function drawHelp(): void {
  const now = entry();
  const names = suggestions();
  const warning = now?.loss ?? now?.problem;
  const words = warning || (now && names.length === 0 && signature(now));
  const index = choice.index % names.length;
  help.hidden = names.length === 0 && !words;
  list.hidden = names.length === 0;
  for (const each of [cellField, barField]) {
    const states = { "aria-controls": list.id, "aria-activedescendant": `suggestion-${index}` };
    for (const [name, value] of Object.entries(states)) list.hidden ? each.removeAttribute(name) : each.setAttribute(name, value);
  }
  const from = [names, index, warning, now?.text, now && field().selectionStart].join();
  if (from !== drawnFrom) {
    const option = (name: string, at: number) =>
      h(
        "div",
        { role: "option", id: `suggestion-${at}`, "aria-selected": String(at === index), onclick: () => complete(name) },
        name.replace("(", ""),
      );
    fill(list, names.map(option));
    fill(hint, words);
    hint.className = warning ? "problem" : "";
  }
  drawnFrom = from;
  if (!help.hidden) place(help, (now?.sheet === book.sheet.name ? field() : barField).getBoundingClientRect());
}
