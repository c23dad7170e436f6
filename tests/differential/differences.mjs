/** The address that a warning or a "duplicate" refusal of the API server is about. */
const quotedAddress = (cause) =>
  cause.match(/(?:address \\|Duplicate value: .*Address"?:)"([^"\\]+)/)?.[1];

/** Where netvet differs on purpose. docs/agreement.md gives the reason for each. */
export const DIFFERENCES = [
  {
    name: "a fault that lies only in the stored version is not reported",
    is: ({ type, cause, input, old }) => {
      const address = type.startsWith("missed") && quotedAddress(cause);
      return address && old?.includes(address) && !input.includes(address);
    },
  },
  {
    name: "kOps sets an IPv4-mapped range inside no IPv4 range",
    is: ({ type, cause, judge, findings }) =>
      judge.component === "kops" &&
      type === "missed refusal" &&
      /a subnet of/.test(cause) &&
      findings.some(({ message }) => message.includes("is IPv4 written as IPv6")),
  },
  {
    name: "a loopback advertiseAddress depends on the host",
    is: ({ type, cause }) => type === "missed refusal" && /\blo network interface$/.test(cause),
  },
];
