apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: lab
kubernetesVersion: v1.34.0
networking:
  podSubnet: 172.20.0.0/16
  serviceSubnet: 10.96.0.0/12
