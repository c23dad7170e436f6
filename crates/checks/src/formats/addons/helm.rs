//! A chart's values: as a resolver has layered them, or as one object holds them (k3s's `HelmChart` and
//! `HelmChartConfig`, and a `HelmRelease` in a dump or at admission).

use super::{CHARTS, any_chart};
use crate::formats::prelude::*;
use netvet_deploy::helm;

pub const FORMAT: Format = Format { recognises: |doc| chart(doc).is_some(), read };

/// A chart whose values bear on addresses.
pub struct Chart {
    pub names: &'static [&'static str],
    pub read: fn(&Release<'_>, &mut Reader<'_>),
}

pub struct Release<'t> {
    /// The one of the chart's names that was used.
    pub chart: &'t str,
    pub name: &'t str,
    pub version: Field<'t>,
    pub values: Field<'t>,
}

impl Release<'_> {
    /// The chart's minor version, if it has this major one.
    pub fn minor_of(&self, major: u32) -> Option<u32> {
        let mut numbers = self.version.str().trim_start_matches('v').split('.').map(|part| part.parse().ok());
        (numbers.next()? == Some(major)).then(|| numbers.next()?)?
    }
}

static OTHER: Chart = Chart { names: &[], read: |_, _| {} };

impl Chart {
    fn read_release(&self, release: &Release<'_>, cx: &mut Reader<'_>) {
        (self.read)(release, cx);
        any_chart::read(release, cx);
    }
}

fn is_resolved(doc: &Doc<'_>) -> bool {
    doc.kind == helm::KIND && doc.get("apiVersion").str() == helm::API_VERSION
}

fn chart<'t>(doc: &Doc<'t>) -> Option<(&'t str, &'static Chart)> {
    let name = match (doc.group, doc.kind) {
        ("helm.cattle.io", "HelmChart" | "HelmChartConfig") | ("helm.toolkit.fluxcd.io", "HelmRelease") => {
            let named = doc.get("spec.chart.spec.chart").or(doc.get("spec.chartRef.name")).or(doc.get("spec.chart"));
            helm::chart_name(named.text().map_or(doc.name, Text::as_str))
        }
        _ if is_resolved(doc) => doc.get("chart").str(),
        _ => return None,
    };
    let has_addresses = || {
        let values = if is_resolved(doc) { doc.get("values") } else { doc.get("spec.values") };
        any_chart::has_addresses(values) || any_chart::mentions_addresses(doc.get("spec.valuesContent").str())
    };
    let known = CHARTS.iter().find(|chart| chart.names.contains(&name));
    known.or_else(|| has_addresses().then_some(&OTHER)).map(|chart| (name, chart))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let Some((name, chart)) = chart(doc) else { return };
    if is_resolved(doc) {
        return chart.read_release(
            &Release { chart: name, name: doc.name, version: doc.get("version"), values: doc.get("values") },
            cx,
        );
    }
    // Values from elsewhere may set anything that is left out here.
    if doc.has_any(&["spec.valuesFrom", "spec.valuesSecrets", "spec.set"]) {
        doc.root.tree().set_partial(true);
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
