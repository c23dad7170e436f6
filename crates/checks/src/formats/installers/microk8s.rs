//! MicroK8s' launch configuration.

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is_untyped_with(TELLING_KEYS), read };

const OWNER: Component = Component::MicroK8s;
const BY: Validator = Validator::UNCHECKED;
const TELLING_KEYS: &[&str] = &["extraCNIEnv", "extraKubeAPIServerArgs"];
const DEFAULTS: [(Role, Cidr); 2] = [
    (Role::Pods, Cidr::v4(10, 1, 0, 16)),
    (Role::Services, Cidr::starting_at(std::net::Ipv4Addr::new(10, 152, 183, 0), 24)),
];

/// A cluster that is installed with no launch configuration.
pub fn state_stock(place: &Place, cx: &mut Reader<'_>) {
    cx.declare(Part::Declares, "");
    for (role, default) in DEFAULTS {
        cx.plan.default_list(role, &[default], OWNER, place);
    }
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let variables = doc.get("extraCNIEnv");
    cx.declare(Part::Declares, "");
    cx.plan.set_default(doc.root, &[Setting::Ipam(Ipam::Cni)]);
    let flags =
        [doc.get("extraKubeProxyArgs.--cluster-cidr"), doc.get("extraKubeAPIServerArgs.--service-cluster-ip-range")];
    for (((role, default), name), flag) in DEFAULTS.into_iter().zip(["CLUSTER", "SERVICE"]).zip(flags) {
        let [v4, v6] = ["IPv4", "IPv6"].map(|family| variables.key(&format!("{family}_{name}_CIDR")));
        if variables.key("IPv6_SUPPORT").is_on() {
            let key = format!("IPv6_{name}_CIDR");
            require::needed(v6, &key, variables.key("IPv6_SUPPORT"), "IPv6", Validator::go(OWNER), cx);
        }
        let has_v4 = !variables.key("IPv4_SUPPORT").is_off();
        let used = [(v4, has_v4), (v6, variables.key("IPv6_SUPPORT").is_on())];
        let texts: Vec<Text<'_>> =
            used.iter().filter(|(_, is_used)| *is_used).filter_map(|(field, _)| field.text()).collect();
        let mut list = match flag.is_set() {
            true => cx.comma_ranges_in(flag, role, BY),
            false => cx.ranges(&texts, variables.place(), role, BY),
        };
        if has_v4 && v4.is_left_out() && !flag.is_set() {
            list.ranges.insert(0, cx.plan.assume(Key::unwritable(OWNER, variables), role, default));
        }
        cx.plan.state(Fact::List(list));
    }
    let dns = cx.address_in(doc.get("extraKubeletArgs.--cluster-dns"), Validator::DROPPED);
    cx.plan.address(AddressRole::KubeletDns, dns);
}
