// Today's release, started on a data folder that the first release made.
import { cpSync, readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { expect, inspect, root, Server, test } from "./fixtures.js";

const formats = joinPath(root, "testdata/formats");
const tokens = JSON.parse(readFileSync(joinPath(formats, "schema-8-tokens.json"), "utf8"));

/** @type {Server} */
let host;

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  test.setTimeout(240_000);
  host = new Server();
  // It must find the packages that came with it by itself.
  host.packages = [];
  cpSync(joinPath(formats, "schema-8"), host.data, { recursive: true });
  await host.start();
  const reasons = () => host.run("doc", "pending", "list").documents.map(({ slug, reason }) => `${slug} ${reason}`);
  // An upgrade would void the open proposals on the last two.
  await expect.poll(reasons, { timeout: 120_000 }).toEqual(["dates differs", "letter in_use", "plan in_use"]);
});

test.afterAll(() => host.remove());

const text = (file) => Buffer.from(file.bytes, "base64").toString();

test("documents in which nothing differs move by themselves, and keep every version", async () => {
  for (const slug of ["budget", "memo"]) {
    expect(host.run("doc", "history", slug).versions[0]).toMatchObject({ kind: "upgrade", actorLabel: "Crafthost" });
    expect(host.run("doc", "verify", slug).ok).toBe(true);
  }
  expect(host.run("doc", "view", "budget", "--version", "2").html).toContain("a private remark");
  expect(host.run("doc", "view", "memo").html).toContain("thirty");
});

test("earlier grants and shares leak nothing", async () => {
  const oldest = {};
  for (const name of ["first", "later", "joiner"])
    oldest[name] = (await host.api(tokens[name], "GET /pages/budget/craft/history")).versions.at(-1).version;
  expect(oldest).toEqual({ first: "1", later: "4", joiner: "4" });
  const shared = text(await host.api(tokens.reader, "GET /pages/budget/craft/preview"));
  expect(shared).toContain("Rent");
  expect(shared).not.toMatch(/salar/i);
});

test("an earlier version opens in the released editor, which does not know the bridge's newer calls", async ({ join }) => {
  const admin = await join("Eve", "admin", { host, workspace: "main" });
  const { id } = await admin.api("GET /pages/budget");
  const page = await admin.visit(`/artifacts/${id}?version=2#at=B2`);
  await expect(page.frameLocator("iframe.editor").getByRole("grid")).toContainText("Rent");
  await expect(page.getByText("This editor cannot go to a part.")).toBeVisible();
  const { editorURL } = await admin.api("GET /pages/budget/craft/status");
  await expect(page.locator("iframe.editor")).not.toHaveAttribute("src", editorURL);
});

test("a document that would differ waits, with its differences, for one click", async ({ join }) => {
  const admin = await join("Ada", "admin", { host, workspace: "main" });
  const { pageId } = host.run("doc", "pending", "show", "dates");
  const { page } = await admin.open(pageId);
  await expect(page.locator(".notice")).toContainText("was 45823, and is now 46188");
  await inspect(page, "upgrade-offer");
  // Another editor needs another page.
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Upgrade", exact: true }).click()]);
  expect(host.run("doc", "view", "dates").html).toContain("2026-06-15");
  await expect(page.locator("iframe.editor")).toBeVisible();
  await expect(page.locator(".notice")).toHaveCount(0);

  host.run("doc", "restore", "dates", "2");
  const list = await admin.visit("/admin/upgrades");
  const dates = list.getByRole("region", { name: "dates" });
  await expect(dates).toContainText("restored a version");
  await inspect(list, "admin-upgrades");
  await dates.getByRole("button", { name: /^Upgrade to Sheet/ }).click();
  await expect(dates).toHaveCount(0);
});
