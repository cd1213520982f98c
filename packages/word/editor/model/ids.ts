import { Plugin, type Transaction } from "@tiptap/pm/state";
import { ReplaceStep } from "@tiptap/pm/transform";
import { withAttrs } from "./nodes.ts";
import { rewrite } from "./rewrite.ts";
import { summaryOf } from "./summary.ts";

/** Every id that this frame has seen, so that not even an undo can bring back a second holder. */
export const takenIds = new Set<string>();

/** Makes an id that Word accepts for a paragraph. */
export function newId(): string {
  const id = (1 + Math.floor(Math.random() * 0x7ffffffe)).toString(16).toUpperCase().padStart(8, "0");
  if (takenIds.has(id)) return newId();
  takenIds.add(id);
  return id;
}

/** Gives an id to each block that has none, or that repeats an earlier one. */
function identify(tr: Transaction): Transaction {
  const seen = new Set<string | null>([null]);
  const faulty = new Set<string | null>();
  for (const block of tr.doc.children) for (const id of summaryOf(block).ids) (seen.has(id) ? faulty : seen).add(id);
  if (faulty.size === 0) return tr;
  const kept = new Set<string | null>([null]);
  const spans = [{ from: 0, to: tr.doc.content.size }];
  return rewrite(tr, spans, {
    enters: (block) => summaryOf(block).ids.some((id) => faulty.has(id)),
    visit(node) {
      if (kept.has(node.attrs.id)) return withAttrs(node, { id: newId() });
      if (node.attrs.id) kept.add(node.attrs.id);
      return node;
    },
  });
}

export function onlyTypes({ steps }: Transaction): boolean {
  return steps.every((step) => step instanceof ReplaceStep && step.slice.content.content.every((node) => node.isText));
}

export const uniqueIds = new Plugin({
  appendTransaction(transactions, _, state) {
    if (transactions.every(onlyTypes)) return null;
    const tr = identify(state.tr);
    return tr.docChanged ? tr.setStoredMarks(state.storedMarks) : null;
  },
});
