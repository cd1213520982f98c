// Presence, links to a part, and views of one version.
import { expect, inspect, test } from "./fixtures.js";
import { button, choose } from "./screens.js";
import { run, share, workbook } from "./sheet.js";

const LETTER = "# Offer\n\nThe rent is 900.\n\nThe deposit is 1800.\n\nPets are welcome.\n";
const body = (page) => page.frameLocator("iframe.editor").getByRole("textbox", { name: "Document" });
const selectedText = (page) => body(page).evaluate(() => getSelection().toString());

/** Returns the path of the link to what is selected. */
async function linkOf(page) {
  await button(page, "Link").click();
  const link = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await page.keyboard.press("Escape");
  return link.pathname + link.search + link.hash;
}

test("people see who else is in a workbook, and go to their selection", async ({ join }) => {
  const [ada, bob, carol] = [await join("Ada"), await join("Bob"), await join("Carol")];
  bob.expectedErrors.push(/40[34]/);
  const hers = await workbook(ada, [["rent", 900]]);
  await ada.api("PUT /pages/book/craft/shared");
  await ada.grant("book", carol, "read");
  const reading = await carol.visit(`/artifacts/${hers.id}`);
  const his = await share(ada, hers.id, bob);
  await expect(button(his.page, "Also here: Ada")).toBeVisible();

  await his.cell("C3").click();
  await his.press("Shift+ArrowDown");
  await expect(async () => {
    await choose(hers.page, "Also here: Bob", "Go to Bob");
    await expect(hers.nameBox).toHaveValue("C3:C4", { timeout: 500 });
  }).toPass({ timeout: 30_000 });
  await button(hers.page, "Also here: Bob").click();
  await inspect(hers.page, "presence");
  await hers.cell("A5").click();
  await expect(hers.page.getByRole("menu")).toHaveCount(0);
  await expect(reading.frameLocator("iframe.editor").locator('[data-cell="A1"]')).toHaveText("rent");
  await expect(reading.getByRole("button", { name: /Also here/ })).toHaveCount(0);

  await his.page.close();
  await expect(hers.page.getByRole("button", { name: /Also here/ })).toHaveCount(0);
  await bob.open(hers.id);
  await expect(button(hers.page, "Also here: Bob")).toBeVisible();
  await ada.api(`DELETE /pages/book/grants?subject_type=user&subject=${bob.email}`);
  await expect(hers.page.getByRole("button", { name: /Also here/ })).toHaveCount(0);
});

test("someone who watches a Word document goes to the writer's paragraph", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await ada.create("letter", "word", "letter.md", LETTER);
  await ada.grant("letter", bob, "write");
  const hers = await ada.open(id);
  await body(hers.page).getByText("Pets").click();
  const his = await bob.open(id);
  await expect(async () => {
    await choose(his.page, "Also here: Ada", "Go to Ada");
    expect(await selectedText(his.page)).toBe("Pets are welcome.");
  }).toPass({ timeout: 30_000 });
});

test("a link opens a workbook at the cells that were selected", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/422/);
  const sheet = await workbook(ada, [["rent"]], { kind: "sheet.rename", name: "Q1 + Q2" });
  await sheet.goTo("B400:C401");
  await expect(sheet.cell("B400")).toBeVisible();
  const page = await ada.visit(await linkOf(sheet.page));
  const editor = page.frameLocator("iframe.editor");
  await expect(editor.getByLabel("Cell", { exact: true })).toHaveValue("B400:C401");
  await expect(editor.locator('[data-cell="B400"]')).toBeInViewport();
  await page.keyboard.type("here\n");
  await sheet.holds("B400", [["here"]]);

  await page.goto(page.url().replace(/#.*/, "#at=Nowhere!A1"));
  await expect(page.getByText("Nowhere!A1 cannot be shown.")).toBeVisible();
});

test("a link opens a Word document at the paragraphs that were selected", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409/);
  // Enough for the editor to hold them in chunks.
  const lines = Array.from({ length: 400 }, (_, at) => `Line ${at + 1}.`);
  const { page } = await ada.open(await ada.create("long", "word", "long.md", lines.join("\n\n")));
  await body(page).getByText("Line 1.", { exact: true }).click();
  await page.keyboard.press("Control+End");
  await body(page).getByText("Line 398.").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+ArrowDown");
  await expect(page.frameLocator("iframe.editor").getByText("4 of 800 words")).toBeVisible();
  const link = await linkOf(page);
  const address = decodeURIComponent(link.split("#at=")[1]);
  const { result } = await ada.api("POST /pages/long/craft/query", { query: { kind: "regions", address } });
  expect(result.regions).toHaveLength(2);

  const opened = await ada.visit(link);
  await expect(body(opened).getByText("Line 398.")).toBeInViewport();
  await expect.poll(() => selectedText(opened)).toMatch(/^Line 398\.\s+Line 399\.$/);
});

async function openVersion(page, version) {
  await button(page, "History").click();
  await page.getByRole("button", { name: `Version ${version}` }).click();
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open this version" }).click();
  const view = await opened;
  await expect(view.getByText(`This is version ${version}.`)).toBeVisible();
  return view;
}

test("History opens a workbook's version, which neither changes nor follows the head", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const sheet = await workbook(ada, [["then"]], { kind: "cell.set", cell: "A900", input: "far then" });
  await sheet.enter("A1", "now");
  const view = await openVersion(sheet.page, 2);
  const editor = view.frameLocator("iframe.editor");
  await expect(editor.locator('[data-cell="A1"]')).toHaveText("then");
  await run(ada, { kind: "cell.set", cell: "A900", input: "far now" });
  await editor.locator('[data-cell="A1"]').click();
  await view.keyboard.type("x");
  await view.keyboard.press("Control+ArrowDown");
  await expect(editor.locator('[data-cell="A900"]')).toHaveText("far then");
  await inspect(view, "version");

  await ada.grant("book", bob, "write");
  bob.expectedErrors.push(/40[34]/);
  const tooEarly = await bob.visit(`/artifacts/${sheet.id}?version=2`);
  await expect(tooEarly.getByRole("alert")).toContainText("version");
  await expect(tooEarly.locator("iframe")).toHaveCount(0);

  await button(view, "Go to the latest").click();
  await expect(editor.locator('[data-cell="A1"]')).toHaveText("now");
});

test("History opens a Word document's version, and leaves the lease with its writer", async ({ join }) => {
  const ada = await join("Ada");
  const { page, status } = await ada.open(await ada.create("letter", "word", "letter.md", LETTER));
  await body(page).getByText("Pets").click();
  await page.keyboard.type(" Not cats.");
  const view = await openVersion(page, 1);
  await body(view).getByText("Pets").click();
  await view.keyboard.type("Dogs too.");
  await expect(body(view).getByText("Pets")).toHaveText("Pets are welcome.");
  await expect(status).toHaveText("Saved");
  expect(await ada.export("letter", "letter.md")).toContain("Pets are welcome. Not cats.");
});
