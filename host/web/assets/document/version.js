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
export async function showVersion(parent, place, bundle, onBroken) {
  const { path, signal, user, title, status } = place;
  const version = Number(bundle.version);
  const reading = readingCalls(place);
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
      readNative: readVersion,
      save() {},
      selected() {},
    },
    onBroken,
  );
  if (signal.aborted) loaded.close();
  signal.addEventListener("abort", loaded.close);
  const opening = { version, title, actor: status.actor, userName: user.name, writable: false };
  if (loaded.mode === "whole") await loaded.editor.open({ ...opening, native: await readVersion() });
  else await loaded.editor.open(opening);
  loaded.reveal();
  return loaded;

  async function readVersion() {
    const { session_token: admission } = await api(`POST ${path}/craft/sessions`, { signal });
    return readNative(place, admission, version);
  }
}
