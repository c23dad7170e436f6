//! Objects that hold a chart's values: k3s's `HelmChart` and `HelmChartConfig`, and Flux's `HelmRelease`.

use super::{calico, cilium, flannel};
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| chart(doc).is_some(), read };

fn chart<'t>(doc: &Doc<'t>) -> Option<&'t str> {
    let is_release = matches!(doc.group, "helm.cattle.io" | "helm.toolkit.fluxcd.io") && doc.kind.starts_with("Helm");
    let named = doc.get("spec.chart.spec.chart").or(doc.get("spec.chartRef.name")).or(doc.get("spec.chart")).text();
    let chart = named.map_or(doc.name, Text::as_str).rsplit('/').next()?;
    let is_known = matches!(chart, "cilium" | "rke2-cilium" | "flannel" | "tigera-operator" | "rke2-calico");
    (is_release && is_known).then_some(chart)
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    // Values from elsewhere may set anything that is left out here.
    if doc.has_any(&["spec.valuesFrom", "spec.valuesSecrets", "spec.set"]) {
        doc.root.tree().set_partial(true);
    }
    let mut read_values = |values: Field<'_>, cx: &mut Reader<'_>| match chart(doc).unwrap_or("") {
        "cilium" => cilium::read_values(values, cilium::CLUSTER_POOL, cx),
        "rke2-cilium" => cilium::read_values(values, "kubernetes", cx),
        "flannel" => flannel::read_values(values, cx),
        _ => calico::read_installation(values.get("installation"), cx),
    };
    if doc.get("spec.values").is_set() {
        read_values(doc.get("spec.values"), cx);
    }
    cx.embedded(doc.get("spec.valuesContent"), &mut read_values);
}
