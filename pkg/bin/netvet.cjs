#!/usr/bin/env node
// The build bundles pkg/command, since CommonJS starts faster.
const { existsSync } = require("node:fs");

const bundle = `${__dirname}/../command/dist/main.js`;
if (existsSync(bundle)) {
  require(bundle);
} else {
  console.error("netvet: this checkout is not built yet: use `npm run build`");
  process.exitCode = 2;
}
