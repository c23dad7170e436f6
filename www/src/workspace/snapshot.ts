import type { FileFormat } from "./file-format.js";

export type SnapshotFile = { name: string; text: string; old?: string; format?: FileFormat };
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
};

/** A piece of work as plain data, with the settings that came with it. */
export type Snapshot = Settings & Context & { files: SnapshotFile[]; active?: number };

export const SETTINGS_FILE = ".netvet.yaml";
export const BASELINE_FILE = ".netvet-baseline.json";

/** What findings call the live version of a file. */
export const oldName = (name: string) => `${name} (live)`;

/** In characters. */
export function sizeOf({ files }: Snapshot) {
  return files.reduce(
    (sum, { name, text, old = "" }) => sum + name.length + text.length + old.length,
    0,
  );
}

export function haveSameFiles(a: Snapshot, b: Snapshot) {
  const isSame = ({ name, text, old }: SnapshotFile, index: number) =>
    name === b.files[index].name && text === b.files[index].text && old === b.files[index].old;
  return a.files.length === b.files.length && a.files.every(isSame);
}

/** The lines of `text`, then those of `more` that it lacks. */
export function withLines(text = "", more = "") {
  const lines = new Set(text.split("\n"));
  const added = more.split("\n").filter((line) => line !== "" && !lines.has(line));
  if (text === "" || added.length === 0) return text || more || undefined;
  return [text.trimEnd(), ...added].join("\n");
}
