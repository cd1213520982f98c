// Readers of a governed document, which may not leave the host as a file.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test as base, expect, inspect, root, Server } from "./fixtures.js";
import { button } from "./screens.js";
import { png } from "./word-fixtures.js";

/** Builds a governed Word, whose editor needs the whole file, and returns its catalog. @param {string} folder */
function buildGovernedWord(folder) {
  const manifest = readFileSync(joinPath(root, "packages/word/craftpkg.yaml"), "utf8")
    .replace("id: word", "id: minutes\ngoverned: true\nmain: ../../packages/word")
    .replace("editor: editor", "editor: ../../packages/word/editor");
  writeFileSync(joinPath(folder, "craftpkg.yaml"), manifest);
  const [archive, catalog] = [joinPath(folder, "minutes.craftpkg"), joinPath(folder, "catalog.json")];
  const craftpkg = joinPath(root, "dist/craftpkg");
  execFileSync(craftpkg, ["build", folder, "-o", archive]);
  execFileSync(craftpkg, ["catalog", "add", catalog, archive]);
  return catalog;
}

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
    async ({}, use) => {
      // Go builds it only inside the module.
      const folder = mkdtempSync(joinPath(root, "dist/governed-"));
      const server = await new Server("--catalog", buildGovernedWord(folder), "--packages", folder).start();
      await use(server);
      await server.remove();
      rmSync(folder, { recursive: true });
    },
    { scope: "worker", timeout: 240_000 },
  ],
});

test("a reader of a governed document gets its drawing with its picture, and no file", async ({ join }) => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const id = await ada.create("may", "minutes", "may.md", `The rent is 900.\n\n![Plan](data:image/png;base64,${png})\n`);
  const replace = (find, replace) =>
    ada.api("POST /pages/may/craft/edits", { commands: [{ kind: "text.replaceAll", find, replace, track: "Legal" }] });
  await replace("900", "950");
  await ada.api("PUT /pages/may/craft/shared");
  await ada.grant("may", bob, "read");
  await replace("rent", "deposit");

  const page = await bob.visit(`/artifacts/${id}`);
  const drawing = page.getByRole("region", { name: "Content" });
  await expect(drawing).toHaveText("The rent is 950.");
  await expect(drawing.getByRole("img", { name: "Plan" })).toHaveJSProperty("naturalWidth", 2);
  await expect(page.locator("iframe")).toHaveCount(0);
  await expect(button(page, "Export")).toHaveCount(0);
  await inspect(page, "reader-governed");

  await ada.api("PUT /pages/may/craft/shared");
  await expect(drawing).toHaveText("The deposit is 950.");
  await ada.api("DELETE /pages/may/craft/shared");
  await expect(page.getByRole("alert")).toContainText("has not shared a version");
  await expect(drawing).toHaveCount(0);
});
