import { expect, inspect, test } from "./fixtures.js";
import { openSheet, run, share, workbook } from "./sheet.js";

test("typed values and formulas are saved, and markup stays text", async ({ join }) => {
  const sheet = await workbook(await join("Ada"));
  await sheet.cell("B2").click();
  await sheet.type("Tea\t3\n<img src=x onerror=alert(1)>\t=sum(C2,4\n");
  await sheet.holds("B2:C3", [
    ["Tea", "3"],
    ["<img src=x onerror=alert(1)>", "=SUM(C2,4)"],
  ]);
  await expect(sheet.cell("C3")).toHaveText("7");
  await expect(sheet.cell("B3")).toHaveText("<img src=x onerror=alert(1)>");
  await expect(sheet.nameBox).toHaveValue("B4");
  await inspect(sheet.page, "sheet-typed");
});

test("others' edits appear live, and a write to the open cell becomes a conflict", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409/);
  const mine = await workbook(ada, [[1, "=A1*2"]]);
  const theirs = await share(ada, mine.id, await join("Ben"));
  for (const [choice, kept] of [
    ["Take theirs", "21"],
    ["Keep mine", "5"],
  ]) {
    await run(ada, { kind: "cell.set", cell: "A1", input: 2 });
    await expect(mine.cell("B1")).toHaveText("4");
    await expect(theirs.cell("B1")).toHaveText("4");
    await mine.goTo("A1");
    await mine.type("5");
    await theirs.enter("A1", "21");
    await expect(mine.cell("B1")).toHaveText("42");
    await mine.press("Enter");
    await expect(mine.refusals).toContainText("Sheet1!A1Yours: 5 Theirs: 21 Ben changed this first.");
    await mine.button(choice).click();
    await mine.holds("A1", [[kept]]);
    await expect(mine.cell("A1")).toHaveText(kept);
  }
});

test("formulas complete, take references from clicks and keys, and can be mended when refused", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/4(00|22)/);
  const sheet = await workbook(ada, [[1], [2], [3]], { kind: "sheet.add", sheet: undefined, name: "Q 1" });
  await sheet.goTo("D1");
  await sheet.type("=su");
  await expect(sheet.editor.getByRole("option", { name: "SUM", exact: true, selected: true })).toBeVisible();
  await inspect(sheet.page, "sheet-completion");
  await sheet.press("Tab");
  await sheet.cell("A1").dragTo(sheet.cell("A3"));
  await sheet.press("F4");
  await sheet.type(")+");
  await sheet.press("ArrowLeft", "ArrowDown");
  await sheet.type("+");
  await sheet.editor.getByRole("tab", { name: "Q 1" }).click();
  await expect(sheet.editor.getByRole("grid", { name: "Q 1" })).toBeVisible();
  await sheet.cell("B5").click();
  await sheet.press("Enter");
  await sheet.holds("D1", [["=SUM($A$1:$A$3)+C2+'Q 1'!B5"]]);
  await expect(sheet.cell("D1")).toHaveText("6");

  await sheet.enter("D3", "=1+*2");
  await expect(sheet.refusals).toContainText("D3");
  await sheet.press("ArrowUp", "F2");
  await expect(sheet.editor.locator(".entry-help .problem")).toContainText("D3");
  await expect(sheet.field).toHaveValue("=1+*2");
  await sheet.press("ArrowLeft", "Backspace", "Enter");
  await sheet.holds("D3", [["=1+2"]]);
});

test("an input method starts an entry, and its Enter does not end it", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), [["old"]]);
  await sheet.cell("A1").click();
  const browser = await sheet.page.context().newCDPSession(sheet.page);
  await browser.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await expect(sheet.formula).toHaveValue("にほ");
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await browser.send("Input.insertText", { text: "日本" });
  await expect(sheet.formula).toHaveValue("日本");
  await expect(sheet.nameBox).toHaveValue("A1");
  await sheet.press("Enter");
  await sheet.holds("A1", [["日本"]]);
});

test("Excel's keys move, select and fill", async ({ join }) => {
  const rows = [1, 2, 3, 4].map((n) => [n, n * 10]);
  const sheet = await workbook(await join("Ada"), rows, { kind: "rows.set", row: 2, hidden: true });
  await sheet.cell("A1").click();
  for (const [key, place] of [
    ["ArrowDown", "A3"],
    ["Control+ArrowDown", "A4"],
    ["Control+ArrowDown", "A1048576"],
    ["Control+Home", "A1"],
    ["Control+End", "B4"],
    ["Shift+ArrowUp", "B3:B4"],
    ["Control+a", "A1:B4"],
    ["Home", "A4"],
    ["Shift+Space", "4:4"],
    ["Shift+ArrowUp", "3:4"],
  ]) {
    await sheet.press(key);
    await expect(sheet.nameBox).toHaveValue(place);
  }
  await expect(sheet.editor.locator(".summary")).toContainText("Sum 77");
  await sheet.goTo("C3:C4");
  await sheet.type("=A3+B3");
  await sheet.press("Control+Enter");
  await sheet.holds("C3:C4", [["=A3+B3"], ["=A4+B4"]]);
  await expect(sheet.cell("C4")).toHaveText("44");
  await sheet.goTo("C5");
  await sheet.press("Alt+=");
  await expect(sheet.formula).toHaveValue("=SUM(C3:C4)");
  await sheet.press("Escape", "F6");
  await expect(sheet.editor.getByRole("tab")).toBeFocused();
  await sheet.holds("C5", [[""]]);
});

test("entries show at once while the server is silent, and follow the person's own inserted row", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), [["one"], ["two"]]);
  let answer;
  const silence = new Promise((resolve) => (answer = resolve));
  await sheet.page.route(/craft\/(edits|query)/, (route) => silence.then(() => route.continue()));
  await sheet.enter("B1", "typed");
  await expect(sheet.cell("B1")).toHaveText("typed");
  await sheet.goTo("A2");
  await sheet.menu("Rows", "Insert rows above");
  await sheet.type("between\n");
  answer();
  await sheet.holds("A1:B3", [
    ["one", "typed"],
    ["between", ""],
    ["two", ""],
  ]);
});

test("an admin without a grant can look and select, but not type", async ({ join }) => {
  const ada = await join("Ada");
  const { id } = await workbook(ada, [[4, 5]]);
  const sheet = await openSheet(await join("Ben", "admin"), id);
  await sheet.goTo("A1:B1");
  await sheet.type("x");
  await sheet.press("Delete");
  await expect(sheet.editor.getByText("You can read this workbook, but not change it.")).toBeVisible();
  await expect(sheet.editor.locator(".summary")).toContainText("Sum 9");
  await expect(sheet.button("Bold")).toBeDisabled();
  await expect(sheet.cell("A1")).toHaveText("4");
  await inspect(sheet.page, "sheet-read-only");
});

test("an entry stays on its cell when someone renames the sheet", async ({ join }) => {
  const ada = await join("Ada");
  const sheet = await workbook(ada);
  await sheet.goTo("C300");
  await sheet.type("mine");
  await run(ada, { kind: "sheet.rename", name: "Budget" });
  await expect(sheet.editor.getByRole("grid", { name: "Budget" })).toBeVisible();
  await expect(sheet.cell("C300")).toBeInViewport();
  await sheet.press("Enter");
  await sheet.holds("C300", [["mine"]]);
});
