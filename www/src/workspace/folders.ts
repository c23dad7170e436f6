// Finds a folder's files as the command does, whether it was dropped or chosen.
import ignore, { type Ignore } from "ignore";
import { run } from "../engine/client.js";
import { fromBytes } from "./file-format.js";
import { SETTINGS_FILE, withoutDot } from "./snapshot.js";

export type FileEntry = { name: string; file(): Promise<File> };
export type Folder = { name: string; list(): Promise<Entry[]> };
export type Entry = FileEntry | Folder;

/** Patterns in the syntax of .gitignore, and the folder that they start from. */
type Layer = { prefix: string; patterns: Ignore };
/** `prefix` starts with the top folder's name, and ends in a slash. */
type Visit = { folder: Folder; prefix: string; gitignores: Layer[] };

export const isFolder = (entry: Entry) => "list" in entry;

export function fromDrop(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (!entry.isDirectory) {
    return {
      name,
      file: () => new Promise((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail)),
    };
  }
  async function list() {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    const entries = [];
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
    return entries.map(fromDrop);
  }
  return { name, list };
}

/** A picker gives a flat list, in which a folder's files have paths. */
export function fromPicker(files: File[], depth = 0): Entry[] {
  const entries: Entry[] = [];
  const folders = new Map<string, File[]>();
  for (const file of files) {
    const [name, ...rest] = (file.webkitRelativePath || file.name).split("/").slice(depth);
    if (rest.length === 0) entries.push({ name, file: async () => file });
    else if (folders.has(name)) folders.get(name)?.push(file);
    else folders.set(name, [file]);
  }
  for (const [name, inner] of folders)
    entries.push({ name, list: async () => fromPicker(inner, depth + 1) });
  return entries;
}

/** The files worth opening, each named by its path from the folder above `top`. */
export async function filesUnder(top: Folder, unreadable: (name: string) => void) {
  const root = `${top.name}/`;
  const settings = await textAt(top, SETTINGS_FILE);
  const { exclude, reservedFiles = [] } = await run("settings", settings ?? "");
  const excluded = [layer(root, exclude)];
  const ofSettings = [SETTINGS_FILE, ...reservedFiles].map((name) => root + withoutDot(name));
  const ofCheckout = layer(root, (await textAt(top, ".git/info/exclude")) ?? "");

  async function list({ folder, prefix, gitignores: outer }: Visit) {
    const entries = await folder.list().catch(() => unreadable(prefix) ?? []);
    const own = await textOf(entries.find(({ name }) => name === ".gitignore"));
    const gitignores = own ? [layer(prefix, own), ...outer] : outer;
    const pathOf = (entry: Entry) => prefix + entry.name + (isFolder(entry) ? "/" : "");
    return entries.map((entry) => ({ entry, path: pathOf(entry), gitignores }));
  }

  const files: FileEntry[] = [];
  // A level at a time, so that the module is asked a few times, and not once for each folder.
  let level: Visit[] = [{ folder: top, prefix: root, gitignores: [ofCheckout] }];
  while (level.length > 0) {
    const found = (await Promise.all(level.map(list))).flat();
    const answer = await run("paths", { found: found.map(({ path }) => path) });
    const always = new Set([...answer.despiteGitignore, ...ofSettings]);
    const open = new Set([...answer.open, ...always]);
    level = [];
    for (const { entry, path, gitignores } of found) {
      const layers = always.has(path) ? excluded : [...excluded, ...gitignores];
      if (!open.has(path) || isIgnored(layers, path)) continue;
      if (isFolder(entry)) level.push({ folder: entry, prefix: path, gitignores });
      else files.push({ ...entry, name: path });
    }
  }
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function layer(prefix: string, patterns: string | string[]): Layer {
  return {
    prefix,
    patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns),
  };
}

/** The first layer with an opinion decides. */
function isIgnored(layers: Layer[], path: string) {
  for (const { prefix, patterns } of layers) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function textAt(folder: Folder, path: string) {
  let entry: Entry | undefined = folder;
  for (const part of path.split("/")) {
    const entries: Entry[] = entry && isFolder(entry) ? await entry.list().catch(() => []) : [];
    entry = entries.find(({ name }) => name === part);
  }
  return textOf(entry);
}

async function textOf(entry?: Entry) {
  if (!entry || isFolder(entry)) return undefined;
  const bytes = await entry
    .file()
    .then((file) => file.arrayBuffer())
    .catch(() => undefined);
  return bytes && fromBytes(new Uint8Array(bytes)).text;
}
