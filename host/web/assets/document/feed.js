/** @import { Commit, Revision } from "../../../../abi/bridge/protocol.ts" */
/** @import { LiveSaver } from "./live.js" */
import { carry } from "/assets/bridge/carry.js";
import { refused } from "../api.js";

/** @typedef {(attemptId?: string) => Pick<Revision, "own" | "entries">} Recognize Says whose an attempt is. */

const PAGE = 200;

/** Tells a live editor of each version once and in order, whether it came in a receipt, on the stream or from the feed. */
export class Feed {
  /** The last version that the editor has been told of, or is next in line to be. */
  shown = 0;
  /** The newest version that is known to exist. */
  head = 0;
  /** Content may have moved at this version, and has not since. */
  lastMove = 0;
  /** @type {Promise<unknown>} */
  #telling = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #reading;

  /** @param {LiveSaver} saver @param {Recognize} recognize */
  constructor(saver, recognize) {
    this.saver = saver;
    this.recognize = recognize;
  }

  /** Runs work after the commits so far have been told, and ahead of later ones. @template T @param {() => Promise<T>} work */
  inTurn(work) {
    const done = this.#telling.then(work);
    this.#telling = done.catch(() => {});
    return done;
  }

  /** Tells of what is new among all the versions after `since`, unless there would be a gap. @param {number} since @param {any[]} entries */
  take(since, entries) {
    const fresh = entries.filter(({ version }) => Number(version) > this.shown);
    if (since <= this.shown && fresh.length > 0) this.#tell(commitOf(fresh, this.recognize));
  }

  /** Resolves once the editor has been told of a version. @param {number} version */
  async reach(version) {
    this.head = Math.max(this.head, version);
    while (this.shown < version) {
      this.#reading ??= this.#readOn().finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
    await this.#telling;
  }

  /** Returns what happened after one version, up to another. @param {number} since @param {number} last @param {Recognize} recognize */
  async between(since, last, recognize) {
    /** @type {any[]} */
    const entries = [];
    for (let reached = since; reached !== last; reached = Number(entries.at(-1).version)) {
      const { commits } = await this.#read(reached);
      const page = commits.filter(({ version }) => Number(version) <= last);
      if (!canFollow(page)) return wholeCommit(last);
      entries.push(...page);
    }
    return { ...commitOf(entries, recognize), version: last };
  }

  /** @param {number} since @returns {Promise<{ head: string | number, commits: any[] }>} */
  #read(since) {
    return this.saver
      .ask("GET craft/commits", { query: { since, limit: PAGE } })
      .catch((error) => (refused(error, 410) ? { head: error.body.head_rev, commits: [] } : Promise.reject(error)));
  }

  async #readOn() {
    const { saver, shown } = this;
    const { head, commits } = await this.#read(shown);
    const replacement = commits.findIndex(({ commands }) => !commands);
    // The edits ahead of a replacement are told by themselves, since one may be the editor's own.
    const edits = replacement < 0 ? commits : commits.slice(0, replacement);
    if (edits.length > 0) return this.take(shown, edits);
    const { enginePin } = await saver.ask("GET craft/status");
    const version = Number(commits[0]?.version ?? head);
    if (enginePin === saver.link.status.enginePin && version > shown) return this.#tell(wholeCommit(version));
    saver.link.reopen();
    throw new Error("the document is being opened again");
  }

  /** @param {Commit} commit */
  #tell(commit) {
    if (commit.version <= this.shown) return;
    this.shown = commit.version;
    if (commit.whole || commit.moves.length > 0) this.lastMove = commit.version;
    this.inTurn(() => this.saver.editor.committed(commit));
  }
}

/** An entry without commands replaced the whole document. @param {any[]} entries */
export const canFollow = (entries) => entries.length > 0 && entries.every(({ commands }) => commands);

/** @param {number} version @returns {Commit} */
const wholeCommit = (version) => ({ ...commitOf([], () => ({ own: false })), version, whole: true });

/** @param {any[]} entries Commits of the feed, or a receipt. @param {Recognize} recognize @returns {Commit} */
export function commitOf(entries, recognize) {
  /** @type {Commit} */
  const commit = { version: 0, revisions: [], moves: [], written: [], changed: [], whole: false };
  for (const { version, actorId, agentId, attemptId, commands, moves = [], written = [], changed = [] } of entries) {
    commit.version = Number(version);
    const revision = { version: commit.version, actorId: agentId ?? actorId, commands, moves, written, changed };
    commit.revisions.push({ ...revision, ...recognize(attemptId) });
    for (const move of moves) commit.moves.push(move);
    commit.written = followed(commit.written, moves, written);
    commit.changed = followed(commit.changed, moves, changed);
  }
  return commit;
}

/** A long absence would cost the square of its length, so past this many regions, only their scopes are listed. */
const MOST_CARRIED = 1000;

/** @param {Commit["written"]} earlier @param {Commit["moves"]} moves @param {Commit["written"]} later */
function followed(earlier, moves, later) {
  if (earlier.length <= MOST_CARRIED) return carry(earlier, moves).concat(later);
  const scopes = [...new Set(earlier.map(({ scope }) => scope))];
  const kept = scopes.length > MOST_CARRIED / 2 ? [""] : scopes;
  return carry(
    kept.map((scope) => ({ scope })),
    moves,
  ).concat(later);
}
