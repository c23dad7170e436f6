// The command's peak memory, beside data that is none of its business.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { KUBEADM } from "./documents.mjs";
import { writeFiles } from "./folders.mjs";
import { NATIVE, row, runProcess, size, UNDER_NODE } from "./race.mjs";

const FILES = 250;
const FILE_BYTES = 2e6;
const CEILING = 150e6;

/** Node cannot ask for a child's use of resources. */
const PRINT_PEAK = `import resource, subprocess, sys
run = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else peak * 1024, file=sys.stderr)
sys.exit(run.returncode)`;

/**
 * In bytes.
 * @param {string[]} command
 */
export const peakMemory = (command, expectedStatus = 0) =>
  Number(runProcess(["python3", "-c", PRINT_PEAK, ...command], expectedStatus));

/** @param {string} scratch */
export function unrelatedData(scratch) {
  const folder = join(scratch, "data");
  writeFiles(folder, [["kubeadm.yaml", KUBEADM]]);
  const record = '{"id": 12345, "title": "A reading", "values": [1.5, 2.25, 3.125]},\n';
  const json = `[${record.repeat(FILE_BYTES / record.length)}{}]`;
  for (let index = 0; index < FILES; index++) writeFileSync(join(folder, `${index}.json`), json);

  for (const [name, command] of Object.entries({ native: [NATIVE], "under Node": UNDER_NODE })) {
    const work = `${name}, peak memory beside ${size(FILES * json.length)} of unrelated JSON`;
    row(work, "the ceiling", [peakMemory([...command, folder]), CEILING], 1, size);
  }
}
