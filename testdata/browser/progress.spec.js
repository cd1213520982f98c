import { test as base, expect, Server } from "./fixtures.js";
import { workbook } from "./sheet.js";

// Far more work than the budget below allows on any machine.
const ROWS = 60_000;
const slow = (row) => `=SUMPRODUCT(SIN($A$1:$A$${ROWS}*A${row}+$C$1))`;

const test = base.extend({
  hurried: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
    async ({}, use) => {
      const server = await new Server("--call-timeout", "1s", "--bulk-timeout", "3s").start();
      await use(server);
      await server.remove();
    },
    { scope: "worker", timeout: 240_000 },
  ],
});

const joinHurried = (join, host, name) => join(name, "member", { host, workspace: "" });

test("a slow edit shows its formulas while it runs, is sent once, and is refused by their names", async ({ join, hurried }) => {
  const ada = await joinHurried(join, hurried, "Ada");
  const rows = Array.from({ length: ROWS }, (_, row) => [row + 1, `=IF($C$1=0,0,${slow(row + 1).slice(1)})`]);
  const sheet = await workbook(ada, rows);
  const sent = [];
  sheet.page.on("request", (request) => request.url().includes("/craft/edits") && sent.push(request));
  await sheet.enter("C1", "1");
  await expect(sheet.status).toHaveText(/^Saving… \d+% recalculating .*B1:B60000/, { timeout: 60_000 });
  await expect(sheet.editor.getByText(/time limit of 3s while recalculating .*B1:B60000/)).toBeVisible({ timeout: 60_000 });
  expect(sent).toHaveLength(1);
});

test("a slow import shows its progress", async ({ join, hurried }) => {
  const page = await (await joinHurried(join, hurried, "Bob")).visit("/");
  const lines = Array.from({ length: ROWS }, (_, row) => `${row + 1},${slow(row + 1)}\n`);
  const choosing = page.waitForEvent("filechooser");
  await page
    .getByRole("button", { name: /^Import/ })
    .first()
    .click();
  await (await choosing).setFiles({ name: "slow.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("")) });
  await expect(page.locator(".kit-message")).toHaveText(/^Importing slow\.csv… \d+% recalculating/, { timeout: 60_000 });
  await expect(page.getByRole("dialog")).toContainText(/Not imported.*while recalculating/, { timeout: 60_000 });
});
