# A node takes a block from the pool that selects it best.
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: rack-b
spec:
  ipv4: 10.30.0.0/23
  perNodeHostBits: 8
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: In, values: [b] }
---
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: rack-a
spec:
  ipv4: 10.10.0.0/20
  perNodeHostBits: 8
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: In, values: [a] }
---
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: rack-a-gpu
spec:
  ipv4: 10.20.0.0/24
  perNodeHostBits: 6
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: In, values: [a] }
          - { key: gpu, operator: In, values: [h100] }
