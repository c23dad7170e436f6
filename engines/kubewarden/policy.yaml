# An example. Replace the module's address and the networks with your own: the first policy shares them with the rest.
#
# There is one policy for each API group, since the audit scanner gives up on a policy that names a kind which the
# cluster does not serve. It also needs versions by name, and passes over a rule with "*". Where a group has several
# versions, such a rule stands second, so that admission misses none of them.
apiVersion: v1
kind: List
items:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: &shared
        module: registry://registry.example.com/policies/netvet:v0.1.0
        mutating: false
        failurePolicy: Fail
        namespaceSelector:
          matchExpressions:
            - { key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system] }
        settings:
          version: 1
          # With rbac.yaml applied, turn this on, and the context is seldom needed.
          live: false
          reserved:
            - { cidr: 10.20.0.0/16, name: office }
          context:
            input: |
              apiVersion: kubeadm.k8s.io/v1beta4
              kind: ClusterConfiguration
              networking:
                podSubnet: 10.244.0.0/16
                serviceSubnet: 10.96.0.0/12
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
      rules:
        - apiGroups: [""]
          apiVersions: [v1]
          resources: [services]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-networking, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [networking.k8s.io]
          apiVersions: [v1]
          resources: [servicecidrs, networkpolicies]
          operations: [CREATE, UPDATE]
        - apiGroups: [networking.k8s.io]
          apiVersions: ["*"]
          resources: [servicecidrs, networkpolicies]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-cluster-cidrs, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [networking.x-k8s.io]
          apiVersions: [v1]
          resources: [clustercidrs]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-clusters, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [cluster.x-k8s.io]
          apiVersions: [v1beta2]
          resources: [clusters]
          operations: [CREATE, UPDATE]
        - apiGroups: [cluster.x-k8s.io]
          apiVersions: ["*"]
          resources: [clusters]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-control-planes, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [controlplane.cluster.x-k8s.io]
          apiVersions: [v1beta2]
          resources: [kubeadmcontrolplanes]
          operations: [CREATE, UPDATE]
        - apiGroups: [controlplane.cluster.x-k8s.io]
          apiVersions: ["*"]
          resources: [kubeadmcontrolplanes]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-metallb, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [metallb.io]
          apiVersions: [v1beta1]
          resources: [ipaddresspools]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-calico, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [crd.projectcalico.org]
          apiVersions: [v1]
          resources: [ippools]
          operations: [CREATE, UPDATE]
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata: { name: netvet-cilium, labels: { app.kubernetes.io/name: netvet } }
    spec:
      <<: *shared
      rules:
        - apiGroups: [cilium.io]
          apiVersions: [v2alpha1]
          resources: [ciliumloadbalancerippools, ciliumpodippools]
          operations: [CREATE, UPDATE]
        - apiGroups: [cilium.io]
          apiVersions: ["*"]
          resources: [ciliumloadbalancerippools, ciliumpodippools]
          operations: [CREATE, UPDATE]
