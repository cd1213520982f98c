/** @import { Progress } from "../progress.js" */
import { h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { addressOf } from "../chrome.js";
import { inPlainWords, listNotes, namesAnOption, optionFields, optionsQuery, rewordRefusal } from "../conversion.js";
import { slugOf } from "../format.js";
import { withProgress } from "../progress.js";
import { ask, attempt, button, field, hideMessage, openDialog, sentence, showMessage } from "../ui.js";
import { encodingField } from "./encoding.js";

const NATIVE = ".json";

/** @typedef {{ applications: any[], folder?: string }} Destination The applications that may take a file, and the folder that it goes into. */

/** People name pages and never slugs, so a slug that is taken gets an ending. @param {string} slug @param {(slug: string) => Promise<any>} use */
export function withFreeSlug(slug, use) {
  return use(slug).catch((error) =>
    refused(error, "slug_taken") ? use(`${slug.slice(0, 48)}-${Date.now().toString(36)}`) : Promise.reject(error),
  );
}

/** @param {{ applicationId: string, name: string, folder?: string }} page @param {File} [file] @param {Record<string, string>} [options] */
function create(page, file, options = {}) {
  const query = { ...page, fileName: file?.name, ...optionsQuery(options) };
  const onProgress =
    file && ((/** @type {Progress} */ progress) => showMessage(withProgress(`Importing ${file.name}…`, progress)));
  return withFreeSlug(slugOf(page.name), (slug) => api("POST /documents", { query: { slug, ...query }, body: file, onProgress }));
}

/** @param {any} application @param {string} [folder] */
export function createBlank(application, folder) {
  return ask(
    `New ${application.name} document`,
    field("Name", "name", { required: true, maxlength: 200 }),
    "Create",
    async ({ name = "" }) => {
      location.assign(addressOf((await create({ applicationId: application.id, name, folder })).id));
    },
  );
}

/** @param {any} application @returns {any[]} */
const importFormats = (application) => (application.formats ?? []).filter((/** @type {any} */ format) => format.import);

/** @param {any[]} applications @returns {string[]} */
export function importable(applications) {
  const listed = (/** @type {{ extensions: string[], unlisted?: string[] }} */ { extensions, unlisted }) =>
    extensions.filter((extension) => !unlisted?.includes(extension));
  return [...new Set([...applications.flatMap(importFormats).flatMap(listed), NATIVE])];
}

/** @param {File} file */
const nameOf = (file) => file.name.replace(/\.[^.]*$/, "").slice(0, 200) || file.name;

/** The name of a native file does not say whose it is, so each application is asked in turn. @param {File} file @param {Destination} destination */
async function importNative(file, { applications, folder }) {
  const refusals = [];
  for (const application of applications) {
    try {
      return await create({ applicationId: application.id, name: nameOf(file), folder }, file);
    } catch (error) {
      if (!refused(error, 422)) throw error;
      refusals.push(`${application.name}: ${sentence(error)}`);
    }
  }
  throw new Error(`no application can open it as its native form. ${refusals.join(" ")}`);
}

/** Makes a document of each file, and opens it if there is one and nothing to report. @param {File[]} files @param {Destination} destination */
export async function importFiles(files, destination) {
  /** @type {import("/assets/bridge/dom.js").Child[]} */
  const reports = [];
  for (const file of files) {
    showMessage(`Importing ${file.name}…`);
    try {
      const created = await importFile(file, destination);
      if (created && files.length === 1 && !created.notes) return location.assign(addressOf(created.id));
      if (created) reports.push(report(file, created, destination));
    } catch (error) {
      reports.push(h("h3", {}, file.name), h("p", { class: "kit-problem" }, `Not imported. ${sentence(error)}`));
    }
  }
  hideMessage();
  if (reports.length > 0) openDialog("Import", reports);
}

/** @param {File} file @param {{ id: string, notes?: { message: string }[] }} created @param {Destination} destination */
function report(file, { id, notes = [] }, destination) {
  const again = async () => {
    const created = await askHowToRead(file, importerOf(file, destination), "");
    if (created) location.assign(addressOf(created.id));
  };
  return [
    h("h3", {}, h("a", { href: addressOf(id) }, file.name)),
    listNotes(notes),
    notes.some(({ message }) => namesAnOption(message)) && h("p", {}, button("Import another way", again)),
  ];
}

/** The format that reads a file, and a function that sends the file with some options. @param {File} file @param {Destination} destination */
function importerOf(file, { applications, folder }) {
  const fits = (/** @type {any} */ format) =>
    format.extensions.some((/** @type {string} */ ending) => file.name.toLowerCase().endsWith(ending));
  const application = applications.find((candidate) => importFormats(candidate).some(fits));
  if (!application) throw new Error(`these kinds of file can be imported: ${importable(applications).join(", ")}`);
  return {
    /** @type {import("../conversion.js").Format} */
    format: importFormats(application).find(fits),
    send: (/** @type {Record<string, string>} */ options) =>
      create({ applicationId: application.id, name: nameOf(file), folder }, file, options),
  };
}

/** @param {File} file @param {Destination} destination */
async function importFile(file, destination) {
  const extensions = destination.applications.flatMap(importFormats).flatMap((format) => format.extensions);
  const endsWith = (/** @type {string} */ ending) => file.name.toLowerCase().endsWith(ending);
  if (endsWith(NATIVE) && !extensions.some(endsWith)) return importNative(file, destination);
  const importer = importerOf(file, destination);
  try {
    return await importer.send({});
  } catch (error) {
    if (!refused(error, "ambiguous")) throw error;
    return askHowToRead(file, importer, error.body.message);
  }
}

/**
 * Offers a format's options, and resolves to the new document unless the person gives up.
 * @param {File} file @param {ReturnType<typeof importerOf>} importer @param {string} doubt
 * @returns {Promise<any>}
 */
async function askHowToRead(file, { format, send }, doubt) {
  const { options = [] } = format;
  const others = options.filter(({ name }) => name !== "encoding");
  const fields = [
    doubt && h("p", {}, sentence(inPlainWords(doubt, format))),
    others.length < options.length && (await encodingField(file)),
    optionFields({ options: others }, "import"),
  ];
  let created;
  await ask(`How should ${file.name} be read?`, fields, "Import", async (chosen) => {
    created = await send(chosen).catch(rewordRefusal(format));
  });
  return created;
}

/** Takes files that are dropped anywhere on the page. @param {(files: File[]) => unknown} take */
export function acceptDrops(take) {
  const highlight = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? highlight(false));
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    highlight(false);
    if (files.length === 0) return;
    event.preventDefault();
    attempt(() => take(files));
  });
}
