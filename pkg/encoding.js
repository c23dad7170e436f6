// Files as people save them, to text and back without losing a byte. See encoding.d.ts.

/** In `mixed` text, stray byte B is the character STRAY_BASE + B. */
const STRAY_BASE = 0xf700;
const STRAY = /([\uf780-\uf7ff])/;

/** Over one character a byte: what has the shape of a UTF-8 sequence, else any other high byte. */
const HIGH_BYTES =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** @type {Record<string, "utf-16le" | "utf-16be">} By the bytes of the mark. */
const MARKED = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** @type {typeof import("./encoding.js").decode} */
export function decode(bytes) {
  const encoding = MARKED[bytes.subarray(0, 2).join()] ?? "utf-8";
  const text = decodeStrictly(bytes, encoding);
  return text === undefined ? decodeBytewise(bytes) : { text, encoding };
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
 * As a stream, since otherwise some releases of Node read 0x80 to 0x9f as control codes.
 * @param {Uint8Array} bytes
 */
const decodeLatin1 = (bytes) => new TextDecoder("windows-1252").decode(bytes, { stream: true });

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
    const sequence = Uint8Array.from(run, (byte) => byte.charCodeAt(0));
    const character = run.length > 1 && decodeStrictly(sequence, "utf-8");
    // A character that is itself one of the stand-ins is kept as stray bytes, to stay distinct.
    if (!character || STRAY.test(character)) return Array.from(run, standIn).join("");
    holdsUtf8 = true;
    return character;
  });
  if (holdsUtf8) return { text: mixed, encoding: "mixed" };
  return { text: decodeLatin1(bytes), encoding: "latin-1" };
}

/** @param {string} byte */
const standIn = (byte) => String.fromCharCode(STRAY_BASE + byte.charCodeAt(0));

/** @param {string} text */
function encodeLatin1(text) {
  const alphabet = decodeLatin1(new Uint8Array(256).map((_, byte) => byte));
  return Uint8Array.from(text, (character) => {
    const byte = character <= "\xff" ? character.charCodeAt(0) : alphabet.indexOf(character);
    if (byte === -1) throw new RangeError(`Latin-1 cannot hold "${character}"`);
    return byte;
  });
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
