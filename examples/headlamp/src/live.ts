// Reads the live cluster's objects that bear on addresses, and has netvet check them.
import { ApiProxy } from "@kinvolk/headlamp-plugin/lib";
// Headlamp serves a plugin as one script, so the module must be inside it.
import { type DescribeResult, describe, init, type SourceFile } from "netvet/documents/inline";

const LISTS = {
  Nodes: "/api/v1/nodes",
  Services: "/api/v1/services",
  ServiceCIDRs: "/apis/networking.k8s.io/v1/servicecidrs",
  "kube-system ConfigMaps": "/api/v1/namespaces/kube-system/configmaps",
  "control-plane Pods": "/api/v1/namespaces/kube-system/pods?labelSelector=tier%3Dcontrol-plane",
  "Calico pools": "/apis/crd.projectcalico.org/v1/ippools",
  "Cilium pools": "/apis/cilium.io/v2/ciliumloadbalancerippools",
  "MetalLB pools": "/apis/metallb.io/v1beta1/ipaddresspools",
};

/** `unread` names each list that could not be had, and why: no verdict covers those. */
export type Checked = DescribeResult & { unread: string[] };

export async function checkCluster(cluster: string): Promise<Checked> {
  // A list that the user may not read is no reason to log them out.
  const get = (path: string) =>
    ApiProxy.clusterRequest(path, { cluster, autoLogoutOnAuthError: false });
  const unread: string[] = [];

  async function read([name, path]: [string, string]): Promise<SourceFile[]> {
    try {
      // The whole list, since its items do not state their kind.
      return [{ name, input: await get(path) }];
    } catch (error) {
      const { status, message } = error as Error & { status?: number };
      const isNotInstalled = status === 404;
      if (!isNotInstalled) unread.push(`${name}: ${message}`);
      return [];
    }
  }

  const [lists, { gitVersion }] = await Promise.all([
    Promise.all(Object.entries(LISTS).map(read)),
    get("/version"),
    init(),
  ]);
  const options = { grouping: "one", kubernetesVersion: gitVersion } as const;
  return { ...describe({ files: lists.flat(), options }), unread: unread.sort() };
}
