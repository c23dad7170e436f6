# What kube-mgmt replicates for `live: true`, as the ServiceAccount opa/opa.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netvet-replicator
rules:
  - { apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [list, watch] }
  # Only kubeadm-config is read, but kube-mgmt cannot replicate one object.
  - { apiGroups: [""], resources: [configmaps], verbs: [list, watch] }
  - { apiGroups: [""], resources: [nodes], verbs: [list, watch] }
  - { apiGroups: [networking.k8s.io], resources: [servicecidrs], verbs: [list, watch] }
  - { apiGroups: [networking.x-k8s.io], resources: [clustercidrs], verbs: [list, watch] }
  - { apiGroups: [metallb.io], resources: [ipaddresspools], verbs: [list, watch] }
  - {
      apiGroups: [crd.projectcalico.org, projectcalico.org],
      resources: [ippools],
      verbs: [list, watch],
    }
  - {
      apiGroups: [cilium.io],
      resources: [ciliumloadbalancerippools, ciliumpodippools],
      verbs: [list, watch],
    }
  - { apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netvet-replicator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: netvet-replicator }
subjects:
  - { kind: ServiceAccount, namespace: opa, name: opa }
