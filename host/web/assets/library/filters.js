import { h } from "/assets/bridge/dom.js";
import { choice, field } from "../ui.js";

/** Each option's value is a piece of the listing's query. @param {string} label @param {Record<string, string>} options by their text */
const filter = (label, options) =>
  choice(
    label,
    "query",
    Object.entries(options).map(([text, query]) => [query, text]),
  );

/** The search field, and the filters and sorts of a listing. @param {any[]} applications @param {any[]} crews @param {any[]} users */
export function filterForm(applications, crews, users) {
  /** @param {any[]} items @param {(item: any) => [text: string, query: string]} option */
  const each = (items, option) => Object.fromEntries(items.map(option));
  const documents = applications.filter((application) => application.holds_documents);
  const more = [
    filter("Kind", { Any: "", ...each(documents, ({ id, name }) => [name, `kind=${id}`]), "Panels or empty": "kind=page" }),
    filter("Owned by", {
      Anyone: "",
      ...each(crews, ({ slug, name }) => [`Crew: ${name}`, `owner=crew/${slug}`]),
      ...each(users, ({ id, name, email }) => [name === email ? email : `${name} (${email})`, `owner=user/${id}`]),
    }),
    filter("Access", { Any: "", Private: "access=private", "Open to others": "access=open" }),
    filter("Version for readers", { Any: "", Chosen: "version=shared", "Not chosen": "version=unshared" }),
    filter("Panels", {
      Any: "",
      Fresh: "status=fresh",
      Stale: "status=stale",
      Failed: "status=failed",
      "Never produced": "status=never_produced",
    }),
    filter("Empty pages", { Included: "", "Left out": "empty=exclude", Only: "empty=only" }),
    filter("Test items", { "Left out": "", Included: "test_items=include", Only: "test_items=only" }),
  ];
  const summary = h("summary", {}, "More filters");
  const form = h(
    "form",
    { class: "filters", role: "search", onsubmit: (event) => event.preventDefault() },
    field("Search", "q", { type: "search", placeholder: "Words in a title or a document", maxlength: 300 }),
    filter("Show", {
      Current: "",
      Mine: "owner=me",
      Archived: "archived=only",
      Everything: "archived=include",
      Deleted: "deleted=true",
    }),
    filter("Sort", { "Latest first": "", "A to Z": "sort=name", "By application": "sort=kind" }),
    h("details", {}, summary, h("div", { class: "filters" }, more)),
  );
  form.addEventListener("input", () => {
    const set = more.filter((label) => label.querySelector("select")?.value).length;
    summary.textContent = set > 0 ? `More filters (${set} set)` : "More filters";
  });
  return form;
}

/** @param {HTMLFormElement} form @returns {Record<string, string>} */
export function queryOf(form) {
  const values = new FormData(form);
  const q = String(values.get("q")).trim();
  return { ...(q && { q }), ...Object.fromEntries(new URLSearchParams(values.getAll("query").join("&"))) };
}
