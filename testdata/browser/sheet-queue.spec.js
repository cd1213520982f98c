// An entry lands where it was aimed: with a second person, over a slow link, and with none.
import { expect, inspect, test } from "./fixtures.js";
import { button } from "./screens.js";
import { deleteRow, insertRow, openList, openSheet, run, share } from "./sheet.js";

for (const delay of [0, 250]) {
  test.describe(`with ${delay} ms of delay`, () => {
    test("the selection and an open formula follow someone else's insertion, sort and renaming", async ({ join }) => {
      const { ada, sheet } = await openList(join, delay);
      const bob = await share(ada, sheet.id, await join("Bob"));
      await bob.cell("A2").click();
      await bob.press(insertRow);
      await bob.type("Water\t30\n");
      await expect(sheet.nameBox).toHaveValue("B5");
      await sheet.type("=B4/");
      await bob.cell("A3").click();
      await bob.menu("Sort", "Sort A to Z");
      await expect(sheet.formula).toHaveValue("=B2/");
      await run(ada, { kind: "sheet.rename", name: "Costs" });
      await sheet.type("2\n");
      await sheet.holds("A1:B6", [
        ["Item", "Cost"],
        ["Food", "400"],
        ["Power", "90"],
        ["Rent", "1200"],
        ["Travel", "=B2/2"],
        ["Water", "30"],
      ]);
      await sheet.holds("A7", [["Total"]]);
    });

    test("keys after a jump, a new sheet or a sort go where they would at once", async ({ join }) => {
      const { sheet } = await openList(join, delay, { kind: "cell.set", cell: "D900", input: "far" });
      await sheet.press("Home", "ArrowRight", "ArrowRight", "ArrowRight", "Control+ArrowDown", "ArrowRight");
      await sheet.type("besidee");
      await sheet.press("Backspace", "Enter", "Control+g");
      await sheet.type("A2\n");
      await sheet.menu("Sort", "Sort A to Z");
      await sheet.press("Tab", "Tab");
      await sheet.type("first\n");
      await sheet.press("Shift+F11");
      await sheet.type("new\n");
      await sheet.holds("A1", [["new"]], "Sheet2");
      await sheet.holds("D900:E900", [["far", "beside"]], "Sheet1");
      await sheet.holds("A2:C2", [["Food", "400", "first"]], "Sheet1");
    });

    test("a refused entry holds back only itself, and leaves the cursor alone", async ({ join }) => {
      const { sheet } = await openList(join, delay);
      await sheet.cell("C2").click();
      await sheet.page.keyboard.type("=1+*2\nsecond\nthird\nfourth\n", { delay: 30 });
      await expect(sheet.refusals).toContainText("=1+*2");
      await expect(sheet.status).toHaveText("Not saved");
      await sheet.press("F6");
      await expect(sheet.button("Sheet1!C2")).toBeFocused();
      await sheet.press("Tab", "Enter", "ArrowLeft", "Backspace", "Enter");
      await sheet.holds("C2:C5", [["=1+2"], ["second"], ["third"], ["fourth"]]);
    });

    test("a cut is still a cut after a row is inserted", async ({ join }) => {
      const { sheet } = await openList(join, delay);
      await sheet.press("Control+x", "ArrowUp", insertRow, "ArrowRight", "Control+v");
      await sheet.holds("A3:C5", [
        ["", "", "150"],
        ["Food", "400", ""],
        ["Travel", "", ""],
      ]);
    });
  });
}

test("what is typed for a deleted row or sheet is kept, and lands nowhere else", async ({ join }) => {
  const { ada, sheet } = await openList(join, 0, { kind: "sheet.add", sheet: undefined, name: "Other" });
  await run(ada, { kind: "rows.delete", row: 4 });
  await expect(sheet.cell("A4")).toHaveText("Power");
  await sheet.type("175\n95\n");
  await expect(sheet.refusals).toContainText("Yours: 175");
  await sheet.cell("C2").click();
  await sheet.button("Enter in the selected cell").click();
  await sheet.holds("A2:C4", [
    ["Rent", "1200", "175"],
    ["Food", "400", ""],
    ["Power", "95", ""],
  ]);

  await run(ada, { kind: "sheet.delete" });
  await expect(sheet.editor.getByText("deleted or hid the sheet that you were on")).toBeVisible();
  await sheet.type("1\n2\n");
  await expect(sheet.refusals).toHaveCount(2);
  await sheet.button("Discard all").click();
  await sheet.holds("A1:A2", [[""], [""]]);
});

test("offline, each step shows at once and lands in its row among someone else's changes", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.press("Home", deleteRow);
  await expect(sheet.cell("A4")).toHaveText("Power");
  await sheet.press("Control+z");
  await expect(sheet.cell("A4")).toHaveText("Travel");
  await sheet.press("ArrowUp", insertRow);
  await sheet.type("Water\t30\n");
  await sheet.press("ArrowRight", "Delete", "Control+ArrowDown");
  await sheet.type("175\n");
  await sheet.paste({ "text/plain": "95" });
  for (const [cell, text] of Object.entries({ A3: "Water", B4: "", B5: "175", B6: "95", A7: "Total" })) {
    await expect(sheet.cell(cell)).toHaveText(text);
  }
  await sheet.press("ArrowDown");
  await expect(sheet.formula).toHaveValue("=SUM(B2:B6)");
  await run(ada, { kind: "rows.insert", row: 1 }, { kind: "columns.insert", column: "A" });
  await ada.context.setOffline(false);
  await sheet.holds("B3:C8", [
    ["Rent", "1200"],
    ["Water", "30"],
    ["Food", ""],
    ["Travel", "175"],
    ["Power", "95"],
    ["Total", "=SUM(C3:C7)"],
  ]);
});

test("what needs the server waits visibly, and is given back if the person stops waiting", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.menu("Sort", "Sort A to Z");
  await sheet.type("175\n");
  await expect(sheet.editor.getByText("Waiting for the server to find the list.")).toBeVisible();
  await expect(sheet.editor.getByText("175 ↵")).toBeVisible();
  await inspect(sheet.page, "sheet-waiting");
  await sheet.button("Stop waiting").click();
  await ada.context.setOffline(false);
  await sheet.button("Enter in the selected cell").click();
  await sheet.holds("A3:B4", [
    ["Food", "400"],
    ["Travel", "175"],
  ]);
});

test("clashes show both values where the cells now are, are settled at once, and can be undone", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await ada.context.setOffline(true);
  await sheet.cell("B2").click();
  await sheet.type("1\n2\n3\n4\n");
  await run(ada, { kind: "cell.set", cell: "B2", input: 10 }, { kind: "range.set", cell: "B4", inputs: [[30], [40]] });
  await run(ada, { kind: "rows.insert", row: 1 });
  await ada.context.setOffline(false);
  await expect(sheet.refusals).toHaveCount(3);
  await expect(sheet.refusals.filter({ hasText: "Sheet1!B5" })).toContainText("Yours: 3 Theirs: 30");
  await expect(sheet.editor.locator('.refused[data-for="B5"]')).toHaveText("Yours: 3");
  await expect(sheet.cell("B5")).toHaveText("30");
  await inspect(sheet.page, "sheet-clashes");
  await sheet.button("Keep all of mine").click();
  await sheet.holds("B3:B6", [["1"], ["2"], ["3"], ["4"]]);
  await sheet.press("Control+z", "Control+z", "Control+z");
  await sheet.holds("B3:B6", [["10"], ["2"], ["30"], ["40"]]);
});

test("a draft restores once, entry by entry, with its Undo and past a half-typed formula", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  await sheet.type("175\n");
  await sheet.holds("B4", [["175"]]);
  await ada.context.setOffline(true);
  await sheet.press("Control+z", "Home", insertRow);
  await sheet.type("Water\n");
  await sheet.goTo("D1");
  const many = Array.from({ length: 275 }, (_, index) => [`${index}`]);
  await sheet.type(`${many.join("\n")}\n=1+`);
  await expect(sheet.formula).toHaveValue("=1+");
  await sheet.page.close();
  await run(ada, { kind: "columns.insert", column: "A" });
  await ada.context.setOffline(false);

  const again = await openSheet(ada, sheet.id);
  await button(again.page, "Restore").dblclick();
  await expect(again.refusals).toContainText("Yours: =1+");
  await again.button("Discard").click();
  await again.holds("E1:E276", [...many, [""]]);
  await again.holds("B4:C6", [
    ["Water", ""],
    ["Travel", "150"],
    ["Power", "90"],
  ]);
});

test("others' selections show in their colours and follow their cells", async ({ join }) => {
  const { ada, sheet } = await openList(join);
  const bob = await share(ada, sheet.id, await join("Bob"));
  await bob.cell("A3").dragTo(bob.cell("B3"));
  await expect(sheet.editor.locator('.peer[data-for="A3:B3"]')).toHaveText("Bob");
  await expect(bob.editor.locator('.peer[data-for="B4"]')).toHaveText("Ada");
  const face = button(sheet.page, "Also here: Bob").locator("i");
  await expect(sheet.editor.locator(".peer")).toHaveCSS(
    "color",
    await face.evaluate((each) => getComputedStyle(each).backgroundColor),
  );
  await sheet.cell("A2").click();
  await sheet.press(insertRow);
  await expect(sheet.editor.locator('.peer[data-for="A4:B4"]')).toBeVisible();
  await inspect(sheet.page, "sheet-presence");
  await bob.page.close();
  await expect(sheet.editor.locator(".peer")).toHaveCount(0);
});

test("find, replace, fill and paste go by what the person sees", async ({ join }) => {
  const amounts = { kind: "range.style", range: "B2:B6", style: { number_format: "#,##0" } };
  const { ada, sheet } = await openList(join, 0, amounts, { kind: "sheet.add", sheet: undefined, name: "Rates" });
  await sheet.press("Control+f");
  await sheet.type("1,200");
  await expect(sheet.nameBox).toHaveValue("B2");
  await sheet.write(sheet.editor.getByLabel("Find", { exact: true }), "oo");
  await sheet.write(sheet.editor.getByLabel("Replace with"), "ooo");
  for (const food of ["Foood", "Fooood"]) {
    await sheet.button("Replace all").click();
    await sheet.holds("A3", [[food]]);
    await expect(sheet.editor.getByText("Replaced in 1 cell")).toBeVisible();
  }
  await sheet.press("Escape");

  await run(ada, { kind: "filter.set", range: "A1:B5", columns: [{ values: ["Rent", "Travel", "Power"] }] });
  await expect(sheet.cell("A3")).toHaveCount(0);
  await sheet.cell("B4").click();
  await sheet.press("Control+d");
  await sheet.holds("B2:B4", [["1200"], ["400"], ["1200"]]);

  await sheet.cell("D8").click();
  await sheet.paste({ "text/plain": "=== Notes ===\n=1+1" });
  await expect(sheet.cell("D8")).toHaveText("=== Notes ===");
  await sheet.cell("D10").click();
  await sheet.type("=");
  await sheet.press("Control+Alt+PageDown");
  await expect(sheet.editor.getByRole("grid", { name: "Rates" })).toBeVisible();
  await sheet.press("ArrowDown", "Enter");
  await sheet.holds("D9:D10", [["=1+1"], ["=Rates!A2"]], "Sheet1");
});
