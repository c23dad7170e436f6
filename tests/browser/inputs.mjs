export const cluster = (pods, services) => `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [${JSON.stringify(pods)}]
    services:
      cidrBlocks: [${JSON.stringify(services)}]
`;

export const kubeadm = (pods, services) => `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: ${pods}
  serviceSubnet: ${services}
`;

export const node = (name, address) => `apiVersion: v1
kind: Node
metadata:
  name: ${JSON.stringify(name)}
status:
  addresses:
    - { type: InternalIP, address: ${address} }
`;

export const documents = (...texts) => texts.join("---\n");

export const HEALTHY = kubeadm("10.244.0.0/16", "10.96.0.0/12");
export const OVERLAPPING = kubeadm("10.100.0.0/16", "10.96.0.0/12");
