use crate::rules::prelude::*;
use netvet_base::net::{Interval, IntervalSet};

pub static NO_PROXY: Rule = Rule {
    id: "no-proxy",
    severity: Severity::Warning,
    summary: "`NO_PROXY` leaves out the service range, the pod range or the API server's address.",
    explanation: "The control plane inherits the proxy of the shell that installs it, and a CNI's plugin that of the \
        container runtime; a controller may be given one. Their calls within the cluster then go to a proxy that cannot reach it. Go takes \
        addresses and ranges in the list, and no pattern such as `10.96.*`.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  extraEnvs:
    - { name: HTTPS_PROXY, value: 'http://proxy.example.com:3128' }
    - { name: NO_PROXY, value: 'localhost' }
",
        repair: ("localhost", "localhost,10.96.0.0/12"),
    },
};

/// Something that must be reached directly.
struct Target<'p> {
    name: String,
    /// The entry that would exempt it.
    entry: String,
    place: &'p Place,
    label: &'static str,
    is_pods: bool,
}

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for proxy in &plan.proxies {
        let missing = proxied(plan, proxy);
        if missing.is_empty() {
            continue;
        }
        let names = joined(missing.iter().map(|target| &target.name), ", ");
        let message = format!("`{}` leaves out {names}, so that traffic goes to the proxy", proxy.list_name);
        let finding = findings.add(&NO_PROXY, &proxy.place, message);
        finding.help(&format!("Add {}.", joined(missing.iter().map(|target| &target.entry), ",")));
        for target in &missing {
            finding.related(target.place, target.label);
        }
        // A runtime dials a pod only to pull from a registry that runs in the cluster.
        if proxy.user == ProxyUser::Runtime && missing.iter().all(|target| target.is_pods) {
            finding.severity(Severity::Note);
        }
    }
}

fn proxied<'p>(plan: &'p Plan<'_>, proxy: &Proxy) -> Vec<Target<'p>> {
    let exempt = IntervalSet::new(&proxy.exempt);
    let mut missing = Vec::new();
    if proxy.user != ProxyUser::Machine || !plan.profile.exempts_ranges_from_proxy.is(true) {
        for range in plan.service_ranges().iter().chain(plan.pod_ranges()) {
            let is_pods = range.role == Role::Pods;
            // A pod calls the API server at one address, in the first range.
            if proxy.user == ProxyUser::Pod
                && plan.service_ranges().first().is_none_or(|first| first.cidr != range.cidr)
            {
                continue;
            }
            // Of all Services, a CNI's plugin or a controller needs only the API server's.
            let needed = match range.cidr.nth(1) {
                Some(api) if !is_pods && proxy.user != ProxyUser::Machine => Interval::single(api),
                _ => range.cidr.interval(),
            };
            if !exempt.covers(needed) {
                let (name, entry, label) = (range.to_string(), range.cidr.to_string(), range.role.name());
                missing.push(Target { name, entry, place: &range.place, label, is_pods });
            }
        }
    }
    let is_api = |address: &&&Address| address.role == AddressRole::Api || address.role.is_vip();
    let mut api = plan.addresses.iter().filter(is_api).map(|address| &address.at);
    // Go never sends loopback traffic to a proxy.
    let is_proxied = |at: &&Located| !at.value.is_loopback() && !exempt.covers(Interval::single(at.value));
    // A list that is one machine's need name only that machine's own API server.
    if proxy.user == ProxyUser::Machine
        && api.clone().all(|at| is_proxied(&at))
        && let Some(at) = api.next()
    {
        let (name, entry) = (format!("the API server's address {}", at.value), at.value.to_string());
        missing.push(Target { name, entry, place: &at.place, label: "the API server", is_pods: false });
    }
    missing
}
