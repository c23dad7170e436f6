#!/usr/bin/env node
// The command's source is in pkg/cli; the build bundles it, since CommonJS starts faster.
const { existsSync } = require("node:fs");

const bundle = `${__dirname}/../dist/cli.js`;
if (existsSync(bundle)) {
  require(bundle).main(process.argv.slice(2));
} else {
  console.error("netvet: this checkout is not built yet: use `npm run vet -- ARGS`");
  process.exitCode = 2;
}
