// NETVET_QUICK=1 gives up size and speed, to have a change compiled in seconds.

/** It is part of each stamp, so neither passes for the other. */
export const profile = () => (process.env.NETVET_QUICK === "1" ? "quick" : "release");

/** What is shipped or measured is always the release build. */
export function insistOnRelease() {
  delete process.env.NETVET_QUICK;
}
