//! The charts whose values bear on addresses.

use super::release::Release;
use super::{antrea, any_chart, calico, cilium, dns, flannel, kube_ovn, kube_vip, metallb, submariner};
use crate::formats::clouds::read_vpc_cni_values;
use crate::formats::prelude::*;

pub struct Chart {
    names: &'static [&'static str],
    read: fn(&Release<'_>, &mut Reader<'_>),
}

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
    Chart { names: &["aws-vpc-cni"], read: |release, cx| read_vpc_cni_values(release.values, cx) },
    Chart { names: &["antrea"], read: |release, cx| antrea::read_values(release.values, cx) },
    Chart { names: &["coredns", "rke2-coredns"], read: |release, cx| dns::read_core_dns(release.values, cx) },
    Chart { names: &["node-local-dns", "nodelocaldns"], read: |release, cx| dns::read_node_local(release.values, cx) },
    Chart { names: &["flannel"], read: |release, cx| flannel::read_values(release.values, cx) },
    Chart {
        names: &["tigera-operator", "rke2-calico"],
        read: |release, cx| calico::read_installation(release.values.get("installation"), cx),
    },
];

static OTHER: Chart = Chart { names: &[], read: |_, _| {} };

impl Chart {
    /// A chart that is not known by name counts if its values, parsed or as text, hold what any chart's can.
    pub fn find(name: &str, values: Field<'_>, values_text: &str) -> Option<&'static Chart> {
        let has_addresses = || any_chart::has_addresses(name, values) || any_chart::mentions_addresses(values_text);
        CHARTS.iter().find(|chart| chart.names.contains(&name)).or_else(|| has_addresses().then_some(&OTHER))
    }

    pub fn read_release(&self, release: &Release<'_>, cx: &mut Reader<'_>) {
        (self.read)(release, cx);
        any_chart::read(release, cx);
    }
}
