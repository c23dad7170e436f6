# Every component accepts this file.
# Edit it, or paste your own over it.
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: production
kubernetesVersion: v1.34.0
controlPlaneEndpoint: 192.168.10.10:6443
networking:
  podSubnet: 10.100.0.0/16
  serviceSubnet: 10.96.0.0/12
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: ingress
  namespace: metallb-system
spec:
  addresses:
    - 192.168.10.16/28
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - type: InternalIP
      address: 192.168.10.21
