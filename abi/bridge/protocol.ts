/** The calls between the host's page and an editor, as SPEC.md defines them. */

/** A sheet and a rectangle, or a paragraph's id. No box means the whole scope, and the scope "" the whole document. */
export interface Region {
  scope: string;
  box?: Box;
}

export type Box = [top: number, left: number, bottom: number, right: number];

/** Where some content went: to another box or scope, into a new order of rows, or with neither, nowhere. */
export interface Move {
  from: Region;
  to?: Region;
  /** For each row of `from`, the row whose content it now holds. Both count from 0 at its top. */
  order?: number[];
  /** The engine's own word for the move. */
  kind?: string;
}

/** One of the commands or queries that the package's manifest declares. */
export interface Operation {
  kind: string;
  [field: string]: unknown;
}

/** Commands, and the version that the person was looking at when they began them. */
export interface Edit {
  commands: Operation[];
  baseVersion: number;
  /** Has the engine rewrite the commands for all that has moved since the base, by the editor's own edits too. */
  rebase?: boolean;
  /** The ids of the kept entries that it carries out. The editor then deals with a refusal itself. */
  entries?: string[];
}

/** One thing that the person did, which is not known to be durable. An editor may add fields of its own. */
export interface Entry {
  /** Unique among all of the person's tabs, such as a UUID. */
  id: string;
  /** What the person typed or did, in their words. They get it as text if the entry cannot be restored. */
  text?: string;
  /** It is still being typed, or it waits for the person to decide. Without a state, it is on its way. */
  state?: "typing" | "refused";
}

/** All that an editor has not saved, as JSON that only the editor reads. */
export interface Work<Kept extends Entry = Entry> {
  /** The version that the first entry follows. */
  baseVersion: number;
  entries: Kept[];
}

/** The work that another tab left behind, and what has happened since. */
export interface Draft<Kept extends Entry = Entry> {
  work: Work<Kept>;
  /** The ids of its entries that became durable. No other ever will. */
  landed: string[];
  /** From the work's base to the last commit that the editor was told of. */
  since: Commit;
}

/** The `details` of the error with which an edit of entries is refused. */
export interface Refusal {
  /** The version that the conflicts' regions are of. The editor has been told of it, and perhaps of later ones. */
  version: number;
  conflicts: Conflict[];
  /** The edit cannot be followed from its base, as when the document has been replaced since. */
  replaced: boolean;
}

/** The edit that made one version. Its regions name content where it lies in that version. */
export interface Revision {
  version: number;
  actorId: string;
  /** It is the oldest `edit` of this editor that has not been answered yet. */
  own: boolean;
  /** Those that the edit named, if it is the editor's own or the draft's. */
  entries?: string[];
  /** What the engine ran, after any rebase. */
  commands: Operation[];
  moves: Move[];
  written: Region[];
  changed: Region[];
}

/** What became durable: one version, or several. Its regions name content where it lies in `version`. */
export interface Commit {
  version: number;
  /** The versions since the commit before, oldest first. */
  revisions: Revision[];
  /** The moves of all of them, in order. */
  moves: Move[];
  written: Region[];
  changed: Region[];
  /** Anything may have changed, and the lists are empty. */
  whole: boolean;
}

/** A part that someone else changed, with the answer of the engine's `value` query. */
export interface Conflict {
  /** Where the part is now. When it is `gone`, this is the whole document, with no address and no value. */
  region: Region;
  address: string;
  value: unknown;
  /** The name of whoever changed it. */
  by: string;
  /** After a rebase: the command that clashes, counted from 0, and what happened, in the engine's words. */
  command?: number;
  message?: string;
  gone?: boolean;
}

/** A refused edit in the editor's own words. */
export interface Explanation {
  rows: { address: string; mine: string; theirs?: string }[];
  /** What is left of the edit when the other writer's values stand. An edit that asked for a rebase gets one again. */
  rest: Operation[];
  /**
   * The whole edit, as it would be made on the version of the last commit.
   * Without this, a rebased edit cannot be kept once others have moved content.
   */
  again?: Operation[];
}

/** Who uses the editor, as the engine is told. */
export interface Actor {
  id: string;
  kind: "human" | "service" | "agent";
  rights: ("view" | "export" | "write" | "approve" | "run" | "manage")[];
}

export interface Opening {
  version: number;
  title: string;
  actor: Actor;
  userName: string;
  writable: boolean;
}

/** What someone has selected: an address that the engine's `regions` query knows, and the version that it is of. */
export interface Selection {
  address: string;
  version: number;
}

/** Another tab that has the document open. */
export interface Peer {
  /** Lasts as long as that tab's editor. One person can have several. */
  id: string;
  actorId: string;
  name: string;
  /** A CSS colour, on which white text can be read. */
  color: string;
  selection?: Selection;
}

/** What every editor answers. One that leaves out an optional call answers `unknown_call`, and the host goes on. */
export interface EditorCalls {
  /** Turns editing on or off. Once it has answered `false`, the document does not change. */
  setWritable(writable: boolean): void;
  /** Selects an address and brings it into view. It fails if the address names nothing. */
  select?(address: string): void;
  /** Lists everyone else who is here, whenever that or a selection changes. */
  presence?(peers: Peer[]): void;
}

/** An editor that holds the whole document, under the exclusive lease. */
export interface WholeEditorCalls extends EditorCalls {
  /** Shows native bytes, in place of anything shown before. This is not a change. */
  open(opening: Opening & { native: string }): void;
  /** Returns the native bytes, and the `revision` of the last `changed` that they include, or 0. */
  capture(): { revision: number; native: string };
}

/** An editor that leaves the document in the host, and shares it with others. */
export interface LiveEditorCalls extends EditorCalls {
  open(opening: Opening): void;
  /** Reports every new version, the editor's own too. Several may come as one. */
  committed(commit: Commit): void;
  /** Describes an edit that could not be saved. With no conflicts, `rows` lists what it would write. */
  explain?(refused: { commands: Operation[]; conflicts: Conflict[] }): Explanation;
  /** Takes over what has not landed of a draft, and calls `keep` before it answers. No commit comes meanwhile. */
  restore?(draft: Draft): void;
}

/** What the host's page answers. While the server cannot be reached, a call waits. */
export interface HostCalls {
  hello(editor: { protocol: 1; digest: string; mode: "whole" | "live" }): void;
  /** Whole editors: the person changed the document. Revisions count up from 1, for as long as the frame lives. */
  changed(revision: number): void;
  /** Live editors: resolves once the edit is durable. Edits are sent in order. After a `conflict` error, the host asks the person what to do, unless the edit names entries. */
  edit(edit: Edit): Commit & { result?: unknown };
  /** Live editors: what the person has typed and not yet entered, or null. The host keeps it in the local draft. */
  pending(edit: Edit | null): void;
  /** Live editors with a queue of their own: all that is not saved, or null. The host keeps it in the local draft. */
  keep(work: Work | null): void;
  /** Reports the person's selection whenever it changes, or null. An address has at most 2,048 bytes. */
  selected(selection: Selection | null): void;
  /** Asks the engine about the latest durable version, or an earlier one. */
  query(question: { query: Operation; version?: number }): { version: number; result: unknown };
  /** Saves now, as Ctrl+S asks. */
  save(): void;
  readBlob(hash: string): ArrayBuffer;
  /** Stores a picture or other part, and returns its hash. */
  addBlob(content: ArrayBuffer): string;
  /** Live editors: returns the hash at once, even offline. The host stores the blob ahead of the first edit that names it. */
  holdBlob(content: ArrayBuffer): string;
  /** Returns the native bytes of a version. */
  readNative(version: number): string;
  /** Offers to make a new document of native bytes, and returns whether the person had it made. */
  offerCopy(native: string): boolean;
  /** Prints an HTML document. It runs no script, and loads nothing but data: pictures. */
  print(html: string): void;
  /** Offers to open an http, https or mailto address. */
  openLink(address: string): void;
}

/** The caller's side of some calls. */
export type Remote<Calls> = {
  [Name in keyof Calls]-?: NonNullable<Calls[Name]> extends (...input: infer Input) => infer Result
    ? (...input: Input) => Promise<Result>
    : never;
};

/** The answering side of some calls. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: NonNullable<Calls[Name]> extends (...input: infer Input) => infer Result
    ? (...input: Input) => Result | Promise<Result>
    : never;
};
