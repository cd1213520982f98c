/** Who else is here and what they have selected, and the same of this person for them. */
import type { Peer } from "../../../../abi/bridge/client.ts";
import { parseArea, unquoteSheet } from "./address.ts";
import { movesSince, onServer, told } from "./ahead.ts";
import { book } from "./book.ts";
import { redraw } from "./frame.ts";
import { type Place, placeName, spanned, through, withWholeRows } from "./place.ts";

let peers: Peer[] = [];
const names = new Map<string, string>();
let reported = "";

export function setPeers(list: Peer[]): void {
  peers = list;
  for (const { actorId, name } of list) names.set(actorId, name);
  redraw();
}

export const nameOf = (actorId: string) =>
  actorId === book.actorId ? "Another tab of yours" : (names.get(actorId) ?? "Someone");

/** The others' selections, where their cells are on screen. */
export function peerPlaces(): (Place & Pick<Peer, "name" | "color">)[] {
  return peers.flatMap(({ name, color, selection }) => {
    const [, sheet, range = ""] = /^(.+)!([^!]+)$/s.exec(selection?.address ?? "") ?? [];
    const area = parseArea(range);
    if (!selection || !sheet || !area) return [];
    const now = spanned({ sheet: unquoteSheet(sheet), area }, through(withWholeRows(movesSince(selection.version))));
    return now ? [{ ...now, name, color }] : [];
  });
}

/** Cells that only an unsaved edit makes have no address for others yet. */
export function reportSelection(place: Place): void {
  const saved = spanned(place, onServer);
  const selection = saved ? { address: placeName(saved), version: told.version } : null;
  if (JSON.stringify(selection) === reported) return;
  reported = JSON.stringify(selection);
  void book.host.selected(selection);
}
