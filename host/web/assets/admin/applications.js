/** @import { Session } from "../signin.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { ago } from "../format.js";
import { ask, badge, button, choice, heading, menu, openDialog, pickFiles, section, showMessage, table } from "../ui.js";
import { forScreen } from "../wording.js";

const MODES = { open: ["On", "good"], draining: ["Turning off", "warning"], closed: ["Off", ""] };

/** @param {Session} session */
export function applications({ user }) {
  const mayChange = user.administers_host === true;
  return section(async (redraw) => {
    /** @type {any[]} */
    const all = await api("GET /applications");
    const install = async (/** @type {File[]} */ files) => {
      for (const body of files) {
        showMessage(`Installing ${body.name}…`);
        const { id, version } = await api("POST /packages", { body });
        showMessage(`Installed ${id} ${version}.`);
        await redraw();
      }
    };
    const verify = async () => {
      const { ok, faults } = await api("POST /packages/verify");
      await redraw();
      if (ok) showMessage("Every installed package matches its pin.");
      else
        openDialog("Damage was found", [
          h(
            "ul",
            {},
            faults.map((/** @type {string} */ fault) => h("li", {}, forScreen(fault))),
          ),
          h("p", {}, "Uploading the same package again repairs it."),
        ]);
    };
    return [
      heading(
        "h2",
        "Applications",
        mayChange && button("Verify", verify),
        mayChange && button("Upload a package", () => pickFiles(".craftpkg", install), { class: "primary" }),
      ),
      h(
        "p",
        { class: "muted" },
        "Applications belong to the whole host. ",
        mayChange
          ? "Only a package whose pin is in one of its catalogs can be installed."
          : "The admins of its first workspace change them.",
      ),
      all.map((application) => describe(application, mayChange, redraw)),
    ];
  });
}

/** @param {any} application @param {boolean} mayChange @param {() => Promise<void>} redraw */
function describe({ id, name = id, mode, enabled, packages }, mayChange, redraw) {
  const [label, tone] = MODES[/** @type {keyof typeof MODES} */ (mode)];
  const drains = /** @type {[string, string][]} */ ([
    ["10m", "10 minutes"],
    ["1h", "An hour"],
    ["0", "No time"],
  ]);
  const fields = [
    h("p", {}, "Its documents stay readable, and nobody can start editing."),
    choice("Time for open editors to finish", "drain", drains),
  ];
  const turnOff = () =>
    ask(`Turn ${name} off?`, fields, "Turn off", (body) => api(`POST /applications/${id}/disable`, { body }).then(redraw));
  const turnOn = () => api(`POST /applications/${id}/enable`).then(redraw);
  /** @param {any} installed */
  const actionsOn = ({ pin, version, default: isDefault }) =>
    menu(
      "⋯",
      [
        !isDefault && ["Use for new documents", () => api(`PUT /applications/${id}/default`, { body: { pin } }).then(redraw)],
        [
          "Remove",
          () =>
            ask(`Remove ${name} ${version}?`, h("p", {}, "This is refused while any document needs it."), "Remove", () =>
              api(`DELETE /packages/${pin}`).then(redraw),
            ),
        ],
      ],
      { class: "quiet", "aria-label": `Actions for ${name} ${version}` },
    );
  return h(
    "section",
    { class: "application", "aria-label": name },
    h(
      "div",
      { class: "heading" },
      h("h3", {}, name, " ", badge(label ?? "", tone)),
      mayChange && (enabled ? button("Turn off", turnOff) : button("Turn on", turnOn)),
    ),
    table(
      /** @type {any[]} */ (packages),
      {
        Version: (installed) => [installed.version, flags(installed)],
        "Pin?": ({ pin }) => h("code", { title: pin }, pin.slice(0, 12)),
        Documents: ({ documents }) => documents,
        "Installed?": ({ installed_at }) => ago(installed_at),
        _Actions: (installed) => mayChange && actionsOn(installed),
      },
      "It is not installed. Turning it on downloads it.",
    ),
  );
}

/** @param {any} installed */
function flags(installed) {
  const marks = [
    installed.default && badge("default"),
    installed.development && badge("development", "warning"),
    !installed.listed && badge("in no catalog", "warning"),
    installed.damage && h("span", { title: installed.damage }, badge("damaged", "danger")),
  ];
  return marks.map((mark) => mark && [" ", mark]);
}
