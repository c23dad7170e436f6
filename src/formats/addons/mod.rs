//! CNIs and load balancers, as manifests and as Helm values.

pub mod calico;
pub mod cilium;
pub mod flannel;
pub mod helm;
pub mod kube_vip;
pub mod metallb;

use super::doc::Format;
use helm::Chart;

pub static FORMATS: &[Format] =
    &[flannel::FORMAT, calico::FORMAT, cilium::FORMAT, metallb::FORMAT, kube_vip::FORMAT, helm::FORMAT];

static CHARTS: &[Chart] = &[
    Chart { names: &["cilium"], read: |release, cx| cilium::read_values(release.values, cilium::CLUSTER_POOL, cx) },
    Chart { names: &["rke2-cilium"], read: |release, cx| cilium::read_values(release.values, "kubernetes", cx) },
    Chart { names: &["flannel"], read: |release, cx| flannel::read_values(release.values, cx) },
    Chart {
        names: &["tigera-operator", "rke2-calico"],
        read: |release, cx| calico::read_installation(release.values.get("installation"), cx),
    },
];
