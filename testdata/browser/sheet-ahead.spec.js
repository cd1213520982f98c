// Steps that are taken ahead of the server, or that take a while, among someone else's changes.
import { expect, test } from "./fixtures.js";
import { button } from "./screens.js";
import { insertRow, openList, openSheet, run } from "./sheet.js";

const farCell = { kind: "cell.set", cell: "B900", input: "far" };
const otherSheet = { kind: "sheet.add", sheet: undefined, name: "Other" };

/** Goes offline, and jumps towards cells that are not loaded. */
async function startWaiting(ada, sheet) {
  await sheet.cell("B6").click();
  await ada.context.setOffline(true);
  await sheet.press("Control+ArrowDown");
  await expect(sheet.button("Stop waiting")).toBeVisible();
}

test("addresses that are typed during a wait follow their cells, and clash with what was not seen", async ({ join }) => {
  const { ada, sheet } = await openList(join, 0, farCell);
  await startWaiting(ada, sheet);
  await sheet.enter("B4", "=B2*2");
  await sheet.type("95\n");
  await run(ada, { kind: "cell.set", cell: "B5", input: 99 }, { kind: "rows.insert", row: 2 });
  await ada.context.setOffline(false);
  await expect(sheet.refusals).toContainText("Yours: 95 Theirs: 99");
  await sheet.button("Take theirs").click();
  await sheet.holds("B4:B6", [["400"], ["=B3*2"], ["99"]]);
});

for (const [rearranging, range, theirs, downs, rights] of [
  [{ kind: "rows.insert", row: 2 }, "B4:D4", "400", 3, 1],
  [{ kind: "rows.delete", row: 2 }, "B3:D3", "150", 2, 1],
  [{ kind: "range.sort", range: "A2:B4", header: false, keys: [{ column: "B" }] }, "B4:D4", "1200", 3, 1],
  [{ kind: "range.move", range: "B4", to: "C4" }, "C4:E4", "150", 3, 2],
]) {
  test(`keys that waited do not overwrite what someone's ${rearranging.kind} has put in their way`, async ({ join }) => {
    const { ada, sheet } = await openList(join, 0, farCell);
    await startWaiting(ada, sheet);
    await sheet.press("Control+Home", ...Array(downs).fill("ArrowDown"), ...Array(rights).fill("ArrowRight"));
    await sheet.type("95\t\tnote\n");
    await run(ada, rearranging);
    await ada.context.setOffline(false);
    await expect(sheet.refusals).toContainText(`Yours: 95 Theirs: ${theirs}`);
    await sheet.button("Take theirs").click();
    await sheet.holds(range, [[theirs, "", "note"]]);
  });
}

test("a click on a sheet that is being left writes to neither sheet", async ({ join }) => {
  const { ada, sheet } = await openList(join, 0, farCell, otherSheet);
  await startWaiting(ada, sheet);
  await sheet.editor.getByRole("tab", { name: "Other" }).click();
  await sheet.cell("B2").click();
  await sheet.type("three\n");
  await ada.context.setOffline(false);
  await expect(sheet.refusals).toContainText("Yours: three");
  await sheet.button("Discard").click();
  await sheet.holds("B2", [["1200"]], "Sheet1");
  await sheet.holds("B2", [[""]], "Other");
});

test("what is typed after a jump that fails is given back", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.enter("Shet1!B2", "777");
  await ada.context.setOffline(false);
  await expect(sheet.refusals).toContainText("Yours: 777");
  await sheet.button("Discard").click();
  await sheet.holds("B4", [["150"]]);
});

test("keys after a dialog reach the grid, and a refused dialog comes back as it was", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.press("Control+k");
  await sheet.type("example.com\n175\n");
  await ada.context.setOffline(false);
  await sheet.holds("B4", [["175"]]);
  expect((await sheet.ask({ kind: "cell.get", cell: "B4" })).link.url).toBe("https://example.com");

  await ada.context.setOffline(true);
  await sheet.editor.getByRole("tab", { name: "Sheet1" }).dblclick();
  await sheet.type("a:b\n95\n");
  await ada.context.setOffline(false);
  await sheet.button("Edit").click();
  await expect(sheet.editor.getByLabel("Name", { exact: true })).toHaveValue("a:b");
  await sheet.type("Costs\n");
  await sheet.holds("B5", [["95"]], "Costs");
});

test("Redo fills the row that it opens after a sort, and stops at someone else's value", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await sheet.cell("A3").click();
  await sheet.press(insertRow);
  await sheet.type("Water\n");
  await sheet.holds("A3", [["Water"]]);
  await run(ada, { kind: "range.sort", range: "A1:B6", header: true, keys: [{ column: "A" }] });
  await expect(sheet.cell("A6")).toHaveText("Water");
  await sheet.press("Control+z", "Control+z");
  await sheet.holds("A5:A6", [["Travel"], ["Total"]]);
  await sheet.press("Control+y", "Control+y");
  await sheet.holds("A2:A7", [["Food"], ["Power"], ["Rent"], ["Travel"], ["Water"], ["Total"]]);

  await sheet.press("Control+z");
  await sheet.holds("A6", [[""]]);
  await run(ada, { kind: "cell.set", cell: "A6", input: "Gas" });
  await expect(sheet.cell("A6")).toHaveText("Gas");
  await sheet.press("Control+y");
  await expect(sheet.refusals).toContainText("Yours: Water Theirs: Gas");
});

test("after an older version is restored, an entry waits for a cell to be chosen", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  const { version } = await ada.api("GET /pages/book/craft/status");
  await run(ada, { kind: "rows.insert", row: 2 });
  await expect(sheet.nameBox).toHaveValue("B5");
  await ada.api("POST /pages/book/craft/restore", { version });
  await expect(sheet.cell("A4")).toHaveText("Travel");
  await sheet.type("175\n");
  await expect(sheet.refusals).toContainText("Yours: 175");
  await sheet.cell("B4").click();
  await sheet.button("Enter in the selected cell").click();
  await sheet.holds("B4:B5", [["175"], ["90"]]);
});

test("an input method's text and a drag outlast someone else's insertion", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  const browser = await ada.context.newCDPSession(sheet.page);
  await sheet.type('=B3&"');
  await browser.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await run(ada, { kind: "rows.insert", row: 2 });
  await expect(sheet.nameBox).toHaveValue("B5");
  await browser.send("Input.insertText", { text: "日本" });
  await sheet.type('"\n');
  await sheet.holds("B5", [['=B4&"日本"']]);

  await sheet.enter("C3", "x");
  await sheet.cell("C3").click();
  await sheet.editor.locator(".handle").hover();
  await sheet.page.mouse.down();
  const { x, y } = await sheet.cell("C5").boundingBox();
  await sheet.page.mouse.move(x + 20, y + 10, { steps: 3 });
  await run(ada, { kind: "rows.insert", row: 1 });
  await expect(sheet.cell("A2")).toHaveText("Item");
  await sheet.page.mouse.up();
  await sheet.holds("C3:C7", [[""], ["x"], ["x"], ["x"], [""]]);
});

test("two people who add a sheet of one name each keep theirs", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.press("Shift+F11");
  await sheet.type("mine\n=1+*2\n");
  await sheet.press("ArrowUp");
  await sheet.type("=A1\n");
  await run(ada, { ...otherSheet, name: "Sheet2" }, { kind: "cell.set", sheet: "Sheet2", cell: "A1", input: "theirs" });
  await ada.context.setOffline(false);
  await sheet.holds("A1:A2", [["mine"], ["=A1"]], "Sheet2 (2)");
  await sheet.holds("A1", [["theirs"]], "Sheet2");
  await expect(sheet.editor.getByRole("grid", { name: "Sheet2 (2)" })).toBeVisible();
});

test("a draft does not overwrite what its author has typed since", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.type("=B2/2\n");
  await expect(sheet.status).toContainText("not saved yet");
  await sheet.page.close();
  await ada.context.setOffline(false);
  const again = await openSheet(ada, sheet.id);
  await again.enter("B4", "175");
  await again.holds("B4", [["175"]]);
  await button(again.page, "Restore").click();
  await expect(again.refusals).toContainText("Yours: =B2/2 Theirs: 175");
  await again.button("Take theirs").click();
  await again.holds("B4", [["175"]]);
});

test("an entry does not overwrite its author's paste, which a sort had taken off the screen", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await sheet.page.route(/craft\/edits/, (route) => held.then(() => route.continue()), { times: 1 });
  await sheet.cell("C2").click();
  await sheet.paste({ "text/plain": "flat\nshop" });
  await expect(sheet.cell("C3")).toHaveText("shop");
  await run(ada, { kind: "range.sort", range: "A2:C5", header: false, keys: [{ column: "A" }] });
  await expect(sheet.cell("A2")).toHaveText("Food");
  await sheet.cell("C2").click();
  await sheet.type("market\n");
  release();
  await expect(sheet.refusals).toContainText("Yours: market Theirs: shop");
  await sheet.button("Keep mine").click();
  await sheet.holds("C2:C4", [["market"], [""], ["flat"]]);
});
