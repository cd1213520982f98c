// One person's link to the real host. Requests are real; their delay, their loss and the event stream are simulated.
const BEAT = 5000;

export class Link {
  /** The longest round trip in milliseconds, and the chance that a request, or its reply, is lost. */
  delay = 0;
  loss = 0;
  #down = false;
  #streams = new Set();

  constructor(person, random) {
    this.person = person;
    this.random = random;
    this.clock = person.world.clock;
  }

  get down() {
    return this.#down;
  }

  set down(down) {
    this.#down = down;
    if (down) for (const stream of this.#streams) stream.end();
  }

  #oneWay = () => (this.random() * this.delay) / 2;
  #lost = () => this.#down || this.random.chance(this.loss);

  /** A request that has left goes on after its tab is closed. */
  fetch(tab, address, { signal, ...request }) {
    return new Promise((resolve, reject) => {
      const fail = () => reject(new TypeError("Failed to fetch"));
      if (this.#down || signal?.aborted) return tab.after(1, fail);
      signal?.addEventListener("abort", fail);
      const finish = (response) => {
        signal?.removeEventListener("abort", fail);
        if (response && !this.#lost()) resolve(response);
        else fail();
      };
      const arrive = async () => {
        const response = this.#lost() ? undefined : await this.#serve(tab, new URL(address), request, signal);
        tab.after(this.#oneWay(), () => finish(response));
      };
      this.clock.after(this.#oneWay(), () => this.clock.during(arrive()).catch(tab.fail));
    });
  }

  async #serve(tab, address, request, signal) {
    const streams = address.pathname.endsWith("/craft/events");
    if (streams) address.pathname = address.pathname.replace(/events$/, "lease");
    const { status, text } = await this.person.send(address, request);
    if (streams && status === 200) return new Response(this.#openStream(tab, JSON.parse(text), signal));
    if (status < 300 && /\/craft\/(edits|replace|restore)$/.test(address.pathname)) {
      await this.person.world.announce(tab.pageId, JSON.parse(text).version);
    }
    // A real Response would take turns of the event loop that the clock cannot see.
    return { ok: status < 300, status, headers: new Map(), json: async () => JSON.parse(text) };
  }

  #openStream(tab, lease, signal) {
    let controller;
    let lastDue = 0;
    const stream = {
      tab,
      send: (name, data) => {
        lastDue = Math.max(lastDue, this.clock.now + this.#oneWay());
        const bytes = new TextEncoder().encode(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
        tab.after(lastDue - this.clock.now, () => this.#streams.has(stream) && controller.enqueue(bytes));
      },
      end: () => this.#streams.delete(stream) && controller.error(new TypeError("network error")),
    };
    const beat = () => {
      stream.send("lease", lease);
      tab.after(BEAT, () => this.#streams.has(stream) && beat());
    };
    this.#streams.add(stream);
    signal.addEventListener("abort", stream.end);
    beat();
    return new ReadableStream({ start: (started) => (controller = started) });
  }

  /** The host sends the commits along only when they are small, so half of the events come without. */
  async announce(pageId, version) {
    for (const stream of this.#streams) {
      if (stream.tab.closed) this.#streams.delete(stream);
      if (stream.tab.closed || stream.tab.pageId !== pageId) continue;
      const since = String(version - 1);
      const pushes = this.random.chance(0.5) && version > 1;
      const { commits } = pushes ? await this.person.api(`GET /pages/@${pageId}/craft/commits?since=${since}&limit=1`) : {};
      stream.send("version", { version, since, commits });
    }
  }
}
