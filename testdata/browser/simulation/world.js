// Several people's tabs on a real host. Each tab runs the web app's real document screen, with its saving and drafts,
// and an editor's real code behind the real bridge. Only the browser, the link and time are simulated.
import { join } from "node:path";
import { build } from "esbuild";
import { password, root } from "../fixtures.js";
import { createWindow } from "./browser.js";
import { Clock, seeded } from "./clock.js";
import { Link } from "./link.js";

/** `make soak` asks for a long run, and for another seed. */
export const settings = { actions: Number(process.env.SIMULATION_ACTIONS) || undefined, seed: Number(process.env.SEED) || 1 };

const bundles = new Map();

/** Runs a module and all that it imports anew, with a window's globals, and returns its exports. */
async function evaluate(entry, window) {
  const options = {
    ...{ entryPoints: [entry], bundle: true, write: false, format: "iife", globalName: "exported", target: "node20" },
    loader: { ".css": "empty" },
    plugins: [{ name: "assets", setup: resolveAssets }],
  };
  if (!bundles.has(entry)) {
    const [{ text }] = (await build(options)).outputFiles;
    bundles.set(entry, new Function(...Object.keys(window), "window", `${text};return exported`));
  }
  return bundles.get(entry)(...Object.values(window), window);
}

function resolveAssets(bundler) {
  bundler.onResolve({ filter: /^\/assets\/bridge\// }, ({ path }) => ({ path: join(root, path.replace("/assets", "abi")) }));
}

let worlds = 0;

export class World {
  clock = new Clock();
  people = [];
  errors = [];

  static async create(server, seed) {
    const world = Object.assign(new World(), { server, random: seeded(seed), workspace: `simulation-${++worlds}` });
    await server.api(server.token, "POST /workspaces", { slug: world.workspace });
    return world;
  }

  /** Adds a signed-in member, with a browser profile and a link of their own. */
  async join(name) {
    const { server, workspace } = this;
    const admin = (request, body) => server.api(server.token, `${request}?workspace_id=${workspace}`, body);
    const email = `${name.toLowerCase()}-${workspace}@example.com`;
    const { id } = await admin("POST /users", { email, name, role: "member" });
    const code = new URL((await admin(`POST /users/${id}/reset`)).link).searchParams.get("code");
    const signedIn = await fetch(`${server.url}/api/v1/auth/redeem`, {
      method: "POST",
      body: JSON.stringify({ code, password }),
    });
    const person = new Person(this, { id, name, email, cookie: signedIn.headers.get("Set-Cookie").split(";")[0] });
    person.csrfToken = (await person.api("GET /auth/me")).csrf_token;
    this.people.push(person);
    return person;
  }

  /** Returns a world with the same accounts, in which all else starts afresh. The host limits how often people sign in. */
  reseeded(seed) {
    const world = Object.assign(new World(), { server: this.server, random: seeded(seed), workspace: this.workspace });
    for (const { id, name, email, cookie, csrfToken } of this.people) {
      world.people.push(new Person(world, { id, name, email, cookie, csrfToken }));
    }
    return world;
  }

  /** Creates a document that everyone may edit, and returns its id. */
  async create(slug, application, fileName = "", content = "") {
    const [owner, ...others] = this.people;
    const { id } = await owner.api(`POST /documents?slug=${slug}&applicationId=${application}&fileName=${fileName}`, content);
    for (const { email } of others)
      await owner.api(`PUT /pages/${slug}/grants`, { subject_type: "user", subject: email, level: "write" });
    return id;
  }

  /** Tells the open streams of a version. A tab's edits do so by themselves. */
  async announce(pageId, version) {
    for (const { link } of this.people) await link.announce(pageId, version);
  }

  /** Lets time pass, and throws what any tab has thrown. */
  async run(milliseconds) {
    await this.clock.run(milliseconds);
    if (this.errors.length > 0) throw this.errors[0];
  }

  /** Lets time pass until something holds, for ten simulated minutes at most. */
  async until(holds) {
    const limit = this.clock.now + 600_000;
    while (!holds()) {
      if (this.clock.now > limit) throw new Error(`it never came true: ${holds}`);
      await this.run(50);
    }
  }

  /** Mends every link, and waits until no tab is saving and each has heard of the others' edits. */
  async settle() {
    for (const { link } of this.people) Object.assign(link, { down: false, loss: 0 });
    const quiet = () => this.people.every(({ tabs }) => [...tabs].every(({ status }) => !/Saving|Offline/.test(status)));
    do {
      await this.until(quiet);
      await this.run(6000);
    } while (!quiet());
  }
}

class Person {
  tabs = new Set();
  /** The profile's stored drafts, and the locks that its tabs hold. */
  rows = new Map();
  locks = new Map();
  csrfToken = "";

  constructor(world, account) {
    Object.assign(this, account, { world, workspaceId: world.workspace });
    this.link = new Link(this, world.random.fork());
  }

  async send(address, { headers, ...request }) {
    const all = { ...headers, Accept: "application/json", Cookie: this.cookie, "X-CSRF-Token": this.csrfToken };
    const response = await fetch(address, { ...request, headers: all });
    return { status: response.status, text: await response.text() };
  }

  /** Sends a request past the link, which must succeed. A string or buffer goes as it is. */
  async api(request, body) {
    const [method, path] = request.split(" ");
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const { status, text } = await this.send(`${this.world.server.url}/api/v1${path}`, {
      method,
      body: raw ? body : JSON.stringify(body),
    });
    if (status >= 300) throw new Error(`${request}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** Opens a document in a new tab, whose frame runs the module `entry`. Time passes until the editor shows. */
  async open(pageId, entry) {
    const tab = new Tab(this, pageId);
    this.tabs.add(tab);
    await tab.load(entry);
    return tab;
  }
}

class Tab {
  closed = false;
  timers = 0;
  /** What the frame's module exports. A restart of the editor replaces it. */
  editor;

  constructor(person, pageId) {
    Object.assign(this, { person, pageId, clock: person.world.clock, random: person.world.random.fork() });
  }

  after = (milliseconds, act) => this.clock.after(milliseconds, () => this.closed || act());
  fail = (error) => this.person.world.errors.push(error);

  async load(entry) {
    const { person, pageId } = this;
    const fetch = (address, request) => person.link.fetch(this, address, request);
    this.window = { ...createWindow(this, `${person.world.server.url}/artifacts/${pageId}`), fetch };
    const { document } = this.window;
    const createElement = document.createElement.bind(document);
    document.createElement = (tag) => {
      const element = createElement(tag);
      if (tag === "iframe") this.after(0, () => this.clock.during(this.#loadFrame(element, entry)).catch(this.fail));
      return element;
    };
    const { show } = await evaluate(join(import.meta.dirname, "page.js"), this.window);
    this.screen = show(person, { id: pageId, name: "Simulated" });
    await person.world.until(() => document.querySelector("iframe:not(.opening)"));
  }

  async #loadFrame(frame, entry) {
    const parent = {};
    const window = { ...createWindow(this, new URL(frame.getAttribute("src"), this.window.location)), parent };
    this.frame = window;
    this.editor = await evaluate(entry, window);
    frame.contentWindow = {
      focus() {},
      postMessage: (data, _, ports) => window.dispatch("message", { source: parent, data, ports }),
    };
    frame.dispatchEvent(new this.window.Event("load"));
  }

  get status() {
    return this.screen.notices.status.textContent;
  }

  /** The buttons with a label in the bars above the document. */
  buttons(label) {
    return [...this.screen.notices.bars.querySelectorAll("button")].filter(({ textContent }) => textContent === label);
  }

  /** A hand takes some milliseconds from the last key to closing a tab, in which the draft is written. */
  async close() {
    await this.person.world.run(20);
    this.window.dispatch("pagehide");
    this.closed = true;
    this.person.tabs.delete(this);
    for (const [name, holder] of this.person.locks) if (holder === this) this.person.locks.delete(name);
  }
}
