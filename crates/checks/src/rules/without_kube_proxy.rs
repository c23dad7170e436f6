//! A cluster that runs no kube-proxy, and a CNI that is not set up to do without it.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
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
