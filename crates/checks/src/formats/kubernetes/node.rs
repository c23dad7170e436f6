//! `Node`: its pod ranges, addresses and taints.

use super::api_server::{SERVER, list_or_single, repeats};
use super::node_args;
use crate::formats::prelude::*;
use crate::node::addresses::{NodeIp, unusable};
use crate::node::cloud::{PROVIDED_NODE_IP, UNINITIALIZED};

pub const FORMAT: Format = Format { recognises: |doc| doc.is("", "Node"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, metadata) = (doc.get("spec"), doc.get("metadata"));
    let addresses = addresses(doc.get("status.addresses"), cx);
    let mut node = Node::new(doc.name, Origin::Object, metadata.get("name").place(), addresses);
    node.complete = true;
    pod_ranges(spec, &mut node, cx);
    for (key, value) in metadata.get("labels").entries() {
        node.labels.push(key, value.str());
        node.unknown |= value.is_templated();
    }
    provided_node_ip(metadata.get("annotations").key(PROVIDED_NODE_IP), &mut node, cx);
    node_args::read(metadata.get("annotations"), node.addresses.first().map(|address| Family::of(address.value)), cx);
    taints(spec.get("taints"), cx);
    if let Some(old) = cx.old()
        && !spec.is_in_partial()
    {
        frozen(spec, old.get("spec"), cx);
    }
    cx.statement.part = Part::Resident;
    cx.plan.version(doc.get("status.nodeInfo.kubeletVersion").str(), Rank::Repeated);
    cx.plan.state(Fact::Node(node));
}

/// The ranges that count: `podCIDR` silently replaces a list that does not start with it.
fn effective(spec: Field<'_>) -> Vec<Field<'_>> {
    let single = spec.get("podCIDR");
    let entries = list_or_single(spec.get("podCIDRs"), single);
    if single.is_blank() || single.is_templated() || entries[0].str() == single.str() { entries } else { vec![single] }
}

fn pod_ranges(spec: Field<'_>, node: &mut Node, cx: &mut Reader<'_>) {
    let (single, list, entries) = (spec.get("podCIDR"), spec.get("podCIDRs"), effective(spec));
    let listed = cx.list(list, SERVER);
    let is_replaced = listed.first().is_some_and(|first| first.str() != entries[0].str() && !first.is_templated());
    if is_replaced {
        let finding = cx.report(
            &INEFFECTIVE_SETTING,
            &list.place(),
            "`podCIDRs` does not start with `podCIDR`, so it is dropped".into(),
        );
        finding.related(&single.place(), "this replaces it");
    }
    let mark = cx.mark();
    let texts: Vec<Text<'_>> = entries.iter().filter_map(|&entry| cx.item(entry, SERVER)).collect();
    let mut ranges = cx.ranges(&texts, list.place(), Role::Pods, SERVER);
    require::one_per_family(&mut ranges, SERVER, cx);
    if !listed.is_empty() && !is_replaced && !single.is_blank() {
        cx.mirror(mark, entries[0], single);
    }
    node.unknown |= !ranges.complete || list.is_templated();
    if ranges.complete {
        node.pod_ranges = ranges.ranges.into_iter().map(|range| (range.cidr, range.place)).collect();
    }
}

/// The API server stores addresses as text, and never parses them.
fn addresses(list: Field<'_>, cx: &mut Reader<'_>) -> Vec<Located> {
    let entries = cx.list(list, SERVER);
    let keys: Vec<_> = entries.iter().map(|entry| (entry.get("type").str(), entry.get("address").str())).collect();
    for repeat in repeats(&keys) {
        let by = if cx.old().is_some() { SERVER } else { Validator::DROPPED };
        cx.reject(
            by,
            &INVALID_VALUE,
            entries[repeat].get("address"),
            "this address is listed twice, which fails every status update",
        );
    }
    let mut internal = Vec::new();
    for (entry, (kind, _)) in entries.iter().zip(keys) {
        let (Some(text), "InternalIP" | "ExternalIP") = (cx.string(entry.get("address"), SERVER), kind) else {
            continue;
        };
        let Some(address) = cx.address(text, Validator::DROPPED) else { continue };
        if let Some(refusal) = unusable(address.value) {
            cx.refuse(Validator::DROPPED, &UNUSABLE_ADDRESS, &address.place, refusal.0);
        } else if kind == "InternalIP" {
            internal.push(address);
        } else {
            cx.plan.address(AddressRole::Endpoint, Some(address));
        }
    }
    internal
}

/// The kubelet's `--node-ip`, which the cloud controller parses strictly.
fn provided_node_ip(annotation: Field<'_>, node: &mut Node, cx: &mut Reader<'_>) {
    let Some(text) = cx.word(annotation, Validator::UNCHECKED) else { return };
    let parts = text.parts(b',');
    let (count, addresses) = (parts.len(), cx.addresses(parts, Validator::UNCHECKED));
    if addresses.len() < count {
        return;
    }
    match NodeIp::new(addresses.iter().map(|address| address.value).collect()) {
        Err(refusal) => {
            cx.reject(Validator::UNCHECKED, &INVALID_NODE_IP, annotation, &refusal.0);
        }
        Ok(node_ip) => match node_ip.named().iter().find_map(|&address| unusable(address)) {
            Some(refusal) => {
                cx.reject(Validator::UNCHECKED, &UNUSABLE_ADDRESS, annotation, &refusal.0);
            }
            None if node.addresses.is_empty() && !node_ip.named().is_empty() => node.addresses = addresses,
            None => {}
        },
    }
}

fn taints(list: Field<'_>, cx: &mut Reader<'_>) {
    let taints = cx.list(list, SERVER);
    let keys: Vec<_> = taints.iter().map(|taint| (taint.get("key").str(), taint.get("effect").str())).collect();
    for &taint in &taints {
        if require::field(taint, "effect", SERVER, cx) {
            cx.choice(taint.get("effect"), &["NoSchedule", "PreferNoSchedule", "NoExecute"], SERVER);
        }
    }
    for repeat in repeats(&keys) {
        cx.reject(SERVER, &INVALID_VALUE, taints[repeat], "an earlier taint has the same key and effect");
    }
    if let Some(key) =
        taints.iter().filter_map(|taint| taint.get("key").text()).find(|key| key.as_str() == UNINITIALIZED)
    {
        let finding =
            cx.report(&UNINITIALIZED_NODE, &key.place(), "no cloud controller has initialised this node".into());
        finding.help(
            "Check that a cloud controller manager runs, tolerates this taint, and can find the node's instance.",
        );
        // Every cloud node is admitted with the taint.
        if key.is_literal() {
            finding.severity(Severity::Note);
        }
    }
}

fn frozen(spec: Field<'_>, old: Field<'_>, cx: &mut Reader<'_>) {
    let (was, is) = (effective(old), effective(spec));
    let is_templated = was.iter().chain(&is).any(|entry| entry.is_templated()) || spec.get("podCIDRs").is_templated();
    if !was.is_empty() && !is_templated && !was.iter().map(|entry| entry.str()).eq(is.iter().map(|entry| entry.str())) {
        let (list, single) = (spec.get("podCIDRs"), spec.get("podCIDR"));
        let finding = cx.frozen(SERVER, list.or(single), "a node's pod ranges");
        if single.is_set() {
            finding.related(&single.place(), "the first range");
        }
    }
    let (was, is) = (old.get("providerID"), spec.get("providerID"));
    if !was.is_blank() && is.differs_from(was) {
        cx.frozen(SERVER, is, "`providerID`");
    }
}
