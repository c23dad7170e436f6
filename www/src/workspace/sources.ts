import type { Sources } from "netvet";
import type { Snapshot } from "./snapshot.js";

/** The arguments that check a workspace. */
export function toSources({ files, update, reserved, grouping, kubernetesVersion }: Snapshot) {
  const written = files.filter(({ text }) => /\S/.test(text));
  return {
    files: (written.length > 0 ? written : files.slice(0, 1)).map(({ name, text, old }) => ({
      name,
      input: text,
      old: update && old ? old : undefined,
      // As on the command line, a file that came with a folder may be none of netvet's business.
      required: written.length <= 1 || !name.includes("/"),
    })),
    options: { reserved, grouping, kubernetesVersion },
  } satisfies Sources;
}
