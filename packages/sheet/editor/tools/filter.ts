/** Turning a filter on, and the panel behind each of its buttons. */

import { Funnel } from "lucide";
import { beneath } from "../grid/view.ts";
import { fill, h, openPopover } from "../kit.ts";
import { areaName, between, cellName, columnName } from "../model/address.ts";
import type { FilterColumn } from "../model/answers.ts";
import { book, onSheet } from "../model/book.ts";
import { moment } from "../model/changes.ts";
import { askInTurn, send } from "../model/edits.ts";
import { filterAt, filters, testOn } from "../model/filters.ts";
import { selection } from "../model/selection.ts";
import { editing } from "./action.ts";
import { blockAround, selectedBlock, sorting } from "./sort.ts";

const mostListed = 300;
const tests = {
  "": "Filter by values",
  equal: "Equals",
  notEqual: "Does not equal",
  contains: "Contains",
  greaterThan: "Greater than",
  greaterThanOrEqual: "At least",
  lessThan: "Less than",
  lessThanOrEqual: "At most",
};

const presentFilter = () => filterAt(selection().active) ?? (book.sheet.filter && filters()[0]);

async function toggle() {
  const present = presentFilter();
  if (present) return send([onSheet("filter.clear", { range: areaName(present.area) })]);
  const { area } = await selectedBlock();
  return send([onSheet("filter.set", { range: areaName(area), columns: [] })]);
}

export const toggleFilter = editing("Filter", toggle, {
  icon: Funnel,
  shortcut: "Mod-Shift-l",
  active: () => Boolean(presentFilter()),
});

/** A searchable list of ticks. The empty text stands for blank cells. */
function valueList(values: string[], passing: Set<string>) {
  const search = h("input", { type: "search", "aria-label": "Search values", placeholder: "Search", oninput: () => draw() });
  const list = h("div", { class: "values", role: "group", "aria-label": "Values" });
  const matching = () => values.filter((value) => value.toLowerCase().includes(search.value.toLowerCase()));
  const all = h("input", { type: "checkbox" });
  const showAll = () => {
    const count = matching().filter((value) => passing.has(value)).length;
    all.checked = count > 0;
    all.indeterminate = count > 0 && count < matching().length;
  };
  all.onchange = () => {
    const everyOne = matching().every((value) => passing.has(value));
    for (const value of matching()) everyOne ? passing.delete(value) : passing.add(value);
    draw();
    all.focus();
  };
  const tick = (value: string) => {
    const onchange = () => {
      if (!passing.delete(value)) passing.add(value);
      showAll();
    };
    return h("label", {}, h("input", { type: "checkbox", checked: passing.has(value), onchange }), " ", value || "(Blanks)");
  };
  const draw = () => {
    const found = matching();
    const more = found.length > mostListed && h("p", { class: "muted" }, `Search to see ${found.length - mostListed} more.`);
    fill(list, h("label", {}, all, " Select all"), found.slice(0, mostListed).map(tick), more);
    showAll();
  };
  draw();
  return { search, list, chosen: () => matching().filter((value) => passing.has(value)) };
}

/** Opens the panel of the active cell, which is a filter's heading. */
export async function openFilter(): Promise<void> {
  const block = await blockAround();
  const [header, sheet, base] = [selection().active, book.sheet.name, moment()];
  const filter = filterAt(header);
  if (!filter) return;
  const old = testOn(filter, header.column);
  const range = areaName(
    between({ ...header, row: header.row + 1 }, { ...header, row: Math.max(block.area.bottom, header.row + 1) }),
  );
  const question = () => ({ kind: "filter.values", sheet, range });
  const found = await askInTurn<{ values: string[]; blanks?: boolean; truncated?: boolean }>("list the values", question);
  const values = [...found.values, ...(found.blanks ? [""] : [])];
  const byValues = old?.values || old?.blanks;
  const { search, list, chosen } = valueList(
    values,
    new Set(byValues ? [...(old.values ?? []), ...(old.blanks ? [""] : [])] : values),
  );
  const { operator, operand } = conditionFields(old, found.truncated === true);
  const showMode = () => {
    search.hidden = list.hidden = operator.value !== "";
    operand.hidden = !list.hidden;
  };
  operator.onchange = showMode;
  showMode();

  const finish = (command: Parameters<typeof send>[0][number]) => {
    close();
    void send([command], base);
  };
  const apply = (test?: FilterColumn) => {
    const others = filter.columns.filter((column) => column !== old);
    const columns = test ? [...others, { ...test, offset: header.column - filter.area.left }] : others;
    finish({ kind: "filter.set", sheet, range: areaName(block.area), columns });
  };
  const confirm = () => {
    const passing = chosen();
    if (operator.value) apply({ conditions: [condition(operator.value, operand.value)] });
    else if (passing.length === 0) problem.textContent = "Tick at least one value.";
    else apply(passing.length < values.length ? { values: passing.filter(Boolean), blanks: passing.includes("") } : undefined);
  };
  const action = (label: string, onclick: () => void, look = "") => h("button", { type: "button", class: look, onclick }, label);
  const sort = (descending: boolean) => () => finish(sorting(block, [{ column: columnName(header.column), descending }], sheet));
  const problem = h("p", { class: "kit-problem", role: "alert" });
  const panel = h(
    "div",
    { class: "filter-panel", role: "dialog", "aria-label": `Filter of ${cellName(header)}` },
    h("div", { class: "pair" }, action("Sort A to Z", sort(false)), action("Sort Z to A", sort(true))),
    [operator, operand, search, list, problem],
    h(
      "div",
      { class: "pair" },
      action("Show all", () => apply()),
      action("Apply", confirm, "primary"),
    ),
  );
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    confirm();
  });
  const close = openPopover(panel, beneath(between(header)));
  (operator.value ? operand : search).focus();
}

/** A list that the engine had to cut short would hide every value that it leaves out, so it is not offered. */
function conditionFields(old: FilterColumn | undefined, tooManyValues: boolean) {
  const [first] = old?.conditions ?? [];
  const inner = (first?.operator ?? "equal") === "equal" ? /^\*(.*)\*$/.exec(first?.value ?? "")?.[1] : undefined;
  const current = inner === undefined ? first && (first.operator ?? "equal") : "contains";
  const options = Object.entries(tests).slice(tooManyValues ? 1 : 0);
  return {
    operator: h(
      "select",
      { "aria-label": "Test" },
      ...options.map(([key, label]) => new Option(label, key, false, key === current)),
    ),
    operand: h("input", { type: "text", "aria-label": "Value", value: inner?.replace(/~(.)/g, "$1") ?? first?.value ?? "" }),
  };
}

function condition(operator: string, value: string) {
  return operator === "contains" ? { operator: "equal", value: `*${value.replace(/[*?~]/g, "~$&")}*` } : { operator, value };
}
