import { Settings } from "lucide";
import { fieldsOf } from "../kit.ts";
import { book } from "../model/book.ts";
import { editing } from "./action.ts";
import { askToEdit } from "./dialog.ts";

function askForSettings() {
  const { settings, locales } = book.workbook;
  const languages = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });
  const zones = new Set(["UTC", settings.time_zone, ...Intl.supportedValuesOf("timeZone")]);
  return askToEdit(
    "Workbook settings",
    fieldsOf({
      locale: {
        label: "Locale, for how numbers and dates are typed and shown",
        options: locales.map((tag) => [tag, languages.of(tag) ?? tag]),
        value: settings.locale,
      },
      time_zone: {
        label: "Time zone, for NOW and TODAY",
        options: [...zones].map((zone) => [zone, zone.replaceAll("_", " ")]),
        value: settings.time_zone,
      },
      iterate: { label: "Calculate circular references by iteration", type: "checkbox", value: settings.iterate ? "on" : "" },
    }),
    "Save",
    (values) => [{ kind: "workbook.set", settings: { ...values, iterate: values.iterate !== "" } }],
  );
}

export const settings = editing("Workbook settings…", askForSettings, { icon: Settings });
