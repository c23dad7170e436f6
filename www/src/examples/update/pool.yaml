apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: rack-b
spec:
  ipv4: 10.30.0.0/20
  perNodeHostBits: 8
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - key: rack
            operator: In
            values: [b]
