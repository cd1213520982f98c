// A live editor: the board stays in the host, which saves each command and tells everyone who has it open.
import type { Conflict, Edit, Explanation, Host, Operation, Peer } from "../sdk/abi/bridge/client.ts";
import { connectLive } from "../sdk/abi/bridge/client.ts";
import { fill, h } from "../sdk/abi/bridge/dom.js";
import "./board.css";

type Card = { id: string; title: string; column: string; added_by_name?: string };
type Column = { id: string; name: string; cards: Card[] };

const board = h("fieldset", { "aria-label": "Board", disabled: true });
const others = h("p", { role: "status" });
const trouble = h("p", { role: "alert" });
document.body.append(h("main", {}, board, others, trouble));

let host: Host;
let shown = { version: 0, columns: [] as Column[] };
/** What the person has typed and not yet entered. It outlasts a redraw, and keeps the version at which they began. */
let typing: { field: string; text: string; edit: Edit } | undefined;
let redrawing = false;
/** A redraw between the press and the release of a button would swallow the click. */
let released = Promise.resolve();
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => setTimeout(resolve), { once: true });
  });
});

connectLive((connected) => {
  host = connected;
  return {
    open({ writable }) {
      board.disabled = !writable;
      return refresh();
    },
    setWritable: (writable) => void board.toggleAttribute("disabled", !writable),
    committed: refresh,
    presence(peers) {
      others.textContent = peers.length ? `Also here: ${peers.map(describe).join(", ")}` : "";
    },
    select(id) {
      const field = document.getElementById(`title:${id}`);
      if (!field) throw new Error("There is no such card.");
      field.scrollIntoView({ block: "nearest" });
      field.focus();
    },
    explain: ({ commands, conflicts }) => explain(commands, conflicts[0]),
  };
});

function findCard(id: unknown) {
  return shown.columns.flatMap(({ cards }) => cards).find((card) => card.id === id);
}

function describe({ name, selection }: Peer) {
  const card = findCard(selection?.address);
  return card ? `${name} (at “${card.title}”)` : name;
}

/** Each edit is one command, so nothing is left of one that clashes. */
function explain(commands: Operation[], conflict?: Conflict): Explanation {
  const rows = commands.map(({ id, title, column }) => ({
    address: findCard(id)?.title ?? "A card",
    mine: String(title ?? shown.columns.find((each) => each.id === column)?.name ?? "Removed"),
    theirs: conflict && String(conflict.value ?? "Removed"),
  }));
  // A position counts in the board as it was, so on today's it could be another place.
  const stillFits = !conflict?.gone && commands.every(({ position }) => position === undefined);
  return { rows, rest: conflict ? [] : commands, again: stillFits ? commands : undefined };
}

async function refresh() {
  const { version, result } = await host.query({ query: { kind: "board" } });
  await released;
  if (version < shown.version) return;
  shown = { version, columns: (result as { columns: Column[] }).columns };
  const focused = document.activeElement;
  redrawing = true;
  fill(board, shown.columns.map(drawColumn));
  redrawing = false;
  // Someone has removed the card. The text comes back as a conflict, so it is not lost unseen.
  if (typing && !document.getElementById(typing.field)) sendTyping();
  const successor = document.getElementById(focused?.id ?? "");
  if (document.hasFocus()) successor?.focus();
  if (focused instanceof HTMLInputElement && successor instanceof HTMLInputElement)
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/** With `rebase`, the engine merges the command with whatever others have done since that version. */
function editOf(command: Operation, baseVersion: number): Edit {
  return { commands: [command], baseVersion, rebase: true };
}

async function send(edit: Edit) {
  trouble.textContent = "";
  await host.edit(edit).catch((error) => {
    // The host itself asks the person about a conflict. Meanwhile the board shows what is saved.
    if (error.code === "conflict") return refresh();
    trouble.textContent = error.message;
  });
}

function sendTyping() {
  if (!typing) return;
  send(typing.edit);
  typing = undefined;
  host.pending(null);
}

function drawColumn(column: Column, index: number) {
  const newId = () => `card-${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 6)}`;
  const add = (title: string) => ({ kind: "card.add", id: newId(), title, column: column.id });
  const cards = column.cards.map((card, position) => drawCard(card, position, index));
  const adder = titleField(`add:${column.id}`, `Add to ${column.name}`, "", add);
  return h("section", {}, h("h2", {}, column.name), h("ul", {}, cards), adder);
}

function drawCard({ id, title, added_by_name: name }: Card, position: number, index: number) {
  const button = (sign: string, label: string, command: Operation) => {
    const onclick = () => send(editOf(command, shown.version));
    return h("button", { type: "button", id: `${sign}:${id}`, title: label, "aria-label": label, onclick }, sign);
  };
  const move = (sign: string, to?: Column) => to && button(sign, `Move to ${to.name}`, { kind: "card.move", id, column: to.id });
  const up = { kind: "card.move", id, column: shown.columns[index]?.id, position: position - 1 };
  const field = titleField(`title:${id}`, "Title", title, (title) => ({ kind: "card.rename", id, title }));
  field.onfocus = () => host.selected({ address: id, version: shown.version });
  return h(
    "li",
    {},
    field,
    position > 0 && button("↑", "Move up", up),
    move("←", shown.columns[index - 1]),
    move("→", shown.columns[index + 1]),
    button("×", "Remove", { kind: "card.remove", id }),
    name && h("small", {}, `Added by ${name}`),
  );
}

/** A field whose text becomes a command on Enter, or when the person leaves it. */
function titleField(id: string, label: string, saved: string, commandFor: (title: string) => Operation) {
  const field = h("input", { id, "aria-label": label, placeholder: label, maxlength: 200, autocomplete: "off" });
  field.value = typing?.field === id ? typing.text : saved;
  field.oninput = () => {
    const text = field.value;
    const edit = editOf(commandFor(text.trim()), typing?.edit.baseVersion ?? shown.version);
    typing = text.trim() ? { field: id, text, edit } : undefined;
    host.pending(typing?.edit ?? null);
  };
  const enter = () => {
    if (redrawing) return;
    if (!typing || !saved) field.value = saved;
    sendTyping();
  };
  field.onblur = enter;
  field.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && enter());
  return field;
}
