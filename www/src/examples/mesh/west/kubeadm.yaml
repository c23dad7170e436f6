apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: west
networking:
  podSubnet: 10.61.0.0/16
  serviceSubnet: 10.96.0.0/16
