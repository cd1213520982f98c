import { h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { addressOf } from "../chrome.js";
import { badge, sentence } from "../ui.js";

const MOST = 50;

/** Searches what documents say. A search that the server refuses has a `problem`. @param {string} [q] @returns {Promise<{ hits: any[], problem?: string }>} */
export async function findMatches(q = "") {
  if (!/[\p{L}\p{N}]/u.test(q)) return { hits: [] };
  try {
    /** @type {any[]} */
    const hits = await api("GET /search", { query: { q, limit: MOST } });
    return { hits: hits.filter((hit) => hit.snippet) };
  } catch (error) {
    if (!refused(error, 400)) throw error;
    return { hits: [], problem: sentence(error) };
  }
}

/** @param {{ snippet: string, marks: [number, number][] }} hit Its marks count code points. */
function marked({ snippet, marks }) {
  const characters = [...snippet];
  const piece = (/** @type {number} */ from, to = characters.length) => characters.slice(from, to).join("");
  const pieces = marks.map(([from, to], at) => [piece(marks[at - 1]?.[1] ?? 0, from), h("mark", {}, piece(from, to))]);
  return [pieces, piece(marks.at(-1)?.[1] ?? 0)];
}

/** Each document that has the words, as a link to where it has them. @param {Awaited<ReturnType<typeof findMatches>>} matches */
export function listMatches({ hits, problem }) {
  if (problem) return h("p", { class: "kit-problem" }, problem);
  const item = (/** @type {any} */ hit) =>
    h(
      "li",
      {},
      h("a", { href: addressOf(hit.id) + (hit.address && `#at=${encodeURIComponent(hit.address)}`) }, hit.name),
      hit.archived && [" ", badge("archived")],
      hit.in === "shared" && [" ", badge("shared version")],
      h("p", {}, marked(hit)),
    );
  return hits.length > 0 && [h("h2", {}, "Found in documents"), h("ul", { class: "matches" }, hits.map(item))];
}
