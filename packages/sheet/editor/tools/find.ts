/** Find and replace, through every visible sheet. It looks in what was typed, so in formulas too, and finds shown text as well. */
import { Search as SearchIcon } from "lucide";
import { focusGrid } from "../entry/entry.ts";
import { createFindBar, type Search } from "../kit.ts";
import { areaOf } from "../model/address.ts";
import { type Moment, moment } from "../model/changes.ts";
import { askInTurn, attempt, complain, send } from "../model/edits.ts";
import { inOrder } from "../model/waiting.ts";
import { alsoOn, viewing } from "./action.ts";
import { goTo } from "./names.ts";

interface Found {
  matches: { sheet: string; cell: string }[];
  total: number;
}

let current: { index: number; total: number; match?: Found["matches"][number]; shownAt?: Moment } = { index: 0, total: 0 };
/** Counts the changes to the search, so that one which is already outdated in its turn is skipped. */
let searches = 0;

const fieldsOf = ({ text, matchCase, whole }: Search) => ({ find: text, match_case: matchCase, whole_cell: whole });

async function show(search: Search, index: number): Promise<void> {
  const question = () => ({ kind: "text.find", ...fieldsOf(search), in: "both", skip: index, limit: 1 });
  const found = search.text ? await askInTurn<Found>("search", question) : undefined;
  const [match] = found?.matches ?? [];
  if (found?.total && !match) return show(search, 0);
  current = { index, total: found?.total ?? 0, match, shownAt: moment() };
  findBar.report(match ? `${index + 1} of ${current.total}` : found ? "No matches" : "");
  if (match) goTo(match.sheet, areaOf(match.cell));
}

function findInTurn(search: Search, step: number): void {
  const turn = step === 0 ? ++searches : searches;
  inOrder("", () => {
    const index = step && (current.index + step + current.total) % Math.max(current.total, 1);
    if (turn === searches) show(search, index).catch(complain);
  });
}

async function replaceAll(search: Search, replace: string): Promise<void> {
  const { result, refused } = await attempt([{ kind: "text.replace", ...fieldsOf(search), replace }]);
  const { replaced = 0 } = (result ?? {}) as { replaced?: number };
  current = { index: 0, total: 0 };
  findBar.report(refused ? "Not replaced" : `Replaced in ${replaced} ${replaced === 1 ? "cell" : "cells"}`);
}

async function replaceOne(search: Search, replace: string): Promise<void> {
  const { match, index, total, shownAt } = current;
  if (!match) return;
  void send([{ kind: "text.replace", ...fieldsOf(search), replace, sheet: match.sheet, range: match.cell }], shownAt);
  await show(search, index);
  // A cell that still matches has had its turn.
  if (current.total === total) await show(search, index + 1);
}

export const findBar = createFindBar({
  wholeLabel: "Whole cell",
  find: findInTurn,
  replace: (search, replacement, all) =>
    inOrder("Replace", () => (all ? replaceAll : replaceOne)(search, replacement).catch(complain)),
  closed: focusGrid,
});

export const find = viewing("Find and replace", () => findBar.open(), { icon: SearchIcon, shortcut: "Mod-f" });
alsoOn("Mod-h", find);
