/** @import { Handlers, Remote } from "./protocol.ts" */

/** A call that the other side refused. The code is `conflict`, `closed`, `failed`, or that of the server's refusal. */
export class BridgeError extends Error {
  /** @param {string} code @param {string} message @param {unknown} [details] */
  constructor(code, message, details) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/**
 * Carries calls both ways over one port: `{id, call, input}`, answered by `{id, result}` or `{id, error: {code, message, details}}`.
 * @template Theirs, Ours
 * @param {MessagePort} port
 * @param {(remote: Remote<Theirs>) => Handlers<Ours>} createHandlers
 * @returns {{ remote: Remote<Theirs>, close: () => void }}
 */
export function openChannel(port, createHandlers) {
  /** @type {Map<number, { resolve: (result: unknown) => void, reject: (error: Error) => void }>} */
  const waiting = new Map();
  const closedError = () => new BridgeError("closed", "The editor was closed.");
  let lastId = 0;
  let closed = false;
  // Without the exception, awaiting the object would call "then" on the other side.
  const calls = new Proxy({}, { get: (_, call) => (call === "then" ? undefined : send.bind(null, String(call))) });
  const remote = /** @type {Remote<Theirs>} */ (calls);
  const known = new Map(/** @type {[string, (input: unknown) => unknown][]} */ (Object.entries(createHandlers(remote))));

  /** @param {{ id: unknown, call: string, input: unknown }} request */
  async function answer({ id, call, input }) {
    try {
      const handler = known.get(call);
      if (!handler) throw new BridgeError("unknown_call", `There is no call ${call}.`);
      port.postMessage({ id, result: await handler(input) });
    } catch (error) {
      const { code = "failed", message = String(error) } = Object(error);
      const details = error instanceof BridgeError ? error.details : undefined;
      port.postMessage({ id, error: { code: String(code), message: String(message), details } });
    }
  }

  port.onmessage = ({ data }) => {
    if (typeof data?.call === "string") return void answer(data);
    const caller = waiting.get(data?.id);
    waiting.delete(data?.id);
    if (data?.error) caller?.reject(new BridgeError(String(data.error.code), String(data.error.message), data.error.details));
    else caller?.resolve(data.result);
  };

  /** @param {string} call @param {unknown} input */
  function send(call, input) {
    return new Promise((resolve, reject) => {
      if (closed) return reject(closedError());
      waiting.set(++lastId, { resolve, reject });
      port.postMessage({ id: lastId, call, input });
    });
  }

  return {
    remote,
    close() {
      closed = true;
      port.onmessage = null;
      port.close();
      for (const caller of waiting.values()) caller.reject(closedError());
      waiting.clear();
    },
  };
}
