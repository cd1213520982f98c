import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { fromBase64 } from "../bytes.js";

/**
 * Shows HTML that the server wrote from a checked view tree, and fetches its pictures as they come into sight.
 * @param {string} html
 * @param {string} blobs The path in the API under which its pictures are.
 */
export function viewOf(html, blobs) {
  const view = h("article", { class: "view" });
  view.innerHTML = html;
  for (const link of view.querySelectorAll("a")) link.target = "_blank";
  const pictures = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        pictures.unobserve(target);
        const picture = /** @type {HTMLImageElement} */ (target);
        // A picture that does not arrive leaves its alternative text.
        api(`GET ${blobs}/${picture.dataset.blob}`).then(
          (file) => showPicture(picture, file.bytes),
          () => {},
        );
      }
    },
    { rootMargin: "100%" },
  );
  for (const picture of view.querySelectorAll("img[data-blob]")) pictures.observe(picture);
  return view;
}

/** A drawing that fills a document's screen. @param {string} html @param {string} blobs */
export const sheetOf = (html, blobs) =>
  h("div", { class: "document-sheet", tabindex: 0, role: "region", "aria-label": "Content" }, viewOf(html, blobs));

/** @param {HTMLImageElement} picture @param {string} bytes */
function showPicture(picture, bytes) {
  // With this type the address can be drawn, but never opened as a page of ours.
  picture.src = URL.createObjectURL(new Blob([fromBase64(bytes)], { type: "application/octet-stream" }));
}
