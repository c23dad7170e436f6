//! The agent's and the operator's settings, which have one name in the ConfigMap and another in the chart.

use super::terms::{BY, CLUSTER_POOL};
use crate::formats::prelude::*;

pub struct Settings<'t> {
    pub mode: Field<'t>,
    /// Empty where a cloud or another CNI hands out the addresses.
    pub default_mode: &'static str,
    pub replaces_kube_proxy: Field<'t>,
    pub routing: Field<'t>,
    /// What chose the routing before 1.14.
    pub tunnel: Field<'t>,
    pub has_native_range_elsewhere: bool,
    pub stacks: [Stack<'t>; 2],
}

pub struct Stack<'t> {
    pub enabled: Field<'t>,
    pub pool: Field<'t>,
    pub pool_key: Key<'t>,
    pub mask: Field<'t>,
    pub default_mask: i64,
    pub native: Field<'t>,
    pub native_key: &'static str,
    /// Under native routing, traffic that leaves the native range is certainly masqueraded.
    pub masquerades: bool,
}

impl Settings<'_> {
    pub fn read(&self, cx: &mut Reader<'_>) {
        let replacement = self.replaces_kube_proxy;
        if replacement.is_on() || replacement.str() == "strict" || replacement.is_unknown() {
            cx.plan.set(replacement, &[Setting::Supplies(StandIn::ServiceProxy)]);
        }
        let has_pool = self.stacks.iter().any(|stack| stack.pool.is_set());
        let mode = match self.mode.str() {
            // A pool that is written is meant to count, whatever a layer below it may say of the mode.
            "" if self.mode.is_left_out() || (!self.mode.is_set() && has_pool) => self.default_mode,
            CLUSTER_POOL if self.default_mode.is_empty() => "",
            mode => mode,
        };
        let ipam: &[Setting] = match mode {
            "kubernetes" => &[Setting::NeedsNodeBlocks(Component::Cilium)],
            "eni" | "azure" | "alibabacloud" => &[Setting::Ipam(Ipam::Cni), Setting::PodsShareNodeNetwork(true)],
            _ => &[Setting::Ipam(Ipam::Cni)],
        };
        cx.plan.set(self.mode, ipam);
        // Other charts have a `routingMode` too, so only the words that are mistaken for Cilium's are judged.
        let routing = self.routing.str().to_ascii_lowercase();
        if ["native", "tunnel", "direct", "disabled", "vxlan", "geneve"].contains(&routing.as_str()) {
            cx.choice(self.routing, &["native", "tunnel"], BY);
        }
        for (family, stack) in Family::BOTH.into_iter().zip(&self.stacks) {
            self.read_stack(stack, family, mode, cx);
        }
    }

    fn read_stack(&self, stack: &Stack<'_>, family: Family, mode: &str, cx: &mut Reader<'_>) {
        // The agent parses this even for a family that is turned off.
        let native = cx.range_in(stack.native, Role::NativeRouting, Validator::go(Component::Cilium));
        let native = require::family(native, family, BY, cx);
        if !stack.is_enabled(family) {
            return;
        }
        let pools = if mode == CLUSTER_POOL { stack.cluster_pool(family, cx) } else { Vec::new() };
        let is_native = self.routing.str() == "native" || self.tunnel.str() == "disabled";
        if is_native && stack.masquerades {
            let is_from_cloud = family == Family::V4 && matches!(mode, "eni" | "alibabacloud");
            if !is_from_cloud
                && !self.has_native_range_elsewhere
                && !self.mode.is_unknown()
                && !stack.enabled.is_unknown()
            {
                let cause = self.routing.or(self.tunnel);
                require::needed(stack.native, stack.native_key, cause, "native routing with masquerade", BY, cx);
            }
            if let Some(native) = &native {
                require_held(native, &pools, cx);
            }
            if mode == "kubernetes" {
                cx.plan.range(native);
            }
        }
        cx.plan.ranges(pools);
    }
}

fn require_held(native: &Range, pools: &[Range], cx: &mut Reader<'_>) {
    if let Some(pool) = pools.iter().find(|pool| !native.cidr.covers(pool.cidr)) {
        let message = format!("{pool} is not inside the native routing range, so traffic between pods is masqueraded");
        let finding = cx.refuse(Validator::DROPPED, &NOT_CONTAINED, &native.place, message);
        finding.related(&pool.place, "the pool").help("The native routing range does not set the pool. Set both.");
        if !native.cidr.overlaps(pool.cidr) {
            finding.fails_as_written();
        }
    }
}

impl Stack<'_> {
    pub fn is_enabled(&self, family: Family) -> bool {
        family.pick(!self.enabled.is_off(), self.enabled.is_on())
    }

    fn cluster_pool(&self, family: Family, cx: &mut Reader<'_>) -> Vec<Range> {
        let words = self.pool.each().into_iter().filter_map(Field::text).flat_map(|text| text.parts(b' '));
        let texts = words.flat_map(|text| text.parts(b',')).map(Text::trimmed).filter(|text| !text.is_empty());
        let written = cx.ranges(&texts.collect::<Vec<_>>(), self.pool.place(), Role::CniPool, BY).ranges;
        let mut pools: Vec<Range> =
            written.into_iter().filter_map(|range| require::family(Some(range), family, BY, cx)).collect();
        require::disjoint(&pools, BY, cx);
        if self.pool.is_left_out() {
            let default = family.pick(Cidr::v4(10, 0, 0, 8), Cidr::v6(0xfd00, 0, 0, 104));
            pools.push(cx.plan.assume(self.pool_key, Role::CniPool, default));
        } else if self.pool.type_of() == Type::List && self.pool.items().is_empty() {
            cx.reject(BY, &MISSING_FIELD, self.pool, &format!("{family} is turned on, so it needs a pool"));
        }
        let prefix = if self.mask.is_left_out() { Some(self.default_mask) } else { self.mask.str().parse().ok() };
        let noun = format!("an {family} mask size");
        let Some(prefix) = require::within(self.mask, prefix, (0, family.bits().into()), &noun, BY, cx) else {
            return pools;
        };
        let rank = if self.mask.is_set() { Rank::Declared } else { Rank::Default };
        for pool in &mut pools {
            // The operator starts with a pool that is smaller than a block, and then has none to hand out.
            let allocator = (prefix >= pool.written_prefix.into()).then_some(Component::Cilium);
            pool.block = Some(Block { prefix, rank, place: self.mask.place(), allocator, has_bitmap: true });
        }
        pools
    }
}
