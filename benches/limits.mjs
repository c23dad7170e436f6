// How soon input past a limit is refused, and how much memory the largest inputs take, through the plain ABI.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeDump } from "./dump.mjs";

const DUMP = "33,000 Nodes as JSON";
/** The most memory that the dump may take, as a multiple of its text. */
const MEMORY_TARGET = 3;

const module = new WebAssembly.Module(readFileSync("pkg/wasm/netvet_bg.wasm"));

/**
 * Validates the input in a new instance.
 * @param {string} input
 */
function measure(input) {
  const trap = () => {
    throw new Error("the plain ABI called an import");
  };
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: trap };
  }
  const abi = /** @type {Record<string, Function> & { memory: WebAssembly.Memory }} */ (
    new WebAssembly.Instance(module, imports).exports
  );
  const request = Buffer.from(JSON.stringify({ op: "validate", args: { input } }));
  const start = performance.now();
  const pointer = abi.netvet_alloc(request.length) >>> 0;
  request.copy(Buffer.from(abi.memory.buffer, pointer));
  const packed = BigInt.asUintN(64, abi.netvet_call(pointer, request.length));
  const ms = performance.now() - start;
  const bytes = Buffer.from(abi.memory.buffer, Number(packed >> 32n), Number(packed & 0xffffffffn));
  const { result, error } = JSON.parse(bytes.toString());
  return {
    ms,
    memory: abi.memory.buffer.byteLength,
    outcome: error?.code ?? `${result.summary.checked} checked`,
  };
}

/** @param {string} folder For the dump. */
export function printLimits(folder) {
  const levels = Array.from(
    { length: 12 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  const dump = () => {
    writeDump(join(folder, "huge.json"), 33_000);
    return readFileSync(join(folder, "huge.json"), "utf8");
  };
  const inputs = {
    "an alias bomb": () => `a0: &a0 [x, x]\n${levels.join("\n")}`,
    "100,000 open brackets": () => "[".repeat(100_000),
    "`node[1:99999999]`": () => "[kube_node]\nnode[1:99999999]\n",
    "a list of 3,000,000 values": () => `a: [${"1,".repeat(3e6)}]`,
    "250,000 faulty addresses": () =>
      `{apiVersion: v1, kind: Service, spec: {externalIPs: [${"x,".repeat(25e4)}]}}`,
    [DUMP]: dump,
  };
  console.log(
    "\n| input | size | outcome | time | module's memory |\n| --- | --- | --- | --- | --- |",
  );
  for (const [name, make] of Object.entries(inputs)) {
    const input = make();
    const { ms, memory, outcome } = measure(input);
    const size = input.length < 1e6 ? "under 1 MB" : `${(input.length / 1e6).toFixed(0)} MB`;
    console.log(
      `| ${name} | ${size} | ${outcome} | ${ms.toFixed(0)} ms | ${(memory / 1e6).toFixed(0)} MB |`,
    );
    if (name === DUMP) {
      const ratio = memory / input.length;
      const verdict = ratio <= MEMORY_TARGET ? "met" : "MISSED";
      console.log(
        `\nThe plain ABI's memory for the dump, to its text: ${ratio.toFixed(2)} (≤ ${MEMORY_TARGET}, ${verdict})`,
      );
    }
  }
}
