//! The real programs whose verdicts netvet gives.

/// A report lists them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    Talhelper,
    Kops,
    OpenShift,
    Eksctl,
    Eks,
    Aws,
    GoogleCloud,
    Gke,
    Azure,
    Aks,
    Hetzner,
    OpenStack,
    OracleCloud,
    Oke,
    Gardener,
    Rke,
    Nodeadm,
    MicroK8s,
    TerraformModule,
    ClusterApiAws,
    ClusterApiAzure,
    ClusterApiHetzner,
    ClusterApiOpenStack,
    ClusterApiProxmox,
    Flannel,
    Calico,
    Cilium,
    MetalLb,
    Terraform,
    KubeVip,
    KubeOvn,
    Antrea,
    Whereabouts,
    HostLocal,
}

impl Component {
    pub fn name(self) -> &'static str {
        match self {
            Component::ApiServer => "kube-apiserver",
            Component::ControllerManager => "kube-controller-manager",
            Component::Kubelet => "kubelet",
            Component::KubeProxy => "kube-proxy",
            Component::Kubeadm => "kubeadm",
            Component::ClusterApi => "cluster-api",
            Component::Kubespray => "kubespray",
            Component::NodeIpamController => "node-ipam-controller",
            Component::Kind => "kind",
            Component::K3s => "k3s",
            Component::Rke2 => "rke2",
            Component::K0s => "k0s",
            Component::Talos => "talos",
            Component::Talhelper => "talhelper",
            Component::Kops => "kops",
            Component::OpenShift => "openshift-install",
            Component::Eksctl => "eksctl",
            Component::Eks => "eks",
            Component::Aws => "aws",
            Component::GoogleCloud => "google-cloud",
            Component::Gke => "gke",
            Component::Azure => "azure",
            Component::Aks => "aks",
            Component::Hetzner => "hetzner",
            Component::OpenStack => "openstack",
            Component::OracleCloud => "oracle-cloud",
            Component::Oke => "oke",
            Component::Gardener => "gardener",
            Component::Rke => "rke",
            Component::Nodeadm => "nodeadm",
            Component::MicroK8s => "microk8s",
            Component::TerraformModule => "module",
            Component::ClusterApiAws => "cluster-api-provider-aws",
            Component::ClusterApiAzure => "cluster-api-provider-azure",
            Component::ClusterApiHetzner => "cluster-api-provider-hetzner",
            Component::ClusterApiOpenStack => "cluster-api-provider-openstack",
            Component::ClusterApiProxmox => "cluster-api-provider-proxmox",
            Component::Flannel => "flannel",
            Component::Calico => "calico",
            Component::Cilium => "cilium",
            Component::MetalLb => "metallb",
            Component::Terraform => "terraform",
            Component::KubeVip => "kube-vip",
            Component::KubeOvn => "kube-ovn",
            Component::Antrea => "antrea",
            Component::Whereabouts => "whereabouts",
            Component::HostLocal => "host-local",
        }
    }
}

/// In order, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Components(Vec<Component>);

impl Components {
    pub fn insert(&mut self, component: Component) {
        if let Err(position) = self.0.binary_search(&component) {
            self.0.insert(position, component);
        }
    }

    pub fn merge(&mut self, others: Components) {
        for component in others.0 {
            self.insert(component);
        }
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|component| component.name()).collect()
    }
}
