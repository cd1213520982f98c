/** @import { Session } from "./signin.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "./api.js";
import { showScreen } from "./chrome.js";
import { capitalised } from "./format.js";
import { newToken, tokenTable } from "./tokens.js";
import { ask, button, field, heading, section, showMessage } from "./ui.js";

/** @param {Session} session */
export async function show(session) {
  const { user, workspace } = session;
  const tokens = await section(async (redraw) => [
    heading(
      "h2",
      "API tokens",
      button("New token", () => newToken(session).then(redraw)),
    ),
    await tokenTable(undefined, redraw),
  ]);
  const about = h("p", { class: "muted" }, `${user.email} · ${capitalised(workspace.role)} of ${workspace.name}`);
  const rename = async () => (await askForName(user)) && location.reload();
  const actions = [button("Change name", rename), button("Change password", changePassword)];
  showScreen(session, "Account", heading("h1", user.name, actions), about, tokens);
}

/** Changes someone's name, and resolves to whether it did. @param {{ id: string, name: string }} user */
export function askForName({ id, name }) {
  const input = field("Name", "name", { value: name, required: true, maxlength: 200 });
  return ask("Change name", input, "Change", (body) => api(`PATCH /users/${id}`, { body }));
}

function changePassword() {
  const fields = [
    field("Current password", "current", { type: "password", required: true, autocomplete: "current-password" }),
    field(
      "New password",
      "new",
      { type: "password", required: true, minlength: 10, autocomplete: "new-password" },
      "Your other sign-ins end.",
    ),
  ];
  return ask("Change password", fields, "Change", (body) =>
    api("POST /auth/password", { body }).then(() => showMessage("Your password is changed.")),
  );
}
