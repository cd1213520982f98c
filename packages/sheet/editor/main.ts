import { connectLive } from "../../../abi/bridge/client.ts";
import { h } from "./kit.ts";
import "./editor.css";
import "./grid/grid.css";
import "./grid/overlay.css";
import { listenToClipboard, noteWrites } from "./clipboard/clipboard.ts";
import { drawHelp, help } from "./entry/completion.ts";
import { accept, cellField, focusGrid } from "./entry/entry.ts";
import { drawFields, formulaBar } from "./entry/fields.ts";
import { drawOverlay, overlay } from "./grid/overlay.ts";
import { listenToPointer } from "./grid/pointer.ts";
import { drawTable, table } from "./grid/table.ts";
import { layOut, measureWindow, scroller, stage } from "./grid/view.ts";
import { listenToKeys } from "./keys.ts";
import { quoteSheet } from "./model/address.ts";
import { book } from "./model/book.ts";
import { explain } from "./model/explain.ts";
import { onDraw, redraw } from "./model/frame.ts";
import { noteRearrangement } from "./model/history.ts";
import { invalidate, load } from "./model/loader.ts";
import { target } from "./model/selection.ts";
import { announcer, card, drawCard } from "./tools/card.ts";
import { findBar } from "./tools/find.ts";
import { toolbar } from "./tools/menus.ts";
import { goToAddress } from "./tools/names.ts";
import { drawSummary } from "./tools/summary.ts";
import { bottomBar, drawTabs } from "./tools/tabs.ts";

stage.append(table, overlay, cellField);
const heading = h("h1", { class: "visually-hidden" }, "Sheet editor");
document.body.append(
  h("main", {}, heading, toolbar.element, findBar.element, formulaBar, scroller, bottomBar, help, card, announcer),
);
listenToKeys();
listenToPointer();
listenToClipboard();
// WebKit lets a sandboxed frame place the focus only after a key or a click.
for (const type of ["focus", "keydown"]) addEventListener(type, () => document.activeElement === document.body && focusGrid());

let reported = { address: "", version: 0 };

function reportSelection(): void {
  const { on, base } = target();
  const address = `${quoteSheet(on.sheet)}!${on.range}`;
  if (address === reported.address && base === reported.version) return;
  reported = { address, version: base };
  void book.host.selected(reported);
}

function draw(): void {
  drawTable();
  drawOverlay();
  drawFields();
  drawHelp();
  drawCard();
  drawTabs();
  drawSummary();
  reportSelection();
  toolbar.refresh();
  findBar.setWritable(book.writable);
}

void connectLive((host) => {
  book.host = host;
  return {
    async open({ version, title, userName, writable }) {
      Object.assign(book, { version, title, userName, writable });
      measureWindow();
      layOut();
      await load();
      onDraw(draw);
      draw();
      focusGrid();
    },
    setWritable(writable) {
      book.writable = writable;
      redraw();
    },
    committed(commit) {
      noteRearrangement(commit);
      noteWrites(commit);
      invalidate(commit);
    },
    explain,
    async select(address) {
      accept();
      await goToAddress(address);
      focusGrid();
    },
  };
});
