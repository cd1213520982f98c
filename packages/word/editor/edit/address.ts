/** The selection as the engine addresses it: a block's id, or two side by side as `A..B`. */
import type { Node, ResolvedPos } from "@tiptap/pm/model";
import { type EditorState, Selection } from "@tiptap/pm/state";
import { is, type Span } from "../model/nodes.ts";

/** The ids of the blocks around a position, outermost first. Between blocks, the last is the neighbour on one side. */
function idsAt(position: ResolvedPos, side: "before" | "after"): string[] {
  const nodes = Array.from({ length: position.depth + 1 }, (_, depth): Node | null | undefined => position.node(depth));
  if (!position.parent.isTextblock) {
    const neighbour = side === "after" ? position.nodeAfter : position.nodeBefore;
    const inChunk = side === "after" ? neighbour?.firstChild : neighbour?.lastChild;
    nodes.push(is(neighbour, "chunk") ? inChunk : neighbour);
  }
  return nodes.flatMap((node) => node?.attrs.id ?? []);
}

/** Returns the address of the fewest blocks that hold the selection. */
export function addressOf({ doc, selection }: EditorState): string | undefined {
  if (selection.empty) return idsAt(selection.$from, "after").at(-1);
  const start = doc.resolve(Math.min(...selection.ranges.map(({ $from }) => $from.pos)));
  let end = doc.resolve(Math.max(...selection.ranges.map(({ $to }) => $to.pos)));
  // A selection that only reaches a paragraph's start has nothing of it.
  if (end.parent.isTextblock && end.parentOffset === 0) end = Selection.findFrom(doc.resolve(end.before()), -1)?.$to ?? end;
  const [first, last] = [idsAt(start, "after"), idsAt(end, "before")];
  const parting = first.findIndex((id, depth) => id !== last[depth]);
  if (parting < 0) return first.at(-1);
  return last[parting] ? `${first[parting]}..${last[parting]}` : last.at(-1);
}

/** Returns what reaches from the first to the last of the blocks that an address names in a body or story. */
export function spanOf(root: Node, address: string): Span | undefined {
  const ids = new Set(address.split(/[\s,]+|\.\./));
  if (ids.has("*") || ids.has(root.attrs.id)) return { from: 0, to: root.content.size };
  let span: Span | undefined;
  root.descendants((node, position) => {
    if (!ids.has(node.attrs.id)) return !node.isText;
    span = { from: span?.from ?? position, to: position + node.nodeSize };
    return false;
  });
  return span;
}
