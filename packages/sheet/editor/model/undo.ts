/** Undo and redo. Each is an edit based on the version that it reverses, so what others wrote since becomes a conflict. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { book, query } from "./book.ts";
import { alone, commit, isConflict } from "./edits.ts";
import { history, rearrangedBy, rearrangedSince, remember, type Step, touchedBy } from "./history.ts";

const undoFields = new Set("kind sheet to_sheet name to range row column count what protected keys header".split(" "));

/** The engine, at the version before a step, knows how to get back there. */
async function inverseOf({ commands, made }: Step): Promise<Operation[]> {
  const outline = commands.map((command) => Object.fromEntries(Object.entries(command).filter(([name]) => undoFields.has(name))));
  const question = { kind: "undo", commands: outline, written: made.written.map((region) => ({ region })) };
  const inverse: Operation[] = [];
  for (let from: number | undefined = 0; from !== undefined; ) {
    const page: { commands: Operation[]; next?: number } = await query({ ...question, from }, made.version - 1);
    inverse.push(...page.commands);
    from = page.next;
  }
  return inverse;
}

/** Takes the latest step from one list to the other, and resolves to it. */
async function travel(from: Step[], to: Step[], commandsFor: (step: Step) => Promise<Operation[]>): Promise<Step | undefined> {
  let step: Step | undefined;
  await alone(async () => {
    step = book.writable ? from.pop() : undefined;
    if (!step) return;
    const { commands, made } = step;
    try {
      if (touchedBy(made).some(({ scope }) => rearrangedSince(made.version, scope))) {
        throw new Error("The sheet has been rearranged since. History has its earlier versions.");
      }
      const edit = { commands: await commandsFor(step), baseVersion: made.version };
      if (edit.commands.length > 0) await commit(edit, (latest) => remember(to, { commands, made: latest }));
    } catch (error) {
      // The steps beyond this one count on the cells being where it would have put them.
      if (!isConflict(error) || rearrangedBy(made).length > 0) from.length = 0;
      throw error;
    }
  });
  return step;
}

export const undo = () => travel(history.done, history.undone, inverseOf);
export const redo = () => travel(history.undone, history.done, async (step) => step.commands);
