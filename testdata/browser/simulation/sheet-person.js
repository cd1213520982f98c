// What one person does to a list in the Sheet editor. Each entry names the label of its row and has a number: "Travel#12".
import { join } from "node:path";
import { root } from "../fixtures.js";
import { columns, Hands } from "./sheet-hands.js";

const editor = join(root, "packages/sheet/editor/main.ts");
const lastRow = 34;

export const numbersIn = (text) => [...text.matchAll(/#(\d+)/g)].map(([, number]) => Number(number));

export class Typist {
  /** An entry is open, and the next thing that the person does is to finish it. */
  isTyping = false;

  /** The ledger has each entry by its number, and counts what happened. */
  constructor(person, pageId, ledger) {
    Object.assign(this, { person, pageId, ledger, world: person.world, random: person.world.random });
  }

  async open() {
    this.tab = await this.person.open(this.pageId, editor);
    this.hands = new Hands(this.tab);
    this.isTyping = false;
  }

  async reopen() {
    this.readRefusals();
    await this.tab.close();
    this.person.link.down = false;
    await this.open();
  }

  /** With a double click. */
  restore() {
    for (const button of [...this.tab.buttons("Restore"), ...this.tab.buttons("Restore")]) button.click();
    this.count("restores", this.tab.buttons("Restore").length);
  }

  count(what, times = 1) {
    this.ledger.counts[what] = (this.ledger.counts[what] ?? 0) + times;
  }

  /** Notes an entry, and returns its text. One Undo takes back all the entries of a step. */
  note(label, step = this.ledger.entries.length) {
    const number = this.ledger.entries.push({ label, step, by: this }) - 1;
    return `${label}#${number}`;
  }

  /** These may be missing at the end, since someone saw them and meant them to go. */
  excuse(text, isMeant = () => true) {
    for (const entry of numbersIn(text).map((number) => this.ledger.entries[number])) entry.excused ||= isMeant(entry);
  }

  readRefusals() {
    const bars = this.tab.screen.notices.bars.querySelectorAll("li");
    for (const { textContent } of [...this.hands.refusals, ...bars]) {
      const [mine] = textContent.split(/theirs:/i);
      const own = numbersIn(mine)
        .map((number) => this.ledger.entries[number])
        .filter(({ by }) => by === this);
      for (const entry of own) entry.refused ??= textContent;
    }
  }

  act() {
    const { hands, random } = this;
    this.readRefusals();
    if (this.isTyping) return this.finishTyping();
    if (hands.notice.startsWith("Waiting")) return random.chance(0.1) ? this.stopWaiting() : this.typeFarAway();
    if (hands.notice) hands.press("Escape");
    if (hands.sheet !== "Sheet1" || !hands.text("A1")) return hands.goTo("Sheet1!A2");
    const rows = this.labelledRows();
    const row = hands.selected?.row;
    if (!rows.includes(row) || random.chance(0.25)) return rows.length > 0 && hands.click(`A${random.pick(rows)}`);
    const deeds = [
      ...Array(6).fill(this.beginTyping),
      ...[this.typeFormula, this.typeAfterJump, this.paste, this.paste, this.cutAndPaste, this.undo, this.undo, this.redo],
      ...[this.sort, this.settle, this.settle, this.insertRow, this.insertRow, this.deleteRow],
      random.pick([this.typeFarAway, this.typeOnNewSheet, this.deleteRow]),
    ];
    const deed = random.pick(deeds);
    this.count(deed.name);
    deed.call(this, row, rows);
  }

  labelledRows() {
    const rows = Array.from({ length: lastRow }, (_, index) => index + 2);
    return rows.filter((row) => /^L\d+/.test(this.hands.text(`A${row}`) ?? ""));
  }

  labelOf(row) {
    return /^L\d+/.exec(this.hands.text(`A${row}`))[0];
  }

  /** Goes by keys to a cell of the row that is empty on screen, and returns its column's index. */
  goToEmpty(row, beside = row) {
    const empty = [1, 2, 3, 4, 5].filter((index) => !this.hands.row(row)[index] && !this.hands.row(beside)[index]);
    const index = this.random.pick(empty);
    if (index) this.hands.press("Home", ...Array(index).fill("ArrowRight"));
    return index;
  }

  beginTyping(row) {
    if (!this.goToEmpty(row)) return;
    this.hands.type(this.note(this.labelOf(row)));
    this.isTyping = true;
  }

  typeFormula(row) {
    if (!this.goToEmpty(row)) return;
    const number = this.note(this.labelOf(row)).replace(/^\w+/, "");
    this.hands.type(`=LEFT(A${row},FIND("#",A${row}&"#")-1)&"${number}"`);
    this.isTyping = true;
  }

  finishTyping() {
    this.hands.press(this.random.pick(["Enter", "Tab"]));
    this.isTyping = false;
  }

  /** The jump crosses cells that are not loaded, and the keys after it do not wait for the screen. */
  typeAfterJump(row) {
    const label = this.labelOf(row);
    const index = this.random.pick([1, 2, 3, 4, 5].filter((index) => !this.hands.row(row)[index]));
    if (!index) return;
    this.hands.press("End", "Control+ArrowLeft", "Home", ...Array(index).fill("ArrowRight"));
    this.hands.type(this.note(label));
    this.hands.press("Enter");
  }

  typeFarAway() {
    const steps = ++this.ledger.farEntries;
    this.hands.goTo("Far!A1");
    this.hands.press("Control+ArrowDown", ...Array(steps).fill("ArrowRight"));
    this.hands.type(this.note("Far"));
    this.hands.press("Enter");
  }

  typeOnNewSheet() {
    this.hands.press("Shift+F11");
    this.hands.type(this.note("New"));
    this.hands.press("Enter");
  }

  paste(row, rows) {
    const below = rows.includes(row + 1) ? row + 1 : row;
    if (!this.goToEmpty(row, below)) return;
    const step = this.ledger.entries.length;
    this.hands.paste([...new Set([row, below])].map((each) => this.note(this.labelOf(each), step)).join("\n"));
  }

  cutAndPaste(row) {
    const from = this.hands.row(row).findIndex((text, index) => index > 0 && text.includes("#"));
    const to = this.hands.row(row).indexOf("");
    if (from < 0 || to < 0) return;
    this.hands.press("Home", ...Array(from).fill("ArrowRight"));
    this.hands.cut();
    this.hands.press("Home", ...Array(to).fill("ArrowRight"));
    this.hands.paste();
  }

  insertRow(_, rows) {
    if (rows.at(-1) >= lastRow - 6) return;
    const label = `L${100 + this.ledger.entries.length}`;
    this.hands.press("Home", "Control+Alt+=");
    this.hands.type(this.note(label));
    this.hands.press("Tab");
    this.hands.type(this.note(label));
    this.hands.press("Enter");
  }

  deleteRow(row, rows) {
    if (rows.length < 6) return;
    this.excuse(this.hands.row(row).join());
    this.hands.press("Control+Alt+-");
  }

  sort() {
    this.hands.goTo(`A2:${columns.at(-1)}60`);
    this.hands.choose("Sort");
    this.hands.choose(this.random.pick(["Sort A to Z", "Sort Z to A"]));
  }

  undo() {
    this.travel("Control+z");
  }

  redo() {
    this.travel("Control+y");
  }

  /** What goes from the screen was meant to. Where the screen cannot show it, that is any of the person's own. */
  travel(chord) {
    const onScreen = () => Array.from({ length: lastRow }, (_, index) => this.hands.row(index + 2)).join();
    const before = onScreen();
    this.hands.press(chord);
    const after = numbersIn(onScreen());
    const gone = numbersIn(before).filter((number) => !after.includes(number));
    const isElsewhere = this.hands.sheet !== "Sheet1" || !this.hands.text("A1");
    if (!isElsewhere) this.excuse(gone.map((number) => `#${number}`).join(), ({ by }) => by === this || chord === "Control+y");
    if (isElsewhere || gone.length === 0) this.ledger.unseenUndos.push({ by: this, after: this.ledger.entries.length });
  }

  settle() {
    const [refusal] = this.hands.refusals;
    if (!refusal) return;
    const isOneCell = /Theirs:/.test(refusal.textContent) && !refusal.textContent.includes("\n");
    if (isOneCell && this.random.chance(0.5)) {
      const [, deletedRow] = /^Sheet1!(\d+):.*\(delete rows\)/.exec(refusal.textContent) ?? [];
      this.excuse(deletedRow ? this.hands.row(deletedRow).join() : refusal.textContent.split("Theirs:")[1]);
      this.count("kept", Number(this.hands.choose("Keep mine", refusal)));
    } else if (!this.hands.choose("Take theirs", refusal)) this.hands.choose("Discard", refusal);
  }

  stopWaiting() {
    this.count("stopWaiting", Number(this.hands.choose("Stop waiting")));
  }
}
