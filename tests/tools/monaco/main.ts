import * as monaco from "monaco-editor";
import { describe, init } from "netvet";
import { attach, type Describe } from "netvet/monaco";

self.MonacoEnvironment = { getWorker: () => new Worker("worker.js", { type: "module" }) };
await init();

/** Shows the first file. One with no name gets the URI that Monaco makes up. */
function open(files: [name: string, text: string][], check: Describe = describe) {
  const models = files.map(([name, text]) =>
    monaco.editor.createModel(text, "yaml", name ? monaco.Uri.file(name) : undefined),
  );
  const container = document.getElementById("editor") as HTMLElement;
  const editor = monaco.editor.create(container, { model: models[0] });
  editor.focus();
  Object.assign(window, { editor, models, attachment: attach(monaco, models, check) });
}

Object.assign(window, { monaco, openFiles: open });
