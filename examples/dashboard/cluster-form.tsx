import "netvet/map";
import { describe, type Finding } from "netvet/documents";
import { useMemo, useState } from "react";
import { FIELDS, fieldAt, fieldsOf, toObjects, type Values, wordsFor } from "./cluster.js";

const DEFAULTS: Values = {
  pods: "10.244.0.0/16",
  services: "10.96.0.0/12",
  host: "192.168.10.10",
  port: "6443",
};

export function ClusterForm() {
  const [values, setValues] = useState(DEFAULTS);
  const [manifest, setManifest] = useState("");
  // `describe` gives the same report as `validate`, and the ranges for the map with it.
  const { report, clusters } = useMemo(() => describe({ input: toObjects(values) }), [values]);

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const list = { apiVersion: "v1", kind: "List", items: toObjects(values) };
        setManifest(JSON.stringify(list, null, 2));
      }}
    >
      <h1>New cluster</h1>
      {FIELDS.map((field) => {
        const { name, label } = field;
        const findings = report.findings.filter((finding) => fieldsOf(finding).includes(field));
        return (
          <div className="field" key={name}>
            <label htmlFor={name}>{label}</label>
            <input
              id={name}
              value={values[name]}
              aria-invalid={findings.some(({ severity }) => severity === "error")}
              aria-describedby={`${name}-findings`}
              onChange={({ target }) => {
                setValues({ ...values, [name]: target.value });
                setManifest("");
              }}
            />
            <Findings id={`${name}-findings`} findings={findings} />
          </div>
        );
      })}
      <Findings
        id="other-findings"
        findings={report.findings.filter((finding) => fieldsOf(finding).length === 0)}
      />
      <netvet-map
        clusters={clusters}
        onnetvet-select={({ detail }) =>
          document.getElementById(fieldAt(detail)?.name ?? "")?.focus()
        }
      />
      <button type="submit" disabled={!report.valid}>
        Show the manifest
      </button>
      {manifest && <pre>{manifest}</pre>}
    </form>
  );
}

function Findings({ id, findings }: { id: string; findings: Finding[] }) {
  return (
    <div id={id} aria-live="polite">
      {findings.map((finding) => (
        <p key={`${finding.path} ${finding.message}`} className={finding.severity}>
          {wordsFor(finding)}
        </p>
      ))}
    </div>
  );
}
