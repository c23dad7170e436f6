apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: east
networking:
  podSubnet: 10.60.0.0/15
  serviceSubnet: 10.96.0.0/16
