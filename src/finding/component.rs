//! The real programs whose verdicts netvet gives.

use crate::compact::CollectVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    ApiServer,
    ControllerManager,
    Kubelet,
    KubeProxy,
    Kubeadm,
    ClusterApi,
    Kubespray,
    NodeIpamController,
    Kind,
    K3s,
    Rke2,
    K0s,
    Talos,
    Kops,
    OpenShift,
    Eksctl,
    Eks,
    Flannel,
    Calico,
    Cilium,
    MetalLb,
}

/// In the order of the variants.
const NAMES: &str = "kube-apiserver kube-controller-manager kubelet kube-proxy kubeadm cluster-api kubespray \
    node-ipam-controller kind k3s rke2 k0s talos kops openshift-install eksctl eks flannel calico cilium metallb";

impl Component {
    pub fn name(self) -> &'static str {
        NAMES.split(' ').nth(self as usize).unwrap_or("")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Components(u32);

impl Components {
    pub fn insert(&mut self, component: Component) {
        self.0 |= 1 << component as u32;
    }

    pub fn merge(&mut self, others: Components) {
        self.0 |= others.0;
    }

    pub fn names(self) -> Vec<&'static str> {
        NAMES.split(' ').enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name).collect_vec()
    }
}
