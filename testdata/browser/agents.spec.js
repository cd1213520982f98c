// A scripted client on the official TypeScript SDK, and what a person sees of it.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { test as base, expect, inspect, root } from "./fixtures.js";

const transports = {
  stdio: (url, token) =>
    new StdioClientTransport({
      command: join(root, "dist/crafthost"),
      args: ["mcp"],
      env: { CRAFTHOST_SERVER: url, CRAFTHOST_TOKEN: token },
    }),
  http: (url, token) =>
    new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }),
};

const test = base.extend({
  /** `connect(token)` returns a function that calls a tool, and fails unless the outcome is the expected one. */
  connect: async ({ server }, use) => {
    const clients = [];
    await use(async (token, transport = "http") => {
      const client = new Client({ name: "script", version: "1" });
      await client.connect(transports[transport](server.url, token));
      clients.push(client);
      const { tools } = await client.listTools();
      const call = async (name, input = {}, refusal = undefined) => {
        const result = JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
        expect(result.error, `${name}: ${result.message}`).toBe(refusal);
        return result;
      };
      return Object.assign(call, { tools });
    });
    for (const client of clients) await client.close();
  },

  ada: async ({ join }, use) => {
    const ada = await join("Ada", "admin");
    await ada.api("POST /agents", { slug: "scribe", name: "Scribe" });
    await ada.api("POST /agents/enable");
    await use(ada);
  },
});

const LETTER = "# Offer\n\nThe rent is 900 a month.\n";
const BUDGET = "rent,900\nfood,300\ntotal,=B1+B2\n";
const startTask = async (person, slug, consent = { whole_document: true }) =>
  (await person.api(`POST /pages/${slug}/craft/tasks`, { agent: "scribe", instruction: "The rent is now 950.", ...consent }))
    .token;
const setCell = (cell, input) => ({ kind: "cell.set", sheet: "Sheet1", cell, input });
const raiseRent = { kind: "text.replaceAll", find: "900", replace: "950" };

for (const transport of Object.keys(transports)) {
  test(`a Word task over ${transport}`, async ({ ada, connect }) => {
    await ada.create("letter", "word", "letter.md", LETTER);
    const call = await connect(await startTask(ada, "letter"), transport);
    expect(JSON.stringify(call.tools.find(({ name }) => name === "craft_apply").inputSchema)).toContain(raiseRent.kind);
    const read = await call("craft_read");
    expect(read.instruction).toBe("The rent is now 950.");
    expect(JSON.stringify(read.result)).toContain("Offer");
    const { generation } = await call("craft_acquire");
    await call("craft_renew", { generation });
    const change = { request_id: "raise", generation, base_version: read.version, commands: [raiseRent] };
    expect(await call("craft_apply", change)).toMatchObject({ version: "2" });
    expect(await call("craft_apply", change)).toMatchObject({ version: "2" });
    await call("craft_release", { generation });
    expect(await ada.export("letter", "letter.md")).toBe(LETTER.replace("900", "950"));

    await ada.api("POST /pages/letter/craft/tasks/cancel", {});
    if (transport === "http") await expect(call("craft_read")).rejects.toThrow("unauthenticated");
    else expect((await call("craft_read", {}, "unauthenticated")).next).toContain("Stop.");
  });

  test(`a Sheet task over ${transport}`, async ({ ada, connect }) => {
    await ada.create("budget", "sheet", "budget.csv", BUDGET);
    const call = await connect(await startTask(ada, "budget", { targets: ["Sheet1!B1"] }), transport);
    const { rev } = await call("workbook_read");
    const request = (mutation_id, command) => ({ request: { mutation_id, base_rev: rev, command } });
    await call("workbook_apply", request("stray", setCell("B2", "0")), "effect_out_of_mandate");
    await call("workbook_apply", request("raise", setCell("B1", "950")));
    expect((await call("workbook_status", { mutation_id: "raise" })).receipt.rev).toBe(2);
    expect((await call("workbook_commits", { since: rev })).commits).toMatchObject([{ own: true }]);
    expect(await ada.export("budget", "budget.csv")).toContain("total,1250");
  });
}

test("a person starts a task, reviews its proposal and accepts it", async ({ ada, connect }) => {
  const { page, editor, status } = await ada.open(await ada.create("letter", "word", "letter.md", LETTER));
  await expect(editor.getByRole("textbox", { name: "Document" })).toHaveAttribute("aria-readonly", "false");
  await page.getByRole("button", { name: "Agent" }).click();
  await page.getByLabel("Instruction").fill("Raise the rent.");
  await page.getByLabel("It may change the whole document").check();
  await inspect(page, "task");
  await page.getByRole("button", { name: "Start the task" }).click();
  const [token] = /crafthost_task_\w+/.exec(await page.getByRole("textbox", { name: "Connect a client" }).inputValue());
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");

  const call = await connect(token);
  const { version, instruction } = await call("craft_read");
  expect(instruction).toBe("Raise the rent.");
  expect(await call("craft_acquire", {}, "lease_held")).toMatchObject({ holder_kind: "human" });
  await call("craft_propose", {
    request_id: "raise",
    base_version: version,
    commands: [raiseRent],
    summary: "<b>950</b> from May",
  });
  await page.getByRole("button", { name: "Review" }).click();
  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes.locator("del")).toHaveText("900");
  await expect(changes.locator("ins")).toHaveText("950");
  await expect(page.getByText("<b>950</b> from May")).toBeVisible();
  await inspect(page, "proposal");
  await page.getByRole("button", { name: "Accept", exact: true }).click();
  await expect(editor.getByRole("textbox", { name: "Document" })).toContainText("The rent is 950");
  await expect(status).toHaveText(/Saved/);
  await expect(page.getByRole("button", { name: "Review" })).toHaveCount(0);
  await page.getByRole("button", { name: "History" }).click();
  await expect(page.getByRole("button", { name: /Version 2/ })).toContainText(/Scribe.*Ada|Ada.*Scribe/);
});

test("a person sees an agent hold a workbook, stops it, and rejects what it proposed", async ({ ada, connect }) => {
  const { page } = await ada.open(await ada.create("budget", "sheet", "budget.csv", BUDGET));
  const call = await connect(await startTask(ada, "budget"));
  await call("craft_propose", { request_id: "raise", base_version: "1", commands: [setCell("B1", "950")] });
  await call("craft_acquire");
  await expect(page.getByText("The agent Scribe is editing.")).toBeVisible();
  await page.getByRole("button", { name: "Stop the agent" }).click();
  await expect(page.getByText("The agent Scribe is editing.")).toHaveCount(0);
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("region", { name: "Changes" })).toContainText(/B1.*900.*950/s);
  await inspect(page, "proposal-cells");
  await page.getByRole("button", { name: "Reject" }).click();
  await expect(page.getByRole("button", { name: "Review" })).toHaveCount(0);
  expect(await ada.export("budget", "budget.csv")).toContain("rent,900");
});

test("a task's target is the selection", async ({ ada, connect }) => {
  const { page, editor } = await ada.open(await ada.create("budget", "sheet", "budget.csv", BUDGET));
  await editor.locator('[data-cell="B2"]').click();
  await expect(editor.getByLabel("Cell", { exact: true })).toHaveValue("B2");
  await page.getByRole("button", { name: "Agent" }).click();
  await page.getByLabel("It may change only what is selected: Sheet1!B2").check();
  await page.getByRole("button", { name: "Start the task" }).click();
  const [token] = /crafthost_task_\w+/.exec(await page.getByRole("textbox", { name: "Connect a client" }).inputValue());
  const call = await connect(token);
  const propose = (cell) => ({ request_id: cell, base_version: "1", commands: [setCell(cell, "350")] });
  await call("craft_propose", propose("B1"), "effect_out_of_mandate");
  await call("craft_propose", propose("B2"));
});

test("a task never gets another selection than the one that its form names", async ({ ada }) => {
  ada.expectedErrors.push(/4\d\d/);
  const { page, editor } = await ada.open(await ada.create("budget", "sheet", "budget.csv", BUDGET));
  await page.getByRole("button", { name: "Agent" }).click();
  await page.getByLabel("It may change only what is selected: Sheet1!A1").check();
  const commands = [
    { kind: "sheet.add", name: "Wages" },
    { kind: "sheet.delete", sheet: "Sheet1" },
  ];
  const moved = page.waitForRequest((request) => request.url().includes("presence") && request.postData().includes("Wages"));
  await ada.api("POST /pages/budget/craft/edits", { commands });
  await moved;
  await expect(editor.locator('[data-cell="A1"]')).toHaveText("");
  await page.getByRole("button", { name: "Start the task" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Sheet1");
  expect(await ada.api("GET /pages/budget/craft/tasks")).toEqual([]);
});

test("a proposal that goes stale under review says why, and is no longer offered", async ({ ada, connect }) => {
  ada.expectedErrors.push(/409/);
  const { page } = await ada.open(await ada.create("budget", "sheet", "budget.csv", BUDGET));
  const call = await connect(await startTask(ada, "budget"));
  await call("craft_propose", { request_id: "raise", base_version: "1", commands: [setCell("B1", "950")] });
  await page.getByRole("button", { name: "Review" }).click();
  const accept = page.getByRole("button", { name: "Accept", exact: true });
  await expect(accept).toBeVisible();
  await ada.api("POST /pages/budget/craft/edits", { commands: [{ kind: "rows.delete", sheet: "Sheet1", row: 1, count: 1 }] });
  await accept.click();
  await expect(page.getByRole("alert")).toContainText("its row was deleted");
  await expect(page.getByRole("button", { name: "Scribe stale" })).toBeVisible();
  await expect(accept).toHaveCount(0);
});

test("a proposal whose drawing has changed is reviewed again, and then shows in the open workbook", async ({ ada, connect }) => {
  ada.expectedErrors.push(/409/);
  const { page, editor } = await ada.open(await ada.create("budget", "sheet", "budget.csv", BUDGET));
  const call = await connect(await startTask(ada, "budget"));
  await call("craft_propose", { request_id: "raise", base_version: "1", commands: [setCell("B1", "950")] });
  await page.getByRole("button", { name: "Review" }).click();
  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes).toContainText(/B1.*900.*950/s);
  await ada.api("POST /pages/budget/craft/edits", { commands: [{ kind: "rows.insert", sheet: "Sheet1", row: 1, count: 1 }] });
  await page.getByRole("button", { name: "Accept", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("the document changed while you reviewed");
  await expect(changes).toContainText(/B2.*900.*950/s);
  await inspect(page, "proposal-again");
  expect(await ada.export("budget", "budget.csv")).toContain("rent,900");
  await page.getByRole("button", { name: "Accept", exact: true }).click();
  await expect(editor.locator('[data-cell="B2"]')).toHaveText("950");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("an admin turns agents on and registers one", async ({ join }) => {
  const ada = await join("Ada", "admin");
  const page = await ada.visit("/admin/agents");
  await page.getByRole("button", { name: "Turn on" }).click();
  await page.getByRole("button", { name: "Register" }).click();
  await page.getByLabel("Name").fill("Book keeper");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("cell", { name: "book-keeper" })).toBeVisible();
  await inspect(page, "admin-agents");
  await ada.create("letter", "word");
  await ada.api("POST /pages/letter/craft/tasks", { agent: "book-keeper", whole_document: true });
});
