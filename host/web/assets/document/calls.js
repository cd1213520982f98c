/** @import { Handlers, HostCalls } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { BridgeError } from "/assets/bridge/channel.js";
import { ApiError, api, refused } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { pause } from "../follow.js";
import { printHTML } from "./print.js";

/** @typedef {Pick<Link, "path" | "signal" | "reopen" | "notices">} Place */

const RETRY = 1000;

/**
 * The calls that change nothing. An editor is not trusted: each call is checked, and reaches only its own document.
 * @param {Place} place @param {string} [blobs] the route of its blobs
 * @returns {Handlers<Pick<HostCalls, "query" | "readBlob" | "print" | "openLink">>}
 */
export function readingCalls(place, blobs = "blobs") {
  return {
    async query({ query, version }) {
      const answer = await relay(place, "POST query", { query, version: version === undefined ? undefined : String(version) });
      return { version: Number(answer.version), result: answer.result };
    },
    async readBlob(hash) {
      if (typeof hash !== "string" || !/^[0-9a-f]{64}$/.test(hash)) refuse("A blob is named by its SHA-256.");
      return fromBase64((await relay(place, `GET ${blobs}/${hash}`)).bytes).buffer;
    },
    print: (html) => printHTML(String(html)),
    openLink: (address) => offerLink(place, String(address)),
  };
}

/** @param {Place} place @param {string} admission @param {number} version */
export async function readNative(place, admission, version) {
  if (!Number.isSafeInteger(version)) refuse("A version is a whole number.");
  const { bytes } = await relay(place, `GET document/versions/${version}`, undefined, admission);
  return new TextDecoder().decode(fromBase64(bytes));
}

/**
 * Asks the server for an editor, for as long as it takes to get an answer.
 * @param {Place} place @param {string} request @param {unknown} [body] @param {string} [admission]
 */
export async function relay({ path, signal, reopen }, request, body, admission) {
  for (;;) {
    try {
      return await api(request.replace(" ", ` ${path}/craft/`), { body, signal, admission });
    } catch (error) {
      if (refused(error, 401)) reopen();
      const transient = error instanceof ApiError && (error.unanswered || error.passing);
      if (!transient || signal.aborted) throw error;
      await pause(RETRY, signal);
    }
  }
}

/**
 * The person sees the address first, because an editor could put the document into it.
 * @param {Place} place @param {string} address
 */
function offerLink({ notices }, address) {
  const url = URL.parse(address);
  if (!url || !["http:", "https:", "mailto:"].includes(url.protocol))
    return refuse("Only http, https and mailto addresses can be opened.");
  const dismiss = () => notices.hide("link");
  const follow = () => {
    dismiss();
    open(url, "_blank", "noopener,noreferrer");
  };
  notices.show("link", "info", `Open ${url.href}?`, ["Open", follow], ["Cancel", dismiss]);
}

/** @param {string} message @returns {never} */
export function refuse(message) {
  throw new BridgeError("invalid_request", message);
}
