//! What could be among the objects that netvet cannot see, going by all that it can see of them.

use netvet_base::source::{Unknown, Value, words};
use netvet_deploy::{Missing, Repository};

/// What marks the ConfigMaps in which MetalLB and kube-vip keep pools.
pub const POOL_MAPS: [&str; 2] = ["address-pools", "kubevip"];
const LOAD_BALANCER_POOLS: [&str; 5] = ["AddressPool", "LoadBalancerIPPool", "ServiceGroup", "metallb", "kube-vip"];
const NODE_POOLS: [&str; 5] = ["ClusterCIDR", "IPPool", "clusterPool", "ipPools", "kind: Installation"];
/// They deploy further objects, of any kind.
const LEADING_KINDS: [&str; 3] = ["kind: Application", "kustomize.toolkit.fluxcd.io/v", "kind: ResourceSet"];

/// A name with one of these words may stand for pools, whatever else it says.
const NETWORK_WORDS: [&str; 14] = [
    "address",
    "addresses",
    "balancer",
    "calico",
    "cilium",
    "cni",
    "ipam",
    "lb",
    "loadbalancer",
    "metallb",
    "network",
    "pool",
    "pools",
    "vip",
];
/// Otherwise, one with any of these stands for none.
const OTHER_WORDS: [&str; 16] = [
    "alerts",
    "crd",
    "crds",
    "csi",
    "dashboard",
    "dashboards",
    "exporter",
    "grafana",
    "mixin",
    "monitoring",
    "plugin",
    "prometheus",
    "rbac",
    "rules",
    "snapshotter",
    "storage",
];

/// Of objects whose text is in sight, though not what becomes of it.
pub fn in_text(text: &str, why: &Unknown) -> Missing {
    let mentions = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    if mentions(&LEADING_KINDS) {
        return Missing::anything(why.clone());
    }
    Missing {
        load_balancer_pools: (mentions(&LOAD_BALANCER_POOLS) || mentions(&POOL_MAPS)).then(|| why.clone()),
        node_pools: mentions(&NODE_POOLS).then(|| why.clone()),
    }
}

/// The same for a template, which may leave its kinds to others.
pub fn in_template(text: &str, why: &Unknown) -> Missing {
    if text.contains("kind:") && !text.contains("kind: {{") {
        in_text(text, why)
    } else {
        Missing::anything(why.clone())
    }
}

pub fn in_folder(repository: &Repository<'_>, folder: &str, why: &Unknown) -> Missing {
    let mut missing = Missing::default();
    for file in repository.under(folder) {
        let text = &repository.file(file).text;
        // A kustomization may gather objects from anywhere.
        let leads_away = repository.name(file).contains("ustomization") && text.contains("../");
        missing.add(if leads_away { Missing::anything(why.clone()) } else { of_kinds(text, why) });
    }
    missing
}

/// A Service's annotations name its provider, and make no pool.
fn of_kinds(text: &str, why: &Unknown) -> Missing {
    let is_annotation =
        |line: &&str| ["metallb.io/", "metallb.universe.tf/", "kube-vip.io/"].iter().any(|key| line.contains(key));
    in_text(&text.lines().filter(|line| !is_annotation(line)).collect::<Vec<_>>().join("\n"), why)
}

/// Of a release of a chart that is out of sight. Only its name or its values could give it pools.
pub fn in_release(chart: &str, values: &Value<'_>, why: &Unknown) -> Missing {
    if has_any(chart, &NETWORK_WORDS) || chart.contains("tigera") {
        return Missing::anything(why.clone());
    }
    let mut missing = Missing::default();
    values.with_scalars(&mut |scalar| {
        if scalar.str().contains("Pool") {
            missing.add(in_text(scalar.str(), why));
        }
        None
    });
    missing
}

/// Of what only a path or a URL names.
pub fn named(reference: &str, why: &Unknown) -> Missing {
    let is_other = has_any(reference, &OTHER_WORDS) && !has_any(reference, &NETWORK_WORDS);
    if is_other { Missing::default() } else { Missing::anything(why.clone()) }
}

fn has_any(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()))
}
