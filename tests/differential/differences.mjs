/** netvet's errors for text that does not parse. */
export const isSyntaxError = ({ rule, severity, path }) =>
  severity === "error" &&
  path === "" &&
  ["syntax-error", "unquoted-ipv6", "stray-character"].includes(rule);

const isMissed = (type) => type === "missed refusal";

/** Where netvet differs on purpose. docs/agreement.md gives the reason for each. */
export const DIFFERENCES = [
  {
    name: "text that is not YAML is an error that names no component",
    is: ({ type, cause, findings }) =>
      isMissed(type) &&
      / yaml: |could not find the requested/.test(cause) &&
      findings.some(isSyntaxError),
  },
  {
    name: "a fault that lies only in the stored version is not reported",
    is: ({ type, cause, input, old }) => {
      const value = cause.match(/(?:address \\|Duplicate value: .*Address"?:)"([^"\\]+)/)?.[1];
      return type.startsWith("missed") && value && old?.includes(value) && !input.includes(value);
    },
  },
  {
    name: "a loopback advertiseAddress depends on the host",
    is: ({ type, cause }) => isMissed(type) && /\blo network interface$/.test(cause),
  },
];
