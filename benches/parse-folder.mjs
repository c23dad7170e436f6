// The least that a program must do to check a folder: read and parse each YAML file.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";

const folder = process.argv[2];
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
  if (name.endsWith(".yaml")) yaml.loadAll(readFileSync(join(folder, name), "utf8"));
}
