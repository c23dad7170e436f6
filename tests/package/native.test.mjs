// The ways to the native program: the release's archive, the GitHub action, and cargo.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { actionStep } from "../support/action.mjs";
import { ROOT, scratch } from "../support/command.mjs";
import { assertFindsOverlap, CARGO_ENV, repositoryOfCheckout, succeed } from "./install.mjs";

const RUNNER = {
  RUNNER_OS: { linux: "Linux", darwin: "macOS" }[process.platform],
  RUNNER_ARCH: process.arch.toUpperCase(),
};
const ARCHIVE = `netvet-${RUNNER.RUNNER_OS}-${RUNNER.RUNNER_ARCH}.tar.gz`.toLowerCase();
const CHECKSUM = `${ARCHIVE}.sha256`;
const built = (name) => readFileSync(join(ROOT, "dist", name));

before(() => void succeed(process.execPath, ["scripts/archive.mjs"], { cwd: ROOT }));

/** Runs the action's first step against a release that has `assets`: by name, bytes or a status. */
async function fetchRelease(t, assets) {
  const server = createServer(({ url }, response) => {
    const asset = assets[url.replace("/v1/", "")] ?? 404;
    if (typeof asset === "number") response.writeHead(asset).end("no");
    else response.end(asset);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const { folder, path } = scratch(t, { output: "" });
  const env = {
    ...RUNNER,
    PATH: process.env.PATH,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: path("output"),
    RELEASE: `http://127.0.0.1:${server.address().port}/v1`,
    FOLDER: path("netvet/bin"),
  };
  const step = spawn(...actionStep("release"), { cwd: folder, env });
  const [stderr, [status]] = await Promise.all([text(step.stderr), once(step, "exit")]);
  const output = readFileSync(path("output"), "utf8");
  return { status, stderr, output, program: path("netvet/bin/netvet") };
}

test("the archive matches its checksum, and holds a program that needs nothing else", (t) => {
  const { folder: cwd, path } = scratch(t, { [ARCHIVE]: built(ARCHIVE), sum: built(CHECKSUM) });
  succeed("shasum", ["--check", "sum"], { cwd });
  succeed("tar", ["-xzf", ARCHIVE], { cwd });
  assert.deepEqual(readdirSync(cwd).sort(), ["LICENSE", "NOTICE", "netvet", ARCHIVE, "sum"]);
  assert.match(readFileSync(path("NOTICE"), "utf8"), /the crate clap .*Permission is hereby/s);
  assertFindsOverlap(path("netvet"), { cwd, env: {} });
});

test("the action takes its release's archive, and builds nothing", async (t) => {
  const assets = { [ARCHIVE]: built(ARCHIVE), [CHECKSUM]: built(CHECKSUM) };
  const { status, stderr, output, program } = await fetchRelease(t, assets);
  assert.deepEqual({ status, stderr, output }, { status: 0, stderr: "", output: "" });
  assertFindsOverlap(program);
});

test("the action refuses an archive that it cannot vouch for", async (t) => {
  for (const [assets, complaint] of [
    [{ [ARCHIVE]: "other", [CHECKSUM]: built(CHECKSUM) }, /does not match its checksum/],
    [{ [ARCHIVE]: built(ARCHIVE) }, /cannot fetch the checksum/],
    [{ [ARCHIVE]: 403 }, /status 403/],
  ]) {
    const { status, stderr, program } = await fetchRelease(t, assets);
    assert.match(stderr, complaint);
    assert.deepEqual([status, existsSync(program)], [2, false]);
  }
});

test("the action builds where there is no release", async (t) => {
  const { status, output } = await fetchRelease(t, {});
  assert.equal(status, 0);
  assert.match(output, /^build=netvet-.*-[0-9a-f]{40}\n$/);

  const { folder, path } = scratch(t);
  const env = { ...CARGO_ENV, GITHUB_ACTION_PATH: ROOT, RUNNER_TEMP: folder };
  succeed(...actionStep("build"), { cwd: folder, env });
  assertFindsOverlap(path("netvet/bin/netvet"));
});

test("`cargo install --locked --git` gives a working program", (t) => {
  const { folder: cwd, path } = scratch(t);
  const url = pathToFileURL(repositoryOfCheckout(t)).href;
  const args = ["install", "--locked", "--git", url, "netvet", "--root", cwd];
  succeed("cargo", args, { cwd, env: CARGO_ENV });
  assertFindsOverlap(path("bin/netvet"));
});
