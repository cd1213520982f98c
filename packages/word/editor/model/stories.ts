/** Headers, footers, notes, comments and the last section. They live in the body's state, so that one history covers all. */
import type { Node } from "@tiptap/pm/model";
import { type EditorState, Plugin, type Transaction } from "@tiptap/pm/state";
import { Step, StepResult } from "@tiptap/pm/transform";
import { session } from "../session.ts";
import { newId } from "./ids.ts";
import { is, withAttrs } from "./nodes.ts";
import { everything, mapFragment, type Rewriter, refill, rewrite } from "./rewrite.ts";
import { summaryOf } from "./summary.ts";

/** Replaces or removes one story, and leaves the body as it is. */
class StoryStep extends Step {
  constructor(
    readonly id: string,
    readonly after: Node | undefined,
    readonly before: Node | undefined,
  ) {
    super();
  }

  apply(doc: Node) {
    return StepResult.ok(doc);
  }

  invert(): Step {
    return new StoryStep(this.id, this.before, this.after);
  }

  map() {
    return this;
  }

  toJSON() {
    return { stepType: "story", id: this.id, story: this.after?.toJSON() };
  }
}

export type Stories = ReadonlyMap<string, Node>;

const places = new Map<string, number>();

export const storiesPlugin = new Plugin<Stories>({
  state: {
    init: (config) => (config as { stories?: Stories }).stories ?? new Map(),
    apply(tr, before) {
      const steps = tr.steps.filter((step) => step instanceof StoryStep);
      if (steps.length === 0) return before;
      const after = new Map(before);
      for (const { id, after: story } of steps) story ? after.set(id, story) : after.delete(id);
      for (const id of [...before.keys(), ...after.keys()]) if (!places.has(id)) places.set(id, places.size);
      if (after.size <= before.size) return after;
      // A story that Undo brings back takes its old place, because replies are in this order.
      return new Map([...after].sort(([a], [b]) => (places.get(a) ?? 0) - (places.get(b) ?? 0)));
    },
  },
});

export function stories(state: EditorState = session.body.state): Stories {
  return storiesPlugin.getState(state) ?? new Map();
}

export function putStory(tr: Transaction, story: Node): Transaction {
  return tr.step(new StoryStep(story.attrs.id, story, stories().get(story.attrs.id)));
}

export function removeStory(tr: Transaction, story: Node): Transaction {
  return tr.step(new StoryStep(story.attrs.id, undefined, story));
}

/** Stores a new story outside the history: it counts only while something refers to it. */
export function stageStory(story: Node): void {
  session.body.dispatch(putStory(session.body.state.tr, story).setMeta("addToHistory", false));
}

/** The page set-up of the last section. */
export function finalSection(): Node | undefined {
  for (const story of stories().values()) if (is(story, "section")) return story;
  return undefined;
}

/** Rewrites the body and other stories, as one change. */
export function rewriteAll(tr: Transaction, rewriter: Rewriter, others = liveStories()): Transaction {
  for (const story of others) {
    const filled = refill(story, mapFragment(story.content, everything, rewriter)) ?? story;
    const identified = mapFragment(filled.content, everything, {
      visit: (node) => (node.attrs.id === null ? withAttrs(node, { id: newId() }) : node),
    });
    if (filled !== story) putStory(tr, filled.copy(identified));
  }
  return rewrite(tr, everything, rewriter);
}

const marginKeys = ["header", "firstHeader", "evenHeader", "footer", "firstFooter", "evenFooter"];

/** The stories that the body leads to, directly or through other stories, in the order of their references. */
function referencedStories(state: EditorState, roots: Node[] = []): Set<string> {
  const all = stories(state);
  const found = new Set<string>();
  const follow = (id: string | null) => {
    const story = id && !found.has(id) && all.get(id);
    if (!story) return;
    found.add(story.attrs.id);
    walk(story);
  };
  const walk = (parent: Node) => {
    if (is(parent, "section")) for (const key of marginKeys) follow(parent.attrs[key]);
    for (const block of parent.children) for (const node of summaryOf(block).references) refer(node);
  };
  const refer = (node: Node) => (is(node, "section") ? walk(node) : follow(node.attrs.ref));
  for (const root of [state.doc, ...roots]) walk(root);
  return found;
}

/** The stories that nothing referred to when the document was opened, such as the line above the footnotes. They always stay. */
let standing = new Set<string>();

export function noteStandingStories(state: EditorState): void {
  const referenced = referencedStories(state, [...stories(state).values()]);
  standing = new Set([...stories(state).keys()].filter((id) => !referenced.has(id)));
}

/** The stories that are part of the document now, in the order of their references. */
export function liveStories(): Node[] {
  const all = stories();
  const roots = [...all.values()].filter((story) => is(story, "section") || story.attrs.replyTo || standing.has(story.attrs.id));
  const ids = referencedStories(session.body.state, roots);
  for (const root of roots) ids.add(root.attrs.id);
  const thrives = (story: Node | undefined, depth = 0): story is Node => {
    if (!story || !ids.has(story.attrs.id)) return false;
    return !story.attrs.replyTo || depth > all.size || thrives(all.get(story.attrs.replyTo), depth + 1);
  };
  return [...ids].map((id) => all.get(id)).filter((story) => thrives(story));
}
