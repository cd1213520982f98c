// What passes between the host's page and a live editor. The tests listen and speak on the port of Sheet's frame.
import { expect, test } from "./fixtures.js";
import { button } from "./screens.js";
import { run, share, workbook } from "./sheet.js";

function tapPort() {
  globalThis.received = [];
  addEventListener("message", ({ ports: [port] }) => {
    port?.addEventListener("message", ({ data }) => globalThis.received.push(data));
    globalThis.send = (call, input) => port.postMessage({ id: "test", call, input });
  });
}

const frameOf = ({ page }) => page.frames()[1];
const inputsOf = (sheet, name) =>
  frameOf(sheet).evaluate((name) => globalThis.received.filter(({ call }) => call === name).map(({ input }) => input), name);
const revisionsOf = async (sheet) => (await inputsOf(sheet, "committed")).flatMap(({ revisions }) => revisions);
const setCell = (cell, input) => ({ kind: "cell.set", sheet: "Sheet1", cell, input });
const insertRow = { kind: "rows.insert", sheet: "Sheet1", row: 1, count: 1 };
const rebased = (sheet, baseVersion, ...commands) =>
  frameOf(sheet).evaluate((edit) => globalThis.send("edit", edit), { commands, baseVersion, rebase: true });

async function openTapped(join) {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409|ERR_/, /404.*attempts/);
  await ada.context.addInitScript(tapPort);
  return { ada, sheet: await workbook(ada, [["Rent"], ["Travel"]]) };
}

test("an editor is told its actor, the others, and each version in order", async ({ join }) => {
  const { ada, sheet } = await openTapped(join);
  const [{ actor }] = await inputsOf(sheet, "open");
  expect(actor).toMatchObject({ id: ada.id, kind: "human", rights: expect.arrayContaining(["write", "manage"]) });
  const bob = await join("Bob");
  await share(ada, sheet.id, bob);
  const peer = { actorId: bob.id, name: "Bob", selection: { address: "Sheet1!A1", version: 2 } };
  await expect.poll(async () => (await inputsOf(sheet, "presence")).at(-1)).toMatchObject([peer]);

  await sheet.page.route("**/craft/commits*", (route) => route.abort());
  await run(bob, setCell("B2", "40"));
  await run(bob, insertRow);
  await sheet.page.unrouteAll();
  await expect(sheet.cell("B3")).toHaveText("40");
  const [commit] = await inputsOf(sheet, "committed");
  expect(commit.revisions).toMatchObject([
    { version: 3, actorId: bob.id, own: false, commands: [setCell("B2", "40")], written: [{ box: [2, 2, 2, 2] }] },
    { version: 4, commands: [insertRow] },
  ]);
  expect(commit.moves).toContainEqual(expect.objectContaining({ to: expect.anything() }));
  expect(commit.written).toContainEqual({ scope: "Sheet1", box: [3, 2, 3, 2] });
});

test("a rebased edit follows its row, through a lost reply and through a draft", async ({ join }) => {
  const { ada, sheet } = await openTapped(join);
  await run(ada, insertRow);
  await sheet.page.route("**/craft/edits*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await rebased(sheet, 2, setCell("B2", "40"));
  await sheet.holds("A3:B3", [["Travel", "40"]]);
  expect(await revisionsOf(sheet)).toMatchObject([{ own: false }, { own: true, commands: [setCell("B3", "40")] }]);

  await sheet.page.route("**/craft/edits*", (route) => route.abort());
  await rebased(sheet, 4, setCell("C3", "paid"));
  await expect(sheet.status).toHaveText("Offline: not saved yet");
  await sheet.page.close();
  await run(ada, insertRow);
  const { page } = await ada.open(sheet.id);
  await button(page, "Restore").click();
  const row = async () => (await sheet.ask({ kind: "range.get", range: "A4:C4", show: "inputs" })).rows;
  await expect.poll(row).toEqual([["Travel", "40", "paid"]]);
});

test("a rebased edit follows the editor's own earlier move", async ({ join }) => {
  const { sheet } = await openTapped(join);
  await rebased(sheet, 2, insertRow);
  await rebased(sheet, 2, setCell("B2", "40"));
  await sheet.holds("A3:B3", [["Travel", "40"]]);
});

test("a rebased edit that clashes says why, and cannot be kept in another row", async ({ join }) => {
  const { ada, sheet } = await openTapped(join);
  await run(ada, setCell("B1", "900"));
  await rebased(sheet, 2, setCell("B1", "950"));
  await button(sheet.page, "Keep mine").click();
  await sheet.holds("A1:B1", [["Rent", "950"]]);

  await run(ada, { kind: "rows.delete", row: 1, count: 1 });
  await rebased(sheet, 4, setCell("B1", "1000"));
  await expect(button(sheet.page, "Take theirs")).toBeVisible();
  const [conflict] = (await inputsOf(sheet, "explain")).at(-1).conflicts;
  expect(conflict).toMatchObject({ command: 0, gone: true });
  await expect(sheet.page.locator(".notice")).toContainText(conflict.message, { ignoreCase: true });
  await expect(button(sheet.page, "Keep mine")).toHaveCount(0);
});
