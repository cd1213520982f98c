/** The sheet that the document lies on: headers, the body, notes and footers. It is one long page. */
import type { Node } from "@tiptap/pm/model";
import { arrange, h } from "../../../internal/editorkit/index.ts";
import { margins, pageSetup } from "../edit/page.ts";
import { paintItems, paintNotes } from "../look/labels.ts";
import { clamp, is } from "../model/nodes.ts";
import { focusStory, storyElement } from "./stories.ts";

const headers = h("div", { class: "margins" });
const notes = h("div", { class: "notes" });
const footers = h("div", { class: "margins footers" });

export const bodyElement = h("div", { class: "body", onclick: goToNote });
export const paper = h("div", { class: "paper" }, headers, bodyElement, notes, footers);

function goToNote({ target }: MouseEvent): void {
  const id = (target as Element).closest<HTMLElement>(".note-reference")?.dataset.ref;
  if (id) focusStory(id);
}

function setProperty({ style }: HTMLElement, name: string, value: string): void {
  if (style.getPropertyValue(name) !== value) style.setProperty(name, value);
}

function marginElements(type: "header" | "footer"): HTMLElement[] {
  return margins(type).map(({ story, title }) => {
    const element = storyElement(story, title);
    if (element.dataset.title !== title) element.dataset.title = title;
    return element;
  });
}

export function refreshPaper(live: Node[]): void {
  const page = pageSetup();
  setProperty(paper, "--page-width", `${clamp(page.pageWidth, 200, 1600)}pt`);
  for (const side of ["Left", "Right", "Top"] as const) {
    setProperty(paper, `--page-${side.toLowerCase()}`, `${clamp(page[`margin${side}`], 18, page.pageWidth / 3)}pt`);
  }
  arrange(headers, marginElements("header"));
  arrange(footers, marginElements("footer"));
  paintItems(live);
  const labels = paintNotes(live);
  const byId = new Map(live.map((story) => [story.attrs.id, story]));
  const noteElements = [...labels].flatMap(([id, label]) => {
    const note = byId.get(id);
    if (!note) return [];
    const element = storyElement(note, `${is(note, "footnote") ? "Footnote" : "Endnote"} ${label}`);
    setProperty(element, "--note", `"${label}"`);
    return element;
  });
  arrange(notes, noteElements);
}
