// Simulated time. It stands still while anything real is under way, so a seed always gives the same run.
import { setImmediate as drainMicrotasks } from "node:timers/promises";

/** Returns a generator of numbers from 0 up to 1, with `below(n)`, `chance(p)` and `pick(list)`. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
  random.below = (limit) => Math.floor(random() * limit);
  random.chance = (probability) => random() < probability;
  random.pick = (list) => list[random.below(list.length)];
  random.fork = () => seeded(random.below(2 ** 31));
  return random;
}

export class Clock {
  now = 0;
  /** In the order in which they are due. */
  #timers = [];
  #real = new Set();

  /** Returns a function that cancels it. */
  after(milliseconds, act) {
    const timer = { due: this.now + Math.max(milliseconds || 0, 0), act };
    this.#timers.splice(this.#timers.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
    return () => {
      const place = this.#timers.indexOf(timer);
      if (place >= 0) this.#timers.splice(place, 1);
    };
  }

  /** Holds the clock until something real is done. */
  during(promise) {
    const done = promise.catch(() => {}).then(() => this.#real.delete(done));
    this.#real.add(done);
    return promise;
  }

  async run(milliseconds) {
    const end = this.now + milliseconds;
    await this.#rest();
    while (this.#timers[0]?.due <= end) {
      const { due, act } = this.#timers.shift();
      this.now = due;
      act();
      await this.#rest();
    }
    this.now = end;
  }

  async #rest() {
    await drainMicrotasks();
    while (this.#real.size > 0) {
      await Promise.all(this.#real);
      await drainMicrotasks();
    }
  }
}
