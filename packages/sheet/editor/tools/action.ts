import type { IconNode } from "lucide";
import { accept } from "../entry/entry.ts";
import { type Action, showMessage } from "../kit.ts";
import { book } from "../model/book.ts";
import { complain, readOnly } from "../model/edits.ts";
import { inOrder } from "../model/waiting.ts";

type Look = Partial<Pick<Action, "shortcut" | "active" | "enabled">> & { icon?: IconNode };

const byShortcut = new Map<string, Action>();

/** An action that any reader may use. It takes its turn, and first enters what is being typed. Its shortcut works from the grid. */
export function viewing(label: string, run: () => unknown, look: Look = {}): Action {
  const action = {
    ...look,
    label,
    run() {
      inOrder(label, () => {
        accept();
        (async () => run())().catch(complain);
      });
    },
  };
  if (look.shortcut) byShortcut.set(look.shortcut, action);
  return action;
}

/** An action that changes the workbook. */
export function editing(label: string, run: () => unknown, look: Look = {}): Action {
  const enabled = () => book.writable && look.enabled?.() !== false;
  return viewing(label, () => (book.writable ? run() : showMessage(readOnly)), { ...look, enabled });
}

export function alsoOn(shortcut: string, action: Action): void {
  byShortcut.set(shortcut, action);
}

/** Finds a key's action by the character that it types or else, on another layout or with Shift, by its place. */
export function actionFor(event: KeyboardEvent): Action | undefined {
  if (event.getModifierState("AltGraph")) return undefined;
  const held = `${event.ctrlKey || event.metaKey ? "Mod-" : ""}${event.altKey ? "Alt-" : ""}${event.shiftKey ? "Shift-" : ""}`;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase();
  return byShortcut.get(held + key) ?? (/^[a-z]$/.test(key) ? undefined : byShortcut.get(held + place));
}
