/** Notes and links. */
import { Link as LinkIcon, StickyNote } from "lucide";
import { fieldsOf } from "../kit.ts";
import { cellName } from "../model/address.ts";
import type { Link } from "../model/answers.ts";
import { book } from "../model/book.ts";
import { cellAt } from "../model/cells.ts";
import { readDetails } from "../model/details.ts";
import { selection, target } from "../model/selection.ts";
import { editing, viewing } from "./action.ts";
import { askToEdit } from "./dialog.ts";
import { goToAddress } from "./names.ts";

async function askForNote() {
  const { note } = await readDetails();
  const [{ on }, cell] = [target(), cellName(selection().active)];
  return askToEdit(
    `Note on ${cell}`,
    fieldsOf({ text: { label: "Text, or nothing to remove the note", type: "multiline", value: note } }),
    "Save",
    ({ text }) => [{ kind: "note.set", sheet: on.sheet, cell, text: text.trim(), author: book.userName }],
  );
}

function destination(address: string) {
  if (address === "") return {};
  if (/^(https?|mailto):/i.test(address)) return { url: address };
  if (/^[^\s@/]+@[^\s@/]+\.\w+$/.test(address)) return { url: `mailto:${address}` };
  return /^[\w-]+(\.[\w-]+)*\.[a-z]{2,}(\/|$)/i.test(address) ? { url: `https://${address}` } : { location: address };
}

async function askForLink() {
  const { link, text } = await readDetails();
  const [{ on }, cell] = [target(), cellName(selection().active)];
  return askToEdit(
    `Link from ${on.range}`,
    fieldsOf({
      address: {
        label: "A web address, a place such as Sheet2!B4, or nothing to remove the link",
        value: link?.url ?? link?.location,
      },
    }),
    "Save",
    ({ address }) => {
      const label =
        text === "" && address.trim() ? [{ kind: "cell.set", sheet: on.sheet, cell, input: `'${address.trim()}` }] : [];
      return [{ kind: "link.set", ...on, ...destination(address.trim()) }, ...label];
    },
  );
}

export const activeLink = (): Link | undefined => cellAt(selection().active)?.link;

function follow() {
  const { url, location } = activeLink() ?? {};
  return url ? book.host.openLink(url) : location && goToAddress(location);
}

export const note = editing("Note…", askForNote, { icon: StickyNote, shortcut: "Shift-F2" });
export const link = editing("Link…", askForLink, { icon: LinkIcon, shortcut: "Mod-k" });
export const followLink = viewing("Open link", follow, { shortcut: "Alt-Enter" });
