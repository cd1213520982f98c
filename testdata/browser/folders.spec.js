// The library's folders, views, selection and search.
import { expect, inspect, test } from "./fixtures.js";
import { button, choose, dialog, drop, row } from "./screens.js";

const place = (page, name) => page.getByRole("navigation", { name: "Places" }).getByRole("link", { name, exact: true });
const title = (page) => page.getByRole("heading", { level: 1 });
const names = (page) => page.locator("a.name");

async function addFolder(owner, slug, parent, other, level) {
  await owner.api("POST /folders", { slug, parent });
  if (other) await owner.api(`PUT /folders/${slug}/grants`, { subject_type: "user", subject: other.email, level });
}

test("a folder is made, filled and shared, and Share says where each right comes from", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const page = await ada.visit("/artifacts");
  for (const name of ["Finance <b>", "Invoices"]) {
    await choose(page, "New", "Folder");
    await dialog(page).getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
    await expect(title(page)).toHaveText(name);
  }
  await drop(page, "March.csv", "Item,Cost\nRent,3\n");
  await expect(title(page)).toHaveText("March");
  await page.goBack();
  await expect(names(page)).toHaveText(["March"]);
  await page.getByRole("navigation", { name: "Folders above" }).getByRole("link").click();
  await button(page, "Share").click();
  await page.getByLabel("Share with").selectOption(`user ${bob.id}`);
  await button(page, "Add").click();
  await expect(row(page, bob.email)).toContainText("Edit");
  await inspect(page, "folder-share");
  await page.keyboard.press("Escape");

  const theirs = await bob.visit("/artifacts");
  await place(theirs, "Shared with me").click();
  await expect(row(theirs, "March")).toContainText("in Invoices");
  await place(theirs, "Finance <b>").click();
  await expect(title(theirs)).toHaveText("Finance <b>");
  await expect(button(theirs, "Share")).toHaveCount(0);
  await button(theirs, "Actions for the folder Finance <b>").click();
  await expect(theirs.getByRole("menuitem")).toHaveText(["Rename"]);

  await place(page, "Recent").click();
  await choose(page, "Actions for March", "Share");
  const bobs = page.getByRole("list", { name: "Who has access" }).getByRole("listitem").filter({ hasText: "Bob" });
  await expect(bobs).toHaveText("Bob can edit and exportwrite grant on the folder Finance <b>");
  await inspect(page, "share-inherited");
  await page.getByLabel("Inherit access from the folder Invoices").uncheck();
  await expect(bobs).toHaveCount(0);
  for (const level of ["produce", "comment", "read", "view", "export", "approve", "run", "write"]) {
    await page.getByLabel("Share with").selectOption(`user ${bob.id}`);
    await page.getByLabel("They can").selectOption(level);
    await button(page, "Add").click();
    await expect(bobs).toContainText(`${level} grant`);
    await expect(page.getByLabel("Share with")).toHaveValue("");
  }
  await expect(bobs).toContainText("Bob can edit, approve, run and export");
});

test("several pages are dragged to a folder, once it is shown who gains and loses", async ({ join }) => {
  const [ada, bob, cy] = [await join("Ada"), await join("Bob"), await join("Cy")];
  ada.expectedErrors.push(/409/);
  bob.expectedErrors.push(/40[34]/);
  await addFolder(ada, "old", "", bob, "write");
  await addFolder(ada, "new", "", cy, "read");
  const ids = [];
  for (const slug of ["a", "b", "c"]) ids.push((await ada.api(`POST /documents?slug=${slug}&applicationId=sheet&folder=old`)).id);
  const editing = await bob.open(ids[0]);
  const page = await ada.visit("/artifacts");
  await page.getByLabel("Sort").selectOption("A to Z");
  await expect(names(page)).toHaveText(["a", "b", "c"]);
  await page.getByLabel("Select a", { exact: true }).click();
  await page.getByLabel("Select c").click({ modifiers: ["Shift"] });
  await page.getByLabel("Select c").uncheck();
  await expect(page.getByText("2 selected")).toBeVisible();
  await inspect(page, "library-folders");
  await page.locator("tbody tr").first().getByText("Sheet").dragTo(place(page, "new"));
  await expect(dialog(page).getByRole("listitem")).toHaveText([/Bob loses access2 pages/, /Cy gains access.*read the shared/]);
  await inspect(page, "move");

  await ada.api("PUT /folders/new/grants", { subject_type: "user", subject: cy.email, level: "write" });
  await button(dialog(page), "Move").click();
  await expect(dialog(page)).toContainText("Something changed meanwhile");
  await expect(dialog(page)).toContainText("will be able to edit");
  await expect(editing.page.locator("iframe.editor")).toBeVisible();
  await button(dialog(page), "Move").click();
  await expect(page.locator("tbody small")).toHaveText(["in new", "in new", "in old"]);
  await expect(editing.page.getByText("You do not have access")).toBeVisible();

  await place(page, "old").dragTo(place(page, "new"));
  await expect(dialog(page).getByRole("listitem")).toHaveText([/Cy gains access/]);
  await button(dialog(page), "Move").click();
  await expect(button(page, "Folders in new")).toBeVisible();
  await page.getByLabel("Select all").check();
  await button(page, "Delete").click();
  await expect(page.getByText("Nothing here yet")).toBeVisible();
});

test("the tree and a move work by keyboard, and on a phone", async ({ join }) => {
  const ada = await join("Ada");
  await addFolder(ada, "outer");
  await addFolder(ada, "inner", "outer");
  await ada.create("plan", "word");
  const page = await ada.visit("/artifacts");
  await page.getByLabel("Select plan").press("Space");
  await button(page, "Move").press("Enter");
  await expect(dialog(page).getByLabel("To", { exact: true })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(dialog(page)).toContainText("Nobody’s access changes.");
  await button(dialog(page), "Move").press("Enter");
  await expect(row(page, "plan")).toContainText("in inner");
  await place(page, "Not in a folder").focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(title(page)).toHaveText("inner");
  await expect(place(page, "inner")).toBeFocused();

  await page.setViewportSize({ width: 375, height: 667 });
  await page.reload();
  await page.getByLabel("Select plan").check();
  await page.getByText("More filters").click();
  await inspect(page, "folder-phone");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.getByLabel("Kind").selectOption("Sheet");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.getByText("Folders and views").click();
  await place(page, "outer").click();
  await expect(title(page)).toBeFocused();
  await expect(page.getByRole("list", { name: "Folders inside" })).toHaveText("inner");
  await page.goBack();
  await expect(title(page)).toHaveText("inner");
});

test("search shows a snippet, and opens at the match", async ({ join }) => {
  const ada = await join("Ada");
  await ada.create("costs", "sheet", "costs.csv", "Item,Note\nRent,low\nTravel,😀 <b>Städte</b> im Süden\n");
  await expect.poll(async () => (await ada.api("GET /search?q=stadte")).length).toBe(1);
  const page = await ada.visit("/artifacts");
  await page.getByLabel("Search").fill('"*"');
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.getByLabel("Search").fill("stadte suden");
  await expect(page.locator(".matches p")).toContainText("😀 <b>Städte</b> im Süden");
  await expect(page.locator("mark")).toHaveText(["Städte", "Süden"]);
  await inspect(page, "search");
  await page.getByRole("link", { name: "costs" }).click();
  await expect(page.locator("iframe.editor")).toBeVisible();
  await expect
    .poll(async () => {
      await button(page, "Link").click();
      const link = await dialog(page).getByRole("textbox").inputValue();
      await page.keyboard.press("Escape");
      return decodeURIComponent(link);
    })
    .toMatch(/#at=Sheet1![AB]3$/);
});

test("a dropped file goes into the folder on screen, also after another could not be opened", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  ada.expectedErrors.push(/ERR_INTERNET_DISCONNECTED/);
  await addFolder(ada, "private");
  await addFolder(ada, "team", "", bob, "write");
  const page = await ada.visit("/artifacts");
  await place(page, "private").click();
  await expect(title(page)).toHaveText("private");
  await ada.context.setOffline(true);
  await place(page, "team").click();
  await expect(page.getByText("The server cannot be reached.")).toBeVisible();
  await ada.context.setOffline(false);

  await drop(page, "Salaries.csv", "Name,Pay\nBob,3\n");
  await expect(title(page)).toHaveText("Salaries");
  expect(await ada.api("GET /pages")).toMatchObject([{ folder: { slug: "private" } }]);
});
