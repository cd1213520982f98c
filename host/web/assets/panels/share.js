import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { sharingOf } from "../grants.js";
import { linksOf } from "../links.js";
import { button, choice, field, form, openDialog, section, showSecret, submitButton, table } from "../ui.js";

const levels = { read: "Open the page", produce: "Push data", write: "Edit the layout" };

/** @param {string} path @param {any} page */
export async function share(path, page) {
  const hasPublic = page.panels.some((/** @type {any} */ panel) => panel.public);
  const howTo = ["To publish a panel, give it ", h("code", {}, "public: true"), " under Edit."];
  const [grants, links, webhooks] = await Promise.all([
    sharingOf(path, levels, "Its owner, workspace admins and the crews of its panels can open it."),
    page.can_publish && linksOf(path, (link) => link.panels.join(", "), !hasPublic && howTo),
    webhooksOf(path, page),
  ]);
  const rule = h("p", { class: "muted" }, "Sharing opens the page, never a panel: each shows only to its own crew.");
  openDialog(`Share ${page.name}`, [rule, grants, links, webhooks], "roomy");
}

/** @param {string} path @param {string} name @param {() => Promise<void>} redraw */
const revoke = (path, name, redraw) => button("Revoke", () => api(`DELETE ${path}`).then(redraw), { "aria-label": name });

/** @param {string} path @param {any} page */
function webhooksOf(path, page) {
  return section(async (redraw) => {
    const issue = async (/** @type {Record<string, string>} */ body) => {
      const { url, panel } = await api(`POST ${path}/webhooks`, { body });
      await redraw();
      showSecret("Webhook", `A POST of JSON to this address writes ${panel}. It is not shown again.`, location.origin + url);
    };
    const panels = page.panels.map((/** @type {any} */ { panel_id, id = panel_id, title = id }) => [id, title]);
    /** @type {any[]} */
    const webhooks = (await api(`GET ${path}/webhooks`)).webhooks.filter((/** @type {any} */ webhook) => webhook.live);
    return [
      h("h3", {}, "Webhooks"),
      form([field("What will push", "name"), choice("Panel", "panel", panels)], submitButton("Make a webhook"), issue, {
        class: "inline",
      }),
      webhooks.length > 0 &&
        table(
          webhooks,
          {
            Name: ({ name }) => name,
            Panel: ({ panel }) => panel,
            "Pushes?": ({ fire_count }) => fire_count,
            _Actions: ({ id }) => revoke(`${path}/webhooks/${id}`, "Revoke the webhook", redraw),
          },
          "",
        ),
    ];
  });
}
