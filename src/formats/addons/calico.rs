//! Calico: `IPPool`, the operator's `Installation` and its Helm values, and the `calico-node` container.

use crate::formats::prelude::*;
use crate::net::grammar::Quirk;
use crate::net::space;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::Calico);

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("projectcalico.org", "IPPool")
        || doc.is("crd.projectcalico.org", "IPPool")
        || doc.is("operator.tigera.io", "Installation")
        || doc.is_untyped_with(&["installation.calicoNetwork"])
        || (doc.name == "calico-config" && doc.is_config_map_with("cni_network_config"))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "IPPool" => {
            keys::check(
                doc.root,
                &[Section::open("", &["spec"]), Section::open("spec", &["cidr"])],
                Validator::DROPPED,
                cx,
            );
            let spec = doc.get("spec");
            let range = pool(spec, BY.refusing(Quirk::HostBits), cx);
            // Only the v3 API compares pools. The CRD takes them, and addresses are then handed out twice.
            let owner = (doc.group == "projectcalico.org").then_some(Component::Calico);
            cx.plan.range(range.map(|range| Range { exclusive: Some(Exclusive { refuser: owner }), ..range }));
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
                cx.plan.set(config, &[Setting::NeedsNodeBlocks(Component::Calico)]);
            }
        }
        _ => read_installation(doc.get("spec").or(doc.get("installation")), cx),
    }
}

pub fn read_installation(spec: Field<'_>, cx: &mut Reader<'_>) {
    let sections = [Section::open("", &["serviceCIDRs"]), Section::open("calicoNetwork", &["ipPools"])];
    keys::check(spec, &sections, Validator::DROPPED, cx);
    // With another CNI, Calico only enforces policy.
    if !matches!(spec.get("cni.type").str(), "" | "Calico") {
        return;
    }
    let ipam = spec.get("cni.ipam.type");
    cx.plan.set(
        ipam,
        &[if ipam.str() == "HostLocal" {
            Setting::NeedsNodeBlocks(Component::Calico)
        } else {
            Setting::Ipam(Ipam::Cni)
        }],
    );
    let list = spec.get("calicoNetwork.ipPools");
    if list.is_left_out() {
        let default =
            cx.plan.assume(Key::unwritable(Component::Calico, list), Role::CniPool, Cidr::v4(192, 168, 0, 16));
        cx.plan.state(Fact::LastResort(default));
    }
    let entries = cx.list(list, BY);
    let pools: Vec<Range> = entries.into_iter().filter_map(|entry| pool(entry, BY, cx)).collect();
    require::disjoint(&pools, BY, cx);
    cx.plan.ranges(pools.into_iter().map(|range| Range { owner: Some(Component::Calico), ..range }).collect());
}

/// Checks a pool, and returns its range if pods get addresses from it.
fn pool(spec: Field<'_>, by: Validator, cx: &mut Reader<'_>) -> Option<Range> {
    require::field(spec, "cidr", by, cx);
    let uses = spec.get("allowedUses").items();
    let is_for = |wanted| uses.iter().any(|entry| entry.str() == wanted);
    let is_disabled = spec.get("disabled").is_on() || spec.get("disableNewAllocations").is_on();
    let Some(range) = cx.range_in(spec.get("cidr"), Role::CniPool, by) else {
        cx.plan.set(
            spec,
            &[if is_for("LoadBalancer") {
                Setting::Unknown(Unknown::LoadBalancerPools)
            } else {
                Setting::Ipam(Ipam::Cni)
            }],
        );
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
            cx.reject(by, &INVALID_VALUE, field, &format!("an {family} block size is from {least} to {most}"));
        }
        Some(size) if size < range.cidr.prefix().into() && !is_disabled => {
            let finding =
                cx.refuse(by, &NODE_BLOCK_SIZE, &range.place, format!("{range} is smaller than one /{size} block"));
            finding.related(&field.place(), "the block size");
        }
        _ => {}
    }
    if is_for("LoadBalancer") && !is_disabled {
        cx.plan.load_balancer_pool(Some(range.cidr.interval()), range.place.clone(), Component::Calico, BY);
    }
    let is_for_pods = !is_disabled && (uses.is_empty() || is_for("Workload"));
    if is_for_pods {
        cx.plan.set(spec, &[Setting::Ipam(Ipam::Cni)]);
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
        return cx.plan.set(container, &[Setting::NeedsNodeBlocks(Component::Calico)]);
    }
    if variable("CALICO_NETWORKING_BACKEND").is_none_or(|backend| backend.str() != "none") {
        cx.plan.set(container, &[Setting::Ipam(Ipam::Cni)]);
    }
    for (family, name) in [(Family::V4, "CALICO_IPV4POOL_CIDR"), (Family::V6, "CALICO_IPV6POOL_CIDR")] {
        let field = variable(name).filter(|field| field.str() != "none");
        let range = field.and_then(|field| cx.range_in(field, Role::CniPool, BY));
        let range = require::family(range, family, BY, cx);
        cx.plan.range(range);
    }
}
