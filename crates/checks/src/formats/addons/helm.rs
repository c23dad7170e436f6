//! Objects that hold a chart's values: k3s's `HelmChart` and `HelmChartConfig`, and Flux's `HelmRelease`.

use super::charts::Chart;
use super::release::Release;
use crate::formats::prelude::*;
use netvet_base::source::Cause;
use netvet_deploy::helm::chart_name;

pub const FORMAT: Format = Format { recognises: |doc| chart(doc).is_some(), read };

fn chart<'t>(doc: &Doc<'t>) -> Option<(&'t str, &'static Chart)> {
    let (("helm.cattle.io", "HelmChart" | "HelmChartConfig") | ("helm.toolkit.fluxcd.io", "HelmRelease")) =
        (doc.group, doc.kind)
    else {
        return None;
    };
    let named = doc.get("spec.chart.spec.chart").or(doc.get("spec.chartRef.name")).or(doc.get("spec.chart"));
    let name = chart_name(named.text().map_or(doc.name, Text::as_str));
    Some((name, Chart::find(name, doc.get("spec.values"), doc.get("spec.valuesContent").str())?))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let Some((name, chart)) = chart(doc) else { return };
    // Values from elsewhere may set anything that is left out here.
    if doc.has_any(&["spec.valuesFrom", "spec.valuesSecrets", "spec.set"]) {
        doc.root.tree().replace_partial(Some(Cause::OutOfSight.at(doc.get("spec").place())));
    }
    let version = doc.get("spec.chart.spec.version").or(doc.get("spec.version"));
    let mut read_values = |values: Field<'_>, cx: &mut Reader<'_>| {
        chart.read_release(&Release { chart: name, name: doc.name, version, values }, cx)
    };
    if doc.get("spec.values").is_set() {
        read_values(doc.get("spec.values"), cx);
    }
    cx.embedded(doc.get("spec.valuesContent"), &mut read_values);
}
