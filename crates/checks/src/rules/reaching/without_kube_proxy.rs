use crate::rules::prelude::*;

pub static WITHOUT_KUBE_PROXY: Rule = Rule {
    id: "without-kube-proxy",
    severity: Severity::Warning,
    summary: "The cluster runs no kube-proxy, and the CNI is not set up to do without it.",
    explanation: "Something must serve cluster IPs. Cilium can, but only once it has reached the API server, which it \
        does at a cluster IP unless it is given another address.",
    example: Example::Files {
        bad: &[
            (
                "kubeadm.yaml",
                "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
proxy:
  disabled: true
",
            ),
            (
                "cilium-values.yaml",
                "\
kubeProxyReplacement: true
ipam:
  mode: kubernetes
",
            ),
        ],
        repair: ("ipam:", "k8sServiceHost: 192.168.10.10\nk8sServicePort: 6443\nipam:"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(turned_off) = plan.profile.runs_kube_proxy.place_of(false) else { return };
    // One layer of a chart's values may supply what another leaves out.
    let lacking = |what| plan.needs.iter().find(|need| need.what == what && !plan.profile.supplied.contains(&what));
    let Some(need) = lacking(StandIn::ServiceProxy).or(lacking(StandIn::ApiAddress)) else { return };
    let (name, key) = (need.component.name(), need.key);
    let message = match need.what {
        StandIn::ServiceProxy => {
            format!("the cluster runs no kube-proxy, and without `{key}` {name} does not replace it")
        }
        StandIn::ApiAddress => format!("with no kube-proxy, {name} needs `{key}` to reach the API server"),
    };
    findings.add(&WITHOUT_KUBE_PROXY, &need.place, message).related(turned_off, "kube-proxy is turned off here");
}
