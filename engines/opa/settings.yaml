# An example. Replace the networks with your own.
netvet:
  settings:
    version: 1
    # With kube-mgmt running, turn this on, and the context is seldom needed.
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
