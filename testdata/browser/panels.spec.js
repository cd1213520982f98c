// Pages of panels, their public links, and the inbox.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join as pathOf } from "node:path";
import { expect, inspect, root, Server, test } from "./fixtures.js";
import { button, choose, dialog } from "./screens.js";

const panel = (page, name) => page.getByRole("article", { name, exact: true });
const sample = (name) => readFileSync(pathOf(root, "samples", name), "utf8");
const metric = (id, more) => ({
  id,
  schema: "metric.v1",
  owner: "crew/floor",
  producer: "script/count",
  sla_seconds: 3600,
  span: 4,
  ...more,
});
const push = (person, id, payload, query = "") => person.api(`PUT /pages/warehouse/panels/${id}/data${query}`, payload);

/** Ada is an admin, and Bob is in the crew "floor". The page is the sample, with more panels after its own. */
async function warehouse(join, more = () => []) {
  const [ada, bob] = [await join("Ada", "admin"), await join("Bob")];
  await ada.api("POST /crews", { slug: "floor", name: "Floor" });
  await ada.api("POST /crews", { slug: "finance", name: "Finance" });
  await ada.api(`PUT /crews/floor/members/${bob.id}`);
  const definition = await ada.api("POST /page-definitions/parse", { yaml: sample("warehouse.page.yaml") });
  const own = definition.panels.map((declared) => ({ ...declared, tab: "Today" }));
  await ada.api("POST /pages", { ...definition, panels: [...own, ...(await more(ada))] });
  for (const { id } of own) await push(ada, id, sample(`warehouse/${id}.json`));
  return { ada, bob };
}

test("a page updates live, goes stale by itself, and leaves a revoked reader's screen", async ({ join }) => {
  const { ada, bob } = await warehouse(join, () => [
    metric("pulse", { tab: "More", sla_seconds: 1 }),
    metric("scale", { tab: "More" }),
    metric("later", { tab: "More" }),
    metric("cash", { tab: "More", owner: "crew/finance", span: 12 }),
  ]);
  bob.expectedErrors.push(/404/);
  await push(ada, "cash", { value: 987654 });
  const page = await bob.visit("/artifacts/warehouse");
  await expect(panel(page, "Open orders")).toContainText("184");
  await expect(button(page, "Edit")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "budget" })).toHaveAttribute("href", /^\/artifacts\/budget\?/);
  await inspect(page, "panels");
  await page.setViewportSize({ width: 390, height: 1600 });
  await inspect(page, "panels-phone");
  await page.setViewportSize({ width: 1280, height: 800 });

  await push(ada, "lines", { items: [{ name: "<img src=x onerror=alert(1)>", state: "ok" }] });
  await expect(panel(page, "Packing lines")).toContainText("<img src=x onerror=alert(1)>");
  await push(ada, "pulse", { value: 7, sparkline: [3, 5, 7] });
  await page.getByRole("button", { name: "More ▲ Stale" }).click();
  await expect(panel(page, "pulse")).toContainText("Last data");
  await push(ada, "scale", { value: 1 }, "?state=failed");
  await expect(panel(page, "scale")).toContainText("reported a failure");
  await expect(panel(page, "later")).toContainText("crafthost page set warehouse/later");
  await expect(panel(page, "cash")).toHaveText("Only Finance can see this panel.");
  await expect(panel(page, "Open orders")).toBeHidden();
  await inspect(page, "panels-states");

  await page.emulateMedia({ media: "print" });
  await expect(panel(page, "Open orders").getByText(/^push:/)).toBeVisible();
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await page.screenshot({ path: pathOf(root, "test-results/screens/panels-print.png"), fullPage: true });
  await page.emulateMedia({ media: "screen" });

  await ada.api(`DELETE /crews/floor/members/${bob.id}`);
  await expect(page.getByRole("alert")).toContainText("no longer shared");
  await expect(page.getByRole("article")).toHaveCount(0);

  const inbox = await ada.visit("/inbox");
  await expect(inbox.getByRole("row").filter({ hasText: "warehouse / pulse" })).toContainText("is stale");
  await inspect(inbox, "inbox");
  await button(inbox, "Mark all as read").click();
  await expect(button(inbox, "Mark as read")).toHaveCount(0);
  expect(await ada.api("GET /inbox")).toEqual([]);
});

test("a page is written in YAML, and an earlier version comes back", async ({ join }) => {
  const { bob } = await warehouse(join);
  bob.expectedErrors.push(/400|409/);
  const page = await bob.visit("/artifacts");
  await choose(page, "New", "Page of panels");
  const text = page.getByLabel("Definition");
  const replace = async (old, by) => text.fill((await text.inputValue()).replace(old, by));
  await replace("span: 6", "spam: 6");
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toHaveText('Line 13: unknown field "spam".');
  expect(await text.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd))).toContain("spam: 6");
  await inspect(page, "panels-editor");
  await replace("spam", "span");
  await button(page, "Save").click();
  await expect(panel(page, "First panel")).toContainText("Waiting");

  await button(page, "Edit").click();
  await replace("First panel", "<b>Second</b>");
  await page.keyboard.press("Escape");
  await button(page, "Edit").click();
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "<b>Second</b>" })).toBeVisible();

  await bob.api("PATCH /pages/new-page", { name: "Renamed elsewhere" });
  await expect(page).toHaveTitle(/^Renamed elsewhere/);
  await choose(page, "More", "Versions");
  await inspect(page, "panels-versions");
  await button(page, "Restore version 1").click();
  await expect(page).toHaveTitle(/^New page/);
});

test("an action asks first, and runs its routine", async ({ join, server }) => {
  const deliveries = [];
  const receiver = createServer(async (request, response) => {
    deliveries.push(JSON.parse(Buffer.concat(await request.toArray())));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const inputs = [
    { name: "line", label: "Line", type: "select", options: ["A", "C"], required: true },
    { name: "wait", label: "Seconds to wait", type: "number", default: "30" },
  ];
  const actions = [
    {
      id: "restart",
      kind: "call",
      label: "Restart a line",
      style: "danger",
      routine: "restart",
      inputs,
      confirm: { title: "Restart it?", body: "Parcels will stop.", confirmLabel: "Restart" },
    },
    { id: "fold", kind: "toggle", label: "Fold", target: ["orders"] },
  ];
  const { bob } = await warehouse(join, async (ada) => {
    const [{ id }] = await ada.api("GET /workspaces");
    await server.api(server.token, `POST /routines?workspace_id=${id}`, {
      slug: "restart",
      url: `http://127.0.0.1:${receiver.address().port}`,
    });
    return [metric("belts", { actions })];
  });
  const page = await bob.visit("/artifacts/warehouse");
  await button(page, "Fold").click();
  await expect(panel(page, "Open orders")).toBeHidden();
  await button(page, "Restart a line").click();
  await page.getByLabel("Line", { exact: true }).selectOption("C");
  await inspect(page, "panels-action");
  expect(deliveries).toEqual([]);
  await button(page, "Restart").click();
  await expect.poll(() => deliveries.map((delivery) => delivery.inputs)).toEqual([{ line: "C", wait: 30 }]);
  await expect.poll(async () => (await bob.api("GET /pages/warehouse/runs"))[0].state).toBe("delivered");
  await choose(page, "More", "Runs");
  await expect(dialog(page)).toContainText("delivered");
  await inspect(page, "panels-runs");
  receiver.close();
});

test("a public link asks for its password, and shows only public panels", async ({ join, page: outsider }) => {
  const { ada } = await warehouse(join);
  const page = await ada.visit("/artifacts/warehouse");
  await button(page, "Share").click();
  await page.getByLabel(/^Password/).fill("open sesame");
  await button(page, "Make a link").click();
  const link = await page.getByRole("textbox", { name: "Public link" }).inputValue();
  await page.keyboard.press("Escape");
  await button(page, "Make a webhook").click();
  const webhook = await page.getByRole("textbox", { name: "Webhook" }).inputValue();
  await page.keyboard.press("Escape");
  await inspect(page, "panels-share");
  expect((await fetch(webhook, { method: "POST", body: '{"value": 321}' })).status).toBe(200);

  expect((await outsider.goto(link)).headers()["x-robots-tag"]).toContain("noindex");
  await outsider.getByLabel("Password").fill("wrong");
  await button(outsider, "Open").click();
  await expect(outsider.getByRole("alert")).toContainText("is wrong");
  await inspect(outsider, "public-password");
  await outsider.getByLabel("Password").fill("open sesame");
  await button(outsider, "Open").click();
  await expect(panel(outsider, "Open orders")).toContainText("321");
  await expect(outsider.getByRole("article")).toHaveCount(2);
  await expect(outsider.locator("body")).not.toContainText("script/");
  await inspect(outsider, "public");

  await button(page, "Revoke the link").click();
  await expect(button(page, "Revoke the link")).toHaveCount(0);
  await outsider.reload();
  await expect(outsider.getByRole("alert")).toContainText("revoked or expired");
});

test("an open page says when the server is gone, and catches up", async ({ join }) => {
  const host = await new Server("--samples", pathOf(root, "samples")).start();
  try {
    const ada = await join("Ada", "admin", { host, workspace: "main" });
    ada.expectedErrors.push(/ERR_/);
    const page = await ada.visit("/artifacts/warehouse");
    await expect(panel(page, "Open orders")).toContainText("184");
    await host.kill();
    await expect(page.getByText("may be out of date")).toBeVisible();
    await host.start();
    await push(ada, "orders", { value: 99 });
    await expect(panel(page, "Open orders")).toContainText("99");
    await expect(page.getByText("may be out of date")).toBeHidden();
  } finally {
    await host.remove();
  }
});

test("Save keeps a rename that came meanwhile, and asks before it replaces someone's panels", async ({ join }) => {
  const { ada } = await warehouse(join, () => [metric("extra", { title: "First" })]);
  ada.expectedErrors.push(/409/);
  const page = await ada.visit("/artifacts/warehouse");
  const retitle = async (from, to) => {
    await button(page, "Edit").click();
    const definition = page.getByLabel("Definition");
    await definition.fill((await definition.inputValue()).replace(`title: ${from}`, `title: ${to}`));
  };
  const current = () => ada.api("GET /pages/warehouse/definition");
  await retitle("First", "Second");
  await ada.api("PATCH /pages/warehouse", { name: "Depot" });
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const { name, panels } = await current();
  expect([name, panels.at(-1).title]).toEqual(["Depot", "Second"]);

  await retitle("Second", "Third");
  await ada.api("PATCH /pages/warehouse", { panels: [...panels, metric("theirs")] });
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("removes these panels and their data: theirs");
  await button(dialog(page), "Cancel").click();
  await expect(dialog(page).getByRole("alert")).toContainText("Nothing was saved");
  await button(page, "Save").click();
  await button(page, "Keep mine").click();
  await expect.poll(async () => (await current()).panels.at(-1).title).toBe("Third");
});

test("deleting a crew warns of its panels", async ({ join }) => {
  const { ada } = await warehouse(join, () => [metric("cash", { owner: "crew/finance" })]);
  const page = await ada.visit("/admin/people");
  await choose(page, "Actions for Finance", "Delete the crew");
  await expect(dialog(page).getByRole("listitem")).toHaveText(["warehouse/cash"]);
  await inspect(page, "delete-crew");
});

test("a public panel turns stale as its SLA ends, with no further read", async ({ join }) => {
  const { ada } = await warehouse(join, () => [metric("pulse", { title: "Pulse", public: true, sla_seconds: 600 })]);
  await push(ada, "pulse", { value: 1 });
  const { url } = await ada.api("POST /pages/warehouse/public", {});
  await ada.context.clock.install();
  const page = await ada.visit(url);
  await expect(panel(page, "Pulse")).toContainText("Fresh");
  await page.route("**/api/v1/public/**", () => {});
  await page.clock.fastForward(300_000);
  await expect(panel(page, "Pulse")).toContainText("Fresh");
  await page.clock.fastForward(300_000);
  await expect(panel(page, "Pulse")).toContainText("Stale");
});
