// The smallest editor with a queue of its own: each entry adds a row of text at the top of a workbook.
import { connectLive } from "../../../abi/bridge/client.ts";

export const state = { version: 0, told: [], entries: [] };
let host;
let sending = false;

const keep = () => host.keep({ baseVersion: state.version, entries: state.entries });
const forget = (ids) => {
  state.entries = state.entries.filter(({ id }) => !ids.includes(id));
};

export function add(text) {
  state.entries.push({ id: crypto.randomUUID(), text });
  keep();
  void send();
}

async function send() {
  if (sending || state.entries.length === 0) return;
  sending = true;
  const entries = state.entries.map(({ id }) => id);
  const commands = state.entries.flatMap(({ text }) => [
    { kind: "rows.insert", sheet: "Sheet1", row: 1 },
    { kind: "cell.set", sheet: "Sheet1", cell: "A1", input: text },
  ]);
  await host.edit({ commands, baseVersion: state.version, rebase: true, entries });
  sending = false;
  void send();
}

void connectLive((connected) => {
  host = connected;
  return {
    open: ({ version }) => void Object.assign(state, { version }),
    setWritable() {},
    committed({ version, revisions }) {
      state.version = version;
      state.told.push(...revisions.map((revision) => revision.version));
      forget(revisions.flatMap(({ entries = [] }) => entries));
      keep();
    },
    restore({ work, landed }) {
      state.entries.push(...work.entries.filter(({ id }) => !landed.includes(id)));
      keep();
      void send();
    },
  };
});
