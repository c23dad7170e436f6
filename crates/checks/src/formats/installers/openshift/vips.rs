//! The virtual IPs of the API and of ingress, on the platforms that have them.

use super::networks::Networks;
use super::terms::{BY, MACHINE_NETWORK, OWNER, Platform, VIP_PLATFORMS};
use crate::formats::prelude::*;

/// On other platforms, only the agent installer wants them in a machine network.
const IN_MACHINE_NETWORK: &[&str] = &["baremetal", "openstack", "ovirt"];
/// On these, the installer puts the IPv4 one first itself.
const REORDERED: &[&str] = &["nutanix", "ovirt"];

struct Vips<'t> {
    key: &'static str,
    field: Field<'t>,
    addresses: Vec<Located>,
}

pub fn read(platform: Platform<'_>, networks: &Networks, cx: &mut Reader<'_>) {
    if !VIP_PLATFORMS.contains(&platform.name) {
        return;
    }
    let keys = match platform.name {
        "ovirt" => [("api_vips", "api_vip"), ("ingress_vips", "ingress_vip")],
        _ => [("apiVIPs", "apiVIP"), ("ingressVIPs", "ingressVIP")],
    };
    let [api, ingress] = keys.map(|(key, superseded)| Vips::read(platform.settings, key, superseded, cx));
    for (vips, other) in [(&api, &ingress), (&ingress, &api)] {
        vips.check_presence(other, platform, cx);
        vips.check_families(platform, networks, cx);
    }
    if !platform.balances_itself() {
        return cx.plan.addresses(AddressRole::Endpoint, [api.addresses, ingress.addresses].concat());
    }
    for shared in ingress.addresses.iter().take(2) {
        if let Some(same) = api.addresses.iter().find(|address| address.value == shared.value) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &shared.place, format!("{} is also the API's virtual IP", shared.value))
                .related(&same.place, "the API's");
        }
    }
    for address in api.addresses.into_iter().chain(ingress.addresses) {
        if IN_MACHINE_NETWORK.contains(&platform.name) {
            cx.plan.state(Fact::Contained(Contained::address(MACHINE_NETWORK, "virtual IP", &address, Some(OWNER))));
        }
        // Elsewhere the machine network is often left to its default, and says nothing of the real one.
        cx.plan.address(AddressRole::RoutedVip, Some(address));
    }
}

impl<'t> Vips<'t> {
    fn read(settings: Field<'t>, key: &'static str, superseded: &str, cx: &mut Reader<'_>) -> Vips<'t> {
        let (list, single) = (settings.get(key), settings.get(superseded));
        let old = cx.address_in(single, BY);
        if list.each().is_empty() {
            return Vips { key, field: single, addresses: Vec::from_iter(old) };
        }
        let addresses = cx.addresses_in(list, BY);
        let is_complete = addresses.len() == list.items().len() && !addresses.is_empty();
        if let Some(old) = old.filter(|old| is_complete && addresses.iter().all(|address| address.value != old.value)) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &old.place, format!("{} is not among `{key}`", old.value));
        }
        Vips { key, field: list, addresses }
    }

    fn check_presence(&self, other: &Vips<'_>, platform: Platform<'_>, cx: &mut Reader<'_>) {
        let by = match platform.name {
            // The installer picks one from the machine network.
            "openstack" => return,
            // The installer asks DNS for one, and refuses only if that fails.
            "baremetal" => Validator::DROPPED,
            _ => BY,
        };
        if !other.field.is_blank() {
            require::needed(self.field, self.key, other.field, &format!("`{}`", other.key), by, cx);
        }
    }

    fn check_families(&self, platform: Platform<'_>, networks: &Networks, cx: &mut Reader<'_>) {
        let families: Vec<Family> = self.addresses.iter().map(|address| Family::of(address.value)).collect();
        let first = match families[..] {
            _ if families.len() != self.field.each().len() => return,
            [] => return,
            [Family::V6, Family::V4] if REORDERED.contains(&platform.name) => Family::V4,
            [only] => only,
            [first, second] if first != second => first,
            _ => {
                cx.reject(
                    BY,
                    &RANGE_COUNT,
                    self.field,
                    &format!("`{}` takes at most one address of each family", self.key),
                );
                return;
            }
        };
        let differs = |list: &&RangeList| list.complete && list.ranges[0].family() != first;
        if let Some(list) = networks.lists().into_iter().find(differs).filter(|_| networks.services.is_dual_stack()) {
            let message = format!("the first of `{}` is {first}, but the first {} is not", self.key, list.role.name());
            cx.refuse(BY, &WRONG_FAMILY, &self.addresses[0].place, message).related(&list.ranges[0].place, "the first");
        }
    }
}
