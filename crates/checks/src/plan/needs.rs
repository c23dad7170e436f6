//! Settings that work only if another part of the cluster is set up to suit them.

use netvet_base::finding::Component;
use netvet_base::net::Interval;
use netvet_base::source::Place;

/// An HTTP proxy that a machine, its container runtime or a pod is told to use.
pub struct Proxy {
    /// The name of the list of exceptions, as it is written or would be.
    pub list_name: String,
    /// The list, or the proxy's own setting where there is none.
    pub place: Place,
    /// The addresses that are reached directly.
    pub exempt: Vec<Interval>,
    pub user: ProxyUser,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProxyUser {
    /// The installer, and whatever it starts.
    Machine,
    /// The container runtime alone, and with it the CNI's plugin.
    Runtime,
    /// A pod that calls the API server at its cluster IP.
    Pod,
}

/// What a component lacks if the cluster runs no kube-proxy.
pub struct Need {
    pub component: Component,
    pub what: StandIn,
    /// The setting that would supply it.
    pub key: &'static str,
    pub place: Place,
}

/// What must stand in for kube-proxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// Something else that serves cluster IPs.
    ServiceProxy,
    /// A way for that to reach the API server before any cluster IP is served.
    ApiAddress,
}
