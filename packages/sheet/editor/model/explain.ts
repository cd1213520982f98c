/** Puts a refused edit into words, for the host's choice between Keep mine and Take theirs. */
import type { Conflict, Explanation, Operation } from "../../../../abi/bridge/client.ts";
import { areaOf, boxArea, cellName, contains, first, type Point, quoteSheet } from "./address.ts";

type Input = string | number | boolean | null | { input?: string | number | boolean };
type Row = Explanation["rows"][number];

const mostRows = 1000;
const deeds: Record<string, string> = {
  "range.array": "an array formula",
  "range.clear": "clear these cells",
  "range.fill": "fill these cells",
  "range.copy": "paste these cells",
  "range.move": "move these cells",
  "range.sort": "sort these cells",
  "range.reorder": "put these rows back in order",
  "range.style": "format these cells",
  "range.merge": "merge these cells",
  "range.unmerge": "unmerge these cells",
  "sheet.restore": "undo my change",
  "text.replace": "replace text",
};

/** "rows.insert" reads as "insert rows". */
const deed = ({ kind }: Operation) => `(${deeds[kind] ?? kind.split(".").reverse().join(" ").replace(/^set/, "change")})`;
const shown = (input: unknown) => (input === "" ? "(empty)" : String(input));

export function explain({ commands, conflicts }: { commands: Operation[]; conflicts: Conflict[] }): Explanation {
  const theirs = new Map<string, string>();
  for (const { value } of conflicts) {
    const cells = (value ?? []) as { sheet: string; cell: string; input: string }[];
    for (const { sheet, cell, input } of cells) theirs.set(`${quoteSheet(sheet)}!${cell}`, shown(input));
  }
  const rows: Row[] = [];
  const rest: Operation[] = [];
  const others = commands.filter(({ kind }) => kind !== "cell.set" && kind !== "range.set");
  for (const command of commands.filter((each) => !others.includes(each))) {
    const sheet = String(command.sheet);
    const inputs = keepInputs(command, (point, mine) => {
      const address = `${quoteSheet(sheet)}!${cellName(point)}`;
      const lost = conflicts.some(({ region: { scope, box } }) => scope === sheet && (!box || contains(boxArea(box), point)));
      if ((lost || conflicts.length === 0) && rows.length < mostRows) rows.push({ address, mine, theirs: theirs.get(address) });
      return !lost;
    });
    if (inputs.some((row) => row.some((input) => input !== null))) rest.push(command.inputs ? { ...command, inputs } : command);
  }
  // Only entries can be split by cell. Anything else is kept or dropped as a whole.
  if (!others[0]) return { rows, rest };
  return { rows: rows.length > 0 ? rows : describe(others[0], conflicts, theirs), rest: [] };
}

/** Returns a command's inputs, with null for those that `keep` turns down. */
function keepInputs(command: Operation, keep: (point: Point, text: string) => boolean): Input[][] {
  const corner = first(areaOf(String(command.cell)));
  return ((command.inputs ?? [[command.input]]) as Input[][]).map((inputs, down) =>
    inputs.map((input, across) => {
      const point = { row: corner.row + down, column: corner.column + across };
      return input !== null && keep(point, shown(typeof input === "object" ? (input.input ?? "") : input)) ? input : null;
    }),
  );
}

function describe(command: Operation, conflicts: Conflict[], theirs: Map<string, string>): Row[] {
  const mine = deed(command);
  if (theirs.size > 0) return [...theirs].map(([address, value]) => ({ address, mine, theirs: value }));
  if (conflicts.length > 0) return conflicts.map(({ address }) => ({ address, mine }));
  const sheet = command.sheet ? quoteSheet(String(command.sheet)) : "Workbook";
  const place = command.range ?? command.cell ?? command.row ?? command.column;
  return [{ address: place ? `${sheet}!${place}` : sheet, mine }];
}
