import { fill, h } from "/assets/bridge/dom.js";
import { api, identity, refused } from "./api.js";
import { countDrafts, eraseDrafts } from "./drafts.js";
import { ask, button, field, form, submitButton } from "./ui.js";

/**
 * @typedef {{ id: string, slug: string, name: string, role: string, suspended?: boolean }} Workspace
 * @typedef {{ user: { id: string, name: string, email: string, administers_host?: boolean }, workspace: Workspace, workspaces: Workspace[], isAdmin: boolean, canCreate: boolean }} Session
 */

/** Where the browser remembers the workspace that was used last. */
const WORKSPACE = "workspace";

/** Fills the page with one card. @param {string} title @param {...import("/assets/bridge/dom.js").Child} content */
export function showCard(title, ...content) {
  document.title = `${title} · Crafthost`;
  fill(
    document.body,
    h("main", { class: "card" }, h("img", { src: "/assets/icon.svg", alt: "", width: 40 }), h("h1", {}, title), content),
  );
  document.querySelector("input")?.focus();
}

/** Why a sign-in through the identity provider came back without one. @type {Record<string, string>} */
const FAILURES = {
  not_a_member: "No member has the email that you signed in with. Ask an admin to add it.",
  email_unverified: "Your identity provider did not say that your email is verified.",
  other_identity:
    "Someone else at your identity provider has signed in with this email before. Ask an admin to reset the account.",
  denied: "Your identity provider did not allow the sign-in.",
  not_begun: "That sign-in took too long, or began in another browser or at another address. Try again.",
  too_many_attempts: "There have been too many tries. Wait a moment.",
};

/** Shows the ways in that the host has: its identity provider, and `withPassword` unless passwords are off.
 * @param {string} title @param {string} next where the provider's sign-in leads @param {HTMLElement[]} withPassword */
async function showWaysIn(title, next, withPassword) {
  const { password, provider } = await api("GET /auth/methods");
  const failed = new URLSearchParams(location.search).get("failed");
  const failure = Object.hasOwn(FAILURES, failed ?? "")
    ? FAILURES[failed ?? ""]
    : "The sign-in failed. The server's log has the cause.";
  const start = (more = {}) => location.assign(`/auth/oidc/start?${new URLSearchParams({ next, ...more })}`);
  showCard(
    title,
    failed && h("p", { class: "kit-problem", role: "alert" }, failure),
    provider && [
      h(
        "p",
        {},
        button(`Sign in with ${provider}`, () => start(), { class: password ? "" : "primary" }),
      ),
      // The provider remembers who was there last, and would send them straight back.
      h(
        "p",
        {},
        button("Use another account", () => start({ another: "1" })),
      ),
    ],
    password && withPassword,
  );
}

/** Asks where the person is, so that they go on from there. @returns {Promise<any>} */
function askToSignIn() {
  return new Promise((resolve, reject) => {
    const fields = [
      field("Email", "email", { required: true, autocomplete: "username", inputmode: "email", autocapitalize: "off" }),
      field("Password", "password", { required: true, type: "password", autocomplete: "current-password" }),
    ];
    const afterFailure = new URLSearchParams(location.search).get("next") ?? "/artifacts";
    showWaysIn("Sign in", location.pathname === "/sign-in" ? afterFailure : location.pathname + location.search, [
      form(fields, submitButton("Sign in"), (body) => api("POST /auth/sign-in", { body }).then(resolve)),
      h("p", { class: "muted" }, "Forgotten your password? An admin can send you a link to choose a new one."),
    ]).catch(reject);
  });
}

const DEAD_LINK = "This link is wrong, used or expired. Ask an admin for a new one.";

/** The screen behind an invitation or reset link. */
export async function welcome() {
  const code = new URLSearchParams(location.search).get("code");
  const password = { required: true, type: "password", minlength: 10, autocomplete: "new-password" };
  const fields = [field("Password", "password", password, "At least 10 characters."), field("The same again", "again", password)];
  const submit = async (/** @type {Record<string, string>} */ { password, again }) => {
    if (password !== again) throw new Error("the two passwords differ");
    await api("POST /auth/redeem", { body: { code, password } });
    location.replace("/artifacts");
  };
  const chooser = form(fields, submitButton("Continue"), submit);
  // Only a link that is known to be dead gets no form.
  const choosing = await api("POST /auth/check-link", { body: { code } }).then(
    ({ email }) => [h("p", {}, `Choose a password for ${email}. This link works once.`), chooser],
    (error) => (refused(error, "dead_link", 400) ? [h("p", { class: "kit-problem", role: "alert" }, DEAD_LINK)] : [chooser]),
  );
  return showWaysIn("Welcome to Crafthost", "/artifacts", [
    ...choosing,
    h("p", { class: "muted" }, "Already chosen one? ", h("a", { href: "/sign-in" }, "Sign in")),
  ]);
}

/** Signs the person in if they are not, and picks their workspace. @param {boolean} signedOut @returns {Promise<Session>} */
export async function openSession(signedOut) {
  const user = signedOut
    ? await askToSignIn()
    : await api("GET /auth/me").catch((error) => (refused(error, 401) ? askToSignIn() : Promise.reject(error)));
  Object.assign(identity, { userId: user.id, csrfToken: user.csrf_token });
  /** @type {Workspace[]} */
  const workspaces = await api("GET /workspaces");
  const wanted = [new URLSearchParams(location.search).get("workspace_id"), localStorage.getItem(WORKSPACE)];
  const active = workspaces.filter((w) => !w.suspended);
  const workspace = wanted.map((id) => active.find((w) => w.id === id)).find(Boolean) ?? active[0];
  if (!workspace) throw new Error(workspaces.length > 0 ? "you are suspended" : "you are not a member of any workspace");
  localStorage.setItem(WORKSPACE, workspace.id);
  identity.workspaceId = workspace.id;
  return {
    user,
    workspace,
    workspaces,
    isAdmin: ["OWNER", "ADMIN"].includes(workspace.role),
    canCreate: workspace.role !== "VIEWER",
  };
}

/** Signs out, and only once the server has confirmed that, erases the person's drafts. */
export async function signOut() {
  const leave = async () => {
    await api("POST /auth/sign-out").catch((error) => refused(error, 401) || Promise.reject(error));
    await eraseDrafts(identity.userId);
    location.assign("/sign-in");
  };
  const drafts = await countDrafts(identity.userId);
  if (drafts === 0) return leave();
  await ask(
    "Sign out?",
    h("p", {}, `This browser holds unsaved changes (${drafts}). Signing out erases them.`),
    "Erase and sign out",
    leave,
  );
}
