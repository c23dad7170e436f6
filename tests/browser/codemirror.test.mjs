// netvet/codemirror as a dashboard uses it: one unnamed text, and no options.
import assert from "node:assert/strict";
import { test } from "node:test";
import { EditorState } from "@codemirror/state";
import { validate } from "netvet";
import { toDiagnostics } from "netvet/codemirror";
import { OVERLAPPING } from "./inputs.mjs";

function editorWith(doc) {
  const view = {
    state: EditorState.create({ doc }),
    dispatch(spec) {
      view.state = view.state.update(spec).state;
    },
  };
  return { view, diagnostics: toDiagnostics(view.state.doc, validate(doc).findings) };
}

const marked = ({ view, diagnostics }) =>
  diagnostics.map(({ severity, from, to }) => [severity, view.state.sliceDoc(from, to)]);

test("a finding is underlined, and its related place is a hint", () => {
  const oneLine = `\uFEFF{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, networking: {podSubnet: 10.100.0.0/16, serviceSubnet: 10.96.0.0/12}}`;
  for (const text of [OVERLAPPING, oneLine]) {
    assert.deepEqual(marked(editorWith(text)), [
      ["error", "10.96.0.0/12"],
      ["hint", "10.100.0.0/16"],
    ]);
  }
});

test("the action fixes the text that was checked, and no other", () => {
  const { view, diagnostics } = editorWith(OVERLAPPING);
  const [action] = diagnostics[0].actions;

  view.dispatch({ changes: { from: 0, insert: "#\n" } });
  action.apply(view);
  assert.equal(view.state.sliceDoc(), `#\n${OVERLAPPING}`);

  view.dispatch({ changes: { from: 0, to: 2 } });
  action.apply(view);
  assert.deepEqual(validate(view.state.sliceDoc()).findings, []);
});

test("another file's findings are left out", () => {
  const { doc } = EditorState.create({ doc: OVERLAPPING });
  const { findings } = validate({ input: OVERLAPPING, name: "a.yaml" });
  assert.equal(toDiagnostics(doc, findings, { file: "a.yaml" }).length, 2);
  assert.equal(toDiagnostics(doc, findings, { file: "b.yaml" }).length, 0);
});
