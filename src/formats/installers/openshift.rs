//! OpenShift's and OKD's `install-config.yaml`.

use crate::formats::prelude::*;
use crate::net::grammar::Quirk;
use std::collections::HashSet;

pub const FORMAT: Format = Format {
    recognises: |doc| doc.version == "v1" && doc.is_untyped_with(&["baseDomain"]) && doc.has_any(&["platform"]),
    read,
};

const OWNER: Component = Component::OpenShift;
const BY: Validator = Validator::go(OWNER).refusing(Quirk::HostBits);

const KEYS: &[Section] = &[
    Section::open("", &["networking"]),
    Section::closed(
        "networking",
        &[
            "networkType",
            "machineNetwork",
            "clusterNetwork",
            "serviceNetwork",
            "clusterNetworkMTU",
            "ovnKubernetesConfig",
            "machineCIDR",
            "serviceCIDR",
            "clusterNetworks",
            "type",
        ],
    ),
];

/// What OVN-Kubernetes keeps for itself: the key that moves it, if any, the range, and its use.
const OVN_RANGES: [(&str, &str, &str); 6] = [
    ("ipv4.internalJoinSubnet", "100.64.0.0/16", "OVN's join subnet"),
    ("ipv4.internalTransitSwitchSubnet", "100.88.0.0/16", "OVN's transit subnet"),
    ("ipv4.internalMasqueradeSubnet", "169.254.0.0/17", "OVN's masquerade subnet"),
    ("ipv6.internalJoinSubnet", "fd98::/64", "OVN's join subnet"),
    ("ipv6.internalTransitSwitchSubnet", "fd97::/64", "OVN's transit subnet"),
    ("ipv6.internalMasqueradeSubnet", "fd69::/112", "OVN's masquerade subnet"),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let networking = doc.get("networking");
    let (platform, settings) = doc.get("platform").entries().pop().unwrap_or(("", doc.get("platform")));
    cx.declare(Part::Declares, doc.name);
    let no_key_is_lost = keys::check(doc.root, KEYS, Validator::DROPPED, cx);
    let checks = [Check::PodsWithinServices, Check::ServicesWithinPods, Check::NodeNetworkOverlap, Check::SameFamilies];
    cx.plan.set(networking, &checks.map(|check| Setting::Enforces(check, OWNER)));
    let is_ovn = matches!(networking.get("networkType").str(), "" | "OVNKubernetes");
    let has_blocks = is_ovn || networking.get("networkType").str() == "OpenShiftSDN";
    if has_blocks {
        cx.plan.set_default(networking, &[Setting::Ipam(Ipam::NodeBlocks)]);
    } else {
        cx.plan.set(networking, &[Setting::Ipam(Ipam::Cni)]);
    }
    let pools = [doc.get("controlPlane")].into_iter().chain(doc.get("compute").items());
    cx.plan.amount(
        Quantity::Nodes,
        Some(pools.filter_map(|pool| pool.get("replicas").int()).sum()),
        doc.get("compute").place(),
    );

    let mut list = |path: &str, superseded: &str, role, default: Cidr| {
        let field = networking.get(path).or(networking.get(superseded));
        let entries =
            if field.text().is_some() && !networking.get(path).is_set() { vec![field] } else { cx.list(field, BY) };
        let mut ranges: Vec<Range> =
            entries.iter().filter_map(|&entry| entry_range(entry, role, has_blocks, cx)).collect();
        let complete =
            ranges.len() == entries.len() && (!entries.is_empty() || (field.is_left_out() && no_key_is_lost));
        require::disjoint(&ranges, BY, cx);
        if complete && ranges.is_empty() {
            let block = (role == Role::Pods).then(|| Block {
                prefix: 23,
                rank: Rank::Default,
                place: field.place(),
                allocator: Some(OWNER),
                has_bitmap: false,
            });
            ranges.push(Range { block, ..cx.plan.assume(Key::unwritable(OWNER, field), role, default) });
        }
        RangeList { complete, ..RangeList::of(role, ranges, field.place()) }
    };
    let pods = list("clusterNetwork", "clusterNetworks", Role::Pods, Cidr::v4(10, 128, 0, 14));
    let mut services = list("serviceNetwork", "serviceCIDR", Role::Services, Cidr::v4(172, 30, 0, 16));
    let machines = list(
        "machineNetwork",
        "machineCIDR",
        Role::Nodes,
        if platform == "libvirt" { Cidr::v4(192, 168, 126, 24) } else { Cidr::v4(10, 0, 0, 16) },
    );

    require::one_per_family(&mut services, BY, cx);
    for range in &services.ranges {
        if let Some(message) = size_fault(range, 0, 20) {
            cx.refuse(BY, &RANGE_SIZE, &range.place, message);
        }
    }
    host_prefixes(&pods, cx);
    if services.complete && services.is_dual_stack() {
        if machines.complete && !machines.is_dual_stack() {
            cx.refuse(
                BY,
                &WRONG_FAMILY,
                &machines.place,
                "a dual-stack cluster needs a machine network of each family".into(),
            );
        } else if services.ranges[0].family() == Family::V6
            && !matches!(platform, "baremetal" | "vsphere" | "openstack")
        {
            cx.refuse(BY, &WRONG_FAMILY, &services.ranges[0].place, "on this platform, IPv4 must come first".into());
        }
    }
    virtual_ips(platform, settings, &machines, cx);
    if let Some(provisioning) = cx.range_in(settings.get("provisioningNetworkCIDR"), Role::Reserved, BY)
        && settings.get("provisioningNetwork").str() != "Disabled"
    {
        for network in machines.ranges.iter() {
            require::apart(&provisioning, network, BY, cx);
        }
    }
    if is_ovn {
        ovn_ranges(networking, cx);
    }
    cx.plan.ranges(machines.ranges);
    for list in [pods, services] {
        cx.plan.state(Fact::List(list));
    }
}

fn entry_range(entry: Field<'_>, role: Role, has_blocks: bool, cx: &mut Reader<'_>) -> Option<Range> {
    let is_bare = role == Role::Services || entry.text().is_some();
    let range = cx.range_in(if is_bare { entry } else { entry.get("cidr") }, role, BY)?;
    let field = entry.get("hostPrefix");
    let prefix = if is_bare || !has_blocks { None } else { cx.integer(field, BY) };
    Some(Range {
        block: prefix.map(|prefix| Block {
            prefix,
            rank: Rank::Declared,
            place: field.place(),
            allocator: Some(OWNER),
            has_bitmap: false,
        }),
        ..range
    })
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

fn virtual_ips(platform: &str, settings: Field<'_>, machines: &RangeList, cx: &mut Reader<'_>) {
    let [api, ingress] = [("apiVIPs", "apiVIP"), ("ingressVIPs", "ingressVIP")].map(|(list, single)| {
        let written = settings.get(list).or(settings.get(single)).each();
        written.into_iter().filter_map(|address| cx.address_in(address, BY)).collect::<Vec<_>>()
    });
    if settings.get("loadBalancer.type").str() != "UserManaged" {
        let of_api: HashSet<_> = api.iter().map(|address| address.value).collect();
        if let Some(shared) = ingress.iter().find(|ingress| of_api.contains(&ingress.value)) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &shared.place, format!("{} is also the API's virtual IP", shared.value));
        }
        if matches!(platform, "baremetal" | "openstack") {
            let (key, RangeList { ranges, complete, place, .. }) = ("machineNetwork", machines.clone());
            cx.plan.state(Fact::Network(Network { key: key.into(), noun: "machine network", ranges, complete, place }));
            for address in api.iter().chain(&ingress) {
                cx.plan.state(Fact::Contained(Contained::address(key, "virtual IP", address, Some(OWNER))));
            }
        }
    }
    cx.plan.addresses(AddressRole::Endpoint, [api, ingress].concat());
}

fn ovn_ranges(networking: Field<'_>, cx: &mut Reader<'_>) {
    for (path, default, label) in OVN_RANGES {
        let field = networking.get("ovnKubernetesConfig").get(path);
        let default = if field.is_left_out() { crate::net::grammar::range(default).ok() } else { None };
        let range = cx
            .range_in(field, Role::Reserved, BY)
            .or_else(|| Some(Range::new(Role::Reserved, default?.cidr, networking.get("networkType").place())));
        cx.plan.range(range.map(|range| Range { label: Some(label.into()), owner: Some(OWNER), ..range }));
    }
}
