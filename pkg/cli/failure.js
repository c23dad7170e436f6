import { getSystemErrorMap } from "node:util";

export const EXIT = { clean: 0, faults: 1, couldNotRun: 2 };

/** A reason why the command cannot run, in words for its user. */
export class Failure extends Error {}

/** @param {unknown} error */
export const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/**
 * "permission denied" for a system error, without Node's code, call and path around it.
 * @param {unknown} error
 */
export function causeOf(error) {
  const { errno, message } = /** @type {NodeJS.ErrnoException} */ (error);
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/**
 * Does `work`; if it throws, the command fails with "cannot WHAT: cause".
 * @template T
 * @param {string} what
 * @param {() => T} work
 */
export function attempt(what, work) {
  try {
    return work();
  } catch (error) {
    throw new Failure(`cannot ${what}: ${causeOf(error)}`);
  }
}
