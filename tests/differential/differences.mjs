/** Where netvet differs on purpose. docs/agreement.md gives the reason for each. */
export const DIFFERENCES = [];
