/** @import { Session } from "./signin.js" */
import { fill, h } from "/assets/bridge/dom.js";
import { api, refused } from "./api.js";
import { showScreen } from "./chrome.js";
import { DocumentScreen } from "./document/screen.js";
import { Drafts } from "./drafts.js";

/** Shows a page by its id, or by its slug. @param {Session} session @param {string} name */
export async function show(session, name) {
  const byId = name.startsWith("pg_");
  const page = await api(`GET /pages/${byId ? "@" : ""}${encodeURIComponent(name)}`).catch(async (error) => {
    if (byId && refused(error, 404)) await new Drafts(session.user.id, name).eraseIfRevoked();
    throw refused(error, 404) ? new Error("this page does not exist, or has not been shared with you") : error;
  });
  // Only Recent depends on this, so the page opens whatever becomes of it.
  api(`PUT /pages/@${page.id}/opened`).catch(() => {});
  if (page.panel_count) return (await import("./panels/screen.js")).show(session, page);
  if (!page.application_id)
    return showScreen(session, page.name, h("h1", {}, page.name), h("p", { class: "empty" }, "This page is empty."));
  document.title = `${page.name} · Crafthost`;
  fill(document.body, new DocumentScreen(session.user, page, () => location.reload()).element);
}
