import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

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

export const flannel = (network) => `apiVersion: v1
kind: ConfigMap
metadata: { name: kube-flannel-cfg }
data:
  net-conf.json: '{"Network": "${network}"}'
`;

/** A Service whose address has a safe fix. */
export const untidyService = (name) => `apiVersion: v1
kind: Service
metadata: { name: ${name} }
spec: { ports: [{ port: 80 }], type: LoadBalancer, loadBalancerSourceRanges: ["2001:DB8::/32"] }
`;

export const documents = (...texts) => texts.join("---\n");

export const HEALTHY = kubeadm("10.244.0.0/16", "10.96.0.0/12");
export const OVERLAPPING = kubeadm("10.100.0.0/16", "10.96.0.0/12");
