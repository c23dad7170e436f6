//! What the values of any chart or an operator's resource can hold: Services, static addresses, copies of the
//! cluster's ranges, and whole objects that it passes on.

use super::multus::static_addresses;
use super::release::Release;
use super::settings::{Named, named_in};
use super::{cilium, copies, load_balancer, metallb};
use crate::formats::prelude::*;

/// A custom resource that no other format knows. In a dump, what the operator made of it speaks for it.
pub const OPERATOR: Format = Format { recognises: is_operators, read: read_operators };

/// Parts of the API groups whose objects hold patterns, or documents for something else to deploy.
const CARRIERS: [&str; 8] =
    ["argoproj", "cattle.io", "cluster-management", "crossplane", "fluxcd", "gatekeeper", "k8s.io", "kyverno"];

/// The keys under which charts take a list of further objects.
const OBJECT_LISTS: [&str; 5] = ["extraObjects", "extraDeploy", "extraManifests", "extraResources", "resources"];

pub fn has_addresses(chart: &str, values: Field<'_>) -> bool {
    load_balancer::is_in(values) || !pools_in(values).is_empty() || has_settings(chart, &named_in(values))
}

fn has_settings(application: &str, named: &[Named<'_>]) -> bool {
    named.iter().any(|&(key, _)| key == static_addresses::ANNOTATION || key == "addressRanges")
        || copies::are_in(application, named)
}

fn is_operators(doc: &Doc<'_>) -> bool {
    if !doc.group.contains('.')
        || doc.get("metadata.uid").is_set()
        || CARRIERS.iter().any(|&part| doc.group.contains(part))
    {
        return false;
    }
    let named = named_in(doc.get("spec"));
    named.iter().any(|&(key, _)| load_balancer::is_pin(key)) || has_settings(doc.group, &named)
}

fn read_operators(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.statement.part = Part::Resident;
    load_balancer::read_values(doc.get("spec"), Some(doc.name), WrittenAs::Values, cx);
    read_settings(doc.group, doc.name, &named_in(doc.get("spec")), cx);
}

fn read_settings(application: &str, owner: &str, named: &[Named<'_>], cx: &mut Reader<'_>) {
    copies::read(application, named, cx);
    let is_stopped =
        named.iter().any(|&(key, value)| matches!(key, "replicas" | "replicaCount") && value.int() == Some(0));
    for &(key, value) in named {
        if key == static_addresses::ANNOTATION && !is_stopped {
            static_addresses::read_annotation(owner, "", value, cx);
        } else if key == "addressRanges" && application.contains("ceph") {
            for text in ["public", "cluster"].map(|key| cx.strings(value.key(key), Validator::UNCHECKED)).concat() {
                cx.interface(text, Validator::UNCHECKED);
            }
        }
    }
}

/// The same question, of values that are not parsed yet.
pub fn mentions_addresses(text: &str) -> bool {
    ["oadBalancer", "loadbalancer", "lb-ipam", "lbipam", "externalIPs", "cni.cncf.io", "rusted", "TRUSTED"]
        .iter()
        .any(|&word| text.contains(word))
}

pub fn read(release: &Release<'_>, cx: &mut Reader<'_>) {
    let name = if release.name.is_empty() { release.chart } else { release.name };
    // This library chart hands a Service's keys on as they are.
    let written_as = if release.chart == "app-template" { WrittenAs::Entry } else { WrittenAs::Values };
    load_balancer::read_values(release.values, Some(name), written_as, cx);
    let named = named_in(release.values);
    read_settings(release.chart, name, &named, cx);
    copies::read_chart_proxy(release.chart, &named, cx);
    for (doc, format) in pools_in(release.values) {
        (format.read)(&doc, cx);
    }
}

fn pools_in(values: Field<'_>) -> Vec<(Doc<'_>, &'static Format)> {
    let objects = OBJECT_LISTS.iter().flat_map(|key| values.key(key).items()).map(|object| Doc::new(object, ""));
    let with_format = |doc: Doc<'_>| match (doc.group, doc.kind) {
        ("metallb.io", "IPAddressPool") => Some(&metallb::FORMAT),
        ("cilium.io", "CiliumLoadBalancerIPPool") => Some(&cilium::FORMAT),
        _ => None,
    };
    objects.filter_map(|doc| Some((doc, with_format(doc)?))).collect()
}
