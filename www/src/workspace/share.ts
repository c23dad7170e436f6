// A share link's payload: "1." and the base64url of zlib-compressed JSON. Links that are already
// out must keep opening, so any other shape takes a new version. docs/playground.md describes it.
import type { Snapshot, SnapshotFile } from "./snapshot.js";

const VERSION = "1";
const MOST_CHARACTERS = 64_000;
const MOST_BYTES = 2_000_000;

const TOO_LARGE_TO_SHARE = "These files are too large for a link. Send the files themselves.";
const TOO_LARGE = "This link is too large to open.";
const DAMAGED = "This link is damaged: it may have been cut short.";
const NEWER = "This link was made by a newer playground.";

export async function pack({
  files,
  samples: _samples,
  passedOver: _passedOver,
  ...rest
}: Snapshot): Promise<string> {
  // Outside update mode the old text is out of sight, and nobody means to send it.
  const shared = files.map(({ name, text, old }) => ({ name, text, ...(rest.update && { old }) }));
  const json = new Blob([JSON.stringify({ ...rest, files: shared })]);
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
  } = json;
  ensure(Array.isArray(files) && files.every(isFile));
  ensure(typeof active === "number" && active in files);
  ensure(isOptionalText(kubernetesVersion) && isOptionalText(reserved));
  ensure(grouping === undefined || grouping === "one" || grouping === "none");
  ensure(update === undefined || typeof update === "boolean");
  ensure(isOptionalText(folder) && (confirmed === undefined || isListsOfText(confirmed)));
  const known = files.map(({ name, text, old }) => ({ name, text, old }));
  return { files: known, active, kubernetesVersion, reserved, grouping, update, folder, confirmed };
}

function isFile({ name, text, old }: SnapshotFile) {
  return typeof name === "string" && name !== "" && typeof text === "string" && isOptionalText(old);
}

function isListsOfText(value: unknown): value is Record<string, string[]> {
  const isList = (list: unknown) =>
    Array.isArray(list) && list.every((item) => typeof item === "string");
  return typeof value === "object" && value !== null && Object.values(value).every(isList);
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
