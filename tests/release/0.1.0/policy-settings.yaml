version: 1
kubernetesVersion: "1.34"
reserved:
  - 192.168.0.0/16
  - { cidr: 10.20.0.0/16, name: office }
rules:
  range-overlap: warning
  special-range: "off"
context:
  name: kubeadm.yaml
  input: |
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: ClusterConfiguration
    networking:
      podSubnet: 10.244.0.0/16
      serviceSubnet: 10.96.0.0/12
