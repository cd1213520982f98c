import "../../internal/editorkit/index.ts";
import "./editor.css";
import "./paper.css";
import { EditorState, Selection } from "@tiptap/pm/state";
import { connectWhole, type Opening } from "../../../abi/bridge/client.ts";
import { addressOf, spanOf } from "./edit/address.ts";
import { reveal } from "./edit/reveal.ts";
import { createBody } from "./editor.ts";
import { readSettings } from "./look/settings.ts";
import { resetStylesheet } from "./look/stylesheet.ts";
import { chunked } from "./model/chunks.ts";
import { Lists } from "./model/lists.ts";
import { type Envelope, readNode, writeDocument } from "./model/native.ts";
import { withoutShared } from "./model/shared.ts";
import { liveStories, noteStandingStories } from "./model/stories.ts";
import { Styles } from "./model/styles.ts";
import { session } from "./session.ts";
import { showPanel } from "./ui/panel.ts";
import { bodyElement } from "./ui/paper.ts";
import { desk, listenForKeys, refreshScreen, screen } from "./ui/screen.ts";
import { storyViews, syncStories, viewOf } from "./ui/stories.ts";

let revision = 0;
let carried: Omit<Envelope, "doc"> | undefined;
let frame = 0;
let openedVersion = 0;
let reported: string | undefined;

session.refreshNow = () => {
  cancelAnimationFrame(frame);
  frame = 0;
  if (!carried) return;
  refreshScreen();
  reportSelection();
};
session.refresh = () => {
  frame ||= requestAnimationFrame(session.refreshNow);
};

function reportSelection(): void {
  const address = addressOf(session.active.state);
  if (address === reported) return;
  reported = address;
  void session.host.selected(address ? { address, version: openedVersion } : null);
}

function select(address: string): void {
  for (const root of [session.body.state.doc, ...liveStories()]) {
    const span = spanOf(root, address);
    if (!span) continue;
    if (root.type.name === "comment") showPanel("Comments");
    session.refreshNow();
    const view = viewOf(root.attrs.id);
    if (!view) continue;
    // A view that is read only shows its selection only while the browser's is in it.
    view.dom.focus({ preventScroll: true });
    if (!view.editable) getSelection()?.collapse(view.dom);
    reveal(view, span);
    return;
  }
  throw new Error("It is not in the document.");
}

function changed(): void {
  syncStories();
  void session.host.changed(++revision);
}

function setWritable(writable: boolean): void {
  session.writable = writable;
  for (const view of [session.body, ...storyViews()]) view.setProps({});
  if (writable && document.activeElement === document.body && matchMedia("(pointer: fine)").matches) session.body.focus();
  if (!writable) document.querySelector("dialog")?.close();
  session.refreshNow();
}

async function open({ native, version, title, userName, writable }: Opening & { native: string }): Promise<void> {
  const { doc, ...rest } = withoutShared(JSON.parse(native));
  const asksForTracking = await readSettings(rest.package ?? []);
  const first = !carried;
  Object.assign(session, {
    title,
    author: userName,
    active: session.body,
    tracksChanges: session.tracksChanges || asksForTracking,
  });
  session.styles = new Styles(rest.styles ?? [], Boolean(rest.strict));
  session.lists = new Lists(rest.lists ?? []);
  resetStylesheet();
  syncStories(new Set());
  const stories = new Map(
    [...(rest.stories ?? []), rest.section ?? []].flat().map((story) => [story.attrs?.id, readNode(story)]),
  );
  const { plugins, selection } = session.body.state;
  const { scrollTop } = desk;
  // Emptied first, because a paragraph that stayed on the page would keep a class of the earlier stylesheet.
  session.body.updateState(EditorState.create({ schema: session.body.state.schema, plugins }));
  const body = chunked(readNode(doc));
  const caret = Selection.near(body.resolve(Math.min(selection.head, body.content.size)));
  session.body.updateState(EditorState.create({ doc: body, selection: caret, plugins, ...{ stories } }));
  noteStandingStories(session.body.state);
  carried = rest;
  openedVersion = version;
  if (first && innerWidth > 1000 && liveStories().some(({ type, attrs }) => type.name === "comment" && !attrs.resolved))
    showPanel("Comments");
  setWritable(writable);
  if (scrollTop > 0) desk.scrollTop = scrollTop;
}

session.styles = new Styles([], false);
document.body.append(...screen);
session.active = session.body = createBody(bodyElement, changed);
listenForKeys();
// WebKit lets a sandboxed frame place the focus only after a key or a click.
addEventListener("keydown", () => session.writable && document.activeElement === document.body && session.body.focus());

void connectWhole((host) => {
  session.host = host;
  return { open, setWritable, select, capture: () => ({ revision, native: writeDocument(carried ?? {}) }) };
});
