/**
 * An address in canonical text, as `describe` writes it, as a number.
 * @param {string} address
 * @returns {bigint}
 */
export function toNumber(address) {
  if (!address.includes(":")) {
    return address.split(".").reduce((value, octet) => (value << 8n) | BigInt(octet), 0n);
  }
  const [head = [], tail = []] = address.split("::").map(toGroups);
  const zeros = Array(8 - head.length - tail.length).fill(0n);
  return [...head, ...zeros, ...tail].reduce((value, group) => (value << 16n) | group, 0n);
}

/** @param {string} text */
function toGroups(text) {
  if (text === "") return [];
  return text.split(":").flatMap((group) => {
    if (!group.includes(".")) return [BigInt(`0x${group}`)];
    const embedded = toNumber(group);
    return [embedded >> 16n, embedded & 0xffffn];
  });
}

/**
 * The number of binary digits in a positive number.
 * @param {bigint} value
 */
export function bitLength(value) {
  return value.toString(2).length;
}

/**
 * A decimal count for people: in full up to 2³², then as a power of two.
 * @param {string} decimal
 */
export function formatCount(decimal) {
  const count = BigInt(decimal);
  if (count < 1n << 32n) return count.toLocaleString("en");
  const power = Math.round(Math.log2(Number(count)));
  const exponent = String(power).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));
  return `${count === 1n << BigInt(power) ? "" : "≈"}2${exponent}`;
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
export function ascending(a, b) {
  return Number(a > b) - Number(a < b);
}
