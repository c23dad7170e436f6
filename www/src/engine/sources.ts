// From the page's files and fields to the arguments of an operation, as the command would make them.
import ignore from "ignore";
import * as netvet from "netvet";
import {
  BASELINE_FILE,
  oldName,
  SETTINGS_FILE,
  type Snapshot,
  withoutDot,
} from "../workspace/snapshot.js";

/** Input that could not be used. The check goes on without it. */
export type Unused = {
  /** Numbers of lines of the reserved networks. */
  lines: number[];
  files: { file: string; message: string }[];
};

const NO_SETTINGS: netvet.Settings = { options: {}, exclude: [], strict: false };

export function toSources(snapshot: Snapshot): { sources: netvet.Sources; unused: Unused } {
  const { files, folder, update, grouping, kubernetesVersion, confirmed, base } = snapshot;
  const { reserved, lines } = readableNetworks(snapshot.reserved);
  const unused: Unused = { lines, files: [] };

  function use<Value>(file: string, parse: (text: string) => Value) {
    const text = files.find(({ name }) => name === file)?.text;
    try {
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      unused.files.push({ file, message: (error as Error).message });
      return undefined;
    }
  }
  const {
    options,
    exclude,
    reservedFiles = [],
  } = use(SETTINGS_FILE, (input) => netvet.settings({ input })) ?? NO_SETTINGS;
  const baseline = use(BASELINE_FILE, readBaseline);
  const tableNames = reservedFiles.map(withoutDot);
  const tables = tableNames.flatMap((file) => {
    const isOpen = files.some(({ name }) => name === file);
    if (!isOpen) unused.files.push({ file, message: "it is not among the open files" });
    return use(file, readTable) ?? [];
  });

  const excluded = ignore({ ignorecase: false, allowRelativePaths: true }).add(exclude);
  const isExcluded = (name: string) =>
    name === SETTINGS_FILE ||
    tableNames.includes(name) ||
    (exclude.length > 0 && excluded.ignores(name));
  const inputs = files.filter(({ name }) => !isExcluded(name));
  const written = folder ? inputs : inputs.filter(({ text }) => /\S/.test(text));
  const sources = {
    files: (written.length > 0 ? written : inputs.slice(0, 1)).map(({ name, text, old }) => ({
      name,
      input: text,
      ...(update && old && { old, oldName: oldName(name) }),
      // As on the command line, a file that came with a folder may be none of netvet's business.
      required: !folder && (written.length <= 1 || !name.includes("/")),
    })),
    options: {
      ...options,
      baseline,
      kubernetesVersion: kubernetesVersion ?? options.kubernetesVersion,
      grouping: grouping ?? options.grouping,
      clusters: withConfirmed(options.clusters, confirmed),
      reserved: [options.reserved ?? [], tables, reserved].flat(),
      base: base?.files
        .filter(({ name }) => !isExcluded(name))
        .map(({ name, text }) => ({ name, input: text })),
    },
  };
  return { sources, unused };
}

function withConfirmed(
  saved: Record<string, string[]> = {},
  confirmed: Record<string, string[]> = {},
) {
  const clusters = new Map(Object.entries(saved));
  for (const [name, paths] of Object.entries(confirmed)) {
    clusters.set(name, [...(clusters.get(name) ?? []), ...paths]);
  }
  return Object.fromEntries(clusters);
}

function readBaseline(text: string): netvet.Baseline {
  const baseline = JSON.parse(text);
  netvet.validate({ input: "", options: { baseline } });
  return baseline;
}

function readTable(reserved: string) {
  netvet.validate({ input: "", options: { reserved } });
  return reserved;
}

/** What a `.netvet.yaml` says. A check reports one that is broken. */
export function settings(input: string) {
  try {
    return netvet.settings({ input });
  } catch {
    return NO_SETTINGS;
  }
}

/** The lines of `ip route` or `ip addr` that are no network of the site, found by halving. */
export function routesLeftOut(text = "") {
  const lines = readableNetworks(text).reserved.split("\n");
  function countUpTo(end: number) {
    const options = { reserved: lines.slice(0, end).join("\n") };
    return netvet.validate({ input: "", options }).summary.routesLeftOut ?? 0;
  }
  function among(from: number, to: number): string[] {
    if (countUpTo(from) === countUpTo(to)) return [];
    if (to - from === 1) return [lines[from].trim()];
    return [...among(from, (from + to) >> 1), ...among((from + to) >> 1, to)];
  }
  return among(0, lines.length);
}

/** The text without the lines that the module refuses, which it finds by halving. */
export function readableNetworks(text = "") {
  const all = text.split("\n");
  const kept: string[] = [];
  const lines: number[] = [];
  function take(from: number, to: number) {
    const next = all.slice(from, to);
    // A line of `ip addr` is read in the light of those before it.
    if (areNetworks([...kept, ...next].join("\n"))) {
      for (const line of next) kept.push(line);
    } else if (next.length === 1) {
      lines.push(to);
    } else {
      take(from, (from + to) >> 1);
      take((from + to) >> 1, to);
    }
  }
  if (text !== "") take(0, all.length);
  return { reserved: kept.join("\n"), lines };
}

function areNetworks(reserved: string) {
  try {
    netvet.validate({ input: "", options: { reserved } });
    return true;
  } catch (error) {
    if (error instanceof netvet.NetvetError && error.code === "bad-arguments") return false;
    throw error;
  }
}
