/**
 * Unsaved work, encrypted in this browser. Each draft's key is wrapped by the server for one person and one page,
 * so a draft can be read only while that person is signed in and still reaches the page.
 */
import { api, refused } from "./api.js";
import { fromBase64, toBase64 } from "./bytes.js";

/** @typedef {{ iv: Uint8Array<ArrayBuffer>, sealed: ArrayBuffer }} Sealed */
/** @typedef {Sealed & { id: string, envelope: string, at: number, blobs?: Map<string, Sealed> }} Row */
/** @typedef {{ id: string, at: number, content: any, blobs: Map<string, ArrayBuffer> }} Draft */

const STORE = "drafts";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** Runs one request in a transaction, and resolves once that is on disk. @template T @param {(store: IDBObjectStore) => IDBRequest<T>} ask @returns {Promise<T>} */
async function transact(ask) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("crafthost", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(STORE, "readwrite", { durability: "strict" });
  const request = ask(transaction.objectStore(STORE));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** A draft's id starts with its person and page. @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {CryptoKey} key @param {BufferSource} content @returns {Promise<Sealed>} */
async function encrypt(key, content) {
  const iv = crypto.getRandomValues(new Uint8Array(12));
  return { iv, sealed: await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, content) };
}

/** @param {CryptoKey} key @param {Sealed} part */
const decrypt = (key, { iv, sealed }) => crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, sealed);

/** @param {string} userId */
export const countDrafts = (userId) => transact((store) => store.count(startingWith(`${userId}/`)));

const signOuts = new BroadcastChannel("sign-out");

/** Erases a person's drafts at their sign-out, and has their other tabs stop writing any. @param {string} userId */
export async function eraseDrafts(userId) {
  signOuts.postMessage(userId);
  await transact((store) => store.delete(startingWith(`${userId}/`)));
}

/** One person's drafts of one page. This tab writes one of them. */
export class Drafts {
  /** @type {Promise<unknown>} */
  #writing = Promise.resolve();
  /** @type {{ key: CryptoKey, envelope: string } | undefined} */
  #seal;
  #id = "";
  /** @type {() => unknown} */
  #unlock = () => {};
  /** What the next write will store. @type {unknown} */
  #latest;
  #erased = false;
  /** Blobs that the server may lack. Those that the content names are stored with it. @type {Map<string, ArrayBuffer>} */
  blobs = new Map();
  /** @type {Map<string, Sealed>} */
  #sealedBlobs = new Map();

  /** @param {string} userId @param {string} pageId */
  constructor(userId, pageId) {
    this.userId = userId;
    this.pageId = pageId;
    this.prefix = `${userId}/${pageId}/`;
  }

  /** @param {Record<string, string>} body */
  #ask(body) {
    return api(`POST /pages/@${this.pageId}/draft-key`, { body: { human: this.userId, ...body } });
  }

  /** Gets a key while the server can be reached, so that writing never needs it. @param {() => void} onSignOut @param {AbortSignal} signal */
  async prepare(onSignOut, signal) {
    const secret = crypto.getRandomValues(new Uint8Array(32));
    const { envelope } = await this.#ask({ operation: "wrap", key: toBase64(secret) });
    this.#seal = { envelope, key: await crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt"]) };
    await this.startAnother();
    signOuts.addEventListener("message", ({ data }) => data === this.userId && this.erase().finally(onSignOut), { signal });
  }

  /** Leaves what is stored as a draft to be offered, and goes on in a new one. */
  async startAnother() {
    await this.close();
    this.#id = this.prefix + crypto.randomUUID();
    // The lock tells other tabs that this draft is still being written, and ends with the tab.
    const [locked, released] = [Promise.withResolvers(), Promise.withResolvers()];
    const ended = navigator.locks.request(this.#id, () => {
      locked.resolve(undefined);
      return released.promise;
    });
    this.#unlock = () => {
      released.resolve(undefined);
      return ended;
    };
    await locked.promise;
  }

  async close() {
    await this.#writing;
    await this.#unlock();
  }

  /** Replaces this tab's draft, or with null deletes it. @param {unknown} content */
  keep(content) {
    const id = this.#id;
    this.#latest = content;
    return this.#inTurn(() => this.#write(id));
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#writing.then(work);
    this.#writing = done.catch(() => {});
    return done;
  }

  /** @param {string} id @param {string} [replaced] Another draft, which goes in the same transaction. */
  async #write(id, replaced) {
    // Typing can outrun the disk, so the first write in line stores the latest content for them all.
    const latest = this.#latest;
    this.#latest = undefined;
    if (latest === undefined && !replaced) return;
    const row = latest && (await this.#rowOf(id, JSON.stringify(latest)));
    await transact((store) => {
      if (replaced) store.delete(replaced);
      if (row) store.put(row);
      else if (latest !== undefined) store.delete(id);
      return store.count(id);
    });
  }

  /** @param {string} id @param {string} json @returns {Promise<Row | undefined>} */
  async #rowOf(id, json) {
    if (!this.#seal || this.#erased) return undefined;
    const { key, envelope } = this.#seal;
    /** @type {Map<string, Sealed>} */
    const blobs = new Map();
    for (const [hash, content] of this.blobs) {
      if (json.includes(hash)) blobs.set(hash, this.#sealedBlobs.get(hash) ?? (await encrypt(key, content)));
    }
    this.#sealedBlobs = blobs;
    return { id, envelope, at: Date.now(), blobs, ...(await encrypt(key, new TextEncoder().encode(json))) };
  }

  /**
   * Moves a draft that was left behind into this tab's, and reports whether it is gone. Another click or tab may be at it.
   * @param {Draft} draft @param {() => Promise<unknown>} take Adds its work to this tab's, and calls `keep` without waiting for it.
   */
  adopt({ id, blobs }, take) {
    return navigator.locks.request(id, { ifAvailable: true }, async (lock) => {
      if (!lock) return false;
      if ((await transact((store) => store.count(id))) === 0) return true;
      await this.#inTurn(async () => {
        for (const [hash, content] of blobs) this.blobs.set(hash, content);
        await take();
        await this.#write(this.#id, id).catch(() => this.discard(id));
      });
      return true;
    });
  }

  /** @param {string} id */
  discard(id) {
    return transact((store) => store.delete(id));
  }

  /** Returns the drafts that no tab is writing, oldest first. One that this server cannot unwrap stays sealed. @returns {Promise<Draft[]>} */
  async leftBehind() {
    const { held = [] } = await navigator.locks.query();
    /** @type {Row[]} */
    const rows = await transact((store) => store.getAll(startingWith(this.prefix)));
    const drafts = [];
    for (const row of rows.filter(({ id }) => !held.some((lock) => lock.name === id))) {
      const unwrapped = await this.#ask({ operation: "unwrap", envelope: row.envelope }).catch((error) =>
        refused(error, 400) ? null : Promise.reject(error),
      );
      if (!unwrapped) continue;
      const key = await crypto.subtle.importKey("raw", fromBase64(unwrapped.key), "AES-GCM", false, ["decrypt"]);
      const content = JSON.parse(new TextDecoder().decode(await decrypt(key, row)));
      const blobs = new Map();
      for (const [hash, blob] of row.blobs ?? []) blobs.set(hash, await decrypt(key, blob));
      drafts.push({ id: row.id, at: row.at, content, blobs });
    }
    return drafts.sort((a, b) => a.at - b.at);
  }

  async erase() {
    this.#erased = true;
    await this.#writing;
    await transact((store) => store.delete(startingWith(this.prefix)));
  }

  /** Erases the drafts if the server proves that the person has lost the page. No other refusal is proof. */
  async eraseIfRevoked() {
    if ((await transact((store) => store.count(startingWith(this.prefix)))) === 0) return;
    await this.#ask({ operation: "check" }).catch((error) => (refused(error, "draft_read_revoked") ? this.erase() : undefined));
  }
}
