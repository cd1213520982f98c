// The web app's saving and drafts by themselves, under an editor that has nothing to merge.
import { join } from "node:path";
import { expect, test } from "./fixtures.js";
import { settings, World } from "./simulation/world.js";

const editor = join(import.meta.dirname, "simulation/lines.js");

test("every entry lands once, through delay, lost replies, outages and closed tabs", async ({ server }) => {
  const world = await World.create(server, settings.seed);
  const { random } = world;
  const people = [await world.join("Ada"), await world.join("Bob"), await world.join("Carol")];
  const id = await world.create("lines", "sheet");
  const tabs = [];
  for (const person of people) tabs.push(await person.open(id, editor));
  for (const { link } of people) Object.assign(link, { delay: 500, loss: 0.03 });
  const typed = [];
  let restored = 0;
  const restore = (tab) => {
    // A double click.
    for (const button of [...tab.buttons("Restore"), ...tab.buttons("Restore")]) button.click();
    restored += tab.buttons("Restore").length;
  };

  for (let action = 0; action < 600; action++) {
    const who = random.below(3);
    const { link } = people[who];
    const roll = random();
    if (roll < 0.05) {
      link.down = !link.down;
    } else if (roll < 0.1) {
      await tabs[who].close();
      link.down = false;
      tabs[who] = await people[who].open(id, editor);
    } else if (roll < 0.2) {
      restore(tabs[who]);
    } else {
      typed.push(`line ${action}`);
      tabs[who].editor.add(`line ${action}`);
    }
    await world.run(random.below(100));
  }
  await world.settle();
  for (const tab of tabs) restore(tab);
  await world.settle();

  const { bytes } = await people[0].api("GET /pages/lines/craft/export?fileName=lines.csv");
  expect(Buffer.from(bytes, "base64").toString().trim().split(/\r?\n/).sort()).toEqual(typed.sort());
  expect(restored).toBeGreaterThan(5);
  const head = Number((await people[0].api("GET /pages/lines/craft/status")).version);
  for (const { status, editor, person } of tabs) {
    expect([status, editor.state.version, person.rows.size]).toEqual(["Saved", head, 0]);
    const { told } = editor.state;
    expect(told).toEqual(told.map((_, place) => told[0] + place));
  }
});
