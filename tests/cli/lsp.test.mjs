import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { commandLine, scratch } from "../support/command.mjs";
import { HEALTHY, HOST_BITS, kubeadm, OVERLAPPING, SERVICE } from "../support/specs.mjs";

const textOf = (text) => TextDocument.create("", "yaml", 0, text);
const IN_POD_RANGE = { line: 3, character: 15 };

/** An editor that has `files` as its folder. */
async function edit(t, files, capabilities = {}) {
  const { folder, path } = scratch(t, files);
  const server = spawn(...commandLine(["lsp", "--stdio"]));
  const client = createMessageConnection(server.stdout, server.stdin);
  t.after(() => server.kill());
  const [diagnostics, messages, registered] = [new Map(), [], []];
  client.onRequest("client/registerCapability", ({ registrations }) => {
    registered.push(...registrations.map(({ method }) => method));
  });
  client.onNotification("textDocument/publishDiagnostics", (p) =>
    diagnostics.set(p.uri, p.diagnostics),
  );
  client.onNotification("window/showMessage", ({ message }) => messages.push(message));
  client.listen();
  const uri = (name) => pathToFileURL(path(name)).href;
  await client.sendRequest("initialize", { rootUri: pathToFileURL(folder).href, capabilities });
  await client.sendNotification("initialized", {});

  const notify = (method, name, document, more) =>
    client.sendNotification(`textDocument/${method}`, {
      textDocument: { uri: uri(name), version: 1, ...document },
      ...more,
    });
  const ask = (method, name, more) =>
    client.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(name) }, ...more });
  return {
    client,
    server,
    messages,
    registered,
    path,
    uri,
    open: (name, text = files[name]) => notify("didOpen", name, { languageId: "yaml", text }),
    type: (name, text) => notify("didChange", name, {}, { contentChanges: [{ text }] }),
    close: (name) => notify("didClose", name),
    hover: (name, position) => ask("hover", name, { position }),
    fixes: (name, at) =>
      ask("codeAction", name, { range: { start: at, end: at }, context: { diagnostics: [] } }),
    async diagnostics(name) {
      // A request is answered only once the diagnostics are up to date.
      await ask("hover", name, { position: { line: 0, character: 0 } });
      return diagnostics.get(uri(name)) ?? [];
    },
  };
}

const rules = (diagnostics) => diagnostics.map(({ code }) => code);

test("unsaved text raises a finding in a closed file, and closing it unsaved clears that", async (t) => {
  const editor = await edit(t, { "kubeadm.yaml": HEALTHY, "é apps/web.yaml": SERVICE });
  await editor.open("kubeadm.yaml");
  assert.deepEqual(await editor.diagnostics("é apps/web.yaml"), []);

  await editor.type("kubeadm.yaml", kubeadm("10.244.0.0/16", "10.200.0.0/16"));
  const [found, ...others] = await editor.diagnostics("é apps/web.yaml");
  assert.deepEqual([textOf(SERVICE).getText(found.range), others], ["10.96.0.80", []]);
  assert.equal(found.relatedInformation[0].location.uri, editor.uri("kubeadm.yaml"));

  await editor.close("kubeadm.yaml");
  assert.deepEqual(await editor.diagnostics("é apps/web.yaml"), []);
});

test("a quick fix edits the unsaved text, and only a safe one is preferred", async (t) => {
  const editor = await edit(t, { "kubeadm.yaml": HEALTHY });
  const windows = (text) => text.replaceAll("\n", " # 😀\r\n");
  await editor.open("kubeadm.yaml", windows(HOST_BITS));
  const [safe] = await editor.fixes("kubeadm.yaml", IN_POD_RANGE);
  const edits = safe.edit.changes[editor.uri("kubeadm.yaml")];
  assert.equal(TextDocument.applyEdits(textOf(windows(HOST_BITS)), edits), windows(HEALTHY));
  assert.equal(safe.isPreferred, true);
  assert.deepEqual(await editor.fixes("kubeadm.yaml", { line: 0, character: 0 }), []);

  await editor.type("kubeadm.yaml", OVERLAPPING);
  const [unsafe] = await editor.fixes("kubeadm.yaml", IN_POD_RANGE);
  assert.equal(unsafe.isPreferred, false);
  assert.equal(readFileSync(editor.path("kubeadm.yaml"), "utf8"), HEALTHY);
});

test("a hover gives a range's role, size and cluster", async (t) => {
  const editor = await edit(t, { "kubeadm.yaml": `${HEALTHY}clusterName: orchard\n` });
  await editor.open("kubeadm.yaml");
  const { contents } = await editor.hover("kubeadm.yaml", IN_POD_RANGE);
  assert.match(contents.value, /Pod range.*orchard.*65,536.*\/24: 256/s);
  assert.equal(await editor.hover("kubeadm.yaml", { line: 1, character: 8 }), null);
});

test("new files and files outside the folder are checked, and excluded or unrelated ones are quiet", async (t) => {
  const editor = await edit(t, {
    ".netvet.yaml": "version: 1\nexclude: [old/]\n",
    "old/kubeadm.yaml": OVERLAPPING,
    "compose.yaml": "services: {}\n",
  });
  const outside = "../netvet-not-saved.yaml";
  for (const name of ["old/kubeadm.yaml", "compose.yaml"]) await editor.open(name);
  assert.deepEqual(await editor.diagnostics("compose.yaml"), []);
  for (const name of ["new.yaml", "a/b/new.yaml", "old/new.yaml", outside])
    await editor.open(name, OVERLAPPING);
  for (const name of ["new.yaml", "a/b/new.yaml", outside]) {
    assert.deepEqual(rules(await editor.diagnostics(name)), ["range-overlap"], name);
  }
  for (const name of ["old/kubeadm.yaml", "old/new.yaml"]) {
    assert.deepEqual(await editor.diagnostics(name), [], name);
  }
  assert.deepEqual(editor.messages, []);
});

test("broken settings are reported once, and the server recovers", async (t) => {
  const editor = await edit(t, { ".netvet.yaml": "colour: red\n", "kubeadm.yaml": OVERLAPPING });
  await editor.open("kubeadm.yaml");
  await editor.diagnostics("kubeadm.yaml");
  await editor.type("kubeadm.yaml", OVERLAPPING);
  await editor.diagnostics("kubeadm.yaml");
  assert.equal(editor.messages.length, 1);
  assert.match(editor.messages[0], /nothing is checked.*\.netvet\.yaml/);

  writeFileSync(editor.path(".netvet.yaml"), "version: 1\n");
  await editor.client.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  assert.deepEqual(rules(await editor.diagnostics("kubeadm.yaml")), ["range-overlap"]);
});

test("a document that has no path on this machine is checked alone", async (t) => {
  const { client } = await edit(t, {});
  for (const uri of ["untitled:Untitled-1", "file:///a%2Fb.yaml"]) {
    const textDocument = { uri, version: 1, languageId: "yaml", text: HEALTHY };
    await client.sendNotification("textDocument/didOpen", { textDocument });
    const hover = { textDocument, position: IN_POD_RANGE };
    assert.match(
      (await client.sendRequest("textDocument/hover", hover)).contents.value,
      /Pod range/,
    );
  }
});

/** The next diagnostics that come unasked. */
const published = ({ client }) =>
  new Promise((resolve) => client.onNotification("textDocument/publishDiagnostics", resolve));

test("a pause brings diagnostics, after typing and after a change on disk", async (t) => {
  const editor = await edit(t, { "kubeadm.yaml": OVERLAPPING });
  assert.deepEqual(rules((await published(editor)).diagnostics), ["range-overlap"]);

  writeFileSync(editor.path("kubeadm.yaml"), HEALTHY);
  editor.client.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  assert.deepEqual((await published(editor)).diagnostics, []);

  editor.open("kubeadm.yaml", HEALTHY);
  editor.type("kubeadm.yaml", HOST_BITS);
  const { version, diagnostics } = await published(editor);
  assert.deepEqual([version, rules(diagnostics)], [1, ["ambiguous-address"]]);
});

test("folders come and go, and an editor that can watch files is asked to", async (t) => {
  const workspace = { didChangeWatchedFiles: { dynamicRegistration: true } };
  const editor = await edit(t, {}, { workspace });
  const other = scratch(t, { "kubeadm.yaml": OVERLAPPING });
  const folders = [{ uri: pathToFileURL(other.folder).href, name: "other" }];
  function change(event) {
    editor.client.sendNotification("workspace/didChangeWorkspaceFolders", { event });
    return published(editor);
  }
  const { uri, diagnostics } = await change({ added: folders, removed: [] });
  assert.deepEqual(
    [uri, rules(diagnostics)],
    [`${folders[0].uri}/kubeadm.yaml`, ["range-overlap"]],
  );
  assert.deepEqual(await change({ added: [], removed: folders }), { uri, diagnostics: [] });
  assert.deepEqual(editor.registered, ["workspace/didChangeWatchedFiles"]);
});

test("a request that is unknown or malformed is refused, and the next is answered", async (t) => {
  const editor = await edit(t, { "kubeadm.yaml": OVERLAPPING });
  await assert.rejects(editor.client.sendRequest("textDocument/rename", {}), { code: -32601 });
  await assert.rejects(editor.hover("kubeadm.yaml", "nowhere"), { code: -32602 });
  assert.deepEqual(rules(await editor.diagnostics("kubeadm.yaml")), ["range-overlap"]);
});

test("the server ends when its editor goes without a word", async (t) => {
  const { server } = await edit(t, {});
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [1, null]);
});

test("the server ends cleanly when it is told to", async (t) => {
  const { client, server } = await edit(t, {});
  await client.sendRequest("shutdown");
  client.sendNotification("exit");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
