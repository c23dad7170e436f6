//! kubeadm's pod and service ranges, and its own limits on their size.

use super::validator::BY;
use crate::formats::components::controller_manager::MASK_FLAGS;
use crate::formats::components::{Flags, not_a_number};
use crate::formats::prelude::*;

pub const DEFAULT_SERVICES: Cidr = Cidr::v4(10, 96, 0, 12);

/// Where a key is lost, that is the finding, and the defaults that it leaves are not judged.
pub fn read(config: Field<'_>, controller_flags: &Flags<'_>, no_key_is_lost: bool, cx: &mut Reader<'_>) {
    let mut pods = cx.comma_ranges_in(config.get("networking.podSubnet"), Role::Pods, BY);
    check_pods(&mut pods, Some(controller_flags), cx);
    let mut services = cx.comma_ranges_in(config.get("networking.serviceSubnet"), Role::Services, BY);
    check_services(&mut services, cx);
    for (mut list, path, defaults) in
        [(pods, "networking.podSubnet", &[][..]), (services, "networking.serviceSubnet", &[DEFAULT_SERVICES])]
    {
        list.complete &= no_key_is_lost || !list.ranges.is_empty();
        cx.plan.list_or(list, Key::new(Component::Kubeadm, config, path), defaults);
    }

    let field = config.get("networking.dnsDomain");
    match cx.word(field, BY) {
        Some(domain) if !urls::dns_name(domain, &domain, BY, cx) => cx.plan.domain(None, Rank::Declared, field.place()),
        _ => cx.plan.domain_or_usual(field),
    }
    if config.get("proxy.disabled").is_on() {
        cx.plan.set(config, &[Setting::RunsKubeProxy(false)]);
    }
}

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    if let Some(text) = flags.get("pod-network-cidr") {
        let mut pods = cx.comma_ranges(text, Role::Pods, BY);
        check_pods(&mut pods, None, cx);
        cx.plan.state(Fact::List(pods));
    } else if flags.is_whole {
        cx.plan.default_list(Role::Pods, &[], Component::Kubeadm, &flags.place);
    }
    cx.plan.written_domain(flags.get("service-dns-domain"), Rank::Declared);
    if flags.is_whole {
        cx.plan.domain(Some(USUAL_DOMAIN), Rank::Default, flags.place.clone());
    }
    if let Some(text) = flags.get("service-cidr") {
        let mut services = cx.comma_ranges(text, Role::Services, BY);
        check_services(&mut services, cx);
        cx.plan.state(Fact::List(services));
    } else if flags.is_whole {
        cx.plan.default_list(Role::Services, &[DEFAULT_SERVICES], Component::Kubeadm, &flags.place);
    }
}

fn check_services(services: &mut RangeList, cx: &mut Reader<'_>) {
    require::one_per_family(services, BY, cx);
    for range in services.ranges.iter() {
        check_service_size(range, BY, cx);
    }
}

/// kubeadm keeps the upper limit that the API server dropped in 1.34.
pub fn check_service_size(range: &Range, by: Validator, cx: &mut Reader<'_>) {
    if let Some(message) = size_fault(range, 4, 20) {
        cx.refuse(by, &RANGE_SIZE, &range.place, message)
            .help("kubeadm takes service ranges from /12 to /28, and from /108 to /124.");
    }
}

fn check_pods(pods: &mut RangeList, controller_flags: Option<&Flags<'_>>, cx: &mut Reader<'_>) {
    require::one_per_family(pods, BY, cx);
    let flag = |name| controller_flags.and_then(|flags| flags.get(name));
    // Only this very spelling turns kubeadm's check off.
    let allocates = flag("allocate-node-cidrs").is_none_or(|value| value.as_str() != "false" && !value.is_unknown());
    for range in &pods.ranges {
        if let Some(message) = size_fault(range, 4, 128) {
            cx.refuse(BY, &RANGE_SIZE, &range.place, message);
            continue;
        }
        let written = flag(range.family().pick(MASK_FLAGS[1].0, MASK_FLAGS[2].0));
        let prefix = match written.map(|mask| (mask, mask.parse::<i64>())) {
            _ if !allocates || (written.is_none() && controller_flags.is_some_and(|flags| flags.is_open)) => continue,
            None => range.family().pick(24, 64),
            Some((_, Ok(prefix))) => prefix,
            Some((mask, Err(_))) => {
                if !mask.is_unknown() {
                    cx.refuse(BY, &INVALID_VALUE, &mask.place(), not_a_number(mask));
                }
                continue;
            }
        };
        let (rank, place, ignored_flag) = match written {
            Some(mask) => (Rank::Flag, mask.place(), None),
            None => (Rank::Default, range.place.clone(), flag(MASK_FLAGS[0].0).map(Text::place)),
        };
        let block = Block { prefix, rank, place, allocator: Some(Component::Kubeadm), has_bitmap: true };
        cx.plan.state(Fact::BlockCheck(BlockCheck { range: range.clone(), block, ignored_flag }));
    }
}
