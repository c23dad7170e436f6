import * as fs from "node:fs";
import { dirname, join } from "node:path";

/**
 * Replaces a file's content in one step, keeping its mode and, where allowed, its owner. A link
 * stays a link: its target is replaced.
 * @param {string} path
 * @param {Uint8Array} expected What was read; if the file now differs, it is left alone.
 * @param {Uint8Array} content
 */
export function replaceFile(path, expected, content) {
  const stats = fs.statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  const target = fs.realpathSync(path);
  const current = fs.readFileSync(target);
  // Reached a second time, through a link.
  if (current.equals(content)) return;
  if (!current.equals(expected)) throw new Error("it has changed since it was read");
  // A rename would succeed even on a read-only file.
  fs.accessSync(target, fs.constants.W_OK);

  const temporary = join(dirname(target), `.netvet-${process.pid}-${Date.now()}.tmp`);
  const fd = fs.openSync(temporary, "wx", 0o600);
  try {
    try {
      fs.writeFileSync(fd, content);
      keepOwner(fd, stats);
      fs.fchmodSync(fd, stats.mode);
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/**
 * @param {number} fd
 * @param {fs.Stats} stats
 */
function keepOwner(fd, { uid, gid }) {
  try {
    fs.fchownSync(fd, -1, gid);
    fs.fchownSync(fd, uid, -1);
  } catch {
    // Only root may give a file away.
  }
}
