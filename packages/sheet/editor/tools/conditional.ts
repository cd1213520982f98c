import { Palette } from "lucide";
import { inkOf, rgb } from "../grid/look.ts";
import { fieldsOf, fill, h, openDialog } from "../kit.ts";
import type { Rule } from "../model/answers.ts";
import { book, onSheet } from "../model/book.ts";
import { send } from "../model/edits.ts";
import { caughtUp } from "../model/loader.ts";
import { target } from "../model/selection.ts";
import { isSettled, settled } from "../model/sender.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";
import { boundFormula, comparisons, isRange, showFields } from "./rules.ts";

const kinds: Record<string, string> = {
  ...comparisons,
  containsText: "Text contains",
  beginsWith: "Text begins with",
  containsBlanks: "Empty",
  containsErrors: "An error",
  duplicateValues: "A duplicate",
  top10: "Among the highest",
  aboveAverage: "Above average",
  expression: "A formula is true",
  colorScale: "Colour scale",
  dataBar: "Data bars",
  iconSet: "Arrows",
};
const looks: Record<string, object> = {
  Red: { font: { color: "#8c1d18" }, fill: { color: "#f8d7d4" } },
  Yellow: { font: { color: "#6b5500" }, fill: { color: "#fff2b3" } },
  Green: { font: { color: "#1a5429" }, fill: { color: "#d5eed8" } },
  Blue: { font: { color: "#143c78" }, fill: { color: "#d6e4fa" } },
  "Red text": { font: { color: "#d32f2f" } },
  Bold: { font: { bold: true } },
  "Struck out": { font: { strike: true, color: "#6b6b6b" } },
};
/** The rules that draw something of their own, in place of a style. */
const drawings: Record<string, object> = {
  colorScale: {
    stops: [
      { type: "min", color: "#f0938b" },
      { type: "percentile", value: "=50", color: "#fff2b3" },
      { type: "max", color: "#8fd19a" },
    ],
  },
  dataBar: { stops: [{ type: "min", color: "#4c8dec" }, { type: "max" }] },
  iconSet: { icons: "3Arrows", stops: [0, 33, 67].map((share) => ({ type: "percent", value: `=${share}` })) },
};
const needsText = (kind: string) => kind === "containsText" || kind === "beginsWith";

function ruleFrom({ kind, value, upper, look }: Record<"kind" | "value" | "upper" | "look", string>): object {
  if (drawings[kind]) return { type: kind, ...drawings[kind] };
  const style = looks[look];
  if (kind in comparisons)
    return { type: "cellIs", operator: kind, formulas: (isRange(kind) ? [value, upper] : [value]).map(boundFormula), style };
  if (kind === "expression") return { type: kind, formulas: [value.replace(/^=?/, "=")], style };
  if (kind === "top10") return { type: kind, rank: Number(value) || 10, style };
  return { type: kind, text: needsText(kind) ? value : undefined, style };
}

function addRule() {
  const { on } = target();
  const answer = askToEdit(
    `Highlight cells in ${on.range}`,
    fieldsOf({
      kind: { label: "When", options: Object.entries(kinds) },
      value: { label: "Value" },
      upper: { label: "And" },
      look: { label: "Show as", options: Object.keys(looks).map((name) => [name, name]) },
    }),
    "Add rule",
    (values) => [{ kind: "conditional.add", sheet: on.sheet, rule: { ranges: [on.range], ...ruleFrom(values) } }],
  );
  showFields(({ kind = "" }) => ({
    value: kind in comparisons || needsText(kind) || kind === "expression" || kind === "top10",
    upper: isRange(kind),
    look: !drawings[kind],
  }));
  return answer;
}

function describe({ type = "", operator = "", formulas = [], text }: Rule): string {
  const kind = type === "cellIs" ? operator : type;
  return `${kinds[kind] ?? kind} ${text ?? formulas.map((formula) => formula.slice(1)).join(" and ")}`.trim();
}

function manage() {
  const list = h("ul", { class: "items" });
  const item = (rule: Rule, index: number) => {
    const background = rgb(rule.style?.fill?.color);
    const style = `background:${background ?? "none"};color:${inkOf(rgb(rule.style?.font?.color), background) || "inherit"}`;
    // A rule is named by its place, which someone else's new rule would shift.
    const unmoved = () => isSettled() && JSON.stringify(book.sheet.conditionals?.[index]) === JSON.stringify(rule);
    const remove = () =>
      unmoved()
        ? send([onSheet("conditional.clear", { priority: index + 1 })])
            .then(caughtUp)
            .then(draw)
        : draw();
    return h(
      "li",
      {},
      h("i", { class: "sample", style, "aria-hidden": "true" }, "123"),
      h("span", {}, h("b", {}, rule.ranges.join(", ")), " ", describe(rule)),
      h("button", { type: "button", "aria-label": `Remove ${describe(rule)}`, onclick: remove }, "Remove"),
    );
  };
  const draw = (): void =>
    fill(list, book.sheet.conditionals?.map(item) ?? h("li", { class: "muted" }, "This sheet has no rules."));
  draw();
  const add = h(
    "button",
    { type: "button", onclick: () => addRule().then(settled).then(caughtUp).then(draw) },
    `Add a rule for ${target().on.range}`,
  );
  return openDialog("Conditional formats", [list, add]);
}

export const conditionalFormats = editing("Conditional formats…", () => (book.sheet.conditionals ? manage() : addRule()), {
  icon: Palette,
});
