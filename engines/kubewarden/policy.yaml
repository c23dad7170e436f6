# An example. Replace the module's address and the networks with your own.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: netvet
spec:
  module: registry://registry.example.com/policies/netvet:v0.1.0
  mutating: false
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
      - { key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system] }
  settings:
    version: 1
    reserved:
      - { cidr: 10.20.0.0/16, name: office }
    context:
      input: |
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          podSubnet: 10.244.0.0/16
          serviceSubnet: 10.96.0.0/12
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
