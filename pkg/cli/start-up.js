/**
 * For a run that will be over in milliseconds. V8 otherwise starts to optimise the module's
 * hottest function, and Node waits for that at exit, for longer than the whole run took.
 * It must come before the first operation.
 */
export function expectShortRun() {
  process.getBuiltinModule("node:v8").setFlagsFromString("--wasm-tiering-budget=2000000000");
}
