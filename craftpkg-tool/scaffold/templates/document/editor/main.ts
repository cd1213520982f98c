// A live editor: the board stays in the host, which saves each command and tells everyone who has it open.
import { connectLive, type Edit, type Host, type Operation, type Peer } from "../sdk/abi/bridge/client.ts";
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
    // Each edit is one command, so nothing is left of one that clashes.
    explain({ commands, conflicts: [conflict] }) {
      const rows = commands.map((command) => ({
        address: String(command.id),
        mine: String(command.title ?? command.column ?? "Removed"),
        theirs: conflict && String(conflict.value ?? "Removed"),
      }));
      return { rows, rest: conflict ? [] : commands, again: commands };
    },
  };
});

function describe({ name, selection }: Peer) {
  const card = shown.columns.flatMap(({ cards }) => cards).find(({ id }) => id === selection?.address);
  return card ? `${name} (at “${card.title}”)` : name;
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
  // The host itself asks the person about a conflict.
  await host.edit(edit).catch((error) => {
    if (error.code !== "conflict") trouble.textContent = error.message;
  });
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
    if (!typing) return;
    send(typing.edit);
    typing = undefined;
    host.pending(null);
  };
  field.onblur = enter;
  field.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && enter());
  return field;
}
