import { Settings } from "lucide";
import { ask, fieldsOf } from "../kit.ts";
import { book } from "../model/book.ts";
import { moment } from "../model/changes.ts";
import { submit } from "../model/edits.ts";
import { editing } from "./action.ts";

function askForSettings() {
  const { settings, locales } = book.workbook;
  const base = moment();
  const languages = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });
  const zones = new Set(["UTC", settings.time_zone, ...Intl.supportedValuesOf("timeZone")]);
  return ask(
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
    (values) => submit([{ kind: "workbook.set", settings: { ...values, iterate: values.iterate !== "" } }], base),
  );
}

export const settings = editing("Workbook settings…", askForSettings, { icon: Settings });
