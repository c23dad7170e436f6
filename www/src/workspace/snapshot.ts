import type { FileFormat } from "./file-format.js";

export type SnapshotFile = { name: string; text: string; old?: string; format?: FileFormat };
export type Settings = {
  kubernetesVersion?: string;
  reserved?: string;
  grouping?: "one" | "none";
  update?: boolean;
};
/** Everything that the user has entered, as plain data. */
export type Snapshot = Settings & { files: SnapshotFile[]; active?: number };

export const MOST_FILES = 200;
