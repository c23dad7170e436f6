//! The three lists under `networking`, and the size of a node's block.

use super::terms::{BY, OWNER, Platform};
use crate::formats::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Plugin {
    Ovn,
    Sdn,
    Other,
}

pub struct Networks {
    pub plugin: Plugin,
    pub pods: RangeList,
    pub services: RangeList,
    pub machines: RangeList,
}

impl Networks {
    pub fn read(networking: Field<'_>, platform: Platform<'_>, no_key_is_lost: bool, cx: &mut Reader<'_>) -> Networks {
        let plugin = match networking.get("networkType").or(networking.get("type")).str().to_ascii_lowercase().as_str()
        {
            "" | "ovnkubernetes" => Plugin::Ovn,
            "openshiftsdn" => Plugin::Sdn,
            _ => Plugin::Other,
        };
        let default_machines = match platform.name {
            "libvirt" => Cidr::v4(192, 168, 126, 24),
            "powervs" => Cidr::v4(192, 168, 0, 24),
            _ => Cidr::v4(10, 0, 0, 16),
        };
        let [mut pods, mut services, machines] = [
            ("clusterNetwork", "clusterNetworks", Role::Pods, Cidr::v4(10, 128, 0, 14)),
            ("serviceNetwork", "serviceCIDR", Role::Services, Cidr::v4(172, 30, 0, 16)),
            ("machineNetwork", "machineCIDR", Role::Nodes, default_machines),
        ]
        .map(|(key, superseded, role, default)| {
            let field = networking.get(key).or(networking.get(superseded));
            let is_single = field.text().is_some() && !networking.get(key).is_set();
            let entries = if is_single { vec![field] } else { cx.list(field, BY) };
            let mut ranges: Vec<Range> = entries.iter().filter_map(|&entry| range(entry, role, plugin, cx)).collect();
            let is_left_out = (field.is_left_out() || field.type_of() == Type::List) && no_key_is_lost;
            let complete = ranges.len() == entries.len() && (!entries.is_empty() || is_left_out);
            require::disjoint(&ranges, BY, cx);
            if complete && ranges.is_empty() {
                let block = (role == Role::Pods).then(|| block(23, Rank::Default, field));
                ranges.push(Range { block, ..cx.plan.assume(Key::unwritable(OWNER, field), role, default) });
            }
            RangeList { complete, ..RangeList::of(role, ranges, field.place()) }
        });

        require::one_per_family(&mut services, BY, cx);
        for range in &services.ranges {
            if let Some(message) = size_fault(range, 0, 20) {
                cx.refuse(BY, &RANGE_SIZE, &range.place, message);
            }
        }
        host_prefixes(&pods, cx);
        if plugin == Plugin::Other {
            cx.plan.set(networking, &[Setting::Ipam(Ipam::Cni)]);
            // The installer checks a `hostPrefix` even so, but only a misfit has any effect.
            for range in &mut pods.ranges {
                range.block.take_if(|block| block.prefix >= range.cidr.prefix().into());
            }
        } else {
            cx.plan.set_default(networking, &[Setting::Ipam(Ipam::NodeBlocks)]);
        }
        Networks { plugin, pods, services, machines }
    }

    pub fn lists(&self) -> [&RangeList; 3] {
        [&self.pods, &self.services, &self.machines]
    }
}

fn range(entry: Field<'_>, role: Role, plugin: Plugin, cx: &mut Reader<'_>) -> Option<Range> {
    let is_bare = role == Role::Services || entry.text().is_some();
    let range = cx.range_in(if is_bare { entry } else { entry.get("cidr") }, role, BY)?;
    if range.cidr.first().is_unspecified() {
        cx.refuse(BY, &INVALID_RANGE, &range.place, format!("{range} starts at the unspecified address"));
        return None;
    }
    let block = if is_bare || role != Role::Pods { None } else { written_block(entry, range.family(), plugin, cx) };
    Some(Range { block, ..range })
}

fn written_block(entry: Field<'_>, family: Family, plugin: Plugin, cx: &mut Reader<'_>) -> Option<Block> {
    let (field, host_bits) = (entry.get("hostPrefix"), entry.get("hostSubnetLength"));
    if field.is_left_out() || field.int() == Some(0) {
        if host_bits.is_set() {
            return Some(block(i64::from(family.bits()) - cx.integer(host_bits, BY)?, Rank::Declared, host_bits));
        }
        if plugin != Plugin::Other {
            cx.reject(BY, &MISSING_FIELD, entry.get("cidr"), "this range needs a `hostPrefix`");
        }
        return None;
    }
    Some(block(cx.integer(field, BY)?, Rank::Declared, field))
}

fn block(prefix: i64, rank: Rank, field: Field<'_>) -> Block {
    Block { prefix, rank, place: field.place(), allocator: Some(OWNER), has_bitmap: false }
}

fn host_prefixes(pods: &RangeList, cx: &mut Reader<'_>) {
    let first_ipv4 = pods.of_family(Family::V4).and_then(|range| range.block.as_ref()).map(|block| block.prefix);
    for range in &pods.ranges {
        let (wanted, why) = range.family().pick(
            (first_ipv4, "every IPv4 range must have the same `hostPrefix`"),
            (Some(64), "an IPv6 `hostPrefix` must be 64"),
        );
        if let Some(block) = range.block.as_ref().filter(|block| wanted.is_some_and(|wanted| wanted != block.prefix)) {
            cx.refuse(BY, &INVALID_VALUE, &block.place, why.into());
        }
    }
}
