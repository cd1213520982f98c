/**
 * Keys that are played back count their way over the sheet as it is by then. If someone has rearranged it
 * meanwhile, they may end on another cell than the person meant, so what they reach must not be overwritten unasked.
 */
import { size } from "./address.ts";
import { cellOn } from "./cells.ts";
import { type Moment, rearrangedBy } from "./changes.ts";
import type { Place } from "./place.ts";
import { isCounted } from "./selection.ts";

/** A larger area is taken to hold something. */
const mostCellsChecked = 10_000;

function isEmpty({ sheet, area }: Place): boolean {
  if (size(area) > mostCellsChecked) return false;
  for (let row = area.top; row <= area.bottom; row++) {
    for (let column = area.left; column <= area.right; column++) {
      if (cellOn(sheet, { row, column })?.input !== "") return false;
    }
  }
  return true;
}

/** Adds to a moment, as unseen, what a step would overwrite where keys may have led it astray. */
export function withStrays(since: Moment, targets: Place[]): Moment {
  if (!isCounted()) return since;
  const strays = targets.flatMap((target) => {
    const by = rearrangedBy(target.sheet);
    return by && !isEmpty(target) ? [{ ...target, by }] : [];
  });
  return { ...since, unseen: [...since.unseen, ...strays] };
}
