// Reads chosen or dropped files. A folder keeps its paths, which an inventory needs.
import { run } from "../engine/client.js";
import { fromBytes } from "./file-format.js";
import { MOST_FILES, type SnapshotFile } from "./snapshot.js";

export type Upload = { name: string; file: File };

const MOST_MEGABYTES = 50;

/** Call it during the `drop` event: the browser empties the transfer afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<Upload[]> {
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const uploads: Upload[] = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await walk(entry as FileSystemDirectoryEntry, uploads);
    else if (file) uploads.push({ name: file.name, file });
  }
  return uploads;
}

const pathOf = (entry: FileSystemEntry) => entry.fullPath.slice(1) + (entry.isDirectory ? "/" : "");

async function walk(folder: FileSystemDirectoryEntry, uploads: Upload[]) {
  const entries = await list(folder);
  const worthOpening = new Set(await run("worthOpening", entries.map(pathOf)));
  for (const entry of entries.filter((entry) => worthOpening.has(pathOf(entry)))) {
    if (uploads.length > MOST_FILES) return;
    if (entry.isDirectory) {
      await walk(entry as FileSystemDirectoryEntry, uploads);
    } else {
      const file = await new Promise<File>((ok, fail) =>
        (entry as FileSystemFileEntry).file(ok, fail),
      );
      uploads.push({ name: pathOf(entry), file });
    }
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
