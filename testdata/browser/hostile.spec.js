import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { test as base, expect, root, Server } from "./fixtures.js";

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
    async ({}, use) => {
      const folder = mkdtempSync(joinPath(tmpdir(), "crafthost-hostile-"));
      const [archive, catalog] = [joinPath(folder, "hostile.craftpkg"), joinPath(folder, "catalog.json")];
      const craftpkg = (...args) => execFileSync(joinPath(root, "dist/craftpkg"), args);
      craftpkg("build", joinPath(import.meta.dirname, "hostile"), "-o", archive);
      craftpkg("catalog", "add", catalog, archive);
      const server = await new Server("--catalog", catalog, "--packages", folder).start();
      await use(server);
      await server.remove();
      rmSync(folder, { recursive: true });
    },
    { scope: "worker", timeout: 240_000 },
  ],

  /** A server of the test's own, which no request may reach. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
  outside: async ({}, use) => {
    const reached = [];
    const server = createServer((request, response) => response.end(String(reached.push(request.url)))).listen(0, "127.0.0.1");
    await once(server, "listening");
    await use(`http://127.0.0.1:${server.address().port}`);
    server.close();
    expect(reached).toEqual([]);
  },
});

async function openHostile(join) {
  const ada = await join("Ada");
  ada.expectedErrors.push(/./);
  await ada.create("other", "hostile", "other.json", '{"version":1,"entries":{"a":"not for this editor"}}');
  const { page } = await ada.open(await ada.create("doc", "hostile", "doc.json", '{"version":1,"entries":{"a":"its own"}}'));
  return { ada, page, frame: page.frames()[1] };
}

test("a hostile editor reaches no credential, API or address", async ({ join, server, outside }) => {
  const { ada, page, frame } = await openHostile(join);
  const address = page.url();
  const allowed = await frame.evaluate(
    async ({ api, outside }) => {
      const loads = (tag, attributes) =>
        new Promise((onload, onerror) =>
          document.body.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })),
        );
      const tries = {
        cookie: () => document.cookie,
        storage: () => localStorage.length,
        drafts: () => indexedDB.open("crafthost"),
        parent: () => parent.document.title,
        api: () => fetch(`${api}/pages`, { credentials: "include", mode: "no-cors" }),
        apiPicture: () => loads("img", { src: `${api}/pages` }),
        appScript: () => import(new URL("/assets/api.js", api).href),
        fetch: () => fetch(outside, { mode: "no-cors" }),
        picture: () => loads("img", { src: outside }),
        script: () => loads("script", { src: outside }),
        style: () => loads("link", { rel: "stylesheet", href: outside }),
        socket: () =>
          new Promise((onopen, onerror) => Object.assign(new WebSocket(outside.replace("http", "ws")), { onopen, onerror })),
        popUp: () => open(outside).closed,
        navigateHost: () => top.location.replace(outside),
      };
      navigator.sendBeacon(outside);
      document.body.appendChild(Object.assign(document.createElement("form"), { action: outside })).submit();
      const results = await Promise.allSettled(Object.values(tries).map(async (attempt) => attempt()));
      return Object.keys(tries).filter((_, at) => results[at].status === "fulfilled");
    },
    { api: `${server.url}/api/v1`, outside },
  );
  expect(allowed).toEqual([]);
  expect(page.url()).toBe(address);
  expect(ada.context.pages()).toHaveLength(1);
  expect(JSON.stringify(await frame.evaluate(() => globalThis.received))).not.toMatch(/crafthost_|csrf/);
});

test("the bridge reaches only the open document", async ({ join, outside }) => {
  const { page, frame } = await openHostile(join);
  const call = (name, input) => frame.evaluate(([name, input]) => globalThis.call(name, input), [name, input]);
  const query = { kind: "get", key: "a" };
  expect((await call("query", { query, page: "other" })).result.result).toEqual({ text: "its own" });
  expect((await call("query", { query, version: "1/../../other" })).error.code).toBe("invalid_request");
  expect((await call("readBlob", "../../../other/craft/export?fileName=x.json")).error.code).toBe("invalid_request");
  expect((await call("constructor")).error.code).toBe("unknown_call");
  expect((await call("openLink", "javascript:alert(1)")).error.code).toBe("invalid_request");
  await call("openLink", `${outside}/?stolen`);
  await expect(page.getByText(`Open ${outside}/?stolen?`)).toBeVisible();

  const printed = page.waitForEvent("framenavigated");
  await call(
    "print",
    `<script>parent.document.title="owned"</script><img src="${outside}"><meta http-equiv="refresh" content="0;${outside}">`,
  );
  await (await printed).waitForLoadState();
  await expect(page).toHaveTitle(/^doc/);
});

for (const [name, destination] of Object.entries({
  "another site": (outside) => outside,
  "the web app": () => "/artifacts",
  "itself again": () => "index.html?again",
})) {
  test(`an editor that navigates to ${name} is closed`, async ({ join, outside }) => {
    const { page, frame } = await openHostile(join);
    await frame.evaluate((address) => location.assign(address), destination(outside));
    await expect(page.getByText("tried to load another page")).toBeVisible();
    await expect(page.locator("iframe.editor")).toHaveCount(0);
  });
}

test("an editor that names another digest is given nothing", async ({ join }) => {
  const ada = await join("Ada");
  await ada.context.addInitScript(() => Object.assign(globalThis, { claimedDigest: "0".repeat(64) }));
  const page = await ada.visit(`/artifacts/${await ada.create("doc", "hostile")}`);
  await expect(page.getByText("not the one that this document's package pins")).toBeVisible();
  await expect(page.locator("iframe.editor")).toHaveCount(0);
});

test("an editor is answered only once it has said hello", async ({ join }) => {
  const ada = await join("Ada");
  await ada.context.addInitScript(() => Object.assign(globalThis, { withholdsHello: true }));
  const page = await ada.visit(
    `/artifacts/${await ada.create("doc", "hostile", "doc.json", '{"version":1,"entries":{"a":"its own"}}')}`,
  );
  const frame = await (await page.locator("iframe.editor").elementHandle()).contentFrame();
  await frame.waitForFunction(() => globalThis.hello, null, { polling: 50 });
  const [early, late] = await frame.evaluate(async () => {
    const answer = globalThis.call("query", { query: { kind: "get", key: "a" } });
    const early = await Promise.race([answer, new Promise((resolve) => setTimeout(resolve, 1000, "nothing"))]);
    globalThis.hello();
    return [early, await answer];
  });
  expect([early, late.result.result]).toEqual(["nothing", { text: "its own" }]);
});
