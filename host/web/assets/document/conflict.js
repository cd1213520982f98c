/** @import { Conflict, Edit, Explanation, Refusal } from "../../../../abi/bridge/protocol.ts" */
/** @import { ApiError } from "../api.js" */
/** @import { LiveSaver } from "./live.js" */
import { h } from "/assets/bridge/dom.js";
import { sentence } from "../ui.js";

const MOST_ROWS = 5;

/** @param {ApiError} error @param {number} shown @returns {Refusal} */
export function refusalOf({ body }, shown) {
  /** @type {Conflict[]} */
  const conflicts = (body.conflicts ?? []).map((/** @type {any} */ part) => ({
    region: { scope: "" },
    address: "",
    value: null,
    by: part.actor_label,
    ...part,
  }));
  return { version: Number(body.head_rev ?? shown), conflicts, replaced: Boolean(body.snapshot_required) };
}

/**
 * Asks the person what becomes of a refused edit, for an editor that leaves this to the host.
 * @param {LiveSaver} saver @param {Edit & { attemptId: string }} edit @param {ApiError} error
 * @param {(next: Edit) => unknown} decided Takes what is to be sent in its place, which may have no commands.
 */
export async function askAboutRefusal({ editor, feed, link }, edit, error, decided) {
  const { shown } = feed;
  const { version: head, conflicts, replaced } = refusalOf(error, shown);
  const conflicted = error.code === "precondition_failed";
  /** @type {Explanation} */
  const { rows, rest, again } = await editor
    .explain({ commands: edit.commands, conflicts })
    .catch(() => ({ rows: [], rest: [] }));
  const decide = (/** @type {Edit} */ next) => () => {
    link.notices.hide(edit.attemptId);
    return decided(next);
  };
  const onHead = (/** @type {Edit["commands"]} */ commands) => ({ commands, baseVersion: head, rebase: edit.rebase });
  const theirs = edit.rebase ? { ...edit, commands: rest } : onHead(rest);
  /** @type {import("./notices.js").Choice[]} */
  const choices = [conflicts.length > 0 ? ["Take theirs", decide(theirs)] : ["Discard mine", decide(onHead([]))]];
  // A rebase looks past moves, so on the head the same commands could land in another place, and nobody was warned.
  const misplaced = edit.rebase && !replaced && (edit.baseVersion < feed.lastMove || conflicts.some(({ gone }) => gone));
  if (conflicted && Array.isArray(again)) choices.unshift(["Keep mine", decide({ ...onHead(again), baseVersion: shown })]);
  else if (conflicted && !misplaced) choices.unshift(["Keep mine", decide(onHead(edit.commands))]);
  link.notices.show(edit.attemptId, "warning", describeRefusal(error, rows), ...choices);
}

/** @param {ApiError} error @param {Explanation["rows"]} rows */
function describeRefusal(error, rows) {
  const [first] = error.body.conflicts ?? [];
  let cause = sentence(error);
  if (first?.message) cause = `${first.actor_label} made a change while you were editing. ${sentence(first.message)}`;
  else if (first) cause = `${first.actor_label} changed the same part while you were editing it.`;
  else if (error.body.snapshot_required)
    cause = "The document was rearranged or replaced while you were editing. Check that this is still the right place.";
  const value = (/** @type {unknown} */ text) => h("q", {}, String(text).slice(0, 200));
  const items = rows
    .slice(0, MOST_ROWS)
    .map(({ address, mine, theirs }) =>
      h("li", {}, h("b", {}, String(address)), " yours: ", value(mine), theirs !== undefined && [", theirs: ", value(theirs)]),
    );
  return [cause, h("ul", {}, items, rows.length > MOST_ROWS && h("li", {}, `and ${rows.length - MOST_ROWS} more`))];
}
