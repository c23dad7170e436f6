//! CNIs and load balancers, as manifests and as Helm values.

mod antrea;
mod any_chart;
pub mod calico;
pub mod cilium;
mod dns;
pub mod flannel;
pub mod helm;
pub mod kube_ovn;
pub mod kube_vip;
pub mod load_balancer;
pub mod metallb;
mod multus;
pub mod submariner;

use super::doc::Format;
use helm::Chart;

pub static FORMATS: &[Format] = &[
    flannel::FORMAT,
    calico::FORMAT,
    cilium::FORMAT,
    metallb::FORMAT,
    kube_vip::FORMAT,
    kube_ovn::FORMAT,
    antrea::FORMAT,
    multus::FORMAT,
    submariner::FORMAT,
    dns::FORMAT,
    helm::FORMAT,
    load_balancer::GATEWAY,
    load_balancer::VALUES,
];

static CHARTS: &[Chart] = &[
    Chart {
        names: &["cilium"],
        read: |release, cx| cilium::read_values(release.values, release.minor_of(1), cilium::CLUSTER_POOL, cx),
    },
    Chart {
        names: &["rke2-cilium"],
        read: |release, cx| cilium::read_values(release.values, release.minor_of(1), "kubernetes", cx),
    },
    Chart { names: &["metallb"], read: metallb::read_values },
    Chart { names: &["metallb-config"], read: |release, cx| metallb::read_pool_values(release.values, cx) },
    Chart {
        names: &["kube-vip", "kube-vip-cloud-provider"],
        read: |release, cx| kube_vip::read_values(release.values, cx),
    },
    Chart { names: &["kube-ovn", "kube-ovn-v2"], read: |release, cx| kube_ovn::read_values(release.values, cx) },
    Chart { names: &["submariner-operator"], read: |release, cx| submariner::read_values(release.values, cx) },
    Chart { names: &["antrea"], read: |release, cx| antrea::read_values(release.values, cx) },
    Chart { names: &["coredns", "rke2-coredns"], read: |release, cx| dns::read_core_dns(release.values, cx) },
    Chart { names: &["node-local-dns", "nodelocaldns"], read: |release, cx| dns::read_node_local(release.values, cx) },
    Chart { names: &["flannel"], read: |release, cx| flannel::read_values(release.values, cx) },
    Chart {
        names: &["tigera-operator", "rke2-calico"],
        read: |release, cx| calico::read_installation(release.values.get("installation"), cx),
    },
];
