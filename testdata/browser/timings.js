// Not a test: `TIMINGS=1 npx playwright test --config testdata/browser` prints how quickly the editors open and answer.
import { readFileSync } from "node:fs";
import { expect, root, test } from "./fixtures.js";
import { openSheet } from "./sheet.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("");
const prose = (paragraphs) =>
  lines(
    paragraphs,
    (n) => `${n % 20 === 1 ? `## Part ${n}\n\n` : ""}${`Line ${n} holds **ten** plain words of a long report. `.repeat(5)}\n\n`,
  );
const ledger = (rows) =>
  lines(rows, (r) => `${r},${r % 97},=A${r}*B${r},=C${r}+${r > 1 ? `D${r - 1}` : 0},"=IF(B${r}>50,C${r}/3,0)"\n`);

// A number after its end makes each picture another file.
const picture = (n) => Buffer.concat([readFileSync(`${root}/docs/pictures/word.png`), Buffer.from(String(n))]).toString("base64");
const album = (pictures) =>
  lines(pictures, (n) => `Plate ${n} follows.\n\n![Plate ${n}](data:image/png;base64,${picture(n)})\n\n`);

const documents = [
  ["Word, 500 words", "word", "a.md", () => prose(10)],
  ["Word, 260,000 words", "word", "a.md", () => prose(5200)],
  ["Word, 20 pictures", "word", "a.md", () => album(20)],
  ["Word, 200 pictures", "word", "a.md", () => album(200)],
  ["Sheet, 100 cells", "sheet", "a.csv", () => ledger(20)],
  ["Sheet, 1,000,000 cells", "sheet", "a.csv", () => ledger(200_000)],
];

const percentile = (times, share) => Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]);

/** Runs in every frame, and notes when the browser has painted after the editor appeared, and after each key. */
function observe() {
  const afterPaint = (note) => requestAnimationFrame(() => setTimeout(note));
  globalThis.keys = [];
  addEventListener("keydown", ({ timeStamp }) => afterPaint(() => keys.push(performance.now() - timeStamp)), true);
  new MutationObserver(() => {
    if (document.querySelector("iframe.editor:not(.opening)")) afterPaint(() => (globalThis.shown ??= performance.now()));
  }).observe(document, { subtree: true, attributeFilter: ["class"] });
}

for (const [name, application, fileName, content] of documents) {
  test(name, async ({ join }) => {
    const ada = await join("Ada");
    await ada.context.addInitScript(observe);
    const id = await ada.create("doc", application, fileName, content());
    const opens = [];
    for (let round = 0; round < 5; round++) {
      const { page } = await ada.open(id);
      opens.push(await (await page.waitForFunction(() => globalThis.shown)).jsonValue());
      await page.close();
    }
    const { page, editor, status } = await ada.open(id);
    await editor
      .locator(application === "word" ? "[contenteditable=true] p" : "[data-cell=G3]")
      .first()
      .click();
    await page.keyboard.type("the quick brown fox jumps over the lazy dog ".repeat(2), { delay: 80 });
    const keys = await editor.locator("body").evaluate(() => globalThis.keys);
    await page.keyboard.press("Enter");
    await expect(status).toHaveText("Saved");
    expect(await ada.export("doc", fileName)).toContain("lazy dog the quick");
    console.log(
      `${name}: first paint ${percentile(opens, 0.5)} ms; key to paint ${percentile(keys, 0.5)} ms, 95% within ${percentile(keys, 0.95)} ms`,
    );
  });
}

test("Sheet, sorting 1,000,000 cells", async ({ join }) => {
  const ada = await join("Ada");
  const sheet = await openSheet(ada, await ada.create("book", "sheet", "a.csv", ledger(200_000)));
  const until = async (text, act) => {
    const start = Date.now();
    await act();
    await sheet.cell("A1").getByText(text, { exact: true }).waitFor();
    return Date.now() - start;
  };
  await sheet.goTo("A3");
  const sort = await until("200000", () => sheet.menu("Sort", "Sort Z to A"));
  const undo = await until("1", () => sheet.press("Control+z"));
  console.log(`Sheet, 1,000,000 cells: sort ${sort} ms; undo ${undo} ms`);
});

for (const pages of [1000, 10_000]) {
  test(`Library, ${pages} pages`, async ({ join }) => {
    const ada = await join("Ada");
    for (let n = 0; n < pages; n += 20) {
      await Promise.all(Array.from({ length: 20 }, (_, more) => ada.api("POST /pages", { slug: `page-${n + more}` })));
    }
    const opens = [];
    for (let round = 0; round < 5; round++) {
      const page = await ada.visit("/artifacts");
      const listed = await page.waitForFunction(
        () => document.querySelector("main")?.textContent.includes("page-") && performance.now(),
      );
      opens.push(await listed.jsonValue());
      await page.close();
    }
    console.log(`Library, ${pages} pages: first paint ${percentile(opens, 0.5)} ms`);
  });
}
