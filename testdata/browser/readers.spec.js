// Readers of a shared version, and visitors with a public link.
import { readFileSync } from "node:fs";
import { expect, inspect, test } from "./fixtures.js";
import { button, dialog } from "./screens.js";
import { openSheet, run, workbook } from "./sheet.js";
import { png } from "./word-fixtures.js";

const ROWS = Array.from({ length: 1500 }, (_, index) => [`Item ${index + 1}`, index + 1]);

/** Returns the text of the file that Export gives. */
async function exported(page, format) {
  await button(page, "Export").click();
  await page.getByLabel("Format").selectOption(format);
  const downloading = page.waitForEvent("download");
  await button(page, "Download").click();
  return readFileSync(await (await downloading).path(), "utf8");
}

test("a reader scrolls, searches, copies, prints and exports a whole workbook, alone", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const hers = await workbook(ada, ROWS);
  await button(hers.page, "Share").click();
  await hers.page.getByLabel("Share with").selectOption(`user ${bob.id}`);
  await hers.page.getByLabel("They can").selectOption("read");
  await expect(hers.page.getByLabel("Also share the latest version")).toBeChecked();
  await inspect(hers.page, "share-offer");
  await button(hers.page, "Add").click();
  await expect(dialog(hers.page)).toContainText("Readers see version 2, the latest.");
  await hers.press("Escape");
  await hers.enter("A1", "Draft");
  await hers.holds("A1", [["Draft"]]);

  const his = await openSheet(bob, hers.id);
  await expect(his.status).toHaveText("Shared version");
  await his.cell("A1").click();
  await his.type("typed\n");
  await his.press("Delete");
  await inspect(his.page, "reader-sheet");
  await expect(his.cell("A1")).toHaveText("Item 1");
  await expect(his.cell("A2")).toHaveText("Item 2");

  await his.page.mouse.wheel(0, 6000);
  await expect(his.editor.getByRole("gridcell", { name: /^Item [23]\d\d$/ }).first()).toBeVisible();
  await his.press("Control+ArrowDown");
  await expect(his.cell("A1500")).toHaveText("Item 1500");

  await his.press("Control+f");
  await his.type("Item 1234");
  await expect(his.nameBox).toHaveValue("A1234");
  await his.press("Escape");
  await his.cell("A1234").click();
  await his.press("Shift+ArrowRight", "Control+c");
  await expect.poll(async () => (await his.copied())["text/plain"]).toMatch(/^Item 1234\t1234\s*$/);

  await his.cell("A1234").click();
  await his.press("Control+p");
  await his.editor.getByRole("dialog").getByRole("button", { name: "Print" }).click();
  await expect(his.page.locator("iframe.printing")).toHaveAttribute("srcdoc", /Item 1<.*Item 1500</s);
  expect((await exported(his.page, ".csv")).trim().split(/\r?\n/)).toEqual(ROWS.map(String));

  for (const { page } of [hers, his]) await expect(page.getByRole("button", { name: /Also here/ })).toHaveCount(0);
  await hers.holds("A1:A2", [["Draft"], ["Item 2"]]);
  await ada.api("PUT /pages/book/craft/shared");
  await expect(his.cell("A1")).toHaveText("Draft");
});

test("an open reader loses hidden content when the owner leaves it out again", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await ada.create("book", "sheet", "b.csv", "rent\n");
  await run(ada, { kind: "cell.set", cell: "A1", input: "=900+1" }, { kind: "note.set", cell: "A1", text: "Offer less" });
  await ada.api("PUT /pages/book/craft/shared", { withConcealed: true });
  await ada.grant("book", bob, "comment");
  const his = await openSheet(bob, id);
  await expect(his.editor.getByText("Offer less", { exact: true })).toBeVisible();
  await ada.api("PUT /pages/book/craft/shared", {});
  await expect(his.editor.getByText("Offer less")).toHaveCount(0);
  await expect(his.cell("A1")).toHaveText("901");
});

test("a reader gets a Word document with its picture, and cannot change it", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await ada.create("letter", "word", "letter.md", `The rent is 900.\n\n![Plan](data:image/png;base64,${png})\n`);
  const replace = (find, replace) =>
    ada.api("POST /pages/letter/craft/edits", { commands: [{ kind: "text.replaceAll", find, replace, track: "Legal" }] });
  await replace("900", "950");
  await ada.api("PUT /pages/letter/craft/shared");
  await ada.grant("letter", bob, "read");
  await replace("rent", "deposit");

  const { page, editor } = await bob.open(id);
  const body = editor.getByRole("textbox", { name: "Document" });
  await body.getByText("The rent").click();
  await page.keyboard.type("typed");
  await expect(body.getByRole("img", { name: "Plan" })).toHaveJSProperty("naturalWidth", 2);
  await page.keyboard.press("Control+f");
  await page.keyboard.type("rent");
  await expect(editor.getByText("1 of 1")).toBeVisible();
  await expect(body).toHaveText("The rent is 950.");
  await inspect(page, "reader-word");
  expect(await exported(page, ".md")).toContain("The rent is 950.");
});

test("a public link with a password shows the shared workbook until it is revoked", async ({ join }) => {
  const [ada, visitor] = [await join("Ada"), await join("Visitor")];
  visitor.expectedErrors.push(/40[14]/);
  await visitor.context.clearCookies();
  const { page } = await workbook(ada, ROWS);
  await button(page, "Share").click();
  await expect(dialog(page)).toContainText("share one first");
  await button(page, "Share the latest version").click();
  await page.getByLabel("Password, if you want one").click();
  await page.keyboard.type("open sesame\n");
  const link = new URL(await page.getByRole("textbox", { name: "Public link" }).inputValue());
  await page.keyboard.press("Escape");
  await run(ada, { kind: "cell.set", cell: "A1500", input: "Draft" });

  const visit = await visitor.visit(link.pathname);
  await visit.getByLabel("Password").click();
  await visit.keyboard.type("open sesame\n");
  const editor = visit.frameLocator("iframe.editor");
  await editor.locator('[data-cell="A1"]').click();
  await visit.keyboard.press("Control+ArrowDown");
  await expect(editor.locator('[data-cell="A1500"]')).toHaveText("Item 1500");
  await inspect(visit, "public-document");
  expect(await exported(visit, ".csv")).toContain("Item 1500,1500");

  await button(page, "Revoke the link").click();
  await expect(button(page, "Revoke the link")).toHaveCount(0);
  await visit.reload();
  await expect(visit.getByRole("alert")).toContainText("revoked or expired");
});

test("a public link shows a Word document, and an open tab closes once it is unshared", async ({ join }) => {
  const [ada, visitor] = [await join("Ada"), await join("Visitor")];
  visitor.expectedErrors.push(/404/);
  await visitor.context.clearCookies();
  await visitor.context.clock.install();
  await ada.create("letter", "word", "letter.md", `The rent is 900.\n\n![Plan](data:image/png;base64,${png})\n`);
  await ada.api("PUT /pages/letter/craft/shared");
  const visit = await visitor.visit((await ada.api("POST /pages/letter/public", {})).url);
  const body = visit.frameLocator("iframe.editor").getByRole("textbox", { name: "Document" });
  await expect(body).toHaveText("The rent is 900.");
  await expect(body.getByRole("img", { name: "Plan" })).toHaveJSProperty("naturalWidth", 2);
  await ada.api("DELETE /pages/letter/craft/shared");
  await visitor.context.clock.fastForward(60_000);
  await expect(visit.getByRole("alert")).toContainText("revoked or expired");
  await expect(visit.locator("iframe")).toHaveCount(0);
});
