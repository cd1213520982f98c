// What the web app and an editor need of a browser, on simulated time.
import { parseHTML } from "linkedom";
import { elementGlobals } from "./elements.js";

// Every browser that we support has these, and Node 20 does not.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
};

/** Returns the globals of one window of a tab. */
export function createWindow(tab, address) {
  const { document, Node, Element, HTMLElement, Event } = parseHTML("<html><head></head><body></body></html>");
  const events = new EventTarget();
  const cancels = new Map();
  const start = (act, milliseconds, repeats) => {
    const id = ++tab.timers;
    const fire = () => {
      if (repeats) cancels.set(id, tab.after(milliseconds, fire));
      else cancels.delete(id);
      act();
    };
    cancels.set(id, tab.after(milliseconds, fire));
    return id;
  };
  const cancel = (id) => {
    cancels.get(id)?.();
    cancels.delete(id);
  };
  const frames = [];
  let painted = 0;
  const paint = () => {
    if (frames.length > 0) painted++;
    for (const act of frames.splice(0)) act();
    return painted;
  };
  const now = () => tab.clock.now;
  const began = Date.now();
  return {
    ...{ document, Node, Element, HTMLElement, Event },
    ...elementGlobals(document),
    location: new URL(address),
    isSecureContext: true,
    addEventListener: events.addEventListener.bind(events),
    dispatch: (type, fields) => events.dispatchEvent(Object.assign(new globalThis.Event(type), fields)),
    setTimeout: (act, milliseconds) => start(act, milliseconds, false),
    setInterval: (act, milliseconds) => start(act, milliseconds, true),
    requestAnimationFrame: (act) => frames.push(act) === 1 && start(paint, 16, false),
    /** Draws the frame that is due at once, and returns how many there have been. */
    paint,
    ...{ clearTimeout: cancel, clearInterval: cancel },
    performance: { now, getEntriesByType: () => [{ nextHopProtocol: "h2" }] },
    Date: class extends Date {
      static now = () => began + Math.floor(now());
    },
    Math: Object.create(Math, { random: { value: tab.random } }),
    crypto: cryptoOf(tab),
    navigator: { userAgent: "", platform: "", language: "en-US", locks: locksOf(tab) },
    indexedDB: databaseOf(tab),
    IDBKeyRange: { bound: (first, last) => ({ first, last }) },
    AbortSignal: { any: anySignal },
    BroadcastChannel: EventTarget,
    MessageChannel: function MessageChannel() {
      return portsOf(tab);
    },
  };
}

/** Node keeps its own combined signals for ever, and with them every tab of a long run. */
function anySignal(signals) {
  const combined = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) combined.abort(signal.reason);
    else signal.addEventListener("abort", () => combined.abort(signal.reason));
  }
  return combined.signal;
}

function cryptoOf({ clock }) {
  const subtle = {};
  for (const name of ["digest", "importKey", "encrypt", "decrypt"]) {
    subtle[name] = (...input) => clock.during(crypto.subtle[name](...input));
  }
  return { subtle, randomUUID: () => crypto.randomUUID(), getRandomValues: (bytes) => crypto.getRandomValues(bytes) };
}

function portsOf(tab) {
  const portTo = (other) => ({
    close() {},
    postMessage(message) {
      const data = structuredClone(message);
      tab.after(0, () => ports[other].onmessage?.({ data }));
    },
  });
  const ports = { port1: portTo("port2"), port2: portTo("port1") };
  return ports;
}

/** The web app never waits for a lock. */
function locksOf(tab) {
  const { locks } = tab.person;
  return {
    query: async () => ({ held: [...locks.keys()].map((name) => ({ name })) }),
    async request(name, ...rest) {
      const work = rest.at(-1);
      if (locks.has(name)) return work(null);
      locks.set(name, tab);
      try {
        return await work({ name });
      } finally {
        locks.delete(name);
      }
    },
  };
}

/** One object store, whose transactions take a millisecond and are lost if the tab closes first. */
function databaseOf(tab) {
  const { rows } = tab.person;
  const keysIn = (range) => [...rows.keys()].filter((key) => key === range || (range.first <= key && key <= range.last));
  const transaction = () => {
    const steps = [];
    const queued = (step) => (input) => {
      const request = {};
      steps.push(() => Object.assign(request, { result: step(input) }));
      return request;
    };
    const store = {
      put: queued((row) => rows.set(row.id, row)),
      delete: queued((range) => keysIn(range).map((key) => rows.delete(key))),
      count: queued((range) => keysIn(range).length),
      getAll: queued((range) => keysIn(range).map((key) => rows.get(key))),
    };
    const finish = () => {
      for (const step of steps) step();
      open.oncomplete();
    };
    const open = { objectStore: () => store, commit: () => tab.after(1, finish) };
    return open;
  };
  return {
    open() {
      const opening = { result: { transaction } };
      tab.after(0, () => opening.onsuccess());
      return opening;
    },
  };
}
