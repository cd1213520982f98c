// A new project under `craftpkg dev`, as its author meets it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { expect, inspect, root } from "./fixtures.js";

const craftpkg = join(root, "dist/craftpkg");

const test = base.extend({
  /** `develop(template)` opens the link that dev prints, and returns a function that changes one of the project's files. */
  develop: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "crafthost-dev-"));
    const project = join(folder, "sample");
    let dev;
    await use(async (template) => {
      execFileSync(craftpkg, ["new", project, "--template", template]);
      dev = spawn(craftpkg, ["dev", project], { stdio: ["ignore", "pipe", "inherit"] });
      const [printed] = await once(dev.stdout, "data");
      expect(String(printed)).toMatch(/^Open /);
      await page.goto(String(printed).split(/\s/)[1]);
      return (name, old, text) =>
        writeFileSync(join(project, name), readFileSync(join(project, name), "utf8").replace(old, text));
    });
    if (dev?.kill("SIGINT")) expect((await once(dev, "exit"))[0]).toBe(0);
    rmSync(folder, { recursive: true });
  },
});

test("a person edits the template's board, and its editor follows each build", async ({ page, develop }) => {
  const change = await develop("document");
  const editor = page.frameLocator("iframe.editor");
  const titles = (column) => editor.locator("section", { hasText: column }).getByLabel("Title");
  const add = editor.getByLabel("Add to To do");
  for (const title of ["Book a <b>venue</b>", "Print badges", "Order lunch"]) {
    await add.pressSequentially(title);
    await add.press("Enter");
  }
  await expect(titles("To do")).toHaveCount(3);
  await expect(add).toBeFocused();

  await expect(editor.getByText(/^Added by /)).toHaveCount(3);
  await editor.getByLabel("Move up").last().click();
  await expect(titles("To do").nth(1)).toHaveValue("Order lunch");

  // The click also leaves the field, so it makes two edits.
  await titles("To do").first().fill("Book the <b>hall</b>");
  await editor.getByLabel("Move to Doing").first().click({ delay: 200 });
  await expect(titles("Doing")).toHaveValue("Book the <b>hall</b>");
  await editor.getByLabel("Remove").first().click();
  await expect(titles("To do")).toHaveCount(1);
  await expect(titles("To do")).toHaveValue("Print badges");
  await inspect(page, "template-board");

  // Another tab shows as present, and its move merges with a title that is being typed here.
  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(editor.getByRole("status")).toContainText("Also here");
  await titles("To do").fill("Print the badges");
  await other.frameLocator("iframe.editor").getByLabel("Move to Doing").first().click();
  await expect(titles("Doing")).toHaveCount(2);
  await titles("Doing").last().press("Enter");
  await expect(other.frameLocator("iframe.editor").getByLabel("Title").last()).toHaveValue("Print the badges");
  await other.close();

  change("editor/main.ts", "Add to", "New in");
  await expect(editor.getByLabel("New in To do")).toBeVisible();
  change("board.go", '"Doing"', '"Under way"');
  await expect(titles("Under way").first()).toHaveValue("Book the <b>hall</b>");
});

test("an editor that holds the lease is reloaded too, and can go on saving", async ({ page, develop }) => {
  const change = await develop("document");
  const whole = `import { connectWhole } from "../sdk/abi/bridge/client.ts";
    const box = document.body.appendChild(document.createElement("textarea"));
    box.title = "First";
    let revision = 0;
    connectWhole((host) => {
      box.oninput = () => host.changed(++revision);
      return {
        open: ({ native, writable }) => void Object.assign(box, { value: native, readOnly: !writable }),
        setWritable: (writable) => void (box.readOnly = !writable),
        capture: () => ({ revision, native: box.value }),
      };
    });`;
  const editor = page.frameLocator("iframe.editor");
  change("editor/main.ts", /.*/s, whole);
  await expect(editor.getByTitle("First")).toBeEditable();
  change("editor/main.ts", "First", "Second");
  await editor.getByTitle("Second").fill('{"version":1,"cards":[{"id":"a","title":"Paint","column":"done"}]}');
  await expect
    .poll(async () => (await page.request.get(new URL("/api/v1/pages/draft/craft/view", page.url()).href)).text())
    .toContain("Paint");
});

test("the panel template's example is drawn again by each build", async ({ page, develop }) => {
  const change = await develop("panel");
  await expect(page.getByText("Build 60%")).toBeVisible();
  await inspect(page, "template-panel");
  change("main.go", '"%d%%"', '"%d.0%%"');
  await expect(page.getByText("Build 60.0%")).toBeVisible();
});
