/** @import { Session } from "../signin.js" */
/** @import { Source } from "./save.js" */
import { h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { addressOf } from "../chrome.js";
import { ago, slugOf } from "../format.js";
import { withFreeSlug } from "../library/create.js";
import { badge, button, form, openDialog, section, showMessage, submitButton, table } from "../ui.js";
import { parse, saveOver } from "./save.js";

/** What was typed into an editor that was closed without Save or Cancel, and what it started from. @type {{ yaml: string, base: Source } | undefined} */
let unsaved;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

/** @param {string} title @param {Source} source @param {(definition: any, base: Source) => Promise<unknown>} save @param {string} [advice] */
function openEditor(title, source, save, advice) {
  const { yaml, base } = unsaved ?? { yaml: source.yaml, base: source };
  const numbers = h("pre", { "aria-hidden": "true" });
  const text = h("textarea", { "aria-label": "Definition", wrap: "off", spellcheck: "false", autocapitalize: "off" }, yaml);
  const number = () => {
    numbers.textContent = text.value
      .split("\n")
      .map((_, place) => place + 1)
      .join("\n");
  };
  text.addEventListener("input", () => {
    unsaved = { yaml: text.value, base };
    number();
  });
  text.addEventListener("scroll", () => numbers.style.setProperty("translate", `0 ${-text.scrollTop}px`));
  const close = () => {
    unsaved = undefined;
    dialog.close();
  };
  const submit = async () => {
    try {
      await save(await parse(text.value), base);
    } catch (error) {
      if (refused(error, 400) && error.body.line) selectLine(text, error.body.line);
      throw error;
    }
    close();
  };
  const fields = [advice && h("p", { class: "callout" }, advice), h("div", { class: "source" }, numbers, text)];
  const dialog = openDialog(title, form(fields, [submitButton("Save"), button("Cancel", close)], submit), "wide");
  number();
}

/** @param {HTMLTextAreaElement} text @param {number} line */
function selectLine(text, line) {
  const lines = text.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  text.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  text.focus();
  text.scrollTop = ((line - 5) * text.scrollHeight) / lines.length;
}

/** @param {string} path @param {() => Promise<void>} reread */
export async function editPage(path, reread) {
  openEditor("Edit the page", await api(`GET ${path}/definition`), (definition, base) =>
    saveOver(path, definition, base).then(reread),
  );
}

/** @param {Session} session @param {any[]} kinds @param {string} [folder] */
export async function createPage(session, kinds, folder) {
  /** @type {any[]} */
  const crews = await api("GET /crews");
  const crew = crews.find(({ members }) => members?.includes(session.user.email)) ?? crews[0];
  const yaml = `apiVersion: crafthost/v1
kind: Page
metadata:
  name: New page
spec:
  panels:
    - id: first
      schema: ${kinds[0].kind} # one of ${kinds.map(({ kind }) => kind).join(", ")}
      title: First panel
      owner: crew/${crew?.slug ?? "ops"} # only this crew and admins see the panel
      producer: script/first.sh # what pushes its data
      sla: 1h # older data shows as stale
      span: 6 # of 12 columns
`;
  const save = async (/** @type {any} */ definition) => {
    const create = (/** @type {string} */ slug) => api("POST /pages", { body: { ...definition, slug, folder } });
    const { id } = await (definition.slug ? create(definition.slug) : withFreeSlug(slugOf(definition.name ?? ""), create));
    unsaved = undefined;
    location.assign(addressOf(id));
  };
  openEditor(
    "New page of panels",
    { yaml },
    save,
    crew ? "" : "Each panel belongs to a crew, and this workspace has none yet. An admin adds them under Admin, People.",
  );
}

/** @param {string} path @param {boolean} canEdit @param {() => Promise<void>} reread */
export async function showVersions(path, canEdit, reread) {
  const versions = await section(async (redraw) => {
    const restore = async (/** @type {number} */ to) => {
      const { awaiting_data } = await api(`POST ${path}/rollback`, { body: { to } });
      showMessage(
        `Version ${to} is back.${awaiting_data.length > 0 ? ` These panels wait for new data: ${awaiting_data.join(", ")}.` : ""}`,
      );
      await Promise.all([redraw(), reread()]);
    };
    return table(
      /** @type {any[]} */ ((await api(`GET ${path}/versions`)).versions),
      {
        Version: ({ seq }) => seq,
        "By?": ({ author_label }) => author_label,
        When: ({ created_at }) => ago(created_at),
        "Panels?": ({ panel_count }) => panel_count,
        _Actions: ({ seq, current }) =>
          current
            ? badge("current")
            : canEdit && button("Restore", () => restore(seq), { "aria-label": `Restore version ${seq}` }),
      },
      "",
    );
  });
  openDialog("Versions", versions, "roomy");
}
