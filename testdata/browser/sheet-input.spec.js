import { expect, test } from "./fixtures.js";
import { workbook } from "./sheet.js";

const marked = "rgb(248, 215, 212)";
const plain = "rgba(0, 0, 0, 0)";

test("a rule's value is read as an entry is, and a list's choices stay text", async ({ join }) => {
  const ada = await join("Ada");
  ada.expectedErrors.push(/4(00|22)/);
  const sheet = await workbook(ada, [[90], [400]]);
  const { editor } = sheet;
  await sheet.goTo("A1:A2");
  await sheet.menu("More", "Conditional formats");
  await editor.getByLabel("When").selectOption("lessThan");
  await sheet.write(editor.getByLabel("Value", { exact: true }), "$100");
  await sheet.button("Add rule").click();
  await expect(sheet.cell("A1")).toHaveCSS("background-color", marked);
  await expect(sheet.cell("A2")).toHaveCSS("background-color", plain);

  await sheet.goTo("C1:C2");
  await sheet.menu("More", "Validation");
  await sheet.write(editor.getByLabel("Choices"), "1-2, 3-5");
  await sheet.button("Save").click();
  await editor.locator(".choices").click();
  await sheet.choose("3-5");
  await sheet.holds("C1", [["'3-5"]]);
  await sheet.enter("C2", "1-2");
  await sheet.holds("C2", [["'1-2"]]);

  await sheet.goTo("B1");
  await sheet.menu("More", "Validation");
  await editor.getByLabel("Allow").selectOption("decimal");
  await editor.getByLabel("That is").selectOption("lessThanOrEqual");
  await sheet.write(editor.getByLabel("Value", { exact: true }), "$500");
  await sheet.button("Save").click();
  await expect(editor.getByRole("dialog")).toHaveCount(0);
  await sheet.enter("B1", "900");
  await expect(editor.getByText(/B1 does not accept this.*at most 500/)).toBeVisible();
});

test("a cell that is copied from a web page keeps its lines", async ({ join }) => {
  const sheet = await workbook(await join("Ada"));
  const cells = [
    ["<div>12</div><div>34</div>", "12\n34"],
    ["<h3>Tea</h3>\n <p>green<br></p><ul><li>hot</li><li><b>ic</b>ed</li></ul>", "Tea\ngreen\nhot\niced"],
    ["one<div><br></div><div><div>two</div></div>", "one\n\ntwo"],
    ["<pre>a\nb</pre>", "a\nb"],
    ["<div> <span>5</span><span>6</span> </div>", "56"],
  ];
  const web = await sheet.page.context().newPage();
  await web.setContent(`<table>${cells.map(([html]) => `<tr><td>x</td><td>${html}</td></tr>`).join("")}</table>`);
  await web.keyboard.press("Control+a");
  await web.keyboard.press("Control+c");
  await web.close();
  await sheet.cell("A1").click();
  await sheet.press("Control+v");
  await sheet.holds(
    "B1:B5",
    cells.map(([, text]) => [text]),
  );
});
