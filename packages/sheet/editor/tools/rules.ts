/** What the dialogs for conditional formats and validation share. */

export const comparisons = {
  greaterThan: "Greater than",
  greaterThanOrEqual: "At least",
  lessThan: "Less than",
  lessThanOrEqual: "At most",
  equal: "Equal to",
  notEqual: "Not equal to",
  between: "Between",
  notBetween: "Not between",
};

export const isRange = (operator: string) => /between/i.test(operator);
export const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** A bound goes among a rule's formulas as it was typed. The engine reads it as it reads an entry. */
export function boundFormula(typed: string): string {
  const text = typed.trim();
  if (text === "") throw new Error("Fill in the value to compare with.");
  return text;
}

/** Shows only the fields that the open dialog's choices call for, now and whenever one changes. */
export function showFields(wanted: (values: Record<string, string>) => Record<string, boolean>): void {
  const dialog = [...document.querySelectorAll("dialog")].at(-1);
  const inputs = [...(dialog?.querySelectorAll<HTMLInputElement>("[name]") ?? [])];
  const update = () => {
    const shown = wanted(Object.fromEntries(inputs.map(({ name, value }) => [name, value])));
    for (const input of inputs) input.closest("label")?.toggleAttribute("hidden", shown[input.name] === false);
  };
  for (const input of inputs) input.addEventListener("change", update);
  update();
}
