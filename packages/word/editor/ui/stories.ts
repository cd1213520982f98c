/** The views of headers, footers, notes and comments. Each is made when it first comes into sight or is needed. */
import type { Node } from "@tiptap/pm/model";
import type { EditorView } from "@tiptap/pm/view";
import { h } from "../../../internal/editorkit/index.ts";
import { reveal } from "../edit/reveal.ts";
import { createStoryView, showStory } from "../editor.ts";
import { stories } from "../model/stories.ts";
import { session } from "../session.ts";

interface Place {
  element: HTMLElement;
  label: string;
  view?: EditorView;
}

const places = new Map<string, Place>();

const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) viewOf((target as HTMLElement).dataset.story ?? "");
});

/** The element that shows a story. It is the same one each time. */
export function storyElement(story: Node, label: string): HTMLElement {
  const { id } = story.attrs;
  const place = places.get(id) ?? { element: h("div", { class: "story", "data-story": id }, story.textContent), label };
  if (!places.has(id)) sight.observe(place.element);
  if (place.label !== label) place.view?.setProps({ attributes: { "aria-label": label } });
  places.set(id, Object.assign(place, { label }));
  return place.element;
}

/** The view of a story that has an element, or for no id the body's. */
export function viewOf(id: string | undefined): EditorView | undefined {
  if (id === undefined) return session.body;
  const [place, story] = [places.get(id), stories().get(id)];
  if (place && story && !place.view) {
    sight.unobserve(place.element);
    place.element.replaceChildren();
    place.view = createStoryView(place.element, story, place.label);
    session.refresh();
  }
  return place?.view;
}

export function storyViews(): EditorView[] {
  return [...places.values()].flatMap(({ view }) => view ?? []);
}

/** Puts the caret at the end of a story, which may be new. */
export function focusStory(id: string): void {
  session.refreshNow();
  const view = viewOf(id);
  const end = view?.state.doc.content.size ?? 0;
  if (view) reveal(view, { from: end, to: end });
}

/** Brings the views in line with the body's state, and forgets those whose story is gone. */
export function syncStories(live?: Set<string>): void {
  for (const [id, { view, element }] of places) {
    const story = live?.has(id) === false ? undefined : stories().get(id);
    if (story && view) showStory(view, story);
    if (story) continue;
    if (view?.hasFocus()) session.body.focus();
    if (session.active === view) session.active = session.body;
    view?.destroy();
    sight.unobserve(element);
    places.delete(id);
  }
}
