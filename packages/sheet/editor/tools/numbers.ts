/** Number formats. Their codes are spelled the en-US way in every locale. */
import { Banknote, DecimalsArrowLeft, DecimalsArrowRight, Percent } from "lucide";
import { fieldsOf, type MenuItem } from "../kit.ts";
import { book } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { selection, target } from "../model/selection.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";
import { activeStyle, restyle, styling } from "./format.ts";

const activeFormat = () => activeStyle().number_format ?? "General";

function currencyCode(): string {
  const [before = "", after = ""] = (book.workbook.currency ?? "$n").split("n");
  const literal = (text: string) => text && `"${text}"`;
  return `${literal(before)}#,##0${/[¥₩]/.test(before) ? "" : ".00"}${literal(after)}`;
}

const shortDate = () => book.workbook.short_date ?? "yyyy-mm-dd";

function preset(label: string, code: () => string, shortcut?: string) {
  return editing(label, () => restyle({ number_format: code() }), { shortcut, active: () => activeFormat() === code() });
}

function askForCode() {
  const chosen = target();
  return askToEdit(
    `Number format of ${chosen.on.range}`,
    fieldsOf({
      code: { label: "Format code, such as #,##0.0 or d mmm yyyy", value: activeFormat(), attributes: { required: true } },
    }),
    "Apply",
    ({ code }) => [styling({ number_format: code }, chosen)],
  );
}

export const numberFormats: MenuItem[] = [
  preset("Automatic", () => "General"),
  preset("Plain text", () => "@"),
  "-",
  preset("Number", () => "#,##0.00", "Mod-Shift-1"),
  preset("Whole number", () => "#,##0"),
  preset("Currency", currencyCode, "Mod-Shift-4"),
  preset("Percentage", () => "0%", "Mod-Shift-5"),
  preset("Scientific", () => "0.00E+00", "Mod-Shift-6"),
  "-",
  preset("Date", shortDate, "Mod-Shift-3"),
  preset("ISO date", () => "yyyy-mm-dd"),
  preset("Time", () => "hh:mm", "Mod-Shift-2"),
  preset("Date and time", () => `${shortDate()} hh:mm`),
  preset("Duration", () => "[h]:mm:ss"),
  "-",
  editing("Custom…", askForCode, { shortcut: "Mod-1" }),
];

/** Adds or drops a decimal place in each section of the active cell's format. */
function changeDecimals(step: 1 | -1) {
  const shown = /[.,](\d+)$/.exec(cellAt(selection().active)?.text ?? "")?.[1]?.length ?? 0;
  const code = activeStyle().number_format ?? (0).toFixed(shown);
  const change = (token: string, whole?: string, decimals = "") => {
    if (!whole) return token;
    const places = step > 0 ? `${decimals}0` : decimals.slice(0, -1);
    return places ? `${whole}.${places}` : whole;
  };
  // Quoted text, brackets, escapes, seconds and exponents are matched only to be passed over.
  return restyle({ number_format: code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|s\.0+|E[+-]0+|([#,0]*0)(?:\.([0#]*))?/gi, change) });
}

export const numberButtons = [
  editing("Format as currency", () => restyle({ number_format: currencyCode() }), { icon: Banknote }),
  editing("Format as percentage", () => restyle({ number_format: "0%" }), { icon: Percent }),
  editing("Fewer decimals", () => changeDecimals(-1), { icon: DecimalsArrowLeft }),
  editing("More decimals", () => changeDecimals(1), { icon: DecimalsArrowRight }),
];
