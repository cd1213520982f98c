/** The list of comments, and the tint on the text that they are about. */
import type { Node } from "@tiptap/pm/model";
import { Check, Reply, RotateCcw, Trash2 } from "lucide";
import { arrange, h, iconButton } from "../../../internal/editorkit/index.ts";
import { addReply, deleteComments, resolveThread, threads } from "../edit/annotations.ts";
import { stories } from "../model/stories.ts";
import { session } from "../session.ts";
import { byline } from "./byline.ts";
import { paint } from "./highlights.ts";
import { focusStory, storyElement } from "./stories.ts";

export const commentList = h("div", { class: "list" });
const nothing = h("p", { class: "muted" }, "No comments. Select some text and choose Add comment.");
const cards = new Map<string, HTMLElement>();
const heads = new Map<string, { key: string; element: HTMLElement }>();
let currentId: string | undefined;

function anchorsOf(id: string): [start: HTMLElement | null, end: HTMLElement | null] {
  const point = document.getElementById(`point-${id}`);
  return [document.getElementById(`start-${id}`) ?? point, document.getElementById(`end-${id}`) ?? point];
}

function commentedRange(id: string): StaticRange[] {
  const [startContainer, endContainer] = anchorsOf(id);
  return startContainer && endContainer ? [new StaticRange({ startContainer, startOffset: 0, endContainer, endOffset: 0 })] : [];
}

/** The thread that has the focus, or whose text has the caret. */
function threadAtCaret(open: string[]): string | undefined {
  const focused = document.activeElement?.closest<HTMLElement>("[data-thread]")?.dataset.thread;
  const { focusNode, focusOffset = 0 } = getSelection() ?? {};
  if (focused || !focusNode || open.length === 0) return focused;
  const range = new Range();
  return open.findLast((id) => {
    const [start, end] = anchorsOf(id);
    if (!start || !end) return false;
    range.setStartBefore(start);
    range.setEndAfter(end);
    return range.isPointInRange(focusNode, focusOffset);
  });
}

function head(comment: Node, thread: () => Node[]): HTMLElement {
  const { id, author, date, resolved, replyTo } = comment.attrs;
  const key = `${resolved} ${session.writable}`;
  const known = heads.get(id);
  if (known?.key === key) return known.element;
  const action = (look: Parameters<typeof iconButton>[0], act: () => void) =>
    iconButton(look, () => {
      act();
      if (document.activeElement?.matches("button")) session.body.focus();
    });
  const verdict = resolved ? { label: "Reopen", icon: RotateCcw } : { label: "Resolve", icon: Check };
  const remove = () => deleteComments(replyTo ? [id] : thread().map(({ attrs }) => attrs.id));
  const buttons = [
    !replyTo && !resolved && action({ label: "Reply", icon: Reply }, () => focusStory(addReply(comment))),
    !replyTo && action(verdict, () => resolveThread(thread(), !resolved)),
    action({ label: replyTo ? "Delete reply" : "Delete comment", icon: Trash2 }, remove),
  ];
  const element = h("header", {}, byline(author, date, resolved && !replyTo ? "Resolved" : ""), session.writable && buttons);
  heads.set(id, { key, element });
  return element;
}

/** A comment that is left with no text goes, unless it has replies. */
function discardIfBlank({ target }: FocusEvent): void {
  const id = (target as HTMLElement).dataset.story ?? "";
  const isBlank = () =>
    stories().get(id)?.content.size === 2 && ![...stories().values()].some(({ attrs }) => attrs.replyTo === id);
  setTimeout(() => {
    const left = document.hasFocus() && document.activeElement !== target && !document.querySelector("dialog, .kit-popover");
    if (left && isBlank()) deleteComments([id]);
  });
}

function card(thread: Node[]): HTMLElement {
  const { id, resolved } = thread[0]?.attrs ?? {};
  const onclick = () => anchorsOf(id)[0]?.scrollIntoView({ block: "center" });
  const listeners = { onclick, onfocusin: session.refresh, onfocusout: discardIfBlank };
  const element = cards.get(id) ?? h("article", { class: "card", "data-thread": id, ...listeners });
  const latest = () => threads().find(([first]) => first?.attrs.id === id) ?? [];
  const text = (comment: Node) => storyElement(comment, `Comment by ${comment.attrs.author ?? "someone"}`);
  cards.set(id, element);
  element.classList.toggle("resolved", Boolean(resolved));
  element.classList.toggle("current", id === currentId);
  arrange(
    element,
    thread.flatMap((comment) => [head(comment, latest), text(comment)]),
  );
  return element;
}

/** Returns how many threads are open. */
export function refreshComments(live: Node[], listed: boolean): number {
  const all = threads(live);
  const open = all.flatMap(([first]) => (first && !first.attrs.resolved ? first.attrs.id : []));
  const before = currentId;
  currentId = threadAtCaret(open);
  paint("comment", open.flatMap(commentedRange));
  paint("current-comment", currentId ? commentedRange(currentId) : []);
  if (listed) arrange(commentList, all.length > 0 ? all.map(card) : [nothing]);
  if (listed && currentId && currentId !== before) cards.get(currentId)?.scrollIntoView({ block: "nearest" });
  return open.length;
}
