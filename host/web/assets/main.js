/** @import { Session } from "./signin.js" */
import { h } from "/assets/bridge/dom.js";
import { identity } from "./api.js";
import { openSession, showCard, signOut, welcome } from "./signin.js";
import { button, sentence } from "./ui.js";

/** The history state of a page that was loaded anew because its code had not arrived. */
const RELOADED = "reloaded";

// Each address is a page load of its own, so leaving a document ends all that it had open.
const [, area = "", name = ""] = location.pathname.split("/");

/** Each screen's code loads only when it is shown. @type {Record<string, () => Promise<{ show: (session: Session, name: string) => unknown }>>} */
const screens = {
  artifacts: () => (name ? import("./artifact.js") : import("./library/screen.js")),
  inbox: () => import("./inbox.js"),
  account: () => import("./account.js"),
  admin: () => import("./admin/screen.js"),
};

/**
 * A browser never asks again for a module that it failed to fetch, so the page is loaded anew, once.
 * @template Module @param {Promise<Module> | undefined} loading
 */
async function loaded(loading) {
  const retried = history.state === RELOADED;
  try {
    const module = await loading;
    if (retried) history.replaceState(null, "");
    return module;
  } catch (cause) {
    if (retried) throw new Error("part of the app did not arrive from the server", { cause });
    history.replaceState(RELOADED, "");
    location.reload();
    return /** @type {Promise<never>} */ (new Promise(() => {}));
  }
}

async function start() {
  if (area === "welcome") return welcome();
  if (area === "p") return (await loaded(import("./panels/public.js")))?.showPublic(name);
  // The screen's code loads while the person signs in, and its failure must not take that form away.
  const loading = screens[area]?.();
  loading?.catch(() => {});
  const session = await openSession(area === "sign-in");
  const screen = await loaded(loading);
  if (screen) await screen.show(session, decodeURIComponent(name));
  else location.replace("/artifacts");
}

start().catch((error) => {
  const actions = [button("Try again", () => location.reload()), identity.userId !== "" && button("Sign out", signOut)];
  showCard(
    "This cannot be shown",
    h("p", { role: "alert" }, sentence(error)),
    h("p", {}, h("a", { href: "/artifacts" }, "Go to the library")),
    h("div", { class: "actions" }, actions),
  );
});
