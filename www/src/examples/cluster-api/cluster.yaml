# Cluster API checks that each block parses, and no more.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: edge
  namespace: fleet
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
        - 10.244.0.0/16
        - fd12:3456:789a::/56
    services:
      cidrBlocks:
        - 10.96.0.0/20
        - fd12:3456:789a:10::/112
  controlPlaneEndpoint:
    host: 10.244.0.10
    port: 6443
