// Making room, looking after people, and what the screens say when something is refused.
import { expect, inspect, password, test } from "./fixtures.js";
import { button, choose, dialog, drop, row } from "./screens.js";

const PHONE = { width: 360, height: 640 };

/** Fails if the page, a dialog or a cell is wider than its place. */
async function expectToFit(page, name) {
  await inspect(page, `${name}-phone`);
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, dialog, .screen, .tabs, td, th")]
      .filter((element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1)
      .map((element) => `${element.tagName} ${element.className} ${element.textContent.slice(0, 40)}`),
  );
  expect(overflowing, name).toEqual([]);
}

test("a full workspace is freed by deleting old history, and an archived page for good", async ({ join }) => {
  const ada = await join("Ada", "owner");
  ada.expectedErrors.push(/400/);
  const used = async () => Number((await ada.api("GET /quotas")).workspace.usedBytes);
  const id = await ada.create("doc", "word", "a.txt", "One");
  for (const text of ["Two", "Three"]) await ada.api("POST /pages/doc/craft/replace?fileName=a.txt", text);
  await ada.api("PATCH /pages/doc", { name: "Städte" });
  const full = await used();
  await ada.api("PATCH /quotas", { workspace_limit: String(full) });

  const { page } = await ada.open(id);
  await expect(page.getByText("Storage for this document is full")).toBeVisible();
  await button(page, "History").click();
  await page.getByRole("button", { name: /^Version 2/ }).click();
  await button(page, "Delete older versions").click();
  await expect(dialog(page)).toContainText(/Delete 1 version for good\?This frees \d/);
  await inspect(page, "delete-history");
  await button(page, "Delete for good").click();
  await expect(page.getByRole("button", { name: /^Version \d/ })).toHaveText([/^Version 3/, /^Version 2/]);
  await expect(page.getByText("Storage for this document is full")).toHaveCount(0);
  const shorter = await used();
  expect(shorter).toBeLessThan(full);

  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Library" }).click();
  await page.getByLabel("Search").fill("stadte ");
  await choose(page, "Actions for Städte", "Archive");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.getByLabel("Show").selectOption("Everything");
  await expect(row(page, "Städte")).toContainText("archived");

  const quotas = await ada.visit("/admin/quotas");
  await button(quotas, "Delete old history: Städte").click();
  await quotas.getByLabel("Keep").selectOption("Only the latest version");
  await button(quotas, "Continue").click();
  await button(quotas, "Delete for good").click();
  await expect.poll(used).toBeLessThan(shorter);
  await button(quotas, "Change the quota: The whole workspace").click();
  await quotas.getByLabel(/^Limit/).fill("1,500 MiB");
  await quotas.keyboard.press("Enter");
  await expect(dialog(quotas).getByRole("alert")).toContainText("1500 MiB");
  await quotas.getByLabel(/^Limit/).fill("1,5 GiB");
  await quotas.keyboard.press("Enter");
  await expect(row(quotas, "The whole workspace")).toContainText("1.5 GiB");

  await choose(page, "Actions for Städte", "Delete");
  await page.getByLabel("Show").selectOption("Deleted");
  await button(page, "Delete for good: Städte").click();
  await expect(button(dialog(page), "Cancel")).toBeFocused();
  await button(dialog(page), "Delete for good").click();
  await expect.poll(used).toBe(0);

  await quotas.getByRole("link", { name: "Audit" }).click();
  await expect(row(quotas, "page.purged")).toContainText("doc deleted");
  await quotas.getByLabel("What").selectOption("Quotas");
  await expect(quotas.getByRole("row").locator("code")).toHaveText(["quota.set", "quota.set"]);
  await quotas.getByLabel("To", { exact: true }).fill("2001-01-01");
  await expect(quotas.getByText("Nothing matches.")).toBeVisible();
});

test("an invitation outlives a change of role, and a dead one says so at once", async ({ join, browser }) => {
  const ada = await join("Ada", "owner");
  const { link } = await ada.api("POST /users", { email: `new-${ada.email}`, name: "Grace" });
  const page = await ada.visit("/admin/people");
  await expect(row(page, "Grace")).toContainText("invited");
  await choose(page, "Actions for Grace", "Change role");
  await dialog(page).getByLabel("Role").selectOption("Admin");
  await button(page, "Change").click();
  await expect(row(page, "Grace")).toContainText("Admin");

  const context = await browser.newContext();
  const grace = await context.newPage();
  await grace.goto(link);
  await grace.getByLabel(/^Password/).fill(password);
  await grace.getByLabel("The same again").fill(password);
  await grace.keyboard.press("Enter");
  await choose(grace, "Grace", "Account and tokens");
  await button(grace, "Change name").click();
  await dialog(grace).getByLabel("Name").fill("Grace Hopper");
  await grace.keyboard.press("Enter");
  await expect(grace.getByRole("heading", { level: 1 })).toHaveText("Grace Hopper");
  await page.reload();
  await expect(row(page, "Grace Hopper")).not.toContainText("invited");

  await ada.api(`PATCH /users/new-${ada.email}`, { suspended: true });
  await grace.reload();
  await expect(grace.getByRole("alert")).toHaveText("You are suspended.");
  await inspect(grace, "suspended");
  await button(grace, "Sign out").click();
  await expect(grace.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await grace.goto(link);
  await expect(grace.getByRole("alert")).toContainText("used or expired");
  await expect(grace.getByLabel(/^Password/)).toHaveCount(0);
  await context.close();
});

test("crews can have names in any script, and an admin is offered only what is allowed", async ({ join }) => {
  const [ada, bob] = [await join("Ada", "admin"), await join("Bob")];
  const page = await ada.visit("/admin/people");
  for (const name of ["Склад", "営業", "Склад"]) {
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await button(page, "New crew").click();
    await page.getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
  }
  await expect(dialog(page).getByRole("alert")).toHaveText("The crew Склад exists already.");
  await expect(row(page, "営業")).toContainText("crew/crew-2");

  await bob.create("private", "word");
  const library = await ada.visit("/artifacts");
  await button(library, "Actions for private").click();
  await expect(library.locator(":popover-open button")).toHaveText(["Share", "Change owner", "Archive", "Delete"]);
  const applications = await ada.visit("/admin/applications");
  await expect(applications.getByRole("region", { name: "Word" })).toBeVisible();
  await expect(applications.getByRole("button", { name: /Turn off|Upload|Verify|Actions for/ })).toHaveCount(0);
});

test("a document is read only while its application is turned off", async ({ join, server }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/503/);
  const ids = [await ada.create("book", "sheet", "b.csv", "1\n"), await ada.create("letter", "word", "a.txt", "Dear")];
  const [book, letter] = [await ada.open(ids[0]), await ada.open(ids[1])];
  const turn = (how) => Promise.all(["sheet", "word"].map((id) => server.api(server.token, `POST /applications/${id}/${how}`)));
  try {
    await turn("disable");
    for (const { page, status } of [book, letter]) {
      await expect(page.getByText("turned off, so it can be read")).toBeVisible();
      await expect(status).toHaveText("Read only");
    }
    await book.editor.locator('[data-cell="A1"]').click();
    await book.page.keyboard.type("2\n");
    await expect(book.editor.locator('[data-cell="A1"]')).toHaveText("1");
    await inspect(book.page, "turned-off");
  } finally {
    await turn("enable");
  }
  for (const { status } of [book, letter]) await expect(status).toHaveText("Saved");
});

test("export and import offer only what works", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/422/);
  const { page } = await ada.open(await ada.create("book", "sheet", "b.csv", "1\n"));
  await button(page, "Export").click();
  await expect(page.getByLabel("Format").getByRole("option")).toHaveText([".xlsx", ".csv", ".tsv"]);
  await expect(dialog(page).getByRole("textbox")).toHaveCount(0);
  await page.getByLabel("Format").selectOption(".csv");
  await expect(page.getByLabel(/^Delimiter/)).toBeVisible();
  await expect(page.getByLabel(/^(Time zone|Encoding)/)).toHaveCount(0);

  await ada.create("letter", "word", "a.txt", "Dear");
  const library = await ada.visit("/artifacts");
  for (const [slug, kind] of Object.entries({ book: "Sheet", letter: "Word" })) {
    await expect(button(library, "Import")).toBeVisible();
    await drop(library, `native ${slug}.json`, await ada.export(slug, "x.json"));
    await expect(library.getByRole("heading", { level: 1 })).toHaveText(`native ${slug}`);
    await library.goBack();
    await expect(row(library, `native ${slug}`)).toContainText(kind);
  }
  await drop(library, "photo.png", "not a document");
  await expect(dialog(library)).toContainText(".xlsx");
  await expect(dialog(library)).not.toContainText(/\.(xls|xlsb|doc)\b/);
});

test("messages name screens and fields, and not commands, flags or raw times", async ({ join }) => {
  const ada = await join("Ada", "owner", { locale: "en-GB", timezoneId: "Europe/Prague" });
  ada.expectedErrors.push(/409/);
  const page = await ada.visit("/admin/people");
  await button(page, "Invite").click();
  await page.getByLabel("Email").fill(ada.email);
  await page.keyboard.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("a new link comes from Admin → People.");

  const wordings = {
    "it is off; an admin can run `crafthost applications enable sheet`": "it is off; an admin can use Admin → Applications",
    "too many; raise it with `crafthost page limits set --pages`": "too many",
    "it crashed; a host logs that with --log-engine-output; nothing was changed": "it crashed; nothing was changed",
    "editors can save until 2027-01-02T14:00:00.000Z": "editors can save until 2 Jan 2027, 15:00",
    "unclear; pass --delimiter comma or --delimiter semicolon": "unclear; set Delimiter to comma or semicolon",
    "two sheets; pass --sheet with one of A, B": "two sheets; set Sheet to one of A, B",
    "it stays text; pass a locale such as --locale de-DE": "it stays text; set a locale such as de-DE",
    "unknown option --time-zone": "unknown option Time zone",
    'no sheet "a; --yes 2027-01-02T14:00:00Z" in =--A1': 'no sheet "a; --yes 2027-01-02T14:00:00Z" in =--A1',
  };
  const shown = await page.evaluate(async (messages) => {
    const { forScreen } = await import("/assets/wording.js");
    return messages.map(forScreen);
  }, Object.keys(wordings));
  expect(shown).toEqual(Object.values(wordings));
});

test("code that fails to arrive leaves the sign-in form alone, and is fetched again", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/401|ERR_FAILED/);
  await ada.context.clearCookies();
  await ada.context.route("**/assets/library/create.js", (route) => route.abort(), { times: 1 });
  const failed = ada.context.waitForEvent("requestfailed");
  const page = await ada.visit("/artifacts");
  await failed;
  await page.getByLabel("Email").fill(ada.email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
  await expect(page.getByRole("heading", { name: "Library" })).toBeVisible();
});

test("the admin's screens and the dialogs fit a phone", async ({ join }) => {
  const name = "Wolfeschlegelsteinhausenbergerdorff";
  const options = { workspace: "main", viewport: PHONE };
  const [ada, long] = [await join("Ada", "admin", options), await join(name, "member", options)];
  const id = await ada.create("on-a-phone", "word");
  await ada.api("PATCH /pages/on-a-phone", { name: `Quarterly_${name}_report` });
  await ada.grant("on-a-phone", long, "read");
  await ada.api("POST /crews", { slug: "on-a-phone", name });
  await ada.api(`PUT /crews/on-a-phone/members/${long.id}`);
  for (const path of ["admin/people", "admin/applications", "admin/agents", "admin/quotas", "admin/audit", "account"]) {
    const page = await ada.visit(`/${path}`);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expectToFit(page, path.replace("/", "-"));
  }
  const { page } = await ada.open(id);
  for (const tool of ["Share", "History", "Export"]) {
    await button(page, tool).click();
    await expect(dialog(page)).toBeVisible();
    await expectToFit(page, tool.toLowerCase());
    await page.keyboard.press("Escape");
  }
});
