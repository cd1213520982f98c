/** Undo and Redo take their turn in the queue, as other edits do. */
import { queue } from "./ahead.ts";
import { moment, movedOn } from "./changes.ts";
import { subjectOf } from "./describe.ts";
import { append, make, waitToSee } from "./edits.ts";
import { history, type Step } from "./history.ts";
import { shiftBy } from "./pending.ts";
import { type Place, reversed, through } from "./place.ts";
import { showChange } from "./screen.ts";
import { conclude, isSent, sendNext } from "./sender.ts";
import { newId } from "./waiting.ts";

const subject = ({ commands: [command] = [] }: Step): Place | undefined => command && subjectOf(command);

/** Takes back the latest step. `show` is given its cells once they are back. */
export async function undo(show: (place: Place) => void): Promise<void> {
  const step = history.done.pop();
  if (!step) return;
  step.undoneAt = moment();
  history.undone.push(step);
  const last = queue.at(-1);
  if (last?.id === step.id && !isSent(last)) {
    queue.pop();
    showChange({ mapping: through(reversed(shiftBy(last).moves)), written: [], cause: "done", by: "You" });
    conclude(last, {});
    void sendNext();
  } else {
    const outcome = append({
      id: newId(),
      text: "(undo)",
      commands: step.sketch ?? [],
      undoes: { id: step.id, made: step.made },
    });
    if (!step.sketch) await waitToSee("undo", outcome);
  }
  const place = subject(step);
  if (place) show(place);
}

export function redo(show: (place: Place) => void): void {
  const step = history.undone.pop();
  if (!step) return;
  if (!step.commands) {
    history.undone.length = 0;
    throw new Error("That cannot be done again, since its cells were deleted or parted.");
  }
  const waiting = queue.length;
  void make(step.commands, movedOn(step.undoneAt), "");
  // It was refused, and the steps after it count on it.
  if (queue.length === waiting) history.undone.length = 0;
  const place = subject(step);
  if (place) show(place);
}
