// A guess at the files that lead a tool to others, by the paths in their text. It only orders trials.
import type { SnapshotFile } from "../workspace/snapshot.js";

const WORD = /[\w./-]+/g;

function resolved(path: string) {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/** A file's own path, and those of the folders above it. */
const pathsTo = (name: string) =>
  name.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));

/** The `wanted` names, and those of the files that name one of them or its folder, and so on. */
export function leadingTo(wanted: Set<string | undefined>, files: SnapshotFile[]) {
  const namers = new Map<string, string[]>();
  for (const path of files.flatMap(({ name }) => pathsTo(name))) namers.set(path, []);
  for (const { name, text } of files) {
    for (const word of new Set(text.match(WORD))) {
      const path = resolved(`${name}/../${word}`);
      if (!name.startsWith(`${path}/`)) namers.get(path)?.push(name);
      if (word.includes("/")) namers.get(resolved(word))?.push(name);
    }
  }
  const found = new Set(wanted);
  for (const name of found) {
    for (const path of pathsTo(name ?? "")) {
      for (const namer of namers.get(path) ?? []) found.add(namer);
      namers.delete(path);
    }
  }
  return found;
}
