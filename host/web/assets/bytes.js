/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let text = "";
  // A longer run would overflow the arguments of one call.
  for (let at = 0; at < bytes.length; at += 0x8000)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 0x8000));
  return btoa(text);
}

/** @param {string} [text] */
export function fromBase64(text = "") {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {BufferSource} content */
export async function sha256(content) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Hands a file to the browser to keep. @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
