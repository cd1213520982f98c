/** @import { Draft } from "../drafts.js" */
/** @import { Attempt, Kept, LiveSaver } from "./live.js" */
/** @import { Choice } from "./notices.js" */
/** @import { Link } from "./saver.js" */
import { api, refused } from "../api.js";
import { download } from "../bytes.js";
import { when } from "../format.js";
import { makeCopy } from "./copy.js";

/** @typedef {Pick<Link, "path" | "signal" | "drafts" | "notices" | "title">} Place */

/**
 * Offers the drafts that closed tabs left behind. Without a saver they cannot be restored, and can still be taken away.
 * @param {Place} place @param {LiveSaver} [saver]
 */
export async function offerDrafts(place, saver) {
  for (const draft of await place.drafts.leftBehind()) {
    if (draft.content.native !== undefined) offerDraft(place, draft, ...wholeChoices(place, draft));
    else await offerCommands(place, draft, saver);
  }
}

/** @param {Place} place @param {Draft} draft @param {...Choice} choices */
function offerDraft(place, { id, at }, ...choices) {
  const text = `You have unsaved changes from ${when(at)}.`;
  place.notices.show(id, "warning", text, ...choices, ["Discard", () => discard(place, id)]);
}

/** @param {Place} place @param {string} id */
async function discard({ drafts, notices }, id) {
  await drafts.discard(id);
  notices.hide(id);
}

/** A whole document cannot be merged with what others have done since. @param {Place} place @param {Draft} draft @returns {Choice[]} */
function wholeChoices(place, { id, content }) {
  return [
    ["Open as a copy", () => makeCopy(place, content.native).then(() => discard(place, id))],
    ["Download", () => download(`${place.title}.json`, content.native)],
  ];
}

/** @param {Place} place @param {Draft} draft @param {LiveSaver} [saver] */
async function offerCommands(place, draft, saver) {
  /** @type {Kept} */
  const { edits, work, attempts = {} } = draft.content;
  const durable = await durableOf(place, [...edits, ...Object.values(attempts)]);
  const unsent = edits.filter(({ attemptId }) => !durable.has(attemptId));
  const landed = Object.keys(attempts).filter((id) => durable.has(attempts[id]?.attemptId ?? ""));
  const entries = work?.entries.filter(({ id }) => !landed.includes(id)) ?? [];
  if (unsent.length + entries.length === 0) return discard(place, draft.id);

  /** @param {LiveSaver} saver */
  async function restore(saver) {
    const { feed, editor } = saver;
    /** @type {import("./feed.js").Recognize} */
    const recognize = (attemptId) => {
      const ids = landed.filter((id) => attempts[id]?.attemptId === attemptId);
      return ids.length > 0 ? { own: true, entries: ids } : { own: false };
    };
    await feed.reach(feed.head);
    const { shown } = feed;
    const gone = await feed.inTurn(async () => {
      // This tab's own draft is not written during `adopt`, so nothing in there waits for the server.
      const since = work && (await feed.between(work.baseVersion, shown, recognize));
      return place.drafts.adopt(draft, async () => {
        if (work && since) await editor.restore({ work, landed, since });
        for (const edit of unsent) saver.enqueue(edit);
      });
    });
    if (gone) place.notices.hide(draft.id);
  }

  const keep = () => {
    if (work) download(`${place.title} changes.txt`, entries.flatMap(({ text }) => text ?? []).join("\n"));
    else download(`${place.title} changes.json`, JSON.stringify(unsent.flatMap(({ commands }) => commands)));
  };
  /** @type {Choice[]} */
  const choices = [["Download", keep]];
  if (saver) choices.unshift(["Restore", () => restore(saver)]);
  offerDraft(place, draft, ...choices);
}

/**
 * Returns the ids of the attempts that landed. It closes their sessions first, so that no other ever will.
 * @param {Place} place @param {Attempt[]} attempts
 */
async function durableOf({ path, signal }, attempts) {
  /** Someone who may no longer edit cannot ask, and is offered all of it. @param {string} method @param {string} route */
  const found = (method, route) =>
    api(`${method} ${path}/craft/${route}`, { signal }).then(
      () => true,
      (error) => (refused(error, 403, 404) ? false : Promise.reject(error)),
    );
  const sent = attempts.filter(({ sessionId }) => sessionId);
  for (const id of new Set(sent.map(({ sessionId }) => sessionId))) await found("DELETE", `editor-sessions/${id}`);
  /** @type {Set<string>} */
  const durable = new Set();
  for (const id of new Set(sent.map(({ attemptId }) => attemptId))) if (await found("GET", `attempts/${id}`)) durable.add(id);
  return durable;
}
