/** @import { Link } from "./saver.js" */
import { BridgeError } from "/assets/bridge/channel.js";
import { api } from "../api.js";
import { readingCalls, readNative } from "./calls.js";
import { loadEditor } from "./frame.js";

/**
 * Shows one version in the editor of the pin that wrote it. Nothing can be changed, and newer versions stay out of sight.
 * @param {HTMLElement} parent
 * @param {import("./calls.js").Place & Pick<Link, "user" | "title" | "status">} place
 * @param {{ version: string, editorURL: string, editorBundle: string }} bundle
 * @param {(cause: string) => void} onBroken
 */
export function showVersion(parent, place, bundle, onBroken) {
  const { path, signal } = place;
  const readVersion = async () => {
    const { session_token: admission } = await api(`POST ${path}/craft/sessions`, { signal });
    return readNative(place, admission, Number(bundle.version));
  };
  return showReadOnly(parent, place, bundle, { blobs: "blobs", readNative: readVersion }, onBroken);
}

/**
 * Shows the version that a source gives. It resolves to nothing if the editor needs native bytes, and the source has none.
 * @param {HTMLElement} parent
 * @param {import("./calls.js").Place & { user: { name: string }, title: string, status: any }} place
 * @param {{ version: string, editorURL: string, editorBundle: string }} bundle
 * @param {{ blobs: string, readNative?: () => Promise<string> }} source
 * @param {(cause: string) => void} onBroken
 */
export async function showReadOnly(parent, place, bundle, source, onBroken) {
  const { signal, user, title, status } = place;
  const version = Number(bundle.version);
  const reading = readingCalls(place, source.blobs);
  const refuse = () => {
    throw new BridgeError("forbidden", "This view of a version cannot be changed.");
  };
  const loaded = await loadEditor(
    parent,
    bundle,
    {
      ...reading,
      query: (question) => reading.query({ ...question, version: Math.min(Number(question.version) || version, version) }),
      changed: refuse,
      edit: refuse,
      pending: (edit) => void (edit && refuse()),
      keep: (work) => void (work && refuse()),
      addBlob: refuse,
      holdBlob: refuse,
      offerCopy: refuse,
      readNative: source.readNative ?? refuse,
      save() {},
      selected() {},
    },
    onBroken,
  );
  if (signal.aborted) loaded.close();
  signal.addEventListener("abort", loaded.close);
  const opening = { version, title, actor: status.actor, userName: user.name, writable: false };
  if (loaded.mode === "live") await loaded.editor.open(opening);
  else if (source.readNative) await loaded.editor.open({ ...opening, native: await source.readNative() });
  else return void loaded.close();
  loaded.reveal();
  return loaded;
}
