apiVersion: v1
kind: Node
metadata:
  name: worker-a
  labels:
    topology.kubernetes.io/zone: west-1a
spec:
  providerID: example://west-1a/i-01
  podCIDRs: [10.244.0.0/24]
status:
  addresses:
    - { type: InternalIP, address: 10.0.1.11 }
---
# The cloud controller never got to this node.
apiVersion: v1
kind: Node
metadata:
  name: worker-b
spec:
  podCIDRs: [10.244.1.0/24]
  taints:
    - key: node.cloudprovider.kubernetes.io/uninitialized
      value: "true"
      effect: NoSchedule
status:
  addresses:
    - { type: InternalIP, address: 10.0.2.11 }
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: database
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values: [west-1b]
