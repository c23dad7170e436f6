// `npm install --global git+…` prepares its temporary clone with a second `npm install`, which
// inherits `--global` and so links the clone into the global folder. The first npm then unpacks the
// package through that link and deletes the clone, which leaves a link to nothing.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./process.mjs";

/** Puts back the empty folder that the first npm is about to fill. */
export function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(ROOT).startsWith("git-clone")) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/netvet");
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(ROOT)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
