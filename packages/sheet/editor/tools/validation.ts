/** Limits on what may be typed, and the list that a cell offers. */
import { ListChecks } from "lucide";
import { accept, edit } from "../entry/entry.ts";
import { beneath } from "../grid/view.ts";
import { fieldsOf, openMenu } from "../kit.ts";
import { cellAt } from "../model/cells.ts";
import { moment } from "../model/changes.ts";
import { readDetails } from "../model/details.ts";
import { filterButtonAt } from "../model/filters.ts";
import { cellArea, selection, target } from "../model/selection.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";
import { openFilter } from "./filter.ts";
import { boundFormula, comparisons, isRange, quoted, showFields } from "./rules.ts";

const kinds = {
  list: "One of a list",
  whole: "A whole number",
  decimal: "A number",
  date: "A date",
  textLength: "Text of a length",
  custom: "What a formula accepts",
  "": "Anything",
};
const isCompared = (type: string) => !["list", "custom", ""].includes(type);

function listFormula(text: string): string {
  if (text.trim().startsWith("=")) return text.trim();
  const items = text.split(/[,\n]/).map((item) => item.trim());
  return `=${quoted(items.filter(Boolean).join(","))}`;
}

/** Writes a rule's formula as it would be typed. */
const typedForm = (formula = "") => /^="(.*)"$/s.exec(formula)?.[1]?.replaceAll('""', '"') ?? formula.replace(/^=(?=-?\d+$)/, "");

async function askForRule() {
  const old = (await readDetails()).validation;
  const { on } = target();
  const [lower, upper] = old?.formulas ?? [];
  const answer = askToEdit(
    `What ${on.range} accepts`,
    fieldsOf({
      type: { label: "Allow", options: Object.entries(kinds), value: old ? (old.type ?? "") : "list" },
      items: {
        label: "Choices, with commas between, or a range such as =$F$1:$F$9",
        value: old?.type === "list" ? typedForm(lower) : "",
      },
      operator: { label: "That is", options: Object.entries(comparisons), value: old?.operator ?? "between" },
      lower: { label: "Value", value: old?.type === "list" ? "" : typedForm(lower) },
      upper: { label: "And", value: typedForm(upper) },
      prompt: { label: "Hint for the person typing", value: old?.prompt },
      strict: {
        label: "Refuse anything else, rather than flag it",
        type: "checkbox",
        value: (old?.severity ?? "stop") === "stop" ? "on" : "",
      },
    }),
    "Save",
    ({ type, items, operator, lower, upper, prompt, strict }) => {
      if (!type) return [{ kind: "validation.clear", ...on }];
      const bounds = () => (isRange(operator) ? [lower, upper] : [lower]).map(boundFormula);
      const test = isCompared(type)
        ? { operator, formulas: bounds() }
        : { formulas: [type === "list" ? listFormula(items) : lower.replace(/^=?/, "=")] };
      const rule = {
        ranges: [on.range],
        type,
        ...test,
        prompt,
        severity: strict ? "stop" : "warning",
        error_message: old?.error_message,
      };
      return [{ kind: "validation.set", sheet: on.sheet, rule }];
    },
  );
  showFields(({ type = "", operator = "" }) => ({
    items: type === "list",
    operator: isCompared(type),
    lower: isCompared(type) || type === "custom",
    upper: isCompared(type) && isRange(operator),
    prompt: type !== "",
    strict: type !== "",
  }));
  return answer;
}

export const validation = editing("Validation…", askForRule, { icon: ListChecks });

async function openChoices() {
  if (filterButtonAt(selection().active)) return openFilter();
  const { choices = [] } = await readDetails();
  const now = selection();
  if (choices.length === 0) return;
  // The entry begins now, so that a write by someone else while the list is open becomes a conflict.
  const base = moment();
  const item = (choice: string) => ({
    label: choice.replace(/^'/, ""),
    active: () => cellAt(now.active)?.input === choice,
    run() {
      edit(choice, base);
      accept();
    },
  });
  openMenu("Choices", choices.map(item), beneath(cellArea(now.active)));
}

export const dropDown = editing("Open the cell's list or filter", openChoices, { shortcut: "Alt-ArrowDown" });
