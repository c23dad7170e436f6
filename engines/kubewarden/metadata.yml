rules:
  - apiGroups: [""]
    apiVersions: ["*"]
    resources: [services]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io, networking.x-k8s.io]
    apiVersions: ["*"]
    resources: [servicecidrs, clustercidrs, networkpolicies]
    operations: [CREATE, UPDATE]
  - apiGroups: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [clusters, kubeadmcontrolplanes]
    operations: [CREATE, UPDATE]
  - apiGroups: [metallb.io, crd.projectcalico.org, cilium.io]
    apiVersions: ["*"]
    resources: [ipaddresspools, ippools, ciliumloadbalancerippools, ciliumpodippools]
    operations: [CREATE, UPDATE]
mutating: false
executionMode: kubewarden-wapc
backgroundAudit: true
hostCapabilities: []
annotations:
  io.kubewarden.policy.title: netvet
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Refuses address ranges that overlap or cannot work
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Networking
  io.kubewarden.policy.severity: high
