/** Puts commands into the person's words. */
import type { Operation } from "../../../../abi/bridge/client.ts";
import { everything, overlap, quoteSheet } from "./address.ts";
import { bandOf, cellsOf, inputsOf, isEntry, linesIn, placeIn, targetOf, textOf } from "./commands.ts";
import { type Place, placeName } from "./place.ts";

const deeds: Record<string, string> = {
  "range.clear": "clear cells",
  "range.fill": "fill cells",
  "range.copy": "paste cells",
  "range.move": "move cells",
  "range.sort": "sort cells",
  "range.style": "format cells",
  "range.merge": "merge cells",
  "range.unmerge": "unmerge cells",
};

/** The cells that a command is about. */
export function subjectOf(command: Operation): Place | undefined {
  const lines = linesIn(command);
  if (lines) {
    const { sheet, area } = bandOf(command, lines);
    return { sheet, area: overlap(area, everything) ?? everything };
  }
  if (command.range) return command.to ? targetOf(command) : placeIn(command, "range");
  return command.cell ? cellsOf(command) : undefined;
}

/** What was typed or pasted, or else what was done: "rows.insert" reads as "(insert rows)". */
export function contentOf(command: Operation): string {
  if (isEntry(command) || command.kind === "range.array") {
    const rows = inputsOf(command).map((row) => row.map(textOf).join("\t"));
    return rows.join("\n");
  }
  const deed = deeds[command.kind] ?? command.kind.split(".").reverse().join(" ").replace(/^set/, "change");
  return command.kind === "note.set" ? `(note) ${command.text}` : `(${deed})`;
}

export function describe([command]: Operation[]): string {
  if (!command) return "";
  const place = subjectOf(command);
  const where = place ? placeName(place) : quoteSheet(String(command.sheet ?? command.name ?? "Workbook"));
  return `${where}: ${contentOf(command)}`;
}

/** Leaves out the command's number and kind, which mean nothing to the person. */
export function reason(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).replace(/^.*?command \d+( \([\w.]+\))?: /i, "");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
