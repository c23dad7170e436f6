import { toArchive } from "../workspace/edits.js";
import { toBytes } from "../workspace/file-format.js";
import type { SnapshotFile } from "../workspace/snapshot.js";
import { h } from "./dom.js";
import { notify, warn } from "./notice.js";

export function save(name: string, content: Uint8Array | string) {
  const blob = new Blob([content as BlobPart], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function download(file: SnapshotFile) {
  const { text, format } = file;
  const name = file.name.slice(file.name.lastIndexOf("/") + 1);
  try {
    if (!name.startsWith(".")) return save(name, toBytes(text, format));
    save(`${name.slice(1)}.zip`, toArchive([{ name, text, format }]));
    notify(`A browser would take the dot off ${name}, so it comes in an archive.`);
  } catch (error) {
    if (!(error instanceof RangeError) || !format) throw error;
    warn(`${error.message}, and this file was opened in that encoding.`, {
      label: "Download as UTF-8",
      run: () => download({ ...file, format: { ...format, encoding: "utf-8" } }),
    });
  }
}
