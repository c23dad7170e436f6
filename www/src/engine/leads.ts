// A guess at the files that lead a tool to others, by the paths in their text. It only orders trials.
import type { SnapshotFile } from "../workspace/snapshot.js";

/** Files that a tool may take together without naming them, as Ansible does a role's. */
const SMALL_FOLDER = 16;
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

export function leadsAmong(files: SnapshotFile[]) {
  /** By the path of a file or a folder: the files that name it, and those that lie there. */
  const places = new Map<string, { namers: string[]; inside: string[] }>();
  for (const { name } of files) {
    for (const path of pathsTo(name)) {
      if (!places.has(path)) places.set(path, { namers: [], inside: [] });
      places.get(path)?.inside.push(name);
    }
  }
  for (const { name, text } of files) {
    for (const word of new Set(text.match(WORD))) {
      const path = resolved(`${name}/../${word}`);
      if (!name.startsWith(`${path}/`)) places.get(path)?.namers.push(name);
      if (word.includes("/")) places.get(resolved(word))?.namers.push(name);
    }
  }
  const above = (name = "") => pathsTo(name).flatMap((path) => places.get(path) ?? []);

  return {
    /** The files that name this one, or the folder that it is directly in. */
    namersOf: (name: string) =>
      above(name)
        .slice(-2)
        .flatMap(({ namers }) => namers),

    /** The wanted files, what names them or a folder above them and so on, and their close neighbours. */
    around(wanted: Set<string | undefined>) {
      const found = new Set(wanted);
      const followed = new Set();
      for (const name of found) {
        for (const place of above(name).filter((place) => !followed.has(place))) {
          followed.add(place);
          for (const namer of place.namers) found.add(namer);
        }
      }
      for (const name of wanted) {
        const small = above(name).find(({ inside }) => inside.length <= SMALL_FOLDER);
        for (const neighbour of small?.inside ?? []) found.add(neighbour);
      }
      return found;
    },
  };
}
