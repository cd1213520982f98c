/** @import { Handlers, HostCalls, LiveEditorCalls, Remote, WholeEditorCalls } from "../../../../abi/bridge/protocol.ts" */
import { BridgeError, openChannel } from "/assets/bridge/channel.js";
import { h } from "/assets/bridge/dom.js";

/**
 * @typedef {object} Loaded
 * @property {string} mode
 * @property {Remote<WholeEditorCalls> & Remote<LiveEditorCalls>} editor
 * @property {HTMLIFrameElement} frame
 * @property {() => void} reveal Shows the frame, and gives it the keys.
 * @property {() => void} close
 */

const HANDSHAKE = 20_000;

/** @type {typeof openChannel<WholeEditorCalls & LiveEditorCalls, HostCalls>} */
const openToEditor = openChannel;

/** @type {string | undefined} */
let confinedTo;

/** Lets this page's frames load one bundle and nothing else. @param {string} folder */
function confine(folder) {
  // A policy cannot name an IPv6 address; the server's own still holds there.
  if (!confinedTo && !folder.includes("["))
    document.head.append(h("meta", { "http-equiv": "Content-Security-Policy", content: `frame-src ${folder}` }));
  confinedTo = folder;
}

/**
 * Loads an editor into a sandboxed frame, and gives it one port. Nothing else passes between the two.
 * The frame stays hidden until the caller has opened a document in it, and reveals it.
 * @param {HTMLElement} parent
 * @param {{ editorURL: string, editorBundle: string }} bundle
 * @param {Handlers<Omit<HostCalls, "hello">>} handlers
 * @param {(cause: string) => void} onBroken
 * @returns {Promise<Loaded>}
 */
export function loadEditor(parent, { editorURL, editorBundle }, handlers, onBroken) {
  const folder = new URL(".", new URL(editorURL, location.origin)).href;
  // A policy can only be narrowed, so another bundle needs a new page, and this one goes no further.
  if (confinedTo && confinedTo !== folder) {
    location.reload();
    return new Promise(() => {});
  }
  confine(folder);
  const frame = h("iframe", { class: "editor opening", title: "Editor", sandbox: "allow-scripts", src: editorURL });
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    let greeted = false;
    const greeting = Promise.withResolvers();
    const timeout = setTimeout(() => fail("The editor did not start."), HANDSHAKE);
    /** @type {HostCalls["hello"]} */
    const hello = ({ protocol, digest, mode }) => {
      if (greeted) throw new BridgeError("failed", "The editor has already said hello.");
      if (protocol !== 1 || digest !== editorBundle || (mode !== "whole" && mode !== "live"))
        return fail("The editor is not the one that this document's package pins.");
      greeted = true;
      greeting.resolve(undefined);
      clearTimeout(timeout);
      resolve({ mode, editor: /** @type {any} */ (channel.remote), frame, reveal, close });
    };
    const held = Object.entries(handlers).map(([call, handle]) => [
      call,
      (/** @type {never} */ input) => greeting.promise.then(() => handle(input)),
    ]);
    const channel = openToEditor(port1, () => ({ ...Object.fromEntries(held), hello }));

    function reveal() {
      frame.classList.remove("opening");
      frame.focus();
      // WebKit sends keys to the frame only once its window has the focus too.
      frame.contentWindow?.focus();
    }

    function close() {
      clearTimeout(timeout);
      channel.close();
      frame.remove();
    }

    /** @param {string} cause */
    function fail(cause) {
      close();
      if (greeted) onBroken(cause);
      else reject(new Error(cause));
    }

    let loads = 0;
    frame.addEventListener("load", () => {
      if (++loads > 1) return fail("The editor tried to load another page, so it was closed.");
      // An opaque origin has no name to address.
      frame.contentWindow?.postMessage({ crafthost: 1 }, "*", [port2]);
    });
    parent.append(frame);
  });
}
