// The host's page with the real editors: who holds a document, and that typing is never lost.
import { expect, inspect, password, test } from "./fixtures.js";
import { button } from "./screens.js";

const OFFLINE = /net::ERR_/;
const text = (editor) => editor.getByRole("textbox", { name: "Document" });
const cell = (editor, address) => editor.locator(`[role=gridcell][data-cell="${address}"]`);

async function write({ page, editor }, words) {
  await expect(text(editor)).toHaveAttribute("contenteditable", "true");
  await text(editor).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(words);
}

async function typeInto({ page, editor }, address, input) {
  await cell(editor, address).click();
  await page.keyboard.type(input);
}

const report = (person) => person.create("doc", "word", "report.txt", "Start.");
const budget = (person) => person.create("doc", "sheet", "budget.csv", "1,=A1*2\n");
const saved = (person, fileName) => expect.poll(() => person.export("doc", fileName), { timeout: 30_000 });

/** The rows of this browser's draft store, as another program on the machine would read them. */
const storedDrafts = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const rows = await done((await done(indexedDB.open("crafthost"))).transaction("drafts").objectStore("drafts").getAll());
    return rows.map((row) => JSON.stringify(row) + new TextDecoder().decode(row.sealed));
  });

const hasDraft = (page, count = 1) => expect.poll(() => storedDrafts(page), { timeout: 30_000 }).toHaveLength(count);

test("two people hand a Word document over", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await report(ada);
  await ada.grant("doc", bob, "write");
  const hers = await ada.open(id);
  const his = await bob.open(id);
  await expect(his.page.getByText("Ada is editing.")).toBeVisible();
  await expect(text(his.editor)).toHaveAttribute("contenteditable", "false");
  await write(hers, " One.");
  await expect(text(his.editor)).toContainText("Start. One.");

  await button(his.page, "Ask to edit").click();
  await expect(hers.page.getByText("Bob asks to edit.")).toBeVisible();
  await inspect(hers.page, "handoff");
  await write(hers, " Last words.");
  await button(hers.page, "Hand over").click();
  await write(his, " Two.");
  await expect(hers.page.getByText("Bob is editing.")).toBeVisible();
  await expect(text(hers.editor)).toContainText("Start. One. Last words. Two.");
  await expect(his.status).toHaveText("Saved");
  expect(await ada.export("doc", "x.txt")).toContain("Start. One. Last words. Two.");
});

test("two people edit a sheet live, and settle a conflict each way", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  bob.expectedErrors.push(/409/);
  const id = await budget(ada);
  await ada.grant("doc", bob, "write");
  const [hers, his] = [await ada.open(id), await bob.open(id)];
  await typeInto(hers, "A1", "21\n");
  await expect(cell(his.editor, "B1")).toHaveText("42");

  for (const [choice, theirs, mine, doubled] of [
    ["Keep mine", "3", "4", "8"],
    ["Take theirs", "5", "6", "10"],
  ]) {
    await typeInto(his, "A1", mine);
    await typeInto(hers, "A1", `${theirs}\n`);
    await expect(cell(his.editor, "B1")).toHaveText(String(2 * theirs));
    await his.page.keyboard.press("Enter");
    await expect(his.editor.getByText(`Yours: ${mine} Theirs: ${theirs}`)).toBeVisible();
    await expect(his.status).toHaveText("Not saved");
    await inspect(his.page, "conflict");
    await button(his.editor, choice).click();
    await expect(his.status).toHaveText("Saved");
    for (const { editor } of [hers, his]) await expect(cell(editor, "B1")).toHaveText(doubled);
  }
});

test("a revoked reader and a revoked editor lose the content at once", async ({ join }) => {
  const [ada, bob, carol] = [await join("Ada"), await join("Bob"), await join("Carol")];
  carol.expectedErrors.push(OFFLINE, /40[34]|410/);
  const id = await report(ada);
  await ada.api("PUT /pages/doc/craft/shared");
  await ada.grant("doc", bob, "read");
  await ada.grant("doc", carol, "write");
  const editing = await carol.open(id);
  await editing.page.route("**/craft/document/save*", (route) => route.abort());
  await write(editing, " Unsaved.");
  await hasDraft(editing.page);

  // With the page's timers stopped, only the server's own push can take the content away.
  await bob.context.clock.install();
  const reading = await bob.visit(`/artifacts/${id}`);
  await expect(reading.frameLocator("iframe.editor").getByText("Start.")).toBeVisible();
  await inspect(reading, "shared-version");
  await bob.context.clock.pauseAt((await reading.evaluate(() => Date.now())) + 5000);
  for (const person of [bob, carol]) await ada.api(`DELETE /pages/doc/grants?subject_type=user&subject=${person.email}`);
  for (const page of [reading, editing.page]) await expect(page.getByText("You do not have access")).toBeVisible();
  await expect(reading.locator("iframe")).toHaveCount(0);
  await expect(editing.page.locator("iframe")).toHaveCount(0);
  await hasDraft(editing.page, 0);
});

test("text typed in a cell without Enter survives closing the tab", async ({ join }) => {
  const ada = await join("Ada");
  const id = await budget(ada);
  const closing = await ada.open(id);
  await typeInto(closing, "C1", "half a thought");
  await expect(closing.status).toHaveText("Editing…");
  // Another tab is not offered what this one is still typing.
  const other = await ada.open(id);
  await expect(other.status).toHaveText("Saved");
  await expect(button(other.page, "Restore")).toHaveCount(0);
  await closing.page.close();
  expect((await storedDrafts(other.page)).join()).not.toContain("half a thought");

  const reopened = await ada.open(id);
  await button(reopened.page, "Restore").click();
  await expect(cell(reopened.editor, "C1")).toHaveText("half a thought");
  await saved(ada, "x.csv").toContain("1,2,half a thought");
  await hasDraft(reopened.page, 0);
});

test("leaving by the Back button frees the lease", async ({ join, server }) => {
  const ada = await join("Ada");
  const id = await report(ada);
  const { session_token } = await ada.api("POST /pages/doc/craft/sessions", {});
  const headers = { Authorization: `Bearer ${ada.token}`, "X-Craft-Session": session_token };
  const lease = async () => (await fetch(`${server.url}/api/v1/pages/doc/craft/lease`, { headers })).json();
  const page = await ada.visit("/artifacts");
  await page.goto(`${server.url}/artifacts/${id}`);
  await expect(page.locator("#save-status")).toHaveText("Saved");
  const { expires_at } = await lease();
  await page.goBack();
  await expect.poll(async () => (await lease()).holder).toBeNull();
  // It was released, and did not merely lapse.
  expect(Date.now()).toBeLessThan(Date.parse(expires_at));
});

test("the server dies during typing, and everything arrives after its restart", async ({ join, server }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(OFFLINE, /410|409/);
  const word = await ada.open(await report(ada));
  const sheet = await ada.open(await ada.create("numbers", "sheet", "n.csv", "1,=A1*2\n"));
  await write(word, " Before.");
  await typeInto(sheet, "A1", "2\n");
  await server.kill();
  await sheet.page.keyboard.type("3\n4\n");
  await write(word, " During.");
  for (const { status } of [word, sheet]) await expect(status).toHaveText("Offline: not saved yet");
  await inspect(word.page, "offline");

  await server.start();
  for (const { status } of [word, sheet]) await expect(status).toHaveText("Saved", { timeout: 120_000 });
  expect(await ada.export("doc", "x.txt")).toContain("Start. Before. During.");
  expect(await ada.export("numbers", "x.csv")).toBe("2,4\n3,\n4,\n");
  await hasDraft(word.page, 0);
});

for (const [application, create, route, change, content] of [
  ["Word", report, "**/craft/document/save*", (open) => write(open, "!"), ["x.txt", "Start.!"]],
  ["Sheet", budget, "**/craft/edits*", (open) => typeInto(open, "A1", "7\n"), ["x.csv", "7,14"]],
]) {
  test(`a lost reply in ${application} makes one version, and only then "Saved"`, async ({ join }) => {
    const ada = await join("Ada");
    ada.expectedErrors.push(OFFLINE);
    const open = await ada.open(await create(ada));
    await expect(open.status).toHaveText("Saved");
    let lose;
    await open.page.route(route, (request) => request.fetch().then(() => (lose = () => request.abort())), { times: 1 });
    await change(open);
    await saved(ada, content[0]).toContain(content[1]);
    await expect(open.status).toHaveText("Saving…");
    await expect.poll(() => lose).toBeDefined();
    await lose();
    await expect(open.status).toHaveText("Saved");
    expect((await ada.api("GET /pages/doc/craft/history")).head).toBe("2");
  });
}

test("a draft outlives an expired sign-in, and never overwrites newer work by itself", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(OFFLINE, /401/);
  const open = await ada.open(await report(ada));
  await open.page.route("**/craft/document/save*", (route) => route.abort());
  await write(open, " Unsaved.");
  await expect(open.status).toHaveText("Offline: not saved yet");
  await ada.api("POST /auth/password", { current: password, new: password });
  await expect(open.page.getByLabel("Password")).toBeVisible();
  await expect(open.page.locator("iframe")).toHaveCount(0);
  await open.page.unrouteAll();
  await ada.api("POST /pages/doc/craft/replace?fileName=newer.txt", "Newer.");

  await open.page.getByLabel("Email").fill(ada.email);
  await open.page.getByLabel("Password").fill(password);
  await button(open.page, "Sign in").click();
  await expect(open.page.getByText("The document has changed since")).toBeVisible();
  await expect(text(open.editor)).toHaveText("Newer.");
  await inspect(open.page, "draft");
  await button(open.page, "Restore").click();
  await expect(text(open.editor)).toHaveText("Start. Unsaved.");
  await saved(ada, "x.txt").toContain("Start. Unsaved.");
  await hasDraft(open.page, 0);
});

test("more tabs than the browser has connections all stay live", async ({ join }) => {
  const ada = await join("Ada");
  const id = await budget(ada);
  const tabs = [];
  for (let count = 0; count < 7; count++) tabs.push(await ada.open(id));
  await typeInto(tabs.at(-1), "A1", "4\n");
  for (const { editor } of tabs) await expect(cell(editor, "B1")).toHaveText("8");
});

test("markup in a title or a cell is only text", async ({ join }) => {
  const ada = await join("Ada");
  const markup = "<img src=x onerror=alert(1)>";
  const { id } = await ada.api(`POST /documents?slug=doc&applicationId=sheet&name=${encodeURIComponent(markup)}`, "");
  const open = await ada.open(id);
  await typeInto(open, "A1", `${markup}\n`);
  await expect(cell(open.editor, "A1")).toHaveText(markup);
  await expect(open.page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(open.editor.locator("img[src=x]")).toHaveCount(0);
});
