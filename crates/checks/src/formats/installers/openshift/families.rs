//! Which families each platform takes, and in which order. The installer goes by the service list alone.

use super::networks::{Networks, Plugin};
use super::terms::{BY, Platform};
use crate::formats::prelude::*;

/// Clouds that have IPv6 only where `ipFamily` asks for both.
const CLOUDS: &[&str] = &["aws", "azure", "gcp", "ibmcloud", "powervs", "alibabacloud", "libvirt"];
const IPV4_FIRST: &[&str] = &["nutanix", "ovirt"];

pub fn check(networks: &mut Networks, platform: Platform<'_>, cx: &mut Reader<'_>) {
    let (services, choice) = (&networks.services, platform.settings.get("ipFamily"));
    if !services.complete || choice.is_unknown() {
        return;
    }
    let chosen_first = match choice.str() {
        "DualStackIPv4Primary" => Some(Family::V4),
        "DualStackIPv6Primary" => Some(Family::V6),
        _ => None,
    };
    if chosen_first.is_some() && !services.is_dual_stack() && services.rank != Rank::Default {
        cx.refuse(
            BY,
            &WRONG_FAMILY,
            &services.place,
            "a dual-stack cluster needs a service range of each family".into(),
        )
        .related(&choice.place(), "this makes it dual-stack");
    } else if let Some(ipv6) = services.of_family(Family::V6) {
        if networks.plugin == Plugin::Sdn {
            cx.refuse(BY, &WRONG_FAMILY, &ipv6.place, "OpenShiftSDN has no IPv6".into());
        } else if CLOUDS.contains(&platform.name) && chosen_first.is_none() {
            let finding =
                cx.refuse(BY, &WRONG_FAMILY, &ipv6.place, format!("on `{}`, a cluster is IPv4", platform.name));
            if platform.name == "aws" {
                finding.help("For dual stack, set `platform.aws.ipFamily`.");
            }
        } else if services.is_dual_stack() {
            let first = chosen_first.or(IPV4_FIRST.contains(&platform.name).then_some(Family::V4));
            // A cloud picks the IPv6 range of a network that the installer makes.
            dual_stack(&mut networks.machines, chosen_first.is_some(), first, cx);
            dual_stack(&mut networks.pods, false, first, cx);
            dual_stack(&mut networks.services, false, first, cx);
        }
    }
}

/// A list that fails says nothing more about its cluster.
fn dual_stack(list: &mut RangeList, may_lack_ipv6: bool, first: Option<Family>, cx: &mut Reader<'_>) {
    if !list.complete || (may_lack_ipv6 && list.of_family(Family::V6).is_none()) {
        return;
    }
    let (place, message) = match first.filter(|&first| first != list.ranges[0].family()) {
        _ if !list.is_dual_stack() => {
            (&list.place, format!("a dual-stack cluster needs a {} of each family", list.role.name()))
        }
        Some(first) => (&list.ranges[0].place, format!("on this platform, {first} must come first")),
        None => return,
    };
    cx.refuse(BY, &WRONG_FAMILY, place, message);
    list.complete = false;
}
