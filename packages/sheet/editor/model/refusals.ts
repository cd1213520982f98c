/** The edits that were not made. They follow their cells, and stay until the person has decided. */
import { between, type Point } from "./address.ts";
import { onChange } from "./changes.ts";
import { subjectOf } from "./describe.ts";
import { redraw } from "./frame.ts";
import { follow, noteWrites, type Pending } from "./pending.ts";
import { meet, type Place } from "./place.ts";

export const refusals: Pending[] = [];
/** Each brings back the dialog that made an edit, as it was filled in. */
export const reopeners = new WeakMap<Pending, () => unknown>();

onChange(({ mapping, written }) => {
  for (const edit of refusals) {
    follow(edit, mapping);
    noteWrites(edit, written);
  }
});

const mostListed = 50;
export const listedRefusals = () => refusals.slice(0, mostListed);
export const placeOfRefusal = ({ commands: [command] = [] }: Pending): Place | undefined => command && subjectOf(command);

/** The latest entry in a cell that was refused. */
export function refusalAt(sheet: string, point: Point): Pending | undefined {
  return refusals.findLast((edit) => {
    const place = edit.commands?.[0]?.kind === "cell.set" && placeOfRefusal(edit);
    return place && meet(place, { sheet, area: between(point) });
  });
}

export function showRefusal(edit: Pending): void {
  refusals.push(edit);
  redraw();
}

export function dismiss(edit: Pending): void {
  if (refusals.includes(edit)) refusals.splice(refusals.indexOf(edit), 1);
  redraw();
}
