// A share link's payload: "1." and the base64url of zlib-compressed JSON. Links that are already
// out must keep opening, so any other shape takes a new version. docs/playground.md describes it.
import { formatOf } from "./file-format.js";
import type { Snapshot, SnapshotFile, Version } from "./snapshot.js";

const VERSION = "1";
const MOST_CHARACTERS = 64_000;
const MOST_BYTES = 2_000_000;

const TOO_LARGE_TO_SHARE =
  "These files are too large for a link. Share one cluster, or send the files themselves.";
const TOO_LARGE = "This link is too large to open.";
const DAMAGED = "This link is damaged: it may have been cut short.";
const NEWER = "This link was made by a newer playground.";

/** Only the keys that are named here leave the page. */
export async function pack(snapshot: Snapshot): Promise<string> {
  const { active, kubernetesVersion, reserved, grouping, update, folder, confirmed } = snapshot;
  const files = snapshot.files.map(({ name, text, old, format }) => {
    return { name, text: format?.crlf ? text.replaceAll("\n", "\r\n") : text, old };
  });
  const base = snapshot.base && { name: snapshot.base.name, files: versions(snapshot.base.files) };
  const unread = snapshot.passedOver?.filter(({ matters }) => matters).map(({ name }) => name);
  const settings = { kubernetesVersion, reserved, grouping, update, folder, confirmed };
  const json = new Blob([JSON.stringify({ files, active, ...settings, base, unread })]);
  if (json.size > MOST_BYTES) throw new Error(TOO_LARGE_TO_SHARE);

  const compressed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const payload = `${VERSION}.${toBase64Url(new Uint8Array(await compressed.arrayBuffer()))}`;
  if (payload.length > MOST_CHARACTERS) throw new Error(TOO_LARGE_TO_SHARE);
  return payload;
}

export async function unpack(payload: string): Promise<Snapshot> {
  if (payload.length > MOST_CHARACTERS) throw new Error(TOO_LARGE);
  const [, version, data] = /^(\d+)\.(.*)$/.exec(payload) ?? [];
  if (version !== VERSION) throw new Error(Number(version) > Number(VERSION) ? NEWER : DAMAGED);
  try {
    const json = await inflate(fromBase64Url(data));
    if (json !== undefined) return toSnapshot(JSON.parse(json));
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  throw new Error(TOO_LARGE);
}

/** Gives up at the limit: a short link can hold a thousand times its size. */
async function inflate(bytes: Uint8Array<ArrayBuffer>) {
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const chunks = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > MOST_BYTES) return reader.cancel().then(() => undefined);
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}

function toSnapshot(json: Record<string, unknown>): Snapshot {
  const {
    files,
    active = 0,
    kubernetesVersion,
    reserved,
    grouping,
    update,
    folder,
    confirmed,
    base,
    unread = [],
  } = json;
  ensure(Array.isArray(files) && files.every(isFile));
  ensure(typeof active === "number" && active in files);
  ensure(isOptionalText(kubernetesVersion) && isOptionalText(reserved));
  ensure(grouping === undefined || grouping === "one" || grouping === "none");
  ensure(update === undefined || typeof update === "boolean");
  ensure(isOptionalText(folder) && (confirmed === undefined || isListsOfText(confirmed)));
  ensure((base === undefined || isBase(base)) && isListOfText(unread));
  const why = "the sender’s browser could not read it";
  return {
    files: files.map(({ name, text, old }) => ({ name, text, old, format: formatOf(text) })),
    active,
    kubernetesVersion,
    reserved,
    grouping,
    update,
    folder,
    confirmed,
    base: base && { name: base.name, files: versions(base.files) },
    passedOver: unread.map((name) => ({ name, why, matters: true })),
    hasSettings: true,
  };
}

const versions = (files: Version[]) => files.map(({ name, text }) => ({ name, text }));

function isBase(value: unknown): value is NonNullable<Snapshot["base"]> {
  const { name, files } = value as Record<string, unknown>;
  return typeof name === "string" && Array.isArray(files) && files.every(isFile);
}

function isListOfText(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

function isFile({ name, text, old }: SnapshotFile) {
  return typeof name === "string" && name !== "" && typeof text === "string" && isOptionalText(old);
}

function isListsOfText(value: unknown): value is Record<string, string[]> {
  return typeof value === "object" && value !== null && Object.values(value).every(isListOfText);
}

function isOptionalText(value: unknown) {
  return value === undefined || typeof value === "string";
}

function ensure(condition: boolean): asserts condition {
  if (!condition) throw new TypeError("not a workspace");
}

function toBase64Url(bytes: Uint8Array) {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
