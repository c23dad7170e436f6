//! What a deployment may hold besides the items that are in sight.

use netvet_base::source::Unknown;

/// For each kind of object whose absence a rule concludes from: why there may be more of them.
#[derive(Clone, Default)]
pub struct Missing {
    pub load_balancer_pools: Option<Unknown>,
    /// The pools that nodes' blocks come from.
    pub node_pools: Option<Unknown>,
}

impl Missing {
    pub fn anything(why: Unknown) -> Missing {
        Missing { load_balancer_pools: Some(why.clone()), node_pools: Some(why) }
    }

    /// Of two reasons, the first stays.
    pub fn add(&mut self, other: Missing) {
        self.load_balancer_pools = self.load_balancer_pools.take().or(other.load_balancer_pools);
        self.node_pools = self.node_pools.take().or(other.node_pools);
    }
}
