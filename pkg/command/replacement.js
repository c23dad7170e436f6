// Replaces files, each in one step.
import fs from "node:fs";
import { dirname, join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGQUIT"];

/** A signal to stop waits, so that it leaves neither half of the changes nor a temporary file. */
function deferSignals() {
  for (const signal of SIGNALS) process.once(signal, () => process.kill(process.pid, signal));
  // A listener runs only if the event loop turns again.
  setImmediate(() => {});
}

export class Replacement {
  /** @type {{ temporary: string, path: string }[]} */
  #staged = [];

  constructor() {
    deferSignals();
  }

  /**
   * Writes the new content beside the file.
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  stage(path, bytes) {
    const present = fs.statSync(path, { throwIfNoEntry: false });
    if (present) requireWritable(path, present);
    const temporary = join(dirname(path), `.netvet-${crypto.randomUUID()}`);
    const descriptor = fs.openSync(temporary, "wx", present ? 0o600 : 0o666);
    this.#staged.push({ temporary, path });
    try {
      if (present) {
        keepOwner(descriptor, present);
        fs.fchmodSync(descriptor, present.mode);
      }
      fs.writeFileSync(descriptor, bytes);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** @param {number} position Among those that were staged. */
  commit(position) {
    const { temporary, path } = this.#staged[position];
    fs.renameSync(temporary, path);
  }

  cleanUp() {
    for (const { temporary } of this.#staged) fs.rmSync(temporary, { force: true });
  }
}

/**
 * A rename would succeed even on a read-only file.
 * @param {string} path
 * @param {fs.Stats} stats
 */
function requireWritable(path, { mode }) {
  if ((mode & 0o222) === 0) throw Object.assign(new Error("read-only"), { code: "EACCES" });
  fs.accessSync(path, fs.constants.W_OK);
}

/**
 * @param {number} descriptor
 * @param {fs.Stats} stats
 */
function keepOwner(descriptor, { uid, gid }) {
  try {
    fs.fchownSync(descriptor, -1, gid);
    fs.fchownSync(descriptor, uid, -1);
  } catch {
    // Only root may give a file away.
  }
}
