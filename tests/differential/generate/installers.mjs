// What the installers' generators share. An input has many fields and one verdict, so each field is seldom odd.
import {
  address,
  anyAddress,
  anyRange,
  canonical,
  spellAddress,
  spellRange,
} from "./addresses.mjs";

export const NOISE = 0.05;

export const someAddress = (random, family) => anyAddress(random, family, NOISE);
export const someRange = (random, family) => anyRange(random, family, NOISE);

/** An address with the length of its network. */
export function someInterface(random) {
  const value = address(random);
  return spellRange(random, { ...value, length: value.family === 4 ? 24 : 64 }, NOISE);
}

/** A host as a URL has it, and now and then without its brackets. */
export function someHost(random) {
  const value = address(random);
  const text = spellAddress(random, value, NOISE);
  return value.family === 6 && random.chance(0.85) ? `[${canonical(value)}]` : text;
}

export const somePort = (random, usual) => random.mostly(usual, [-2, -1, 0, 1, 65535, 65536], 0.15);
