// Reads chosen or dropped files. A folder keeps its paths, which an inventory needs.
import { fromBytes } from "./file-format.js";
import { MOST_FILES, type SnapshotFile } from "./snapshot.js";

export type Upload = { name: string; file: File };

const MOST_MEGABYTES = 50;
/** Inventories and their variable files often have no extension. */
const CONFIGURATION = /\.(ya?ml|json|ini)$|^[^.]+$/i;

/** Call it during the `drop` event: the browser empties the transfer afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<Upload[]> {
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const uploads: Upload[] = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await walk(entry, uploads);
    else if (file) uploads.push({ name: file.name, file });
  }
  return uploads;
}

async function walk(entry: FileSystemEntry, uploads: Upload[]) {
  if (uploads.length > MOST_FILES || /^\.|^node_modules$/.test(entry.name)) return;
  if (entry.isDirectory) {
    for (const child of await list(entry as FileSystemDirectoryEntry)) await walk(child, uploads);
  } else if (CONFIGURATION.test(entry.name) || entry.fullPath.includes("/host_vars/")) {
    const file = await new Promise<File>((ok, fail) =>
      (entry as FileSystemFileEntry).file(ok, fail),
    );
    uploads.push({ name: entry.fullPath.slice(1), file });
  }
}

async function list(folder: FileSystemDirectoryEntry) {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
  const entries = [];
  for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  return entries.sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export async function read(uploads: Upload[]): Promise<SnapshotFile[]> {
  if (uploads.length === 0) throw new Error("There is no YAML, JSON or INI file there.");
  if (uploads.reduce((sum, { file }) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) {
    throw new Error(
      `That is more than ${MOST_MEGABYTES} MB. The netvet command reads larger input.`,
    );
  }
  return Promise.all(
    uploads.map(async ({ name, file }) => ({
      name,
      ...fromBytes(new Uint8Array(await file.arrayBuffer())),
    })),
  );
}
