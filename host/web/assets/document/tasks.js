/** @import { DocumentScreen } from "./screen.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { when } from "../format.js";
import { badge, button, choice, field, form, openDialog, section, showMessage, showSecret, submitButton, table } from "../ui.js";

/** Starts a task, and lists this person's others. @param {DocumentScreen} screen */
export async function open(screen) {
  const tasks = `${screen.path}/craft/tasks`;
  /** @type {any[]} */
  const agents = await api("GET /agents");
  if (agents.length === 0) return openDialog("Agent", h("p", {}, "No agent is registered yet. An admin can add one."));
  const content = section(async (redraw) => {
    // The person consents to what the form names, even if another's edit moves the selection meanwhile.
    const selected = screen.selection?.address ?? "";
    /** @param {Record<string, string>} values */
    const start = async ({ agent, instruction, reach, targets = "" }) => {
      const parts = reach === "selected" ? selected : targets;
      const listed = parts.split("\n").flatMap((line) => line.trim() || []);
      const consent = reach === "whole" ? { whole_document: true } : { targets: listed };
      if (reach !== "whole" && listed.length === 0) throw new Error("list at least one part that it may change");
      const { sent, command } = await api(`POST ${tasks}`, { body: { agent, instruction, ...consent } });
      await redraw();
      if (sent) showMessage("The agent has been sent the task.");
      else showSecret("Connect a client", "Give an MCP client this command. It works for an hour, and is shown once.", command);
    };
    const stop = (/** @type {string} */ id) => api(`POST ${tasks}/cancel`, { body: { id } }).then(redraw);
    return [
      form(consentFields(agents, selected), submitButton("Start the task"), start),
      h("h3", {}, "Your tasks"),
      list(await api(`GET ${tasks}`), stop),
    ];
  });
  openDialog("Give an agent a task", await content, "roomy");
}

/** No reach is chosen in advance, because consent has no default. @param {any[]} agents @param {string} selected */
function consentFields(agents, selected) {
  const reach = (/** @type {string} */ value, /** @type {string} */ label) =>
    field(label, "reach", { type: "radio", value, required: true });
  const targets = { name: "targets", rows: 2, "aria-label": "Parts", placeholder: "One address on each line" };
  return [
    choice(
      "Agent",
      "agent",
      agents.map(({ slug, name }) => [slug, name]),
    ),
    field("Instruction", "instruction", { type: "multiline", rows: 3 }),
    reach("whole", "It may change the whole document"),
    selected && reach("selected", `It may change only what is selected: ${selected}`),
    reach("parts", "It may change only these parts"),
    h("div", { class: "kit-field" }, h("textarea", targets)),
    h(
      "p",
      { class: "muted" },
      "It can read all of the document. While a person holds the document, it proposes its changes instead.",
    ),
  ];
}

/** @param {any[]} tasks @param {(id: string) => unknown} stop */
function list(tasks, stop) {
  const live = (/** @type {any} */ { status }) => status === "queued" || status === "running";
  return table(
    tasks,
    {
      Agent: (task) => task.agent,
      "Started?": (task) => when(task.created_at),
      Status: (task) => [
        badge(task.status, live(task) ? "good" : ""),
        task.delivery === "failed" && badge("not delivered", "danger"),
      ],
      Outcome: ({ last_committed_receipt: saved, proposal_id }) =>
        saved ? `Saved version ${saved.version}` : proposal_id ? "Proposed a change" : "Nothing yet",
      _Actions: (task) => live(task) && button("Stop", () => stop(task.id)),
    },
    "You have started none on this document.",
  );
}
