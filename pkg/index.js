export { NetvetError } from "./error.js";
export { call, init } from "./instance.js";
export * from "./operations.js";
