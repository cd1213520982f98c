/** A dialog whose answer is an edit. It closes at once, so the next keys reach the grid. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import type { Fields } from "../../../../abi/bridge/kit/fields.js";
import { ask, h } from "../kit.ts";
import { book } from "../model/book.ts";
import { moment } from "../model/changes.ts";
import { keepSoon } from "../model/draft.ts";
import { attempt, patience, readOnly } from "../model/edits.ts";
import { dismiss, reopeners } from "../model/refusals.ts";
import type { Outcome } from "../model/sender.ts";

let lastTouch = 0;
for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (lastTouch = Date.now()), { capture: true });

/** If the edit is refused before the person has gone on, the dialog comes back. Otherwise the list of refusals offers it. */
export function askToEdit<Name extends string>(
  title: string,
  fields: Fields<Name>,
  verb: string,
  commandsFrom: (values: Record<Name, string>) => Operation[],
): Promise<void> {
  const opened = moment();

  async function open(problem?: string): Promise<void> {
    let outcome: Promise<Outcome> | undefined;
    const content: Fields<Name> = problem ? [...fields, h("p", { class: "kit-problem", role: "alert" }, problem)] : fields;
    await ask(title, content, verb, (values) => {
      if (!book.writable) throw new Error(readOnly);
      outcome = attempt(commandsFrom(values), opened);
    });
    const closed = Date.now();
    const { refused } = (await outcome) ?? {};
    if (!refused || refused.clashes) return;
    const reopen = () => {
      dismiss(refused);
      keepSoon();
      return open(refused.problem);
    };
    if (lastTouch <= closed && Date.now() - closed < patience) await reopen();
    else reopeners.set(refused, reopen);
  }
  return open();
}
