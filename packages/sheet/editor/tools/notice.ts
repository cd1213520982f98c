/** Says why keys have no effect just now: they wait for the server, or the selected cell is gone. */
import { cellField } from "../entry/entry.ts";
import { stopWaiting } from "../entry/held.ts";
import { h } from "../kit.ts";
import { lossOfPlace } from "../model/selection.ts";
import { held, isWaiting, waitingFor } from "../model/waiting.ts";

const mostShown = 120;
const words = h("span", { role: "status" });
const typed = h("q", {});
const stop = h("button", { type: "button", onclick: stopWaiting }, "Stop waiting");
export const notice = h("div", { class: "notice", hidden: true }, words, typed, stop);

export function drawNotice(): void {
  const [purpose, loss] = [waitingFor(), lossOfPlace()];
  const text = purpose ? `Waiting for the server to ${purpose}.` : loss ? `${loss} Choose a cell, or press Esc, to go on.` : "";
  const keys = isWaiting() ? [...held.map(({ label }) => label), cellField.value].join(" ").trim() : "";
  if (words.textContent !== text) words.textContent = text;
  if (keys || !typed.hidden) typed.textContent = keys.length > mostShown ? `…${keys.slice(-mostShown)}` : keys;
  typed.hidden = keys === "";
  stop.hidden = !purpose;
  notice.hidden = text === "";
}
