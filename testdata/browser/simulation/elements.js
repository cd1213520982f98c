// What an editor's elements need beyond a tree of nodes: the focus, text fields with a caret, and sizes.
import { HTMLElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement } from "linkedom";

export const windowSize = { width: 640, height: 920 };

export class DOMRect {
  constructor(x = 0, y = 0, width = 0, height = 0) {
    Object.assign(this, { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height });
  }
}

/** Raises an event in the tree and then, unless it was stopped, at the window. Reports whether the browser would act on it. */
export function raise(element, type, fields = {}) {
  const { Event } = element.ownerDocument.defaultView;
  const event = Object.assign(new Event(type, { bubbles: true, cancelable: true }), fields);
  element.dispatchEvent(event);
  return !event.defaultPrevented;
}

const define = (prototype, members) => Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));

define(HTMLElement.prototype, {
  focus() {
    const { ownerDocument: document } = this;
    const before = document.activeElement;
    if (before === this) return;
    document.activeElement = this;
    before?.dispatchEvent(new document.defaultView.Event("blur"));
    this.dispatchEvent(new document.defaultView.Event("focus"));
  },
  get clientWidth() {
    return windowSize.width;
  },
  get clientHeight() {
    return windowSize.height;
  },
  getBoundingClientRect: () => new DOMRect(),
  showPopover() {},
  setPointerCapture() {},
});

const textField = {
  get value() {
    return this.text ?? "";
  },
  set value(text) {
    this.text = text;
    this.setSelectionRange(text.length, text.length);
  },
  setSelectionRange(start, end) {
    Object.assign(this, { selectionStart: start, selectionEnd: end });
  },
  select() {
    this.setSelectionRange(0, this.value.length);
  },
  setRangeText(text, start = this.selectionStart ?? 0, end = this.selectionEnd ?? 0) {
    this.value = this.value.slice(0, start) + text + this.value.slice(end);
    this.setSelectionRange(start + text.length, start + text.length);
  },
};
for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
  define(Object.assign(prototype, { selectionStart: 0, selectionEnd: 0 }), textField);
}
Object.defineProperty(HTMLSelectElement.prototype, "value", { value: "", writable: true });

/** The globals of a window that an editor draws in. */
export function elementGlobals(document) {
  const createElement = document.createElement.bind(document);
  const ruler = { measureText: (text) => ({ width: text.length * 7 }) };
  document.createElement = (tag) => (tag === "canvas" ? { getContext: () => ruler } : createElement(tag));
  document.activeElement = document.body;
  document.execCommand = () => false;
  return {
    ...{ DOMRect, HTMLInputElement, HTMLTextAreaElement },
    ...{ innerWidth: windowSize.width, innerHeight: windowSize.height },
    matchMedia: () => ({ matches: false }),
    removeEventListener() {},
    KeyboardEvent: function KeyboardEvent(type, fields) {
      return Object.assign(new document.defaultView.Event(type, fields), fields);
    },
    Option: function Option() {
      return createElement("option");
    },
    ResizeObserver: class {
      observe() {}
    },
  };
}
