// Three people work on one list in the real Sheet editor, over links that are slow, lose replies and go down.
import { expect, test } from "./fixtures.js";
import { columns } from "./simulation/sheet-hands.js";
import { numbersIn, Typist } from "./simulation/sheet-person.js";
import { settings, World } from "./simulation/world.js";

const actionsPerWorkbook = 200;

async function createList(world, slug) {
  const id = await world.create(slug, "sheet");
  const labels = Array.from({ length: 12 }, (_, index) => [`L${((index * 7) % 12) + 1}`]);
  const commands = [
    { kind: "range.set", sheet: "Sheet1", cell: "A1", inputs: [["Item", "b", "c", "d", "e", "f"], ...labels] },
    { kind: "cell.set", sheet: "Sheet1", cell: "BZ1", input: "End" },
    { kind: "sheet.add", name: "Far" },
    { kind: "cell.set", sheet: "Far", cell: "A900", input: "Far" },
  ];
  await world.people[0].api(`POST /pages/${slug}/craft/edits`, { commands });
  return id;
}

async function work(world, typists) {
  const { random } = world;
  for (const { link } of world.people) Object.assign(link, { delay: random.pick([0, 100, 500, 500]), loss: 0.02 });
  for (let action = 0; action < actionsPerWorkbook; action++) {
    const typist = random.pick(typists);
    const { link } = typist.person;
    const roll = random();
    if (roll < (link.down ? 0.1 : 0.03)) link.down = !link.down;
    else if (roll > 0.98) await typist.reopen();
    else if (roll > 0.9 && !typist.isTyping && typist.tab.buttons("Restore").length > 0) typist.restore();
    else typist.act();
    await world.run(random.below(400));
  }
  for (const typist of typists) if (typist.isTyping) typist.finishTyping();
  await world.settle();
  for (const typist of typists) typist.restore();
  await world.until(() => typists.every(({ hands }) => !hands.notice.startsWith("Waiting")));
  await world.settle();
}

/** Returns the sheets' shown texts by name. */
async function readWorkbook(person, slug) {
  const ask = async (query) => (await person.api(`POST /pages/${slug}/craft/query`, { query })).result;
  const sheets = new Map();
  for (const { name } of (await ask({ kind: "workbook" })).sheets) {
    const range = name === "Far" ? "A1:CZ901" : "A1:J80";
    sheets.set(name, (await ask({ kind: "range.get", sheet: name, range, show: "text", limit: 100_000 })).rows);
  }
  return sheets;
}

function faultsIn(sheets, { entries, unseenUndos }) {
  const faults = [];
  const found = new Set();
  for (const [name, rows] of sheets) {
    const labels = rows.map(([first = ""]) => first.split("#")[0]);
    for (const [index, row] of rows.entries()) {
      for (const text of row.filter((each) => numbersIn(each).length > 0)) {
        const [number] = numbersIn(text);
        const { label } = entries[number];
        // An Undo can take a label away from its row.
        const isUnlabelled = labels[index] === "" && label !== "Far" && !labels.includes(label);
        const isInPlace =
          label === "New" ? index === 0 && !["Sheet1", "Far"].includes(name) : labels[index] === label || isUnlabelled;
        if (!isInPlace)
          faults.push(`${text} was typed beside ${label}, and is in row ${index + 1} of ${name}, beside "${labels[index]}"`);
        else if (text !== `${label}#${number}` && !isUnlabelled) faults.push(`${text} does not refer to ${label}`);
        if (found.has(number)) faults.push(`${text} is there twice`);
        found.add(number);
      }
    }
  }
  for (const [number, { label, step, by, refused, excused }] of entries.entries()) {
    if (found.has(number) || refused || excused) continue;
    const undo = unseenUndos.find((each) => each.by === by && each.after > number && (each.step ?? step) === step);
    if (undo) undo.step = step;
    else faults.push(`${label}#${number} of ${by.person.name} is lost`);
  }
  return faults;
}

async function expectSameGrid(world, { hands }, rows) {
  hands.goTo("Sheet1!A1");
  await world.run(3000);
  const shown = Array.from({ length: 34 }, (_, index) => hands.row(index + 1));
  expect(shown).toEqual(shown.map((_, index) => [...columns].map((_, column) => rows[index]?.[column] ?? "")));
}

/** Each workbook has a seed of its own, so that a failure can be run again alone. */
async function simulate(team, seed, counts) {
  const world = team.reseeded(seed);
  const { people } = world;
  const slug = `list-${seed}`;
  const ledger = { entries: [], unseenUndos: [], farEntries: 0, counts };
  const id = await createList(world, slug);
  const typists = people.map((person) => new Typist(person, id, ledger));
  for (const typist of typists) await typist.open();
  await work(world, typists);
  const sheets = await readWorkbook(people[0], slug);
  for (const typist of typists) typist.readRefusals();
  expect(faultsIn(sheets, ledger)).toEqual([]);
  for (const typist of typists) await expectSameGrid(world, typist, sheets.get("Sheet1"));
  for (const { tab } of typists) await tab.close();
  typists[0].count("entries", ledger.entries.length);
  for (const { refused } of ledger.entries) if (refused) typists[0].count(/waited/.test(refused) ? "givenBack" : "refused");
}

test("each entry is beside its label once, or its author was shown that it is refused", async ({ server }) => {
  const team = await World.create(server, settings.seed);
  for (const name of ["Ada", "Bob", "Carol"]) await team.join(name);
  const counts = {};
  const workbooks = (settings.actions ?? 1200) / actionsPerWorkbook;
  for (let seed = settings.seed; seed < settings.seed + workbooks; seed++) {
    await test.step(`SEED=${seed}`, () => simulate(team, seed, counts));
  }
  if (settings.actions) console.log(counts);
  // Refusing everything would be safe too.
  expect(counts.refused).toBeLessThan(counts.entries / 8);
  for (const deed of ["restores", "insertRow", "deleteRow", "sort", "paste", "undo"])
    expect(counts[deed], deed).toBeGreaterThan(3);
});
