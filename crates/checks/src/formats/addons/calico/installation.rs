//! The operator's `Installation`.

use super::pool;
use super::validator::BY;
use crate::formats::prelude::*;
use std::collections::HashSet;

const ENCAPSULATIONS: [&str; 5] = ["IPIP", "IPIPCrossSubnet", "VXLAN", "VXLANCrossSubnet", "None"];
const DETECTION_METHODS: [&str; 6] = ["firstFound", "kubernetes", "interface", "skipInterface", "canReach", "cidrs"];
const MOST_POOLS: usize = 25;

pub fn read(spec: Field<'_>, cx: &mut Reader<'_>) {
    let sections = [Section::open("", &["serviceCIDRs"]), Section::open("calicoNetwork", &["ipPools"])];
    keys::check(spec, &sections, Validator::DROPPED, cx);
    let network = spec.get("calicoNetwork");
    for key in ["nodeAddressAutodetectionV4", "nodeAddressAutodetectionV6"] {
        check_detection(network.get(key), cx);
    }
    cx.listed_ranges(spec.get("serviceCIDRs"), Role::CniServices, Validator::DROPPED);
    if network.get("linuxDataplane").str() == "BPF" {
        cx.plan.set(network, &[Setting::Supplies(StandIn::ServiceProxy)]);
    }
    // With another CNI, Calico only enforces policy. On a managed cluster, that is the default.
    let (cni, provider) = (spec.get("cni.type").str(), spec.get("kubernetesProvider").str());
    if cni != "Calico" && (!cni.is_empty() || matches!(provider, "EKS" | "AKS" | "GKE")) {
        return;
    }
    let ipam = spec.get("cni.ipam.type");
    let is_host_local = ipam.str() == "HostLocal";
    cx.plan.set(
        ipam,
        &[if is_host_local { Setting::NeedsNodeBlocks(Component::Calico) } else { Setting::Ipam(Ipam::Cni) }],
    );
    let list = network.get("ipPools");
    if list.is_left_out() && !is_host_local {
        let cidr = if provider == "EKS" { Cidr::v4(172, 16, 0, 16) } else { Cidr::v4(192, 168, 0, 16) };
        let default = cx.plan.assume(Key::unwritable(Component::Calico, list), Role::CniPool, cidr);
        // EKS has no pod range for the pool to follow.
        cx.plan.state(if provider == "EKS" { Fact::Range(default) } else { Fact::LastResort(default) });
    }
    read_pools(list, is_host_local, cx);
}

fn check_detection(detection: Field<'_>, cx: &mut Reader<'_>) {
    cx.listed_ranges(detection.get("cidrs"), Role::Nodes, BY);
    let is_chosen = |method: &Field<'_>| !method.is_blank() && !method.is_off() && !method.each().is_empty();
    let mut chosen = DETECTION_METHODS.iter().map(|key| detection.get(key)).filter(is_chosen);
    if let Some((first, second)) = chosen.next().zip(chosen.next()) {
        let finding = cx.reject(BY, &CONFLICTING_FIELDS, second, "a family has only one way to find a node's address");
        finding.related(&first.place(), "another way");
    }
}

fn read_pools(list: Field<'_>, is_host_local: bool, cx: &mut Reader<'_>) {
    let entries = cx.list(list, BY);
    if entries.len() > MOST_POOLS {
        cx.reject(BY, &INVALID_VALUE, list, &format!("the operator takes at most {MOST_POOLS} pools"));
    }
    let (mut names, mut ranges) = (HashSet::new(), Vec::new());
    for entry in entries {
        let name = entry.get("name");
        if !name.is_blank() && !name.is_unknown() && !names.insert(name.str()) {
            cx.reject(BY, &INVALID_VALUE, name, "an earlier pool has the same name");
        }
        let Some(range) = pool::read_range(entry, BY, cx) else { continue };
        let field = entry.get("blockSize");
        let size = cx.integer(field, BY).or(field.is_left_out().then_some(pool::usual_block_size(range.family())));
        pool::check_block_size(&range, field, size, true, cx);

        let field = entry.get("encapsulation");
        let default = field.is_left_out().then_some(range.family().pick("IPIP", "None"));
        let encapsulation = cx.choice(field, &ENCAPSULATIONS, BY).or(default).unwrap_or("None");
        let (ipip, tunnel) =
            (encapsulation.starts_with("IPIP").then_some(field), (encapsulation != "None").then_some(field));
        pool::check_uses(entry, &range, ipip, tunnel, cx);
        if is_host_local && encapsulation.starts_with("VXLAN") {
            cx.reject(BY, &CONFLICTING_FIELDS, field, "VXLAN needs Calico's own IPAM, and not HostLocal");
        }
        let range = Range { owner: Some(Component::Calico), ..range };
        if !pool::is_for(entry, "LoadBalancer") {
            ranges.push(range.clone());
        }
        pool::state(entry, range, entry.get("disableNewAllocations").is_on(), cx);
    }
    require::disjoint(&ranges, BY, cx);
}
