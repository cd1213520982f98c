import { expect, test } from "./fixtures.js";
import { run, workbook } from "./sheet.js";

test("copy and cut within the workbook carry formulas, and the fill handle continues a series", async ({ join }) => {
  const sheet = await workbook(await join("Ada"), [[2, "=A1*2"], [4]]);
  await sheet.goTo("B1");
  await sheet.press("Control+c", "ArrowDown", "Control+v");
  await sheet.holds("B2", [["=A2*2"]]);
  await sheet.press("ArrowRight", "Control+Shift+v");
  await sheet.holds("C2", [["4"]]);
  await sheet.goTo("A1");
  await sheet.press("Control+x");
  await sheet.goTo("E1");
  await sheet.press("Control+v");
  await sheet.holds("A1:E1", [["", "=E1*2", "", "", "2"]]);
  await sheet.enter("A1", "2");
  await sheet.goTo("A1:B2");
  await expect(sheet.editor.locator('.handle[data-for="B2"]')).toBeVisible();
  await sheet.editor.locator(".handle").dragTo(sheet.cell("B4"));
  await sheet.holds("A3:B4", [
    ["6", "=E3*2"],
    ["8", "=A4*2"],
  ]);
});

test("what other spreadsheets copy is pasted exactly, and ours reads back the same", async ({ join }) => {
  const sheet = await workbook(await join("Ada"));
  await sheet.goTo("A1");
  await sheet.paste({ "text/plain": 'a\t"two\r\nlines"\t"q"\r\n007\t1.5\r\n' });
  await sheet.holds("A1:C2", [
    ["a", "two\nlines", '"q"'],
    ["007", "1.5", ""],
  ]);
  const html = `<style><!-- .xl65 {font-weight:700; background:yellow; mso-number-format:"\\@"} --></style><table>
    <tr><td class=xl65>12</td><td sdval="0.123456" sdnum="1033;0;0%">12%</td><td>=1+1</td></tr>
    <tr><td colspan=2>wide<img src=x><script>document.title = 1</script></td>
    <td data-sheets-value='{"1":3,"3":45352}' data-sheets-numberformat='{"1":5,"2":"d mmm"}'>1 Mar</td></tr></table>`;
  await sheet.goTo("A4");
  await sheet.paste({ "text/html": html, "text/plain": "unused" });
  const values = [
    ["12", 0.123456, "=1+1"],
    ["wide", null, 45352],
  ];
  const valuesOf = async (range) => (await sheet.ask({ kind: "range.get", range })).rows;
  await expect.poll(() => valuesOf("A4:C5")).toEqual(values);
  await expect(sheet.cell("A4")).toHaveCSS("background-color", "rgb(255, 255, 0)");
  await expect(sheet.cell("A5")).toHaveAttribute("aria-colspan", "2");

  await sheet.goTo("A4:C5");
  let copied;
  await expect(async () => {
    await sheet.press("Control+c");
    copied = await sheet.copied();
    expect(copied["text/plain"]).toBe("12\t12%\t'=1+1\nwide\t\t1 Mar");
  }).toPass();
  await sheet.goTo("A7");
  await sheet.paste({ "text/html": copied["text/html"].replace(/data-copy="\d+"/, "") });
  await expect.poll(() => valuesOf("A7:C8")).toEqual(values);
  await expect(sheet.cell("C8")).toHaveText("1 Mar");
});

for (const [flavour, content] of Object.entries({
  "text/html": `<table><tr>${"<td rowspan=60000 colspan=1000>".repeat(16)}${"<tr>".repeat(60_000)}</table>`,
  "text/plain": `${"\t".repeat(16_000)}${"\nx".repeat(60_000)}`,
})) {
  test(`a small paste of ${flavour} that stands for a billion cells is refused`, async ({ join }) => {
    const sheet = await workbook(await join("Ada"));
    await sheet.goTo("A1");
    await sheet.paste({ [flavour]: content });
    await expect(sheet.editor.getByText("at most 2,000,000 cells")).toBeVisible();
  });
}

test("undo brings back deleted rows, their references and a deleted sheet, and redo repeats", async ({ join }) => {
  const rows = [["1"], ["2"], ["=A2*10"], ["=SUM(A1:A2)"]];
  const sheet = await workbook(await join("Ada"), rows, { kind: "note.set", cell: "A2", text: "Checked" });
  await sheet.goTo("A2");
  await sheet.menu("Rows", "Delete rows");
  await sheet.holds("A2", [["=#REF!*10"]]);
  await sheet.enter("B1", "5%");
  await sheet.press("Control+z", "Control+z");
  await sheet.holds("A1:A4", rows);
  expect(await sheet.ask({ kind: "cell.get", cell: "A2" })).toMatchObject({ note: "Checked" });
  expect((await sheet.ask({ kind: "cell.get", cell: "B1" })).style.number_format).toBeUndefined();
  await sheet.press("Control+y", "Control+y");
  await sheet.holds("A1:B2", [
    ["1", "5%"],
    ["=#REF!*10", ""],
  ]);

  await sheet.button("Add sheet").click();
  await expect(sheet.editor.getByRole("tab", { name: "Sheet2", selected: true })).toBeVisible();
  await sheet.enter("A1", "=Sheet1!A1");
  await sheet.editor.getByRole("tab", { name: "Sheet1" }).click({ button: "right" });
  await sheet.choose("Delete");
  await expect(sheet.cell("A1")).toHaveText("#REF!");
  await sheet.press("Control+z");
  await sheet.holds("A1", [["=Sheet1!A1"]], "Sheet2");
  await sheet.holds("B1", [["5%"]], "Sheet1");
});

test("undo never silently overwrites someone else's later work, and follows their moves", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409/);
  const sheet = await workbook(ada, [["old", "old"]]);
  await sheet.enter("A1", "mine\tmine");
  await sheet.holds("A1:B1", [["mine", "mine"]]);
  await run(ada, { kind: "cell.set", cell: "B1", input: "theirs" });
  await expect(sheet.cell("B1")).toHaveText("theirs");
  await sheet.press("Control+z");
  await expect(sheet.editor.getByText("That could not be undone. Ada changed this first.")).toBeVisible();
  await sheet.button("Undo").click();
  await sheet.holds("A1:B1", [["old", "theirs"]]);

  await sheet.enter("A1", "again");
  await sheet.holds("A1", [["again"]]);
  await run(ada, { kind: "rows.insert", row: 1 });
  await expect(sheet.cell("A2")).toHaveText("again");
  await sheet.press("Control+z");
  await sheet.holds("A1:A2", [[""], ["old"]]);
});

test("Take theirs keeps the rest of a paste", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/409/);
  const sheet = await workbook(ada);
  const overtake = (route) => run(ada, { kind: "cell.set", cell: "B1", input: "theirs" }).then(() => route.continue());
  await sheet.page.route(/craft\/edits/, overtake, { times: 1 });
  await sheet.goTo("A1");
  await sheet.paste({ "text/plain": "a\tb\tc" });
  await sheet.button("Take theirs").click();
  await sheet.holds("A1:C1", [["a", "theirs", "c"]]);
});
