import { cellName } from "./address.ts";
import type { CellDetails } from "./answers.ts";
import { onSheet } from "./book.ts";
import { askInTurn } from "./edits.ts";
import { redraw } from "./frame.ts";
import { selection } from "./selection.ts";
import { isSettled } from "./sender.ts";

/** Asks for the active cell's note, link and validation. */
export const detailsQuery = () => onSheet("cell.get", { cell: cellName(selection().active), time: Date.now() });
export const readDetails = () => askInTurn<CellDetails>("read the cell", detailsQuery);

/** Makes a reader of an answer that belongs to a key. It asks one question at a time, and gives nothing until the latest is answered. */
export function latest<Answer>(ask: () => Promise<Answer>): (key: string) => Answer | undefined {
  let known: { key: string; answer?: Answer } | undefined;
  let asking = false;
  return (key) => {
    if (known?.key === key) return known.answer;
    // Until the edits are saved, the engine may have other cells at an address.
    if (asking || !isSettled()) return undefined;
    asking = true;
    // The loader reports a sheet that cannot be read.
    void ask()
      .catch(() => undefined)
      .then((answer) => {
        known = { key, answer };
        asking = false;
        redraw();
      });
    return undefined;
  };
}
