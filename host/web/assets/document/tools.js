/** @import { DocumentScreen } from "./screen.js" */
import { button, showSecret } from "../ui.js";

/** The buttons in a document's bar. Each dialog's code loads when it is first wanted. @param {DocumentScreen} screen @param {any} status */
export function documentTools(screen, status) {
  /** A dialog is about what is saved, so saving comes first. @param {() => Promise<{ open: (screen: DocumentScreen) => unknown }>} load */
  const opening = (load) => async () => (await Promise.all([load(), screen.flush()]))[0].open(screen);
  return [
    status.canStartTask &&
      button(
        "Agent",
        opening(() => import("./tasks.js")),
      ),
    button("Link", () => showLinkTo(screen)),
    button(
      "History",
      opening(() => import("./history.js")),
    ),
    status.actor.rights.includes("export") &&
      button(
        "Export",
        opening(() => import("./export.js")),
      ),
    status.canManage &&
      button(
        "Share",
        opening(() => import("./share.js")),
        { class: "primary" },
      ),
  ];
}

/** @param {DocumentScreen} screen */
function showLinkTo(screen) {
  const at = screen.selection?.address;
  const advice = `It opens ${at ? "what you have selected" : "this document"}, for people who have access already.`;
  showSecret("Link", advice, screen.linkTo({ at }));
}
