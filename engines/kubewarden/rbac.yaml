# The accounts are those of Kubewarden's Helm charts, in the namespace `kubewarden`.
# What the policy server reads for `live: true`:
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netvet-live
rules:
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
  name: netvet-live
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: netvet-live }
subjects:
  - { kind: ServiceAccount, namespace: kubewarden, name: policy-server }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: netvet-live
  namespace: kube-system
rules:
  - {
      apiGroups: [""],
      resources: [configmaps],
      resourceNames: [kubeadm-config],
      verbs: [list, watch],
    }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: netvet-live
  namespace: kube-system
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: netvet-live }
subjects:
  - { kind: ServiceAccount, namespace: kubewarden, name: policy-server }
---
# What the audit scanner lists. Its own role, `view`, has few of these.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netvet-audit
rules:
  - { apiGroups: [""], resources: [services], verbs: [list] }
  - { apiGroups: [networking.k8s.io], resources: [servicecidrs, networkpolicies], verbs: [list] }
  - { apiGroups: [networking.x-k8s.io], resources: [clustercidrs], verbs: [list] }
  - { apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [list] }
  - { apiGroups: [controlplane.cluster.x-k8s.io], resources: [kubeadmcontrolplanes], verbs: [list] }
  - { apiGroups: [metallb.io], resources: [ipaddresspools], verbs: [list] }
  - { apiGroups: [crd.projectcalico.org], resources: [ippools], verbs: [list] }
  - {
      apiGroups: [cilium.io],
      resources: [ciliumloadbalancerippools, ciliumpodippools],
      verbs: [list],
    }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netvet-audit
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: netvet-audit }
subjects:
  - { kind: ServiceAccount, namespace: kubewarden, name: audit-scanner }
