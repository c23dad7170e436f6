# --node-ip takes one address, or one of each family.
apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery:
  bootstrapToken:
    apiServerEndpoint: 192.168.10.10:6443
nodeRegistration:
  name: worker-3
  kubeletExtraArgs:
    - name: node-ip
      value: 192.168.10.23,192.168.20.23
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
---
# Cloned from worker-1.
apiVersion: v1
kind: Node
metadata:
  name: worker-2
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
