// How the work differs from the files as they were opened, and that difference to take away.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { zipSync } from "fflate";
import { type FileFormat, toBytes } from "./file-format.js";
import type { Snapshot, SnapshotFile, Version } from "./snapshot.js";

/** A file that is new has no `before`, and one that is gone no `after`. */
export type Edit = { before?: Version; after?: Version; format?: FileFormat };

export function editsIn({ files, discarded = [] }: Snapshot): Edit[] {
  const changed = files
    .filter(({ opened }) => opened !== undefined)
    .map(({ name, text, opened, format }) => {
      return { before: opened ?? undefined, after: { name, text }, format };
    });
  const removed = discarded
    .filter(({ opened }) => opened !== null)
    .map(({ name, text, opened, format }) => ({ before: opened ?? { name, text }, format }));
  return [...removed, ...changed];
}

/** For `git apply` or `patch -p1`, in the folder that was opened. Each file keeps its own bytes. */
export function toPatch(edits: Edit[]) {
  const text = edits.flatMap(withoutRenaming).map(patchOf).join("");
  return Uint8Array.from(text, (byte) => byte.charCodeAt(0));
}

function withoutRenaming({ before, after, format }: Edit): Edit[] {
  if (!before || !after || before.name === after.name) return [{ before, after, format }];
  return [
    { before, format },
    { after, format },
  ];
}

function patchOf({ before, after, format }: Edit) {
  const bytewise = (text: string, format?: FileFormat) =>
    Array.from(toBytes(text, format), (byte) => String.fromCharCode(byte)).join("");
  const [from, to] = [before, after].map((file) => (file ? bytewise(file.text, format) : ""));
  if (from === to) return "";
  const [fromName, toName] = [before && `a/${before.name}`, after && `b/${after.name}`];
  return createTwoFilesPatch(fromName ?? "/dev/null", toName ?? "/dev/null", from, to, "", "", {
    headerOptions: FILE_HEADERS_ONLY,
  });
}

export function toArchive(files: SnapshotFile[]) {
  const entries = files.map(({ name, text, format }) => [name, toBytes(text, format)]);
  return zipSync(Object.fromEntries(entries));
}
