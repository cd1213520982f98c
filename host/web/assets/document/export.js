/** @import { Child } from "/assets/bridge/dom.js" */
/** @import { DocumentScreen } from "./screen.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { download, fromBase64 } from "../bytes.js";
import { listNotes, optionFields, optionsQuery, rewordRefusal } from "../conversion.js";
import { ask, button, choice, openDialog } from "../ui.js";

/** @param {DocumentScreen} screen @param {string} [version] */
export async function open(screen, version) {
  const { path, page } = screen;
  const status = await api(`GET ${path}/craft/status`);
  const original = async () => {
    const file = await api(`GET ${path}/craft/original`);
    download(file.name, fromBase64(file.bytes));
  };
  const unsaved = !version && !(await screen.flush());
  await askToExport(version ? `Export version ${version}` : "Export", path, page.name, status, {
    version,
    warning:
      unsaved && h("p", { class: "kit-problem" }, "Your latest changes are not saved yet, so they will not be in the file."),
    more: status.upload && h("p", {}, button(`Download the original, ${status.upload}`, original)),
  });
}

/**
 * Asks for one of a status's formats, and downloads the file.
 * @param {string} title @param {string} path @param {string} name @param {any} status
 * @param {{ version?: string, warning?: Child, more?: Child }} [details]
 */
export async function askToExport(title, path, name, status, { version, warning, more } = {}) {
  /** @type {any[]} */
  const formats = (status.formats ?? []).filter((/** @type {any} */ format) => format.export);
  // Native bytes lack their pictures and other parts, so they are only the way out when there is no other.
  if (formats.length === 0) formats.push({ id: "native", extensions: [".json"] });
  const picker = choice(
    "Format",
    "format",
    formats.map(({ id, extensions }) => [id, id === "native" ? "Native form (.json)" : extensions[0]]),
  );
  const chosen = () => formats.find(({ id }) => id === picker.querySelector("select")?.value);
  const options = h("div", {}, optionFields(chosen(), "export"));
  picker.addEventListener("change", () => fill(options, optionFields(chosen(), "export")));
  await ask(title, [warning, picker, options, more], "Download", async ({ format: _, ...values }) => {
    const fileName = name + chosen().extensions[0];
    const query = { fileName, version, ...optionsQuery(values) };
    const file = await api(`GET ${path}/craft/export`, { query }).catch(rewordRefusal(chosen()));
    download(fileName, fromBase64(file.bytes));
    if (file.notes) openDialog("What this format could not keep", listNotes(file.notes));
  });
}
