/** @import { Session } from "../signin.js" */
import { h } from "/assets/bridge/dom.js";
import { askForName } from "../account.js";
import { api } from "../api.js";
import { capitalised, namingOf, when } from "../format.js";
import { tokenTable } from "../tokens.js";
import {
  ask,
  askFinally,
  badge,
  button,
  choice,
  field,
  heading,
  menu,
  openDialog,
  section,
  showMessage,
  showSecret,
  table,
} from "../ui.js";
import { panelWarning } from "./panels.js";

/** @param {Session} session */
export function people({ workspace }) {
  const roles = workspace.role === "OWNER" ? ["VIEWER", "MEMBER", "ADMIN", "OWNER"] : ["VIEWER", "MEMBER"];
  const roleChoice = (/** @type {string} */ current) =>
    choice(
      "Role",
      "role",
      roles.map((role) => [role, capitalised(role)]),
      current,
    );
  return section(async (redraw) => {
    /** @type {[any[], any[]]} */
    const [users, crews] = await Promise.all([api("GET /users"), api("GET /crews")]);
    const invite = () =>
      ask(
        "Invite someone",
        [field("Email", "email", { required: true }), field("Name", "name"), roleChoice("MEMBER")],
        "Invite",
        async (body) => {
          const { email, link, pending } = await api("POST /users", { body });
          await redraw();
          if (link) showSecret("Invitation link", `Send this to ${email}. It works once, within 7 days.`, link);
          else if (pending) showMessage(`${email} was invited elsewhere first. An admin of both workspaces can make their link.`);
          else showMessage(`${email} has an account already, and can now use this workspace.`);
        },
      );
    const newCrew = () =>
      ask("New crew", field("Name", "name", { required: true }), "Create", ({ name = "" }) =>
        api("POST /crews", { body: namingOf(name, "crew", crews) }).then(redraw),
      );
    return [
      heading("h2", "People", button("Invite", invite, { class: "primary" })),
      table(
        users,
        {
          Name: (user) => [
            user.name,
            user.suspended && [" ", badge("suspended", "warning")],
            user.pending && [" ", invitation(user)],
          ],
          "Email?": (user) => user.email,
          Role: (user) => capitalised(user.role),
          _Actions: (user) => roles.includes(user.role) && personActions(user, users, roleChoice, redraw),
        },
        "",
      ),
      heading("h2", "Crews", button("New crew", newCrew)),
      table(
        crews,
        {
          Crew: (crew) => crew.name,
          "In definitions?": (crew) => h("code", {}, `crew/${crew.slug}`),
          Members: (crew) => crew.members?.join(", "),
          _Actions: (crew) => crewActions(crew, users, redraw),
        },
        "A crew is a group of people that a page can be shared with.",
      ),
    ];
  });
}

/** How it stands with someone who has yet to join. @param {any} user */
function invitation({ link_expires_at: expiry }) {
  if (!expiry) return badge("invited, no working link", "warning");
  return h("span", { title: `Their link works until ${when(expiry)}.` }, badge("invited"));
}

/** @param {any[]} users @returns {[string, string][]} */
const byEmail = (users) => users.map(({ email }) => [email, email]);

/** @param {any} user @param {any[]} users @param {(current: string) => HTMLElement} roleChoice @param {() => Promise<void>} redraw */
function personActions(user, users, roleChoice, redraw) {
  const path = `/users/${user.id}`;
  const change = async (/** @type {unknown} */ body) => {
    const { link } = await api(`PATCH ${path}`, { body });
    await redraw();
    const advice = `Their link came from someone who may not give this role, so it has ended. Send this to ${user.email}.`;
    if (link) showSecret("New link", advice, link);
  };
  /** @param {string} verb @param {string} effect @param {() => Promise<unknown>} act @returns {import("../ui.js").Item} */
  const confirmed = (verb, effect, act) => [verb, () => askFinally(`${verb} ${user.name}?`, h("p", {}, effect), verb, act)];
  const reset = async () => {
    const { link } = await api(`POST ${path}/reset`);
    await redraw();
    const title = user.pending ? "Invitation link" : "Reset link";
    showSecret(title, `Send this to ${user.email}. It works once, within 24 hours.`, link);
  };
  const heirs = byEmail(users.filter((other) => other !== user && !other.suspended && other.role !== "VIEWER"));
  const transfer = () =>
    ask(`Transfer the pages and folders of ${user.name}`, choice("New owner", "to", heirs), "Transfer", async ({ to }) => {
      showMessage(`Pages transferred: ${(await api("POST /transfers", { body: { from: user.id, to } })).length}.`);
    });
  return menu(
    "⋯",
    [
      ["Change role", () => ask(`The role of ${user.name}`, roleChoice(user.role), "Change", change)],
      ["Change name", () => askForName(user).then(redraw)],
      [user.pending ? "New invitation link" : "Reset password", reset],
      [
        "API tokens",
        async () => openDialog(`The tokens of ${user.name}`, await section((again) => tokenTable(user.id, again)), "roomy"),
      ],
      ["Transfer pages", transfer],
      user.suspended
        ? ["Resume", () => change({ suspended: false })]
        : confirmed("Suspend", "They are shut out at once, and the grants and invitations that they issued end for good.", () =>
            change({ suspended: true }),
          ),
      confirmed("Remove", "They leave the workspace. Their pages and folders must be transferred first.", () =>
        api(`DELETE ${path}`).then(redraw),
      ),
      confirmed("Erase", "Their email, name, password and tokens are deleted for good.", () =>
        api(`POST ${path}/erase`).then(redraw),
      ),
    ],
    { class: "quiet", "aria-label": `Actions for ${user.name}` },
  );
}

/** @param {any} crew @param {any[]} users @param {() => Promise<void>} redraw */
function crewActions({ id, name, members = [] }, users, redraw) {
  /** @param {string} verb @param {string} method @param {any[]} candidates @returns {import("../ui.js").Item | false} */
  const membership = (verb, method, candidates) =>
    candidates.length > 0 && [
      `${verb} someone`,
      () =>
        ask(name, choice("Person", "email", byEmail(candidates)), verb, ({ email = "" }) =>
          api(`${method} /crews/${id}/members/${encodeURIComponent(email)}`).then(redraw),
        ),
    ];
  const remove = async () => {
    const advice = "These panels will show as failed until an admin gives them another crew under Edit. They keep their data.";
    const effects = [h("p", {}, "What was shared with the crew no longer is."), await panelWarning("crews", id, advice)];
    return askFinally(`Delete ${name}?`, effects, "Delete", () => api(`DELETE /crews/${id}`).then(redraw));
  };
  return menu(
    "⋯",
    [
      membership(
        "Add",
        "PUT",
        users.filter(({ email }) => !members.includes(email)),
      ),
      membership(
        "Remove",
        "DELETE",
        users.filter(({ email }) => members.includes(email)),
      ),
      ["Delete the crew", remove],
    ],
    { class: "quiet", "aria-label": `Actions for ${name}` },
  );
}
