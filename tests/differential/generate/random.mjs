import { createHash } from "node:crypto";

/** A seeded stream of choices (mulberry32): the same seed gives the same inputs everywhere. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = createHash("sha256").update(seed).digest().readUInt32LE();
  }

  #next() {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** Both ends are included. */
  int(low, high) {
    return low + Math.floor(this.#next() * (high - low + 1));
  }

  chance(probability) {
    return this.#next() < probability;
  }

  pick(items) {
    return items[this.int(0, items.length - 1)];
  }

  /** `usual`, or now and then one of `odd`. */
  mostly(usual, odd, probability = 0.1) {
    return this.chance(probability) ? this.pick(odd) : usual;
  }

  /** What `make` returns, or else `undefined`, which leaves the field out. */
  maybe(probability, make) {
    return this.chance(probability) ? make() : undefined;
  }

  list(low, high, make) {
    return Array.from({ length: this.int(low, high) }, (_, index) => make(index));
  }

  /** One of `[weight, item]` pairs. */
  weighted(pairs) {
    let left = this.#next() * pairs.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, item] of pairs) {
      left -= weight;
      if (left < 0) return item;
    }
    return pairs.at(-1)[1];
  }
}
