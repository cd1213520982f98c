/** @import { Peer, Selection } from "../../../../abi/bridge/protocol.ts" */
/** @import { Link } from "./saver.js" */
import { h } from "/assets/bridge/dom.js";
import { api } from "../api.js";
import { pause } from "../follow.js";
import { menu } from "../ui.js";

const REPORT_INTERVAL = 200;
const MOST_FACES = 4;

/** Tells the server that this tab is here, and hands on who else is. */
export class Presence {
  /** @type {Peer[]} */
  peers = [];
  #due = false;
  #reporting = false;

  /** @param {Link} link @param {() => Selection | null} selection @param {() => void} onChange */
  constructor(link, selection, onChange) {
    this.link = link;
    this.selection = selection;
    this.onChange = onChange;
  }

  /**
   * Sends the latest selection, now or after the one before. A report that fails is made good by the next.
   * @param {{ polling?: boolean }} [options] A tab without a stream learns of the others from the answer.
   */
  async report({ polling = false } = {}) {
    const { path, signal } = this.link;
    this.#due = true;
    if (this.#reporting) return;
    this.#reporting = true;
    while (this.#due && !signal.aborted) {
      this.#due = false;
      const { admission } = this.link;
      const selection = this.selection();
      const body = selection ? { address: selection.address, version: String(selection.version) } : {};
      const answer = await api(`PUT ${path}/craft/presence`, { admission, signal, body }).catch(() => null);
      if (polling && answer) this.update(answer.peers);
      await pause(REPORT_INTERVAL, signal);
    }
    this.#reporting = false;
  }

  /** @param {any[]} listed The peers as the server has them. */
  update(listed) {
    const peers = listed.map(({ id, actorId, name, color, address, version }) => {
      const selection = address ? { address, version: Number(version) } : undefined;
      return { id, actorId, name, color, selection };
    });
    if (this.link.signal.aborted || JSON.stringify(peers) === JSON.stringify(this.peers)) return;
    this.peers = peers;
    this.onChange();
  }
}

/** The other people's initials in the document's bar. They open a menu that leads to each one's selection. */
export class People {
  element = h("span", { class: "people" });
  /** @type {Peer[]} */
  #peers = [];
  #drawn = "[]";

  /** @param {string} userId @param {(address: string) => unknown} goTo */
  constructor(userId, goTo) {
    this.userId = userId;
    this.goTo = goTo;
  }

  /** @param {Peer[]} peers */
  show(peers) {
    this.#peers = peers;
    const people = [...new Map(peers.map((peer) => [peer.actorId, peer])).values()].filter(
      ({ actorId }) => actorId !== this.userId,
    );
    // Drawing again would take the focus away whenever someone's selection moves.
    const key = JSON.stringify(people.map(({ actorId, name, color }) => [actorId, name, color]));
    if (key === this.#drawn) return;
    this.#drawn = key;
    this.element.replaceChildren(people.length > 0 ? this.#draw(people) : "");
  }

  /** @param {Peer[]} people */
  #draw(people) {
    const faces = people.slice(0, MOST_FACES).map(({ name, color }) => h("i", { style: `background: ${color}` }, initial(name)));
    const more = people.length > MOST_FACES && `+${people.length - MOST_FACES}`;
    const label = `Also here: ${people.map(({ name }) => name).join(", ")}`;
    /** @type {import("../ui.js").Item[]} */
    const items = people.map(({ actorId, name }) => [`Go to ${name}`, () => this.#find(actorId, name)]);
    return menu([faces, more], items, { class: "quiet", title: label, "aria-label": label });
  }

  /** @param {string} actorId @param {string} name */
  #find(actorId, name) {
    const selection = this.#peers.find((peer) => peer.actorId === actorId && peer.selection)?.selection;
    if (!selection) throw new Error(`${name} has nothing selected`);
    return this.goTo(selection.address);
  }
}

/** @param {string} name */
const initial = (name) => new Intl.Segmenter().segment(name).containing(0)?.segment.toUpperCase();
