# Deploy these rules as policy.yaml does, one policy for each API group.
rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [services]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [servicecidrs, networkpolicies]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io]
    apiVersions: ["*"]
    resources: [servicecidrs, networkpolicies]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.x-k8s.io]
    apiVersions: [v1]
    resources: [clustercidrs]
    operations: [CREATE, UPDATE]
  - apiGroups: [cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [clusters]
    operations: [CREATE, UPDATE]
  - apiGroups: [cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [clusters]
    operations: [CREATE, UPDATE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE]
  - apiGroups: [metallb.io]
    apiVersions: [v1beta1]
    resources: [ipaddresspools]
    operations: [CREATE, UPDATE]
  - apiGroups: [crd.projectcalico.org]
    apiVersions: [v1]
    resources: [ippools]
    operations: [CREATE, UPDATE]
  - apiGroups: [cilium.io]
    apiVersions: [v2alpha1]
    resources: [ciliumloadbalancerippools, ciliumpodippools]
    operations: [CREATE, UPDATE]
  - apiGroups: [cilium.io]
    apiVersions: ["*"]
    resources: [ciliumloadbalancerippools, ciliumpodippools]
    operations: [CREATE, UPDATE]
mutating: false
executionMode: kubewarden-wapc
backgroundAudit: true
# Used only with `live: true`.
hostCapabilities: [kubernetes/list_resources_all, kubernetes/list_resources_by_namespace]
contextAwareResources:
  - { apiVersion: v1, kind: ConfigMap }
  - { apiVersion: v1, kind: Node }
  - { apiVersion: networking.k8s.io/v1, kind: ServiceCIDR }
  - { apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR }
  - { apiVersion: networking.x-k8s.io/v1, kind: ClusterCIDR }
  - { apiVersion: metallb.io/v1beta1, kind: IPAddressPool }
  - { apiVersion: crd.projectcalico.org/v1, kind: IPPool }
  - { apiVersion: projectcalico.org/v3, kind: IPPool }
  - { apiVersion: cilium.io/v2, kind: CiliumLoadBalancerIPPool }
  - { apiVersion: cilium.io/v2alpha1, kind: CiliumLoadBalancerIPPool }
  - { apiVersion: cilium.io/v2, kind: CiliumPodIPPool }
  - { apiVersion: cilium.io/v2alpha1, kind: CiliumPodIPPool }
  - { apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster }
  - { apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster }
annotations:
  io.kubewarden.policy.title: netvet
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Refuses address ranges that overlap or cannot work
  # Replace this with the repository that you push to.
  io.kubewarden.policy.ociUrl: registry.example.com/policies/netvet
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Networking
  io.kubewarden.policy.severity: high
  io.artifacthub.displayName: netvet
  io.artifacthub.keywords: network, cidr, overlap, metallb, calico, cilium, cluster-api
  io.artifacthub.resources: Service, ServiceCIDR, NetworkPolicy, ClusterCIDR, Cluster, KubeadmControlPlane, IPAddressPool, IPPool, CiliumLoadBalancerIPPool, CiliumPodIPPool
