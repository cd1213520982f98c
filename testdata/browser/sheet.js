// Drives the Sheet editor as a person does, and reads the workbook through the API.
import { expect } from "./fixtures.js";

export async function openSheet(person, id) {
  const { page, editor, status } = await person.open(id);
  const cell = (name) => editor.locator(`[data-cell="${name}"]`);
  const nameBox = editor.getByLabel("Cell", { exact: true });
  await expect(nameBox).toHaveValue("A1");
  const ask = async (query) => (await person.api("POST /pages/book/craft/query", { query })).result;
  const sheet = {
    page,
    editor,
    status,
    cell,
    nameBox,
    ask,
    formula: editor.getByLabel("Formula", { exact: true }),
    field: editor.getByLabel("Cell contents"),
    refusals: editor.getByRole("region", { name: "Not saved" }).getByRole("listitem"),
    button: (name) => editor.getByRole("button", { name, exact: true }),
    async goTo(address) {
      await sheet.write(nameBox, `${address}\n`);
    },
    /** Types over what a field holds. */
    async write(field, text) {
      await field.click();
      await sheet.press("Control+a");
      await sheet.type(text);
    },
    /** Copies in another program, and pastes here. */
    async paste(flavours) {
      await inOtherProgram(person, "c", flavours);
      await sheet.press("Control+v");
    },
    /** Returns what another program gets from the clipboard. */
    copied: () => inOtherProgram(person, "v"),
    /** From now on, each request takes this much longer. */
    async delay(latency) {
      const browser = await person.context.newCDPSession(page);
      await browser.send("Network.enable");
      await browser.send("Network.emulateNetworkConditions", {
        offline: false,
        latency,
        downloadThroughput: -1,
        uploadThroughput: -1,
      });
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async type(text) {
      for (const part of text.split(/(\t)/)) await (part === "\t" ? page.keyboard.press("Tab") : page.keyboard.type(part));
    },
    async enter(address, text) {
      await sheet.goTo(address);
      await sheet.type(`${text}\n`);
    },
    async menu(name, item) {
      await sheet.button(name).click();
      await sheet.choose(item);
    },
    choose: (item) => editor.getByRole("menu").getByText(item).first().click(),
    /** Waits until the stored inputs of a range are these, and the editor knows that they are saved. */
    async holds(range, rows, name) {
      // The sheet itself may not be stored yet.
      const stored = () => ask({ kind: "range.get", sheet: name, range, show: "inputs" }).then((answer) => answer.rows, String);
      await expect.poll(stored).toEqual(rows);
      await expect(status).toHaveText("Saved");
      await expect(editor.getByRole("grid")).toHaveAttribute("aria-busy", "false");
    },
  };
  return sheet;
}

async function inOtherProgram(person, key, flavours = {}) {
  const page = await person.context.newPage();
  await page.setContent("<textarea autofocus>x</textarea>");
  await page.evaluate((flavours) => {
    document.oncopy = (event) => {
      for (const [flavour, data] of Object.entries(flavours)) event.clipboardData.setData(flavour, data);
      event.preventDefault();
    };
    document.onpaste = ({ clipboardData: data }) => {
      globalThis.pasted = Object.fromEntries(data.types.map((flavour) => [flavour, data.getData(flavour)]));
    };
  }, flavours);
  await page.getByRole("textbox").dblclick();
  await page.keyboard.press(`Control+${key}`);
  const pasted = await page.evaluate(() => globalThis.pasted);
  await page.close();
  return pasted;
}

export const run = (person, ...commands) =>
  person.api("POST /pages/book/craft/edits", { commands: commands.map((command) => ({ sheet: "Sheet1", ...command })) });

/** Makes a workbook from rows of inputs and further commands, and opens it. */
export async function workbook(person, inputs = [], ...commands) {
  const id = await person.create("book", "sheet");
  await run(person, { kind: "range.set", cell: "A1", inputs }, ...commands);
  return { id, ...(await openSheet(person, id)) };
}

/** Opens the same workbook as someone else. */
export async function share(owner, id, other) {
  await owner.grant("book", other, "write");
  return openSheet(other, id);
}

const list = [
  ["Item", "Cost"],
  ["Rent", 1200],
  ["Food", 400],
  ["Travel", 150],
  ["Power", 90],
  ["Total", "=SUM(B2:B5)"],
];
export const insertRow = "Control+Alt+=";
export const deleteRow = "Control+Alt+-";
const OFFLINE = /ERR_|409|404.*attempts/;

/** Opens a list of costs, with the cost of Travel selected. */
export async function openList(join, delay = 0, ...commands) {
  const ada = await join("Ada");
  ada.expectedErrors.push(OFFLINE, /422/);
  const sheet = await workbook(ada, list, ...commands);
  await sheet.cell("B4").click();
  await sheet.delay(delay);
  return { ada, sheet };
}
