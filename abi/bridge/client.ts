/** An editor's one way to the host. The host's page owns the lease, saving, drafts and conflicts. */
import { openChannel } from "./channel.js";
import type { Handlers, HostCalls, LiveEditorCalls, Remote, WholeEditorCalls } from "./protocol.ts";

export { carry, meets } from "./carry.js";
export { BridgeError } from "./channel.js";
export type * from "./protocol.ts";

export type Host = Remote<Omit<HostCalls, "hello">>;

// The port arrives when the frame has loaded, which can be before an editor asks for it.
const port = new Promise<MessagePort>((resolve) => {
  addEventListener("message", ({ source, data, ports: [port] }) => {
    if (source === parent && data?.crafthost === 1 && port) resolve(port);
  });
});

/** Connects an editor that holds the whole document. The host calls nothing before `create` has returned. */
export function connectWhole(create: (host: Host) => Handlers<WholeEditorCalls>): Promise<void> {
  return connect<WholeEditorCalls>("whole", create);
}

/** Connects an editor that works by queries and commands. */
export function connectLive(create: (host: Host) => Handlers<LiveEditorCalls>): Promise<void> {
  return connect<LiveEditorCalls>("live", create);
}

async function connect<Calls>(mode: "whole" | "live", create: (host: Host) => Handlers<Calls>): Promise<void> {
  const { remote: host } = openChannel<HostCalls, Calls>(await port, create);
  addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === "s") {
      event.preventDefault();
      void host.save();
    }
  });
  await host.hello({ protocol: 1, digest: /\/b\/([0-9a-f]{64})\//.exec(location.pathname)?.[1] ?? "", mode });
}
