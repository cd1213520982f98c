/** The engine's answers that the screen is drawn from. Each is of its own version. */
import type { Layout, Workbook } from "./answers.ts";
import type { Patch } from "./patch.ts";

export interface Answer<Result> {
  version: number;
  result: Result;
}

export const loaded = {
  workbook: undefined as Answer<Workbook> | undefined,
  layouts: [] as Answer<Layout>[],
  patches: [] as Patch[],
};
