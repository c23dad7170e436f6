//! The machines that get node blocks, and the flags that size the blocks.

use super::{Node, NodeMask, Origin, Plan, Rank};
use std::collections::{HashMap, HashSet};

impl<'f> Plan<'f> {
    /// The Node objects in input order, each name once. Of two versions, the one that holds ranges counts.
    pub fn node_objects(&self) -> Vec<&'f Node> {
        let (mut distinct, mut positions) = (Vec::<&Node>::new(), HashMap::new());
        for &node in self.nodes.iter().filter(|node| node.origin == Origin::Object) {
            let position = *positions.entry(&node.name).or_insert(distinct.len());
            if position == distinct.len() || node.name.is_empty() {
                distinct.push(node);
            } else if !node.pod_ranges.is_empty() || distinct[position].pod_ranges.is_empty() {
                distinct[position] = node;
            }
        }
        distinct
    }

    /// The installers' hosts, less those whose name or address an earlier list has.
    pub fn hosts(&self) -> Vec<&'f Node> {
        let (mut by_name, mut by_address) = (HashMap::new(), HashMap::new());
        let is_new = |host: &&'f Node| {
            let Some(list) = host.list() else { return false };
            *by_name.entry(&host.name).or_insert(list) == list
                && host.addresses.iter().all(|at| *by_address.entry(at.value).or_insert(list) == list)
        };
        self.nodes.iter().copied().filter(is_new).collect()
    }

    /// The Node objects, then the installer's hosts that are none of them.
    pub fn listed_nodes(&self) -> Vec<&'f Node> {
        let mut listed = self.node_objects();
        let names: HashSet<&str> = listed.iter().map(|node| node.name.as_str()).collect();
        let addresses: HashSet<_> = listed.iter().flat_map(|node| &node.addresses).map(|at| at.value).collect();
        let is_listed = |host: &Node| {
            names.contains(host.name.as_str()) || host.addresses.iter().any(|at| addresses.contains(&at.value))
        };
        listed.extend(self.hosts().into_iter().filter(|host| !is_listed(host)));
        listed
    }

    /// Which mask flags the controller manager takes depends on the families of the pod range.
    pub fn conflicting_mask_flags(&self) -> Vec<(&'f NodeMask, String)> {
        if !self.profile.cuts_pod_range() {
            return Vec::new();
        }
        let Some(pods) = self.known_pods() else { return Vec::new() };
        let flags = || self.masks.iter().copied().filter(|mask| mask.rank == Rank::Flag && mask.prefix.is_some());
        let with_family_flag: HashSet<_> =
            flags().filter(|mask| mask.family.is_some()).map(|mask| mask.place.object.statement).collect();
        let mut conflicts = Vec::new();
        for mask in flags() {
            let is_beside_family_flag = with_family_flag.contains(&mask.place.object.statement);
            let message = match mask.family {
                None if pods.is_dual_stack() => "a dual-stack cluster takes only the -ipv4 and -ipv6 mask flags".into(),
                None if is_beside_family_flag => {
                    "--node-cidr-mask-size may not be given beside its -ipv4 or -ipv6 form".into()
                }
                Some(family) if pods.of_family(family).is_none() => {
                    format!("there is no {family} pod range for this mask")
                }
                _ => continue,
            };
            conflicts.push((mask, message));
        }
        conflicts
    }
}
