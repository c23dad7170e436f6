import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { applyPatch } from "diff";
import { netvet, scratch } from "../support/command.mjs";
import { HEALTHY, HOST_BITS, OVERLAPPING } from "../support/specs.mjs";

const SAVED_AS = {
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "CRLF with no final newline": (text) => Buffer.from(text.trimEnd().replaceAll("\n", "\r\n")),
  "UTF-16 LE with a BOM": (text) => Buffer.from(`\ufeff# é\r\n${text}`, "utf16le"),
  "UTF-16 BE with a BOM": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Latin-1": (text) => Buffer.from(`# café \x85\x93\n${text}`, "latin1"),
  "UTF-8 with stray bytes": (text) =>
    Buffer.concat([Buffer.from(`\ufeff${text}# € `), Buffer.of(0xe9, 0xff, 0x0a)]),
};

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`only the faulty bytes change in ${name}`, (t) => {
    const { run, path } = scratch(t, { "a.yaml": save(HOST_BITS) });
    assert.match(run(["a.yaml"]).stdout, /podSubnet: 10\.244\.0\.1\/16\n +\| {14}\^{13}\n/);
    assert.equal(run(["fix", "a.yaml"]).status, 0);
    assert.deepEqual(readFileSync(path("a.yaml")), save(HEALTHY));
    const piped = netvet(["fix", "-"], { input: save(HOST_BITS), encoding: "buffer" });
    assert.deepEqual(piped.stdout, save(HEALTHY));
  });
}

test("a file is replaced whole, keeping its mode and the links to it; others are untouched", (t) => {
  const { run, path } = scratch(t, { "real/a.yaml": HOST_BITS, "ok.yaml": HEALTHY });
  chmodSync(path("real/a.yaml"), 0o750);
  symlinkSync("real/a.yaml", path("link.yaml"));
  const [fixed, healthy] = ["real/a.yaml", "ok.yaml"].map((name) => statSync(path(name)));

  assert.equal(run(["fix", "."]).status, 0);
  assert.equal(readFileSync(path("real/a.yaml"), "utf8"), HEALTHY);
  assert.ok(lstatSync(path("link.yaml")).isSymbolicLink());
  assert.equal(statSync(path("real/a.yaml")).mode, fixed.mode);
  assert.notEqual(statSync(path("real/a.yaml")).ino, fixed.ino);
  assert.equal(statSync(path("ok.yaml")).mtimeMs, healthy.mtimeMs);
  assert.deepEqual(readdirSync(path("real")), ["a.yaml"]);
});

test("a range moves only with --unsafe", (t) => {
  const { run, path } = scratch(t, { "a.yaml": OVERLAPPING });
  const { status, stdout } = run(["fix", "a.yaml"]);
  assert.match(
    stdout,
    /^Nothing was changed\.\n\nerror\[range-overlap\].*fix --unsafe` can repair 1/s,
  );
  assert.equal(status, 1);
  assert.equal(readFileSync(path("a.yaml"), "utf8"), OVERLAPPING);

  assert.match(run(["fix", "--unsafe", "a.yaml"]).stdout, /Applied 1 fix to 1 file/);
  assert.equal(run(["a.yaml", "--strict"]).status, 0);
});

test("--diff writes nothing, and prints a patch that applies", (t) => {
  const crlf = (text) => text.trimEnd().replaceAll("\n", "\r\n");
  const { run, path } = scratch(t, { "a.yaml": crlf(HOST_BITS), "ok.yaml": HEALTHY });
  const { status, stdout } = run(["fix", "--diff", "a.yaml"]);
  assert.equal(
    applyPatch(crlf(HOST_BITS), stdout, { autoConvertLineEndings: false }),
    crlf(HEALTHY),
  );
  assert.equal(readFileSync(path("a.yaml"), "utf8"), crlf(HOST_BITS));
  assert.equal(status, 1);
  const clean = run(["fix", "--diff", "ok.yaml"]);
  assert.deepEqual([clean.status, clean.stdout], [0, ""]);
});

test("--diff keeps the invisible character that its patch removes", (t) => {
  const damaged = HEALTHY.replace("  podSubnet", "  \u200bpodSubnet");
  const { stdout, stderr } = scratch(t, { "a.yaml": damaged }).run(["fix", "--diff", "a.yaml"]);
  assert.equal(applyPatch(damaged, stdout), HEALTHY);
  assert.doesNotMatch(stderr, /cannot apply/);
});

test("--diff says why a patch cannot apply", (t) => {
  const { run } = scratch(t, {
    "wide.yaml": Buffer.from(`\ufeff${HOST_BITS}`, "utf16le"),
    "log.yaml": HOST_BITS.replace("0.1/16", "0.1/16 # ##[error]"),
  });
  assert.match(run(["fix", "--diff", "wide.yaml"]).stderr, /cannot apply .* the file is utf-16le/);
  assert.match(run(["fix", "--diff", "log.yaml"]).stderr, /cannot apply .* as escapes/);
});

test("a patch and the JSON hold the lines that change, and no other", (t) => {
  const { run, json } = scratch(t, {
    "a.yaml": HOST_BITS.replace("networking:", "# hunter2\nnetworking: # hunter2"),
    "b.env": "TOKEN=hunter2\n",
  });
  const { stdout } = run(["fix", "--diff", "."]);
  assert.deepEqual(stdout.split("\n").slice(3), [
    "-  podSubnet: 10.244.0.1/16",
    "+  podSubnet: 10.244.0.0/16",
    "",
  ]);
  const result = json(["fix", "--diff", "."]);
  assert.deepEqual(result.files, [{ name: "a.yaml", patch: stdout }]);
  assert.doesNotMatch(JSON.stringify(result), /hunter2/);
});

test("with one read-only file, none is written and nothing is left behind", (t) => {
  const { run, path } = scratch(t, { "a/k.yaml": HOST_BITS, "b/k.yaml": HOST_BITS });
  chmodSync(path("b/k.yaml"), 0o444);
  const { status, stderr } = run(["fix", "."]);
  assert.match(stderr, /cannot write b\/k\.yaml: permission denied/);
  assert.equal(status, 2);
  assert.equal(readFileSync(path("a/k.yaml"), "utf8"), HOST_BITS);
  assert.deepEqual(readdirSync(path("a")), ["k.yaml"]);
});

test("nothing is written through a link to outside what was named", (t) => {
  const { run, path } = scratch(t, { "in/ok.yaml": "", "out/k.yaml": HOST_BITS, "out/b": "{}" });
  symlinkSync("../out", path("in/shared"));
  assert.match(run(["fix", "in"]).stderr, /in\/shared\/k\.yaml: a link leads from it to outside/);
  assert.equal(readFileSync(path("out/k.yaml"), "utf8"), HOST_BITS);

  symlinkSync("../out/b", path("in/.netvet-baseline.json"));
  assert.match(run(["baseline", "in"]).stderr, /it is a link to outside/);
  assert.equal(readFileSync(path("out/b"), "utf8"), "{}");

  assert.equal(run(["fix", "in", "out"]).status, 0);
  assert.equal(readFileSync(path("out/k.yaml"), "utf8"), HEALTHY);
});
