// The screens around the editors.
import { readFileSync } from "node:fs";
import { expect, inspect, password, root, Server, test } from "./fixtures.js";
import { button, choose, dialog, drop, row } from "./screens.js";

test("the first owner follows the printed link, signs out and signs in", async ({ page }) => {
  const server = await new Server().start();
  try {
    await page.goto(server.link);
    await inspect(page, "welcome");
    await page.getByLabel(/^Password/).fill(password);
    await page.getByLabel("The same again").fill(password);
    await page.keyboard.press("Enter");
    await expect(page.getByText("Nothing here yet")).toBeVisible();
    await choose(page, "admin@localhost", "Sign out");
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    await page.goto(server.link);
    await page.getByRole("link", { name: "Sign in" }).click();

    await page.getByLabel("Email").fill("admin@localhost");
    await page.getByLabel("Password").fill("a wrong password");
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toHaveText("The email or password is wrong.");
    await inspect(page, "sign-in");
    await page.getByLabel("Password").fill(password);
    await button(page, "Sign in").click();
    await expect(page.getByRole("heading", { name: "Library" })).toBeVisible();
  } finally {
    await server.remove();
  }
});

test("the library creates, imports, finds, renames, deletes and recovers", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409|422/);
  await ada.create("report", "word", "r.md", "# Report");
  const page = await ada.visit("/artifacts");
  await choose(page, "New", "Word");
  await page.getByLabel("Name").fill("Report");
  await page.keyboard.press("Enter");
  await expect(page.locator("#save-status")).toHaveText("Saved");

  await page.getByRole("link", { name: "Library" }).click();
  await expect(row(page, "Report")).toHaveCount(2);
  await drop(page, "photo.png", "not a document");
  await expect(dialog(page)).toContainText("Not imported");
  await page.keyboard.press("Escape");
  await drop(page, "Café <b>budget.csv", "Day,Cost\n01/02/2027,3\n");
  await expect(dialog(page)).toContainText("How should Café <b>budget.csv be read?");
  await inspect(page, "import-options");
  await page.getByLabel(/^Locale/).selectOption("en-GB");
  await button(page, "Import").last().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Café <b>budget");

  await page.goBack();
  await expect(row(page, "budget")).toContainText("Sheet");
  await inspect(page, "library");
  await page.getByLabel("Search").fill("BUDGET");
  await expect(page.getByRole("row")).toHaveCount(2);
  await choose(page, "Actions for Café <b>budget", "Rename");
  await dialog(page).getByLabel("Name").fill("Old budget");
  await page.keyboard.press("Enter");
  for (const [action, shelf] of [
    ["Archive", "Archived"],
    ["Unarchive", "Current"],
    ["Delete", "Deleted"],
  ]) {
    await choose(page, "Actions for Old budget", action);
    await expect(page.getByText("Nothing matches.")).toBeVisible();
    await page.getByLabel("Show").selectOption(shelf);
  }
  await button(page, "Recover Old budget").click();
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.setViewportSize({ width: 375, height: 667 });
  await page.reload();
  await expect(row(page, "Old budget")).toBeVisible();
  await inspect(page, "library-phone");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("sharing points out what is concealed, and readers see only the shared version", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await ada.create("doc", "sheet", "b.csv", "published\n");
  const commands = [
    { kind: "sheet.add", name: "Salaries" },
    { kind: "sheet.set", sheet: "Salaries", hidden: true },
  ];
  await ada.api("POST /pages/doc/craft/edits", { commands });
  await ada.grant("doc", bob, "view");
  const { page } = await ada.open(id);
  await button(page, "Share").click();
  await expect(dialog(page)).toContainText("Salaries");
  await expect(page.getByLabel("Share with")).not.toContainText(ada.email);
  await page.getByLabel("Share with").selectOption(`user ${bob.id}`);
  await button(page, "Add").click();
  await expect(row(page, bob.email)).toContainText(["Read the latest version", "Edit"]);
  await page.getByLabel("Share with").selectOption(`user ${bob.id}`);
  await page.getByLabel("They can").selectOption("read");
  await page.getByLabel("Also share the latest version").uncheck();
  await button(page, "Add").click();
  await expect(row(page, bob.email)).toHaveCount(1);
  await expect(row(page, bob.email)).toContainText("Read the shared version");

  const reading = await bob.visit(`/artifacts/${id}`);
  await expect(reading.getByText("has not shared a version")).toBeVisible();
  await button(page, "Share the latest version").click();
  await expect(dialog(page)).toContainText("Readers see version 2, the latest.");
  await expect(dialog(page)).toContainText("left out of the readers’ copy");
  await inspect(page, "share");
  const shared = async () => atob((await bob.api("GET /pages/doc/craft/preview")).bytes);
  expect(await shared()).not.toContain("Salaries");
  await button(page, "Include hidden content").click();
  await button(page, "Share it too").click();
  await expect(button(page, "Leave hidden content out")).toBeVisible();
  expect(await shared()).toContain("Salaries");
  await ada.api("POST /pages/doc/craft/replace?fileName=b.csv", "private\n");
  await expect(reading.frameLocator("iframe.editor").locator('[data-cell="A1"]')).toHaveText("published");
  await expect(reading.getByRole("button")).toHaveText(["Export"]);
  await button(page, `Remove ${bob.email}`).click();
  await expect(reading.getByText("You do not have access")).toBeVisible();
});

test("history compares and restores, and a version can be exported", async ({ join }) => {
  const ada = await join("Ada");
  const id = await ada.create("doc", "word", "Plan.md", "# Plan\n\nWe ship in March.");
  await ada.api("POST /pages/doc/craft/edits", { commands: [{ kind: "text.replaceAll", find: "March", replace: "April" }] });
  const { page, editor, status } = await ada.open(id);
  await expect(status).toHaveText("Saved");
  await button(page, "History").click();
  await expect(dialog(page).locator("del")).toContainText("March");
  await expect(dialog(page).locator("ins")).toContainText("April");
  await inspect(page, "history");
  await page.getByRole("button", { name: /^Version 1/ }).click();
  await button(page, "Restore this version").click();
  await button(page, "Restore").click();
  await expect(editor.getByText("We ship in March.")).toBeVisible();

  await button(page, "Export").click();
  await page.getByLabel("Format").selectOption(".md");
  await expect(button(page, "Download the original, Plan.md")).toBeVisible();
  await inspect(page, "export");
  const downloading = page.waitForEvent("download");
  await button(page, "Download").click();
  const file = await downloading;
  expect([file.suggestedFilename(), readFileSync(await file.path(), "utf8")]).toEqual([
    "doc.md",
    "# Plan\n\nWe ship in March.\n",
  ]);
});

test("a full quota is warned of, and raising it lets waiting edits land", async ({ join }) => {
  const ada = await join("Ada", "owner");
  ada.expectedErrors.push(/413/);
  const id = await ada.create("doc", "sheet", "b.csv", "1\n");
  await ada.api("PATCH /quotas", { page: "doc", document_limit: "100" });
  const { page, editor, status } = await ada.open(id);
  await expect(page.getByText("Storage for this document is full")).toBeVisible();
  await editor.locator('[data-cell="A1"]').click();
  await page.keyboard.type("2\n");
  await expect(status).toHaveText("Not saved");

  const admin = await ada.visit("/admin/quotas");
  await expect(row(admin, "full")).toBeVisible();
  await inspect(admin, "admin-quotas");
  await button(admin, "Change the quota: doc").click();
  await admin.getByLabel(/^Limit/).fill("5 MiB");
  await admin.keyboard.press("Enter");
  await expect(status).toHaveText("Saved");
  expect(await ada.export("doc", "x.csv")).toBe("2\n");
});

test("an admin manages people, crews, tokens and the journal", async ({ join, server }) => {
  const ada = await join("Ada", "owner");
  const page = await ada.visit("/admin");
  await button(page, "Invite").click();
  await page.getByLabel("Email").fill("grace@example.com");
  await page.getByLabel("Name").fill("Grace");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Invitation link" })).toHaveValue(/\/welcome\?code=/);
  await inspect(page, "invitation");
  await page.keyboard.press("Escape");
  await choose(page, "Actions for Grace", "Change role");
  await dialog(page).getByLabel("Role").selectOption("Viewer");
  await button(page, "Change").click();
  await choose(page, "Actions for Grace", "Suspend");
  await button(dialog(page), "Suspend").click();
  await expect(row(page, "Grace")).toContainText(/suspended.*Viewer/);
  await button(page, "New crew").click();
  await page.getByLabel("Name").fill("Night shift");
  await page.keyboard.press("Enter");
  await choose(page, "Actions for Night shift", "Add someone");
  await button(page, "Add").click();
  await expect(row(page, "Night shift")).toContainText(ada.email);
  await inspect(page, "admin-people");

  await page.getByRole("link", { name: "Audit" }).click();
  await expect(row(page, "member.changed").first()).toContainText("user: Grace");
  await button(page, "Verify").click();
  await expect(page.getByRole("status")).toContainText("The journal is whole");
  await inspect(page, "admin-audit");

  await choose(page, "Ada", "Account and tokens");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("reports");
  await page.keyboard.press("Enter");
  const token = await page.getByRole("textbox", { name: "Your new token" }).inputValue();
  await server.api(token, "GET /pages");
  await page.keyboard.press("Escape");
  await inspect(page, "account");
  await button(page, "Revoke reports").click();
  await button(dialog(page), "Revoke").click();
  await expect(row(page, "reports")).toHaveCount(0);
});

test("an admin uploads a package and turns an application off and on", async ({ join }) => {
  const ada = await join("Ada", "admin", { workspace: "main" });
  ada.expectedErrors.push(/422/);
  await ada.create("counted", "word");
  const page = await ada.visit("/admin/applications");
  const upload = async (files) => {
    const choosing = page.waitForEvent("filechooser");
    await button(page, "Upload a package").click();
    await (await choosing).setFiles(files);
  };
  await upload({ name: "bad.craftpkg", mimeType: "application/octet-stream", buffer: Buffer.from("junk") });
  await expect(page.getByRole("alert")).toContainText("The package was not installed");
  await upload(`${root}/dist/word.craftpkg`);
  await expect(page.getByRole("status")).toContainText("Installed word");
  const word = page.getByRole("region", { name: "Word" });
  await expect(word.getByRole("cell").nth(2)).toHaveText(/^[1-9]/);
  await button(word, "Turn off").click();
  await button(dialog(page), "Turn off").click();
  await expect(word).toContainText("Turning off");
  await inspect(page, "admin-applications");
  await button(word, "Turn on").click();
  await expect(button(word, "Turn off")).toBeVisible();
});
