// Two people on the template's board, which is built as a governed application.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { expect, root, Server, test } from "./fixtures.js";
import { button } from "./screens.js";

/** @type {Server} */
let host;
/** @type {string} */
let folder;
let boards = 0;

test.beforeAll(async () => {
  test.setTimeout(240_000);
  folder = mkdtempSync(joinPath(tmpdir(), "crafthost-board-"));
  const craftpkg = (...args) => execFileSync(joinPath(root, "dist/craftpkg"), args, { cwd: folder });
  craftpkg("new", "kanban");
  appendFileSync(joinPath(folder, "kanban/craftpkg.yaml"), "governed: true\n");
  craftpkg("build", "kanban", "-o", "kanban.craftpkg");
  craftpkg("catalog", "add", "catalog.json", "kanban.craftpkg");
  host = await new Server("--catalog", joinPath(folder, "catalog.json")).start();
  host.run("applications", "install", "--file", joinPath(folder, "kanban.craftpkg"), "--enable");
});

test.afterAll(async () => {
  await host.remove();
  rmSync(folder, { recursive: true });
});

const add = (id, position) => ({ kind: "card.add", id, title: id.toUpperCase(), column: "todo", position });

/** Opens Ada's board, with the cards A to D. `byBob` sends commands as another writer. */
async function openBoard(join) {
  const ada = await join("Ada", "member", { host, workspace: "main" });
  const bob = await join("Bob", "member", { host, workspace: "main" });
  ada.expectedErrors.push(/409|ERR_/);
  const slug = `board-${++boards}`;
  const id = await ada.create(slug, "kanban");
  await ada.grant(slug, bob, "write");
  const byBob = (...commands) => bob.api(`POST /pages/${slug}/craft/edits`, { commands });
  await byBob(add("a"), add("b"), add("c"), add("d"));
  const { page, editor, status } = await ada.open(id);
  return {
    id,
    ada,
    bob,
    byBob,
    page,
    notice: page.locator(".notice"),
    title: (card) => editor.locator(`[id="title:${card}"]`),
    press: (card, label) => editor.locator(`li:has([id="title:${card}"])`).getByLabel(label).click(),
    /** Waits until all is saved, and the stored board reads as this. */
    async holds(text) {
      await expect(status).toHaveText("Saved");
      expect((await ada.export(slug, "a.txt")).replace(/\s+(- )?/g, " ").trim()).toBe(text);
    },
  };
}

test("what is done offline ends where it was aimed, and a move that clashes is not kept in another place", async ({ join }) => {
  const { ada, byBob, page, notice, title, press, holds } = await openBoard(join);
  await ada.context.setOffline(true);
  await press("d", "Move up");
  await press("b", "Move up");
  await title("c").fill("C2");
  await title("c").press("Enter");
  await byBob(add("x", 0), add("y", 0), { kind: "card.move", id: "b", column: "done" });
  await ada.context.setOffline(false);
  await expect(notice).toContainText("B yours: To do, theirs: B (Done)");
  await expect(notice.getByRole("button")).toHaveText(["Take theirs"]);
  await button(page, "Take theirs").click();
  await holds("To do: X Y A D C2 Doing: Done: B");
});

test("a title that clashes can be kept or given up, though cards have moved", async ({ join }) => {
  const { byBob, page, title, holds } = await openBoard(join);
  const clash = async (card, added) => {
    await title(card).fill("Hers");
    await byBob({ kind: "card.rename", id: card, title: "His" }, add(added, 0));
    await expect(title(added)).toBeVisible();
    await title(card).press("Enter");
  };
  await clash("a", "x");
  await button(page, "Keep mine").click();
  await holds("To do: X Hers B C D Doing: Done:");
  await clash("b", "y");
  await button(page, "Take theirs").click();
  await expect(title("b")).toHaveValue("His");
  await holds("To do: Y X Hers His C D Doing: Done:");
});

test("text that is being typed in a card comes back when the card is removed", async ({ join }) => {
  const { byBob, notice, title } = await openBoard(join);
  await title("b").fill("Half a thought");
  await byBob({ kind: "card.remove", id: "b" });
  await expect(notice).toContainText("yours: Half a thought, theirs: Removed");
  await expect(notice.getByRole("button")).toHaveText(["Take theirs"]);
});

test("a link opens at a card, and only those who may export are offered it", async ({ join }) => {
  const { id, bob, page } = await openBoard(join);
  await expect(button(page, "Export")).toBeVisible();
  const his = await bob.visit(`/artifacts/${id}#at=c`);
  await expect(his.frameLocator("iframe.editor").locator('[id="title:c"]')).toBeFocused();
  await button(his, "History").click();
  await expect(his.getByRole("link", { name: "Open this version" })).toBeVisible();
  await expect(his.getByText("Export", { exact: true })).toHaveCount(0);
});
