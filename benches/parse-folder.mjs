// The least that a program must do to check a folder: read and parse each YAML file.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";

// Or it would give up at Ansible's first secret.
const schema = yaml.DEFAULT_SCHEMA.extend(new yaml.Type("!vault", { kind: "scalar" }));
const folder = process.argv[2];
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
  if (!/\.ya?ml$/.test(name)) continue;
  try {
    yaml.loadAll(readFileSync(join(folder, name), "utf8"), null, { schema });
  } catch {
    // A real repository holds templates that are not YAML yet.
  }
}
