// A real server from dist/ for each worker, and a workspace of its own for each test.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export { expect };
export const root = join(import.meta.dirname, "../..");
export const password = "a long password";

export class Server {
  data = mkdtempSync(join(tmpdir(), "crafthost-e2e-"));
  address = "127.0.0.1:0";
  packages = ["--packages", join(root, "dist")];

  constructor(...flags) {
    this.flags = flags;
    // Compiling the applications takes most of a start.
    const compiled = join(root, "dist/test-cache");
    mkdirSync(compiled, { recursive: true, mode: 0o700 });
    symlinkSync(compiled, join(this.data, "compiled"));
  }

  async start() {
    const flags = ["--data", this.data, "--listen", this.address, ...this.packages, "--json", ...this.flags];
    this.process = spawn(join(root, "dist/crafthost"), ["serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
    const failed = once(this.process, "exit").then(() => ["{}"]);
    // The first run also prints the owner's link.
    Object.assign(this, JSON.parse((await Promise.race([once(this.process.stdout, "data"), failed]))[0]));
    // What it prints may be a proxy's URL.
    if (!this.address.endsWith(":0")) this.url = `http://${this.address}`;
    this.address = new URL(this.url).host;
    this.token = readFileSync(join(this.data, "admin-token"), "utf8").trim();
    await fetch(`${this.url}/healthz`);
    return this;
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.data, { recursive: true });
  }

  /** Runs the command line as the host's owner, and returns its JSON. */
  run(...args) {
    return JSON.parse(execFileSync(join(root, "dist/crafthost"), [...args, "--data", this.data, "--json"], { encoding: "utf8" }));
  }

  /** Sends a request such as "POST /pages", which must succeed. A string or buffer goes as it is. */
  async api(token, request, body) {
    const [method, path] = request.split(" ");
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, Connection: "close" },
      body: raw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.ok, `${request}: ${text}`).toBe(true);
    return text ? JSON.parse(text) : undefined;
  }
}

/** Someone with a browser profile of their own, signed in, and an API token for setting things up. */
class Person {
  /** Console errors that the test has provoked on purpose. */
  expectedErrors = [];
  errors = [];

  api(request, body) {
    return this.server.api(this.token, request, body);
  }

  /** Creates a document, blank or from a file's name and content, and returns its id. */
  async create(slug, application, fileName = "", content = "") {
    return (await this.api(`POST /documents?slug=${slug}&applicationId=${application}&fileName=${fileName}`, content)).id;
  }

  grant(slug, other, level) {
    return this.api(`PUT /pages/${slug}/grants`, { subject_type: "user", subject: other.email, level });
  }

  async export(slug, fileName) {
    const file = await this.api(`GET /pages/${slug}/craft/export?fileName=${fileName}`);
    return Buffer.from(file.bytes ?? "", "base64").toString();
  }

  /** Opens a path in a new tab. */
  async visit(path) {
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on(
      "console",
      (message) => message.type() === "error" && this.errors.push(`${message.text()} ${message.location().url}`),
    );
    await page.goto(this.server.url + path);
    return page;
  }

  /** Opens a document, and waits until its editor shows. `editor` is the frame, and `status` says whether all is saved. */
  async open(id) {
    const page = await this.visit(`/artifacts/${id}`);
    await expect(page.locator("iframe.editor")).toBeVisible();
    return { page, editor: page.frameLocator("iframe.editor"), status: page.locator("#save-status") };
  }
}

let workspaces = 0;

export const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
    async ({}, use) => {
      const server = await new Server().start();
      await use(server);
      await server.remove();
    },
    { scope: "worker", timeout: 240_000 },
  ],

  /** `join(name, role)` adds a signed-in person to the test's workspace. An unexpected console error fails the test. */
  join: async ({ server, browser }, use) => {
    const own = `test-${++workspaces}`;
    await server.api(server.token, "POST /workspaces", { slug: own });
    const people = [];
    await use(async (name, role = "member", { workspace = own, host = server, ...contextOptions } = {}) => {
      const person = Object.assign(new Person(), { server: host, name, email: `${name.toLowerCase()}-${own}@example.com` });
      const admin = (request, body) => host.api(host.token, `${request}?workspace_id=${workspace}`, body);
      Object.assign(person, await admin("POST /users", { email: person.email, name, role, token: true }));
      const code = new URL((await admin(`POST /users/${person.id}/reset`)).link).searchParams.get("code");
      person.context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...contextOptions });
      const redeem = () => person.context.request.post(`${host.url}/api/v1/auth/redeem`, { data: { code, password } });
      await expect.poll(async () => (await redeem()).status()).toBe(200);
      people.push(person);
      return person;
    });
    for (const person of people) {
      await person.context.close();
      const unexpected = person.errors.filter((error) => !person.expectedErrors.some((pattern) => pattern.test(error)));
      expect(unexpected, `${person.name}'s console`).toEqual([]);
    }
  },
});

/** Checks a screen with axe-core in light and dark, and leaves its pictures in test-results/screens. */
export async function inspect(page, name) {
  mkdirSync(join(root, "test-results/screens"), { recursive: true });
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(root, `test-results/screens/${name}-${colorScheme}.png`), caret: "initial" });
    const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`),
      `${name} in ${colorScheme}`,
    ).toEqual([]);
  }
}
