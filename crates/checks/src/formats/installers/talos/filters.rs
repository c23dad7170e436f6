//! Lists that pick among a machine's addresses. An entry is an address or a range, and `!` excludes it.

use super::machine::{BY, Machine, TYPED};
use crate::formats::prelude::*;

pub fn read(machine: &Machine<'_>, cx: &mut Reader<'_>) {
    let etcd = machine.config.get("cluster.etcd");
    let of_kubelet = machine.setting("machine.kubelet.nodeIP.validSubnets", "KubeNodeConfig", "nodeIP.validSubnets");
    for list in [of_kubelet, etcd.get("advertisedSubnets")] {
        let allowed = filter(cx.list(list, BY), cx);
        cx.plan.ranges(allowed);
    }
    filter(cx.list(etcd.get("listenSubnets"), BY), cx);
    let subnet = etcd.get("subnet");
    if !subnet.is_blank() {
        filter(vec![subnet], cx);
        if !etcd.get("advertisedSubnets").items().is_empty() {
            cx.reject(BY, &CONFLICTING_FIELDS, subnet, "`subnet` may not be set beside `advertisedSubnets`");
        }
    }

    let kubespan = machine.config.get("machine.network.kubespan");
    for kubespan in machine.all("KubeSpanConfig").chain(kubespan.get("enabled").is_on().then_some(kubespan)) {
        filter(cx.list(kubespan.get("filters.endpoints"), BY), cx);
        cx.listed_ranges(kubespan.get("filters.excludeAdvertisedNetworks"), Role::NodeFilter, TYPED);
    }
    for rule in machine.all("NetworkRuleConfig") {
        firewall_rule(rule, cx);
    }
}

pub fn firewall_rule(rule: Field<'_>, cx: &mut Reader<'_>) {
    for source in rule.get("ingress").items() {
        cx.range_in(source.get("subnet"), Role::NodeFilter, TYPED);
        cx.range_in(source.get("except"), Role::NodeFilter, TYPED);
    }
}

/// The ranges that the entries allow.
fn filter(entries: Vec<Field<'_>>, cx: &mut Reader<'_>) -> Vec<Range> {
    let mut allowed = Vec::new();
    // Talos drops an item that is null.
    for (index, &entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_set()) {
        let Some(text) = cx.string(entry, BY) else { continue };
        let excluded = text.as_str().strip_prefix('!').map(|rest| text.part(rest));
        if excluded.is_some() && entry.is_unquoted() {
            // In brackets, the tag passes to the next item, and the exclusion is lost in silence.
            let by = if entry.is_in_flow() && index + 1 < entries.len() { Validator::UNCHECKED } else { BY };
            let finding = cx.reject(by, &WRONG_TYPE, entry, &format!("YAML reads {text} as a tag, with no value"));
            if text.takes_quotes() {
                finding.replace(&format!("\"{}\"", text.as_str()), true);
            }
            continue;
        }
        let text = excluded.unwrap_or(text);
        let range = if text.contains('/') {
            cx.interface(text, TYPED).map(|(_, network)| network)
        } else {
            cx.address(text, TYPED).and_then(|at| Cidr::new(at.value, Family::of(at.value).bits()))
        };
        if excluded.is_none() {
            allowed.extend(range.map(|cidr| Range::new(Role::NodeFilter, cidr, text.place())));
        }
    }
    allowed
}
