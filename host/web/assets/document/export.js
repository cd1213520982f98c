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
  const original = async () => {
    const file = await api(`GET ${path}/craft/original`);
    download(file.name, fromBase64(file.bytes));
  };
  const fields = [
    !version &&
      !(await screen.flush()) &&
      h("p", { class: "kit-problem" }, "Your latest changes are not saved yet, so they will not be in the file."),
    picker,
    options,
    status.upload && h("p", {}, button(`Download the original, ${status.upload}`, original)),
  ];
  await ask(version ? `Export version ${version}` : "Export", fields, "Download", async ({ format: _, ...values }) => {
    const fileName = page.name + chosen().extensions[0];
    const query = { fileName, version, ...optionsQuery(values) };
    const file = await api(`GET ${path}/craft/export`, { query }).catch(rewordRefusal(chosen()));
    download(fileName, fromBase64(file.bytes));
    if (file.notes) openDialog("What this format could not keep", listNotes(file.notes));
  });
}
