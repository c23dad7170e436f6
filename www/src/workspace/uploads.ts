// Reads chosen or dropped files and folders. One that cannot be read never stops the rest.
import { decode } from "netvet/encoding";
import { run } from "../engine/client.js";
import { fromBytes } from "./file-format.js";
import { type Entry, type FileEntry, filesUnder, isFolder } from "./folders.js";
import type { PassedOver, SnapshotFile } from "./snapshot.js";

export type Upload = {
  files: SnapshotFile[];
  passedOver: PassedOver[];
  /** Set if the upload is one whole project. The names then start inside it. */
  folder?: string;
  /** Otherwise, the folders that names start with. */
  prefixes: string[];
};

const MOST_MEGABYTES = 50;
/** Enough of a file to tell what it is. */
const START_BYTES = 16 * 1024;
/** A larger file that a search found is read only if its start is promising. */
const LARGE_BYTES = 4 * 1024 * 1024;
/** A browser has only so many file handles. */
const AT_ONCE = 64;
const UNREADABLE = { why: "the browser could not read it", matters: true };
const TOO_LARGE = {
  why: `the page holds ${MOST_MEGABYTES} MB, and the command more`,
  matters: true,
};
const BINARY = { why: "it is binary data, or UTF-16 with no byte order mark", matters: true };
const UNRELATED = { why: "it is large, and starts like nothing that netvet reads", matters: false };

export async function read(entries: Entry[]): Promise<Upload> {
  const passedOver: PassedOver[] = [];
  const folders = entries.filter(isFolder);
  const named = entries.filter((entry): entry is FileEntry => !isFolder(entry));
  const unreadable = (name: string) => void passedOver.push({ name, ...UNREADABLE });
  const found = (await Promise.all(folders.map((folder) => filesUnder(folder, unreadable)))).flat();
  const files = await readFiles([...named, ...found], new Set(found), passedOver);

  const prefixes = folders.map(({ name }) => `${name}/`);
  // A folder such as group_vars is part of something else, and means nothing without its name.
  const isProject =
    entries.length === 1 &&
    folders.length === 1 &&
    (await run("paths", { found: prefixes })).byName.length === 0;
  if (!isProject) return { files, passedOver, prefixes };
  for (const item of [...files, ...passedOver])
    item.name = item.name.slice(prefixes[0].length) || ".";
  return { files, passedOver, folder: folders[0].name, prefixes: [] };
}

async function readFiles(entries: FileEntry[], found: Set<FileEntry>, passedOver: PassedOver[]) {
  async function each<Item extends { name: string }>(
    items: Item[],
    job: (item: Item) => Promise<void>,
  ) {
    const attempt = (item: Item) =>
      job(item).catch(() => passedOver.push({ name: item.name, ...UNREADABLE }));
    for (let at = 0; at < items.length; at += AT_ONCE) {
      await Promise.all(items.slice(at, at + AT_ONCE).map(attempt));
    }
  }

  const wanted: { name: string; entry: FileEntry; file: File }[] = [];
  await each(entries, async (entry) => {
    const [name, file] = [entry.name, await entry.file()];
    const reason = await reasonToSkip(name, file, found.has(entry));
    if (reason) passedOver.push({ name, ...reason });
    else wanted.push({ name, entry, file });
  });

  // Smallest first, so that what does not fit is the dump and not the configuration.
  wanted.sort((a, b) => a.file.size - b.file.size);
  let room = MOST_MEGABYTES * 1e6;
  const texts = new Map<FileEntry, SnapshotFile>();
  await each(wanted, async ({ name, entry, file }) => {
    room -= file.size;
    if (room < 0) passedOver.push({ name, ...TOO_LARGE });
    else texts.set(entry, { name, ...fromBytes(await bytesOf(file)) });
  });
  return entries.flatMap((entry) => texts.get(entry) ?? []);
}

async function reasonToSkip(name: string, file: File, isFound: boolean) {
  const start = decode(await bytesOf(file.slice(0, START_BYTES))).text;
  const { binary, unrelated } = await run("paths", { large: [{ name, start }] });
  if (binary.length > 0) return BINARY;
  return isFound && file.size > LARGE_BYTES && unrelated.length > 0 ? UNRELATED : undefined;
}

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());
