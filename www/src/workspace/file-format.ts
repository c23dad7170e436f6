// The editor holds plain text with "\n". A download restores what opening the file took away.
import { decode, type Encoding, encode } from "netvet/encoding";

export type FileFormat = { encoding: Encoding; byteOrderMark: boolean; crlf: boolean };

const PLAIN: FileFormat = { encoding: "utf-8", byteOrderMark: false, crlf: false };

/** Of text that came with no bytes. */
export function formatOf(text: string): FileFormat {
  return { ...PLAIN, crlf: text[text.indexOf("\n") - 1] === "\r" };
}

export function fromBytes(bytes: Uint8Array): { text: string; format: FileFormat } {
  const { text, encoding } = decode(bytes);
  const byteOrderMark = text.startsWith("\uFEFF");
  const { crlf } = formatOf(text);
  return { text: text.slice(byteOrderMark ? 1 : 0), format: { encoding, byteOrderMark, crlf } };
}

export function toBytes(text: string, { encoding, byteOrderMark, crlf } = PLAIN) {
  const lines = crlf ? text.replaceAll("\n", "\r\n") : text;
  return encode(byteOrderMark ? `\uFEFF${lines}` : lines, encoding);
}
