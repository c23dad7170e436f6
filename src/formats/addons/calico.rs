//! Calico: `IPPool`, the operator's `Installation` and its Helm values, and the `calico-node` container.

use crate::formats::prelude::*;
use crate::net::grammar::Quirk;
use crate::net::space;

pub const FORMAT: Format = Format { recognises, read };

const BY: Judge = Judge::go(Component::Calico);

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("projectcalico.org", "IPPool")
        || doc.is("crd.projectcalico.org", "IPPool")
        || doc.is("operator.tigera.io", "Installation")
        || doc.is_untyped_with("installation.calicoNetwork")
        || (doc.name == "calico-config" && doc.is_config_map_with("cni_network_config"))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "IPPool" => {
            cx.check_keys(doc.root, &[Section::open("", "spec"), Section::open("spec", "cidr")], Judge::DROPPED);
            let spec = doc.get("spec");
            let range = pool(spec, BY.refusing(Quirk::HostBits), cx);
            // Only the v3 API compares pools. The CRD takes them, and addresses are then handed out twice.
            let owner = (doc.group == "projectcalico.org").then_some(Component::Calico);
            cx.state_range(range.map(|range| Range { exclusive: Some(Exclusive { refuser: owner }), ..range }));
            for key in ["cidr", "blockSize"] {
                let was =
                    cx.old().map(|old| old.get("spec").get(key)).filter(|was| was.is_set() && spec.get(key).is_set());
                if was.is_some_and(|was| spec.get(key).differs_from(was)) {
                    cx.frozen(BY, spec.get(key), &format!("`{key}`"));
                }
            }
        }
        "ConfigMap" => {
            let config = doc.get("data.cni_network_config");
            if config.str().contains("usePodCidr") {
                cx.state_traits(config, &[Trait::NeedsNodeBlocks(Component::Calico)]);
            }
        }
        _ => read_installation(doc.get("spec").or(doc.get("installation")), cx),
    }
}

pub fn read_installation(spec: Field<'_>, cx: &mut Reader<'_>) {
    let sections = [Section::open("", "serviceCIDRs"), Section::open("calicoNetwork", "ipPools")];
    cx.check_keys(spec, &sections, Judge::DROPPED);
    // With another CNI, Calico only enforces policy.
    if !matches!(spec.get("cni.type").str(), "" | "Calico") {
        return;
    }
    let ipam = spec.get("cni.ipam.type");
    cx.state_traits(
        ipam,
        &[if ipam.str() == "HostLocal" { Trait::NeedsNodeBlocks(Component::Calico) } else { Trait::OwnIpam }],
    );
    let list = spec.get("calicoNetwork.ipPools");
    if list.is_left_out() {
        let default = cx.assume(Key::unwritable(Component::Calico, list), Role::CniPool, Cidr::v4(192, 168, 0, 16));
        cx.state(Fact::LastResort(default));
    }
    let entries = cx.list(list, BY);
    let pools: Vec<Range> = entries.into_iter().filter_map(|entry| pool(entry, BY, cx)).collect_vec();
    cx.disjoint(&pools, BY);
    cx.state_ranges(pools.into_iter().map(|range| Range { owner: Some(Component::Calico), ..range }).collect_vec());
}

/// Checks a pool, and returns its range if pods get addresses from it.
fn pool(spec: Field<'_>, by: Judge, cx: &mut Reader<'_>) -> Option<Range> {
    cx.require(spec, "cidr", by);
    let uses = spec.get("allowedUses").items();
    let is_for = |wanted| uses.iter().any(|entry| entry.str() == wanted);
    let is_disabled = spec.get("disabled").is_on() || spec.get("disableNewAllocations").is_on();
    let Some(range) = cx.range_in(spec.get("cidr"), Role::CniPool, by) else {
        cx.state_traits(spec, &[if is_for("LoadBalancer") { Trait::UnknownLoadBalancerPool } else { Trait::OwnIpam }]);
        return None;
    };
    if let Some(link_local) = space::LINK_LOCAL.iter().find(|link_local| link_local.overlaps(range.cidr)) {
        cx.refuse(by, &RANGE_OVERLAP, &range.place, format!("{range} overlaps link-local space {link_local}"));
        return None;
    }
    let (field, family) = (spec.get("blockSize"), range.family());
    let (least, most, size) =
        (family.pick(20, 116), family.pick(32, 128), cx.integer(field, by).filter(|&size| size != 0));
    match size.or((!field.is_templated()).then_some(family.pick(26, 122))) {
        Some(size) if !(least..=most).contains(&size) => {
            _ = cx.reject(by, &INVALID_VALUE, field, &format!("an {family} block size is from {least} to {most}"))
        }
        Some(size) if size < range.cidr.prefix().into() && !is_disabled => {
            let finding =
                cx.refuse(by, &NODE_BLOCK_SIZE, &range.place, format!("{range} is smaller than one /{size} block"));
            finding.related(&field.place(), "the block size");
        }
        _ => {}
    }
    if is_for("LoadBalancer") && !is_disabled {
        cx.state_load_balancer_pool(Some(range.cidr.interval()), range.place.clone(), Component::Calico);
    }
    let is_for_pods = !is_disabled && (uses.is_empty() || is_for("Workload"));
    if is_for_pods {
        cx.state_traits(spec, &[Trait::OwnIpam]);
    }
    is_for_pods.then_some(range)
}

/// With no pool named, `calico-node` picks one that suits the host, so there is no default to state.
pub fn read_container(container: Field<'_>, cx: &mut Reader<'_>) {
    if container.get("name").str() != "calico-node" {
        return;
    }
    let variables = container.get("env").items();
    let variable =
        |name| variables.iter().rfind(|entry| entry.get("name").str() == name).map(|entry| entry.get("value"));
    // Canal leaves addresses to Flannel.
    if variable("USE_POD_CIDR").is_some_and(Field::is_on) {
        return cx.state_traits(container, &[Trait::NeedsNodeBlocks(Component::Calico)]);
    }
    if variable("CALICO_NETWORKING_BACKEND").is_none_or(|backend| backend.str() != "none") {
        cx.state_traits(container, &[Trait::OwnIpam]);
    }
    for (family, name) in [(Family::V4, "CALICO_IPV4POOL_CIDR"), (Family::V6, "CALICO_IPV6POOL_CIDR")] {
        let field = variable(name).filter(|field| field.str() != "none");
        let range = field.and_then(|field| cx.range_in(field, Role::CniPool, BY));
        let range = cx.of_family(range, family, BY);
        cx.state_range(range);
    }
}
