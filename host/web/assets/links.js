/** @import { Child } from "/assets/bridge/dom.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "./api.js";
import { when } from "./format.js";
import { badge, button, field, form, section, showSecret, submitButton, table } from "./ui.js";

/**
 * A page's public links.
 * @param {string} path @param {(link: any) => string} shows @param {Child} [obstacle] why none can be made, if that is so
 */
export function linksOf(path, shows, obstacle) {
  return section(async (redraw) => {
    const publish = async (/** @type {Record<string, string>} */ { days, password }) => {
      const link = await api(`POST ${path}/public`, { body: { expires_in_days: Number(days), password } });
      await redraw();
      showSecret("Public link", `Anyone with this link sees ${shows(link)}. It is not shown again.`, location.origin + link.url);
    };
    const fields = [
      field("Password, if you want one", "password", { type: "password", autocomplete: "new-password" }),
      field("Days", "days", { type: "number", value: 30, min: 1, max: 365, required: true }),
    ];
    const revoke = (/** @type {any} */ { id }) =>
      button("Revoke", () => api(`DELETE ${path}/public/${id}`).then(redraw), { "aria-label": "Revoke the link" });
    /** @type {any[]} */
    const links = (await api(`GET ${path}/public`)).tokens.filter((/** @type {any} */ link) => !link.revoked_at);
    return [
      h("h3", {}, "Public links"),
      obstacle ? h("p", { class: "muted" }, obstacle) : form(fields, submitButton("Make a link"), publish, { class: "inline" }),
      links.length > 0 &&
        table(
          links,
          {
            Shows: (link) => [
              link.live ? shows(link) : badge("not working", "warning"),
              link.has_password && [" ", badge("password")],
            ],
            "Made by?": (link) => link.created_by,
            Expires: (link) => when(link.expires_at),
            _Actions: revoke,
          },
          "",
        ),
    ];
  });
}
