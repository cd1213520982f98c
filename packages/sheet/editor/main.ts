import { connectLive } from "../../../abi/bridge/client.ts";
import { h } from "./kit.ts";
import { complain } from "./model/edits.ts";
import { waitFor } from "./model/waiting.ts";
import "./editor.css";
import "./grid/grid.css";
import "./grid/overlay.css";
import "./tools/notice.css";
import { listenToClipboard } from "./clipboard/clipboard.ts";
import { drawHelp, help } from "./entry/completion.ts";
import { accept, cellField, focusGrid } from "./entry/entry.ts";
import { drawFields, formulaBar } from "./entry/fields.ts";
import { drawOverlay, overlay } from "./grid/overlay.ts";
import { listenToPointer } from "./grid/pointer.ts";
import { drawTable, table } from "./grid/table.ts";
import { layOut, measureWindow, scroller, stage } from "./grid/view.ts";
import { listenToKeys } from "./keys.ts";
import { noteVersion, overtaken, told } from "./model/ahead.ts";
import { book } from "./model/book.ts";
import { restoreDraft, takeCommit } from "./model/commits.ts";
import { onDraw, redraw } from "./model/frame.ts";
import { caughtUp } from "./model/loader.ts";
import { reportSelection, setPeers } from "./model/presence.ts";
import { selection } from "./model/selection.ts";
import { sendNext } from "./model/sender.ts";
import { announcer, card, drawCard } from "./tools/card.ts";
import { findBar } from "./tools/find.ts";
import { toolbar } from "./tools/menus.ts";
import { goToAddress } from "./tools/names.ts";
import { drawNotice, notice } from "./tools/notice.ts";
import { drawRefused, refusedList } from "./tools/refused.ts";
import { drawSummary } from "./tools/summary.ts";
import { bottomBar, drawTabs } from "./tools/tabs.ts";

stage.append(table, overlay, cellField);
const heading = h("h1", { class: "visually-hidden" }, "Sheet editor");
document.body.append(
  h(
    "main",
    {},
    heading,
    toolbar.element,
    findBar.element,
    formulaBar,
    scroller,
    refusedList,
    bottomBar,
    notice,
    help,
    card,
    announcer,
  ),
);
listenToKeys();
listenToPointer();
listenToClipboard();
// WebKit lets a sandboxed frame place the focus only after a key or a click.
for (const type of ["focus", "keydown"]) addEventListener(type, () => document.activeElement === document.body && focusGrid());

function draw(): void {
  drawTable();
  drawOverlay();
  drawFields();
  drawHelp();
  drawCard();
  drawTabs();
  drawSummary();
  drawRefused();
  drawNotice();
  reportSelection({ sheet: book.sheet.name, area: selection().area });
  toolbar.refresh();
  findBar.setWritable(book.writable);
}

void connectLive((host) => {
  book.host = host;
  return {
    async open({ version, title, actor, userName, writable }) {
      Object.assign(book, { version, title, userName, writable, actorId: actor.id });
      told.foreignAt = version;
      noteVersion(version);
      measureWindow();
      const loading = caughtUp().then(layOut).then(caughtUp);
      // No commit comes before this call is answered, so it cannot wait for one.
      await Promise.race([loading, overtaken]);
      if (book.sheet.awaited) waitFor("open the workbook", loading).catch(complain);
      onDraw(draw);
      draw();
      focusGrid();
    },
    setWritable(writable) {
      book.writable = writable;
      void sendNext();
      redraw();
    },
    committed: takeCommit,
    restore(draft) {
      restoreDraft(draft);
      focusGrid();
    },
    presence: setPeers,
    async select(address) {
      accept();
      await goToAddress(address);
      focusGrid();
    },
  };
});
