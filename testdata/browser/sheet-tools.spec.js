import { expect, inspect, test } from "./fixtures.js";
import { openSheet, workbook } from "./sheet.js";

const orders = [
  ["Item", "Region", "Units", "Price", "Total", "Due"],
  ["Green tea", "North", 120, 3.5, "=C2*D2", "2027-01-15"],
  ["Espresso beans", "South", 45, 12.9, "=C3*D3", "2027-01-22"],
  ["Oat milk", "North", 300, 1.8, "=C4*D4", "2027-02-01"],
  ["Cane sugar", "East", 80, 2.25, "=C5*D5", "2027-02-12"],
];
const column = (...texts) => texts.map((text) => [text]);

test("formats, merges, sizes and frozen panes", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), orders);
  const text = (name) => sheet.cell(name).locator("span");
  await sheet.goTo("A1:F1");
  await sheet.press("Control+b");
  await sheet.button("Fill colour").click();
  await sheet.button("Pale blue").click();
  await sheet.menu("Borders", "Bottom border");
  await expect(text("F1")).toHaveCSS("font-weight", "700");
  await expect(sheet.cell("A1")).toHaveCSS("background-color", "rgb(214, 228, 250)");
  await expect(sheet.cell("A1").locator(".borders")).toHaveCSS("border-bottom-width", "1px");
  await sheet.goTo("D2:E5");
  await sheet.menu("Number format", "Currency");
  await expect(sheet.cell("E2")).toHaveText("$420.00");
  await sheet.button("Fewer decimals").click();
  await expect(sheet.cell("E2")).toHaveText("$420.0");

  await sheet.enter("A7", "Prices are agreed until the end of March, and include delivery to every shop in the region.");
  await sheet.goTo("A7:C7");
  await sheet.button("Merge cells").click();
  await sheet.button("Wrap text").click();
  await expect.poll(async () => (await sheet.cell("A7").boundingBox()).height).toBeGreaterThan(36);
  await sheet.enter("A9", "Long text runs over the empty cells beside it");

  const edge = await sheet.editor.getByRole("columnheader", { name: "A", exact: true }).boundingBox();
  await sheet.page.mouse.move(edge.x + edge.width - 1, edge.y + 10);
  await sheet.page.mouse.down();
  await sheet.page.mouse.move(edge.x + edge.width + 59, edge.y + 10);
  await sheet.page.mouse.up();
  await expect(sheet.cell("A1")).toHaveCSS("width", "160px");
  await sheet.editor.getByRole("columnheader", { name: "B", exact: true }).click({ button: "right" });
  await inspect(sheet.page, "sheet-menu");
  await sheet.choose("Hide columns");
  await expect(sheet.cell("B1")).toHaveCount(0);
  await sheet.press("Control+z");
  await expect(sheet.cell("B1")).toHaveText("Region");

  await sheet.goTo("B2");
  await sheet.menu("Freeze", "Freeze above and left");
  await expect(sheet.editor.locator(".freeze")).toHaveCount(2);
  await sheet.goTo("Z200");
  await expect(sheet.cell("Z200")).toBeInViewport();
  await expect(sheet.cell("A1")).toBeInViewport();
  await expect(sheet.cell("B2")).toHaveCount(0);
  await inspect(sheet.page, "sheet-frozen");
});

test("sort, filter, find and replace", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), orders);
  await sheet.goTo("C3");
  await sheet.menu("Sort", "Sort Z to A");
  await sheet.holds("A1:A5", column("Item", "Oat milk", "Green tea", "Cane sugar", "Espresso beans"));
  await sheet.button("Filter").click();
  await sheet.editor.locator('.filter[data-for="B1"]').click();
  await sheet.editor.getByLabel("North").uncheck();
  await inspect(sheet.page, "sheet-filter");
  await sheet.button("Apply").click();
  await expect(sheet.cell("A2")).toHaveCount(0);
  await sheet.goTo("A1");
  await sheet.press("Alt+ArrowDown");
  await sheet.editor.getByLabel("Test").selectOption("contains");
  await sheet.write(sheet.editor.getByLabel("Value", { exact: true }), "bean");
  await sheet.press("Enter");
  await expect(sheet.cell("A4")).toHaveCount(0);
  await expect(sheet.cell("A5")).toHaveText("Espresso beans");
  await sheet.button("Filter").click();
  await expect(sheet.cell("A2")).toHaveText("Oat milk");

  await sheet.press("Control+f");
  await sheet.type("north");
  await expect(sheet.editor.getByText("1 of 2")).toBeVisible();
  await sheet.press("Enter");
  await expect(sheet.nameBox).toHaveValue("B3");
  await sheet.write(sheet.editor.getByLabel("Replace with"), "West");
  await sheet.button("Replace").click();
  await sheet.holds("B2:B3", column("North", "West"));
  await expect(sheet.editor.getByText("1 of 1")).toBeVisible();
  await sheet.button("Replace all").click();
  await sheet.holds("B2:B3", column("West", "West"));
});

test("conditional formats, lists, notes, flags, the locale and printing", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/4(00|22)/);
  const sheet = await workbook(ada, [...orders, [], ["<b>Guess</b>", "=FORETELL(C2)", "=B7+1"]]);
  const { editor } = sheet;
  await sheet.goTo("C2:C5");
  await sheet.menu("More", "Conditional formats");
  await sheet.write(editor.getByLabel("Value", { exact: true }), "100");
  await inspect(sheet.page, "sheet-rule");
  await sheet.button("Add rule").click();
  await expect(sheet.cell("C2")).toHaveCSS("background-color", "rgb(248, 215, 212)");
  await expect(sheet.cell("C3")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  for (const [range, kind, drawn] of [
    ["E2:E5", "dataBar", ".bar"],
    ["D2:D5", "iconSet", ".icon"],
  ]) {
    await sheet.goTo(range);
    await sheet.menu("More", "Conditional formats");
    await sheet.button(`Add a rule for ${range}`).click();
    await editor.getByLabel("When").selectOption(kind);
    await sheet.button("Add rule").click();
    await expect(editor.getByRole("grid", { includeHidden: true }).locator(drawn)).toHaveCount(4);
    await sheet.button("Close").click();
  }

  await sheet.goTo("B2:B5");
  await sheet.menu("More", "Validation");
  await sheet.write(editor.getByLabel("Choices"), "North, South, East, West");
  await sheet.button("Save").click();
  await editor.locator(".choices").click();
  await sheet.choose("West");
  await sheet.holds("B2", [["West"]]);
  await sheet.enter("B3", "Mars");
  await expect(sheet.refusals).toContainText("B3 does not accept this");
  await sheet.button("Discard").click();
  await sheet.goTo("B3");
  await sheet.press("Shift+F2");
  await sheet.write(editor.getByLabel(/remove the note/), "Ask the driver");
  await sheet.button("Save").click();
  await expect(editor.locator(".cell-card")).toHaveText("Ada: Ask the driver");

  await expect(sheet.cell("C7")).toHaveClass(/uncertain/);
  await sheet.goTo("B7");
  await expect(editor.locator("#active-cell")).toContainText(/Sheet cannot calculate.*FORETELL/);
  await inspect(sheet.page, "sheet-rules");

  await sheet.menu("More", "Workbook settings");
  await editor.getByLabel("Locale").selectOption("de-DE");
  await editor.getByLabel("Time zone").selectOption("Europe/Berlin");
  await sheet.button("Save").click();
  await expect(sheet.cell("D2")).toHaveText("3,5");
  expect((await sheet.ask({ kind: "workbook" })).settings.time_zone).toBe("Europe/Berlin");

  await sheet.press("Control+p");
  await editor.getByRole("dialog").getByRole("button", { name: "Print" }).click();
  await expect(sheet.page.locator("iframe.printing")).toHaveAttribute("srcdoc", /Espresso beans.*&lt;b&gt;Guess/s);
});

test("sheets are renamed, hidden and shown, and cells named", async ({ join }) => {
  const ada = await join("Ada");
  // The name box first asks whether the new name stands for something.
  ada.expectedErrors.push(/422/);
  const sheet = await workbook(ada, orders);
  const tab = (name) => sheet.editor.getByRole("tab", { name, exact: true });
  await tab("Sheet1").dblclick();
  await sheet.write(sheet.editor.getByRole("dialog").getByLabel("Name"), "<i>Orders");
  await sheet.press("Enter");
  await expect(tab("<i>Orders")).toBeVisible();
  await sheet.goTo("C2:C5");
  await sheet.goTo("Units");
  await sheet.button("Save").click();
  await expect(sheet.editor.getByRole("dialog")).toHaveCount(0);
  await sheet.menu("All sheets", "Duplicate");
  await expect(tab("<i>Orders (2)")).toHaveAttribute("aria-selected", "true");
  await sheet.goTo("Units");
  await expect(tab("<i>Orders")).toHaveAttribute("aria-selected", "true");
  await expect(sheet.nameBox).toHaveValue("C2:C5");
  await sheet.menu("All sheets", "Hide");
  await expect(tab("<i>Orders")).toHaveCount(0);
  await sheet.menu("All sheets", "Show <i>Orders");
  await expect(tab("<i>Orders")).toHaveAttribute("aria-selected", "true");
});

test("a million cells open with only the window's in the page, and cells out of view can be copied", async ({ join }) => {
  const ada = await join("Ada");
  const csv = Array.from({ length: 100_000 }, (_, row) => Array.from({ length: 10 }, (_, at) => row * 10 + at).join()).join("\n");
  const sheet = await openSheet(ada, await ada.create("book", "sheet", "large.csv", csv));
  await sheet.cell("A1").click();
  await sheet.press("Control+End");
  await expect(sheet.cell("J100000")).toHaveText("999999");
  expect(await sheet.editor.getByRole("gridcell").count()).toBeLessThan(600);
  await sheet.press("Control+Home");
  await sheet.cell("A1").hover();
  await sheet.page.mouse.wheel(0, 24 * 50_000);
  await expect(sheet.cell("A50002")).toHaveText("500010");
  await sheet.goTo("A1:A2000");
  await sheet.press("Control+c");
  await sheet.press("Control+f");
  await expect(async () => {
    await sheet.editor.getByLabel("Replace with").clear();
    await sheet.press("Control+v");
    expect(await sheet.editor.getByLabel("Replace with").inputValue()).toMatch(/^0 10 20 .* 19990$/);
  }).toPass();
});

test("on a phone, a tap selects and a second tap edits", async ({ join }) => {
  const phone = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
  const sheet = await workbook(await join("Ada", "member", phone), orders);
  await sheet.cell("B3").tap();
  await expect(sheet.formula).toHaveValue("South");
  await sheet.cell("B3").tap();
  await sheet.type("-east");
  await inspect(sheet.page, "sheet-phone");
  await sheet.button("Accept entry").tap();
  await sheet.holds("B3", [["South-east"]]);
});

test("the pointer fills to the end, fits a column, moves cells and follows a link", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), orders);
  await sheet.enter("G2", "=C2+1");
  await sheet.holds("G2", [["=C2+1"]]);
  await sheet.goTo("G2");
  await sheet.editor.locator('.handle[data-for="G2"]').dblclick();
  await sheet.holds("G5:G6", column("=C5+1", ""));

  await sheet.goTo("B2");
  await sheet.menu("Sort", "Sort by several columns");
  await sheet.editor.getByLabel("Then by").selectOption("C");
  await sheet.editor.getByLabel("In order").selectOption("down");
  await sheet.editor.getByRole("dialog").getByRole("button", { name: "Sort" }).click();
  await sheet.holds("C1:C5", column("Units", "80", "300", "120", "45"));

  await sheet.cell("B1").dblclick();
  await expect(sheet.field).toHaveValue("Region");
  await sheet.press("Escape");
  await sheet.editor.getByRole("columnheader", { name: "D", exact: true }).dblclick({ position: { x: 1, y: 10 } });
  await expect.poll(async () => (await sheet.cell("C1").boundingBox()).width).toBeLessThan(80);

  await sheet.cell("C2").click();
  await sheet.cell("C2").dragTo(sheet.cell("C8"), { sourcePosition: { x: 20, y: 1 } });
  await sheet.holds("G2", [["=C8+1"]]);

  await sheet.goTo("A10");
  await sheet.press("Control+k");
  await sheet.write(sheet.editor.getByLabel(/web address/), "example.com/terms");
  await sheet.press("Enter");
  await sheet.button("https://example.com/terms").click();
  await expect(sheet.page.getByText("Open https://example.com/terms?")).toBeVisible();
});
