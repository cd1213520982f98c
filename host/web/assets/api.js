/** @import { Progress } from "./progress.js" */
import { afterProgress, PROGRESS_TYPE } from "./progress.js";
import { forScreen } from "./wording.js";

/** A refusal by the server or, with the status 0, a request that got no answer. */
export class ApiError extends Error {
  /** @param {number} status @param {Record<string, any>} body */
  constructor(status, body) {
    super(forScreen(String(body.message ?? body.code)));
    this.status = status;
    /** @type {string} */
    this.code = body.code;
    this.body = body;
  }

  /** The request may or may not have been carried out. */
  get unanswered() {
    return this.status === 0 || this.code === "outcome_unknown" || this.code === "stopping";
  }

  /** The server is busy, and has asked for the same request again in a moment. */
  get passing() {
    return this.body.retry_after === 1;
  }
}

/** What every request carries. Signing in, or unlocking a public link, sets it. */
export const identity = { userId: "", workspaceId: "", csrfToken: "", linkPass: "" };

/** @typedef {{ body?: unknown, query?: Record<string, string | number | boolean | undefined>, admission?: string, headers?: Record<string, string>, signal?: AbortSignal, keepalive?: boolean, onProgress?: (progress: Progress) => void }} Options */

const unreachable = () => new ApiError(0, { code: "unreachable", message: "the server cannot be reached" });

/** @param {string} request @param {Options} options */
async function send(request, { body, query = {}, admission, headers: more, signal, keepalive, onProgress }) {
  const [method, path] = request.split(" ");
  const address = new URL(`/api/v1${path}`, location.origin);
  for (const [name, value] of Object.entries({ workspace_id: identity.workspaceId, ...query })) {
    if (value !== undefined && value !== "") address.searchParams.set(name, String(value));
  }
  const headers = {
    Accept: PROGRESS_TYPE,
    "X-CSRF-Token": identity.csrfToken,
    ...(admission && { "X-Craft-Session": admission }),
    ...(identity.linkPass && { "X-Link-Pass": identity.linkPass }),
    ...more,
  };
  const content = body instanceof Blob || body instanceof ArrayBuffer ? body : JSON.stringify(body);
  const response = await fetch(address, { method, headers, body: content, signal, keepalive })
    .then((begun) => afterProgress(begun, onProgress))
    .catch(() => null);
  if (response?.ok) return response;
  // A proxy's own error page is no answer from the server either.
  const refusal = await response?.json().catch(() => null);
  if (response?.status === 413 && !refusal?.code) {
    const message = "this is larger than the proxy in front of the server allows; an admin can raise its limit";
    throw new ApiError(413, { code: "too_large", message });
  }
  throw response && refusal?.code ? new ApiError(response.status, refusal) : unreachable();
}

/**
 * Performs a request such as "POST /pages", and returns its JSON. A body that is a Blob or an ArrayBuffer goes as it is.
 * @param {string} request
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function api(request, options = {}) {
  const response = await send(request, options).catch(async (error) => {
    if (!refused(error, "csrf")) throw error;
    await adoptSignIn();
    return send(request, options);
  });
  if (response.status === 204) return undefined;
  return response.json().catch(() => Promise.reject(unreachable()));
}

/** Another tab has signed in since this one did. That will do only if it is the same person. */
async function adoptSignIn() {
  const self = await api("GET /auth/me");
  if (self.id !== identity.userId) throw new ApiError(401, { code: "unauthenticated", message: "someone else has signed in" });
  identity.csrfToken = self.csrf_token;
}

/** The server sends something every 5 seconds, so a longer silence is a dead connection. */
const SILENCE = 12_000;

/**
 * Yields a stream's events until it ends. EventSource cannot send an admission.
 * @param {string} path
 * @param {Options & { signal: AbortSignal }} options
 * @returns {AsyncGenerator<{ name: string, data: any }>}
 */
export async function* events(path, options) {
  const hangUp = new AbortController();
  let silence = setTimeout(() => hangUp.abort(), SILENCE);
  try {
    const response = await send(`GET ${path}`, { ...options, signal: AbortSignal.any([options.signal, hangUp.signal]) });
    const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read().catch(() => Promise.reject(unreachable()));
      if (done) return;
      clearTimeout(silence);
      silence = setTimeout(() => hangUp.abort(), SILENCE);
      const blocks = (rest + value).split("\n\n");
      rest = blocks.pop() ?? "";
      for (const block of blocks) {
        const [, name, data] = /^event: (.*)\ndata: (.*)$/s.exec(block) ?? [];
        if (name && data) yield { name, data: JSON.parse(data) };
      }
    }
  } finally {
    clearTimeout(silence);
    hangUp.abort();
  }
}

/** @param {unknown} error @param {...(string | number)} kinds codes or statuses @returns {error is ApiError} */
export function refused(error, ...kinds) {
  return error instanceof ApiError && (kinds.includes(error.code) || kinds.includes(error.status));
}
