# Three pools and twenty nodes. Try `netvet describe` and `netvet allocate` on this file.
#
# The GPU pool holds four blocks, so the fifth GPU node falls back to the general pool.
# The control-plane nodes already hold their ranges, and keep them.
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: general
spec:
  ipv4: 10.20.0.0/16
  perNodeHostBits: 8
---
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: gpu
spec:
  ipv4: 10.21.0.0/24
  perNodeHostBits: 6
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: accelerator, operator: Exists }
---
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: edge
spec:
  ipv4: 10.22.0.0/20
  perNodeHostBits: 7
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: site, operator: In, values: [oslo, lyon] }
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: { name: control-1 }
    spec: { podCIDR: 10.20.0.0/24, podCIDRs: [10.20.0.0/24] }
  - apiVersion: v1
    kind: Node
    metadata: { name: control-2 }
    spec: { podCIDR: 10.20.1.0/24, podCIDRs: [10.20.1.0/24] }
  - apiVersion: v1
    kind: Node
    metadata: { name: control-3 }
    spec: { podCIDR: 10.20.2.0/24, podCIDRs: [10.20.2.0/24] }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-1 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-2 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-3 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-4 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-5 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-6 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-7 }
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-8 }
  - apiVersion: v1
    kind: Node
    metadata: { name: gpu-1, labels: { accelerator: a100 } }
  - apiVersion: v1
    kind: Node
    metadata: { name: gpu-2, labels: { accelerator: a100 } }
  - apiVersion: v1
    kind: Node
    metadata: { name: gpu-3, labels: { accelerator: a100 } }
  - apiVersion: v1
    kind: Node
    metadata: { name: gpu-4, labels: { accelerator: a100 } }
  - apiVersion: v1
    kind: Node
    metadata: { name: gpu-5, labels: { accelerator: a100 } }
  - apiVersion: v1
    kind: Node
    metadata: { name: oslo-1, labels: { site: oslo } }
  - apiVersion: v1
    kind: Node
    metadata: { name: oslo-2, labels: { site: oslo } }
  - apiVersion: v1
    kind: Node
    metadata: { name: lyon-1, labels: { site: lyon } }
  - apiVersion: v1
    kind: Node
    metadata: { name: lyon-2, labels: { site: lyon } }
