// Files as people save them, to text and back without losing a byte. See encoding.d.ts.

/** In `mixed` text, stray byte B is the character STRAY_BASE + B. */
const STRAY_BASE = 0xf700;
const STRAY = /([\uf780-\uf7ff])/;

/** Over one character a byte: what has the shape of a UTF-8 sequence, else any other high byte. */
const HIGH_BYTES =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** The bytes 0x80 to 0x9f in Windows-1252, which Node 20's TextDecoder reads as control codes. */
const WINDOWS_HIGH =
  "\u20ac\x81\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\x8d\u017d\x8f" +
  "\x90\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153\x9d\u017e\u0178";

/** @type {typeof import("./encoding.js").decode} */
export function decode(bytes) {
  for (const encoding of [utf16Order(bytes), /** @type {const} */ ("utf-8")]) {
    const text = encoding && decodeStrictly(bytes, encoding);
    if (encoding && text !== undefined) return { text, encoding };
  }
  return decodeBytewise(bytes);
}

/** @type {typeof import("./encoding.js").encode} */
export function encode(text, encoding) {
  switch (encoding) {
    case "utf-8":
      return new TextEncoder().encode(text);
    case "utf-16le":
    case "utf-16be":
      return encodeUtf16(text, encoding === "utf-16le");
    case "mixed":
      return encodeMixed(text);
    case "latin-1":
      return encodeLatin1(text);
    default:
      throw new RangeError(`unknown encoding: ${encoding}`);
  }
}

/**
 * Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
 * @param {Uint8Array} bytes
 * @returns {"utf-16le" | "utf-16be" | undefined}
 */
function utf16Order(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const head = bytes.subarray(0, 4096);
  const zeros = [0, 0];
  for (const [index, byte] of head.entries()) if (byte === 0) zeros[index % 2]++;
  const [even, odd] = zeros;
  if (Math.abs(even - odd) <= head.length / 8) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/**
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function decodeStrictly(bytes, encoding) {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (error) {
    // By name, since under Jest the decoder's errors come from another realm.
    if (/** @type {Error} */ (error).name === "TypeError") return undefined;
    throw error;
  }
}

/**
 * @param {Uint8Array} bytes
 * @returns {{ text: string, encoding: "mixed" | "latin-1" }}
 */
function decodeBytewise(bytes) {
  const raw = new TextDecoder("utf-16le").decode(new Uint16Array(bytes));
  let holdsUtf8 = false;
  const mixed = raw.replace(HIGH_BYTES, (run) => {
    const character = run.length > 1 && decodeStrictly(encodeLatin1(run), "utf-8");
    // A character that is itself one of the stand-ins is kept as stray bytes, to stay distinct.
    if (!character || STRAY.test(character)) return Array.from(run, standIn).join("");
    holdsUtf8 = true;
    return character;
  });
  if (holdsUtf8) return { text: mixed, encoding: "mixed" };
  const text = raw.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_HIGH[byte.charCodeAt(0) - 0x80]);
  return { text, encoding: "latin-1" };
}

/** @param {string} byte */
const standIn = (byte) => String.fromCharCode(STRAY_BASE + byte.charCodeAt(0));

/** @param {string} text */
function encodeLatin1(text) {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const high = code > 0xff ? WINDOWS_HIGH.indexOf(text[index]) : undefined;
    if (high === -1) throw new RangeError(`Latin-1 cannot hold "${text[index]}"`);
    bytes[index] = high === undefined ? code : 0x80 + high;
  }
  return bytes;
}

/**
 * @param {string} text
 * @param {boolean} littleEndian
 */
function encodeUtf16(text, littleEndian) {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let index = 0; index < text.length; index++) {
    view.setUint16(index * 2, text.charCodeAt(index), littleEndian);
  }
  return new Uint8Array(view.buffer);
}

/** @param {string} text */
function encodeMixed(text) {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(text.length * 3);
  let length = 0;
  for (const [index, part] of text.split(STRAY).entries()) {
    if (index % 2 === 1) bytes[length++] = part.charCodeAt(0) - STRAY_BASE;
    else length += encoder.encodeInto(part, bytes.subarray(length)).written;
  }
  return bytes.slice(0, length);
}
