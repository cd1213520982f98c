import { fill, h } from "/assets/bridge/dom.js";
import { api, refused } from "../api.js";
import { showCard } from "../signin.js";
import { button, field, form, heading, sentence, submitButton } from "../ui.js";
import { Board } from "./board.js";

/** A public page has no stream, and each read counts against its link's limit. */
const REREAD = 60_000;
/** A panel that has gone stale may have newer data, which is worth an earlier read. */
const SOONEST_REREAD = 30_000;

/**
 * The panels some time after they were read, and the time from then until the next goes stale, or at most REREAD.
 * @param {any[]} read @param {number} elapsed
 */
function aged(read, elapsed) {
  let freshFor = REREAD;
  const panels = read.map(({ fresh_for_ms, ...panel }) => {
    if (panel.state !== "fresh") return panel;
    if (fresh_for_ms <= elapsed) return { ...panel, state: "stale" };
    freshFor = Math.min(freshFor, fresh_for_ms - elapsed);
    return panel;
  });
  return { panels, freshFor };
}

/** Shows what a public link shows, to someone with no account. @param {string} token */
export async function showPublic(token) {
  const path = `/public/pages/${encodeURIComponent(token)}`;
  const board = new Board({ waiting: () => "There is no data yet." });
  const header = h("div", { class: "masthead" });
  const offline = h(
    "p",
    { class: "callout", role: "status", hidden: true },
    "This could not be read again, so it may be out of date.",
  );
  const screen = h("main", { class: "screen" }, header, offline, board.element);
  /** Draws the page as it stands by now. */
  let age = () => {};
  let ageing = 0;
  /** @type {import("../document/public.js").PublicDocument | undefined} */
  let shared;
  // A hidden tab's timers run late.
  document.addEventListener("visibilitychange", () => age());

  /** @param {string} [password] */
  async function read(password) {
    const askedAt = Date.now();
    const page = await (password ? api(`POST ${path}/unlock`, { body: { password } }) : api(`GET ${path}`));
    document.title = page.name;
    if (page.document) {
      shared ??= new (await import("../document/public.js")).PublicDocument(path);
      await shared.show(page);
      return readLater(password);
    }
    fill(
      header,
      heading(
        "h1",
        page.name,
        button("Print", () => print()),
      ),
      page.description && h("p", { class: "muted description" }, page.description),
    );
    age = () => {
      const { panels, freshFor } = aged(page.panels, Date.now() - askedAt);
      board.show({ ...page, panels });
      clearTimeout(ageing);
      ageing = setTimeout(age, freshFor);
    };
    age();
    offline.hidden = true;
    if (!screen.isConnected) fill(document.body, screen);
    readLater(password, Math.max(SOONEST_REREAD, aged(page.panels, 0).freshFor));
  }

  /** @param {string} [password] */
  function readLater(password, delay = REREAD) {
    const retry = (/** @type {unknown} */ error) => {
      if (refused(error, 401, 404)) return close(error);
      offline.hidden = false;
      readLater(password);
    };
    const again = () => read(password).catch(retry);
    setTimeout(() => (document.hidden ? document.addEventListener("visibilitychange", again, { once: true }) : again()), delay);
  }

  /** @param {unknown} error */
  function close(error) {
    shared?.close();
    if (!refused(error, "password_required")) return showCard("This cannot be shown", h("p", { role: "alert" }, sentence(error)));
    const secret = field("Password", "password", { type: "password", required: true, autocomplete: "off" });
    showCard(
      "This page has a password",
      form(secret, submitButton("Open"), ({ password }) => read(password)),
    );
  }

  await read().catch(close);
}
