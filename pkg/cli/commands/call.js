// JSON Lines: each request is answered as soon as its line is complete.
import { call } from "../../index.js";
import { readSome } from "../blocking-io.js";
import { attempt, EXIT } from "../failure.js";
import { write } from "../output/stream.js";

/** Under the longest string that Node can make. */
const MAX_LINE_BYTES = 500 * 1024 * 1024;
const TOO_LONG = JSON.stringify({
  error: { code: "limit", message: `a request is at most ${MAX_LINE_BYTES / 1024 / 1024} MiB` },
});

export function run() {
  for (const line of lines()) {
    const request = line?.toString().trim();
    if (request === "") continue;
    if (!write(`${request === undefined ? TOO_LONG : call(request)}\n`)) break;
  }
  return EXIT.clean;
}

/** The lines of standard input; undefined stands for one that is too long. */
function* lines() {
  /** @type {Buffer[]} */
  let parts = [];
  let length = 0;
  const take = () => {
    const line = length > MAX_LINE_BYTES ? undefined : Buffer.concat(parts);
    parts = [];
    length = 0;
    return line;
  };
  for (let rest of chunks()) {
    for (;;) {
      const end = rest.indexOf("\n");
      const part = end < 0 ? rest : rest.subarray(0, end);
      length += part.length;
      if (length <= MAX_LINE_BYTES) parts.push(part);
      if (end < 0) break;
      yield take();
      rest = rest.subarray(end + 1);
    }
  }
  yield take();
}

function* chunks() {
  for (;;) {
    const buffer = Buffer.allocUnsafe(64 * 1024);
    const length = attempt("read standard input", () => readSome(0, buffer));
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}
