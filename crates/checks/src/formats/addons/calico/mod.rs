//! Calico: `IPPool`, the operator's `Installation` and its Helm values, and the `calico-node` container.

mod installation;
mod pool;
mod validator;

pub use installation::read as read_installation;

use crate::formats::prelude::*;
use validator::BY;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(doc: &Doc<'_>) -> bool {
    let is_calico = |kind| doc.is("projectcalico.org", kind) || doc.is("crd.projectcalico.org", kind);
    is_calico("IPPool")
        || is_calico("BGPConfiguration")
        || doc.is("operator.tigera.io", "Installation")
        || doc.is_untyped_with(&["installation.calicoNetwork"])
        || (doc.name == "calico-config" && doc.is_config_map_with("cni_network_config"))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "IPPool" => pool::read_object(doc, cx),
        "BGPConfiguration" => {
            for key in ["serviceClusterIPs", "serviceExternalIPs", "serviceLoadBalancerIPs"] {
                // A bare address stands for a range of one here.
                let ranges = doc.get("spec").get(key).items().into_iter().map(|entry| entry.get("cidr"));
                for field in ranges.filter(|field| netvet_base::net::grammar::lenient(field.str()).is_none()) {
                    cx.range_in(field, Role::Nodes, BY);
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
    for family in Family::BOTH {
        let field = variable(family.pick("CALICO_IPV4POOL_CIDR", "CALICO_IPV6POOL_CIDR"));
        let range = field.filter(|field| field.str() != "none").and_then(|field| cx.range_in(field, Role::CniPool, BY));
        let Some(range) = require::family(range, family, BY, cx) else { continue };
        match variable(family.pick("CALICO_IPV4POOL_BLOCK_SIZE", "CALICO_IPV6POOL_BLOCK_SIZE")) {
            Some(size) => pool::check_block_size(&range, size, size.str().parse().ok(), true, cx),
            None => pool::check_block_size(&range, container, Some(pool::usual_block_size(family)), true, cx),
        }
        cx.plan.range(Some(range));
    }
}
