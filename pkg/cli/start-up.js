/** Tunes V8 for a run that will be over in milliseconds. It must come before the first operation. */
export function expectShortRun() {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // Otherwise V8 starts to optimise the hottest function, and Node waits for that at exit.
  setFlagsFromString("--wasm-tiering-budget=2000000000");
  // One file needs a small part of the module: validate each function only when it is first called.
  setFlagsFromString("--wasm-lazy-validation");
}
