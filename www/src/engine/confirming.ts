// Turns a guess into settings, without changing which files make which cluster.
import * as netvet from "netvet";
import { isCalledAfter, SETTINGS_FILE, type Snapshot } from "../workspace/snapshot.js";
import { readableNetworks, toSources } from "./sources.js";

type Confirmed = Record<string, string[]>;

const filesOf = ({ files }: netvet.DescribedCluster) => files.map(({ file }) => file ?? "").sort();
const membership = (clusters: netvet.DescribedCluster[]) =>
  JSON.stringify(clusters.map(filesOf).sort());

/** Those that share a file or a name with it must be listed too, or the settings would take their files. */
export function confirmed(snapshot: Snapshot, name: string): Confirmed {
  const clustersWith = (confirmed?: Confirmed) =>
    netvet.describe(toSources({ ...snapshot, confirmed }).sources).clusters;
  const clusters = clustersWith(snapshot.confirmed);
  const chosen = clusters.filter((cluster) => cluster.name === name);
  const members = new Set(chosen.flatMap(filesOf));
  const sharing = clusters.filter((cluster) => filesOf(cluster).some((file) => members.has(file)));
  const namesakes = clusters.filter((cluster) => isCalledAfter(cluster.name, name));
  const byFolder = ({ paths }: netvet.DescribedCluster) => paths;
  const byFile = ({ files }: netvet.DescribedCluster) =>
    files.flatMap(({ file, deployedBy }) => deployedBy ?? file ?? []);

  for (const pathsOf of [byFolder, byFile]) {
    for (const listed of [chosen, sharing, [...sharing, ...namesakes]]) {
      const entries = listed.map((cluster) => [cluster.name, [...new Set(pathsOf(cluster))]]);
      const candidate = { ...snapshot.confirmed, ...Object.fromEntries(entries) };
      if (membership(clustersWith(candidate)) === membership(clusters)) return candidate;
    }
  }
  throw new Error(`No list of paths gives ${name} just these files, so nothing was confirmed.`);
}

/** The open `.netvet.yaml`, or a new one, with all that the page adds to it. */
export function settingsFile(snapshot: Snapshot, options: netvet.Options) {
  const written = snapshot.files.find(({ name }) => name === SETTINGS_FILE)?.text;
  const before = readable(written) ? written : "version: 1\n";
  const saved = netvet.settings({ input: before });
  const { reserved } = readableNetworks(snapshot.reserved);
  const added = {
    kubernetesVersion: snapshot.kubernetesVersion,
    grouping: snapshot.grouping,
    reserved: reserved
      ? [saved.options.reserved ?? [], saved.reservedFiles ?? [], reserved].flat()
      : undefined,
    clusters: options.clusters,
  };
  const edited = withKeys(before, added);
  const { exclude, strict, reservedFiles = [] } = saved;
  const networks = [saved.options.reserved ?? [], reservedFiles].flat();
  const all = { ...saved.options, reserved: networks, exclude, strict };
  // A file that is not written as plain top-level keys loses its layout.
  return readable(edited) ? edited : withKeys(withKeys("version: 1\n", all), added);
}

function withKeys(text: string, values: object) {
  let result = `${text.trimEnd()}\n`;
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const block = new RegExp(`^${key}:.*\\n(?:(?:#.*\\n|\\n)*[ -].*\\n)*`, "m");
    result = `${result.replace(block, "")}${key}:${asYaml(value)}\n`;
  }
  return result;
}

function asYaml(value: unknown) {
  const isMap = typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isMap) return ` ${JSON.stringify(value)}`;
  const entry = (pair: unknown[]) => `\n  ${pair.map((part) => JSON.stringify(part)).join(": ")}`;
  return Object.entries(value).map(entry).join("");
}

function readable(input?: string): input is string {
  try {
    return input !== undefined && Boolean(netvet.settings({ input }));
  } catch {
    return false;
  }
}
