// Small inputs that several suites share.

export const kubeadm = (pods, services = "10.96.0.0/12") => `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: ${pods}
  serviceSubnet: ${services}
`;

export const HEALTHY = kubeadm("10.244.0.0/16");
/** One error, with an unsafe fix. */
export const OVERLAPPING = kubeadm("10.100.0.0/16");
/** One warning, whose safe fix gives HEALTHY. */
export const HOST_BITS = kubeadm("10.244.0.1/16");

export const node = (name, podCIDR) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name },
  spec: { podCIDR, podCIDRs: [podCIDR] },
});

/** It fits HEALTHY's service range. */
export const SERVICE = `apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  clusterIP: 10.96.0.80
  ports: [{ port: 80 }]
`;
