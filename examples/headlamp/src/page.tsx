import "netvet/map";
import { K8s } from "@kinvolk/headlamp-plugin/lib";
import { Loader, SectionBox } from "@kinvolk/headlamp-plugin/lib/CommonComponents";
import { Alert, AlertTitle, Stack } from "@mui/material";
import type { DescribedCluster, Finding } from "netvet/documents/inline";
import type { NetvetMap } from "netvet/map";
import { createElement, useEffect, useState } from "react";
import { type Checked, checkCluster } from "./live";

const SEVERITIES = { error: "error", warning: "warning", note: "info" } as const;

export function Addressing() {
  const cluster = K8s.useCluster();
  return (
    <SectionBox title="Addressing">
      {/* With the key, one cluster's late answer never shows under another's name. */}
      {cluster && <ClusterCheck key={cluster} cluster={cluster} />}
    </SectionBox>
  );
}

function ClusterCheck({ cluster }: { cluster: string }) {
  const [checked, setChecked] = useState<Checked>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    checkCluster(cluster).then(setChecked, setError);
  }, [cluster]);

  if (error) return <Alert severity="error">Nothing was checked: {error.message}</Alert>;
  if (!checked) return <Loader title="Checking the cluster" />;
  const { report, clusters, unread } = checked;
  const lacked = report.clusters.flatMap(({ lacks }) => lacks.map(({ fact }) => fact));
  return (
    <Stack spacing={1}>
      {unread.map((list) => (
        <Alert key={list} severity="warning">
          Not checked: {list}
        </Alert>
      ))}
      {report.findings.map((finding) => (
        <FindingAlert key={`${finding.object} ${finding.path} ${finding.message}`} {...finding} />
      ))}
      {report.summary.omitted > 0 && <p>More findings, not listed: {report.summary.omitted}</p>}
      {report.findings.length === 0 && (
        <Alert severity="success">No faults in what was read.</Alert>
      )}
      {lacked.length > 0 && <p>Not found, so some checks did not run: {lacked.join(", ")}</p>}
      <AddressMap clusters={clusters} />
    </Stack>
  );
}

function FindingAlert({ severity, message, object, path, help }: Finding) {
  return (
    <Alert severity={SEVERITIES[severity]}>
      <AlertTitle>{message}</AlertTitle>
      {object} <code>{path}</code> {help}
    </Alert>
  );
}

/** Headlamp has React 18, which does not set a custom element's properties. */
function AddressMap({ clusters }: { clusters: DescribedCluster[] }) {
  function ref(map: NetvetMap | null) {
    if (map) map.clusters = clusters;
  }
  return createElement("netvet-map", { ref });
}
