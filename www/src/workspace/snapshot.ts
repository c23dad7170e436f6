import type { FileFormat } from "./file-format.js";

export type Version = { name: string; text: string };
export type SnapshotFile = Version & {
  old?: string;
  format?: FileFormat;
  /** The file as it was opened, if it has changed since. A file that was made here has `null`. */
  opened?: Version | null;
};
export type Settings = { kubernetesVersion?: string; reserved?: string; grouping?: "one" | "none" };
/** `matters`: netvet might have had something to say of it. */
export type PassedOver = { name: string; why: string; matters: boolean };

/** What is known of a set of files, beside their text. */
export type Context = {
  update?: boolean;
  /** The folder that they are the whole of. Their names start inside it. */
  folder?: string;
  /** The guessed joins that the user has confirmed, as the `clusters` option takes them. */
  confirmed?: Record<string, string[]>;
  passedOver?: PassedOver[];
  /** Texts that an example supplied, and that are nobody's work. */
  samples?: string[];
  /** It has settings of its own, as a link, an example or a plan does. The user's do not apply. */
  hasSettings?: boolean;
  /** Files that were removed, and edited ones that another took the place of. */
  discarded?: SnapshotFile[];
  /** The files as they were before the change. */
  base?: { name: string; files: Version[] };
};

/** A piece of work as plain data, with the settings that came with it. */
export type Snapshot = Settings & Context & { files: SnapshotFile[]; active?: number };

export const SETTINGS_FILE = ".netvet.yaml";
export const BASELINE_FILE = ".netvet-baseline.json";

/** What findings call the live version of a file. */
export const oldName = (name: string) => `${name} (live)`;

/** A path of the settings, as a file is named. */
export const withoutDot = (path: string) => path.replace(/^\.\//, "");

/** In characters. */
export function sizeOf({ files, discarded = [], base }: Snapshot) {
  const all: SnapshotFile[] = [...files, ...discarded, ...(base?.files ?? [])];
  const lengthOf = ({ name, text, old = "", opened }: SnapshotFile) =>
    name.length + text.length + old.length + (opened?.text.length ?? 0);
  return all.reduce((sum, file) => sum + lengthOf(file), 0);
}

/** Whether nothing of `work` is lost if only `other` is kept. */
export function isHeldBy(work: Snapshot, other: Snapshot) {
  const isSame = ({ name, text, old }: SnapshotFile, index: number) => {
    const file = other.files[index];
    return name === file.name && text === file.text && old === file.old;
  };
  const extras = ({ confirmed = {}, discarded = [], base }: Snapshot) =>
    JSON.stringify([confirmed, discarded, base?.name]);
  const hasSameFiles = work.files.length === other.files.length && work.files.every(isSame);
  return hasSameFiles && extras(work) === extras(other);
}

/** The lines of `text`, then those of `more` that it lacks. */
export function withLines(text = "", more = "") {
  const lines = new Set(text.split("\n"));
  const added = more.split("\n").filter((line) => line !== "" && !lines.has(line));
  if (text === "" || added.length === 0) return text || more || undefined;
  return [text.trimEnd(), ...added].join("\n");
}

/** Whether it is `dev (…)` beside `dev`, which is how a report tells namesakes apart. */
export const isCalledAfter = (cluster: string, other: string) => cluster.startsWith(`${other} (`);
