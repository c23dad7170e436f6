//! What a Service asks of a load balancer, through its fields and its provider's annotations. A Gateway or a chart's
//! values hold the same settings for the Service that is made from them.

use super::requests::{self, CLOUD_PINS, PINS};
use crate::formats::prelude::*;

pub const GATEWAY: Format = Format {
    recognises: |doc| doc.is("gateway.networking.k8s.io", "Gateway") || doc.is("gateway.envoyproxy.io", "EnvoyProxy"),
    read: read_gateway,
};

/// Values that no tool in sight hands to a chart.
pub const VALUES: Format = Format {
    recognises: |doc| {
        let is_values = doc.kind.is_empty() && doc.path.rsplit('/').next().is_some_and(|name| name.contains("values"));
        is_values && services_in(doc.root).iter().any(Settings::names_address)
    },
    read: |doc, cx| read_values(doc.root, None, WrittenAs::Values, cx),
};

const POOL_NAMES: [&str; 2] = ["metallb.io/address-pool", "metallb.universe.tf/address-pool"];
const ALLOCATED_FROM: [&str; 2] = ["metallb.io/ip-allocated-from-pool", "metallb.universe.tf/ip-allocated-from-pool"];
const SHARING_KEYS: [&str; 4] = [
    "metallb.io/allow-shared-ip",
    "metallb.universe.tf/allow-shared-ip",
    "lbipam.cilium.io/sharing-key",
    "io.cilium/lb-ipam-sharing-key",
];
/// A word of each provider's `loadBalancerClass`.
const CLASSES: [(&str, Component); 5] = [
    ("metallb", Component::MetalLb),
    ("cilium/l2", Component::Cilium),
    ("cilium/bgp", Component::Cilium),
    ("kube-vip", Component::KubeVip),
    ("calico", Component::Calico),
];

/// One Service's settings, wherever they are written.
struct Settings<'t> {
    spec: Field<'t>,
    kind: Field<'t>,
    annotations: Vec<Field<'t>>,
}

impl<'t> Settings<'t> {
    /// Charts lay a Service out as the object is, or flat, or with only some fields under `spec`.
    fn of(map: Field<'t>) -> Settings<'t> {
        let is_annotations = |key: &str| key.ends_with("nnotations") || key.starts_with("annotations");
        let direct = map.entries().into_iter().filter(|(key, _)| is_annotations(key)).map(|(_, value)| value);
        let annotations = direct.chain([map.get("metadata.annotations")]).collect();
        let spec = if map.get("spec.loadBalancerIP").is_set() || map.get("spec.type").is_set() {
            map.key("spec")
        } else {
            map
        };
        Settings { spec, kind: spec.key("type").or(map.key("serviceType")).or(map.key("type")), annotations }
    }

    fn annotation(&self, keys: &[&str]) -> Option<Text<'t>> {
        let mut values = self.annotations.iter().flat_map(|map| keys.iter().filter_map(|key| map.key(key).text()));
        values.find(|text| !text.is_empty())
    }

    fn pin(&self) -> Option<(Text<'t>, Component)> {
        PINS.iter().find_map(|&(key, provider)| Some((self.annotation(&[key])?, provider)))
    }

    fn field_pin(&self) -> Option<Text<'t>> {
        let field = self.spec.key("loadBalancerIP");
        field.text().filter(|text| !text.is_empty() && matches!(field.type_of(), Type::String | Type::Number))
    }

    fn has_pin(&self) -> bool {
        self.pin().is_some()
            || self.field_pin().is_some()
            || self.annotation(&POOL_NAMES).or(self.annotation(&CLOUD_PINS)).is_some()
    }

    fn names_address(&self) -> bool {
        let mut annotations = self.annotations.iter().flat_map(|map| map.entries());
        self.has_pin() || annotations.any(|entry| requests::meant_annotation(entry).is_some())
    }

    fn is_other_type(&self) -> bool {
        matches!(self.kind.str(), "ClusterIP" | "NodePort" | "ExternalName")
    }

    fn is_balanced(&self) -> bool {
        !self.is_other_type() && (self.kind.str() == "LoadBalancer" || self.names_address())
    }

    /// Judges the words of a Service that somebody wrote.
    fn read_request(&self, pinned: &[Located], is_standard: bool, cx: &mut Reader<'_>) {
        if self.pin().is_none() && self.field_pin().or(self.annotation(&CLOUD_PINS)).is_none() {
            requests::report_lost_pins(self.spec, &self.annotations, is_standard, cx);
        }
        requests::read(self.spec, &self.annotations, pinned, cx);
    }
}

pub fn is_pin(key: &str) -> bool {
    key == "loadBalancerIP" || PINS.iter().any(|&(pin, _)| pin == key) || CLOUD_PINS.contains(&key)
}

pub fn read_service(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get("spec");
    let settings = Settings { spec, kind: spec.key("type"), annotations: vec![doc.get("metadata.annotations")] };
    let wanted = cx.string(spec.key("loadBalancerIP"), Validator::SERVICE).filter(|text| !text.is_empty());
    let mut by = Validator::LOAD_BALANCER_IP;
    by.is_fatal =
        settings.kind.str() == "LoadBalancer" && wanted.is_some_and(|text| requests::validator_of(text).is_fatal);
    let wanted = wanted.and_then(|text| cx.address(text, by));
    let Some(mut service) = load_balancer(doc.name, &settings, wanted, cx) else { return };
    if settings.kind.str() != "LoadBalancer" {
        return;
    }
    if !doc.get("metadata.uid").is_set() {
        settings.read_request(&service.pinned, true, cx);
        requests::report_misplaced(doc.root, cx);
    }
    service.namespace =
        doc.get("metadata.namespace").text().filter(|name| !name.is_unknown()).map(|name| name.as_str().into());
    service.ports = requests::ports_of(spec);
    let assigned =
        doc.get("status.loadBalancer.ingress").items().into_iter().filter_map(|ingress| ingress.key("ip").text());
    service.assigned = cx.addresses(assigned.filter(|text| !text.is_empty()).collect(), Validator::DROPPED);
    service.is_unpinned &= service.assigned.is_empty();
    cx.plan.state(Fact::LoadBalancer(service));
}

/// `None` for a Service of a class whose pools are not in sight.
fn load_balancer(
    name: &str,
    settings: &Settings<'_>,
    wanted: Option<Located>,
    cx: &mut Reader<'_>,
) -> Option<LoadBalancer> {
    let (pin, pool) = (settings.pin(), settings.annotation(&POOL_NAMES));
    let mut annotated = pin.map_or(Vec::new(), |(text, provider)| pinned_by(text, provider, settings, cx));
    for text in CLOUD_PINS.iter().filter_map(|&key| settings.annotation(&[key])) {
        annotated.extend(
            cx.addresses(text.parts(b',').into_iter().map(Text::trimmed).collect(), requests::validator_of(text)),
        );
    }
    let is_metallbs = pool.or(settings.annotation(&ALLOCATED_FROM)).is_some();
    let provider = match settings.spec.key("loadBalancerClass").str() {
        "" => pin.map(|(_, provider)| provider).or(is_metallbs.then_some(Component::MetalLb)),
        class => Some(CLASSES.iter().find(|(word, _)| class.contains(word))?.1),
    };
    let is_open = settings.spec.is_in_partial() || settings.annotations.iter().any(|map| map.is_templated());
    let sharing = match settings.annotation(&SHARING_KEYS) {
        Some(key) if key.is_unknown() => Sharing::Unknown,
        Some(key) => Sharing::Key(key.as_str().into()),
        None if settings.annotations.iter().any(|map| map.is_templated()) => Sharing::Unknown,
        None => Sharing::Nobody,
    };
    // 0.0.0.0 asks a DHCP server.
    let mut pinned: Vec<Located> =
        annotated.into_iter().chain(wanted).filter(|at| !at.value.is_unspecified()).collect();
    pinned.dedup_by_key(|at| at.value);
    Some(LoadBalancer {
        name: name.into(),
        namespace: None,
        place: settings.kind.place(),
        written_as: WrittenAs::Service,
        provider,
        pinned,
        pinned_by: pin.map(|(text, _)| text).or(settings.field_pin()).and_then(requests::variable_in),
        is_unpinned: !settings.has_pin() && !is_open,
        assigned: Vec::new(),
        pool: pool.filter(|name| !name.is_unknown()).map(|name| (name.as_str().into(), name.place())),
        sharing,
        ports: Vec::new(),
    })
}

fn pinned_by(text: Text<'_>, provider: Component, settings: &Settings<'_>, cx: &mut Reader<'_>) -> Vec<Located> {
    // Calico's is a JSON list.
    let bare = |part: Text<'_>| -> std::ops::Range<usize> {
        let is_json = |c: char| provider == Component::Calico && "[]\"".contains(c);
        let is_padding = |c: char| c.is_whitespace() || is_json(c);
        let start = part.len() - part.trim_start_matches(is_padding).len();
        start..part.trim_end_matches(is_padding).len().max(start)
    };
    let parts = text.parts(b',').into_iter().map(|part| part.slice(bare(part))).collect();
    let addresses = cx.addresses(parts, requests::validator_of(text));
    if provider != Component::MetalLb {
        return addresses;
    }
    if let Some(other) = settings.field_pin().filter(|other| !other.is_unknown() && !text.is_unknown()) {
        let message = "MetalLB gives no address to a Service that has both this annotation and `loadBalancerIP`";
        cx.refuse(Validator::DROPPED, &CONFLICTING_FIELDS, &text.place(), message.into())
            .related(&other.place(), "the other request");
    }
    if addresses.iter().filter(|at| at.value.is_ipv4()).count() > 1
        || addresses.iter().filter(|at| at.value.is_ipv6()).count() > 1
    {
        let message = "MetalLB gives a Service at most one address of each family".into();
        cx.refuse(Validator::DROPPED, &RANGE_COUNT, &text.place(), message);
    }
    addresses
}

/// The Services with an outside address that any chart's values describe, at whatever depth.
fn services_in(values: Field<'_>) -> Vec<Settings<'_>> {
    let (mut found, mut waiting) = (Vec::new(), vec![values]);
    while let Some(field) = waiting.pop() {
        waiting.extend(field.items().into_iter().rev());
        if field.type_of() != Type::Map || field.key("enabled").is_off() {
            continue;
        }
        let settings = Settings::of(field);
        let is_balanced = settings.is_balanced();
        let has_external = !settings.spec.key("externalIPs").each().is_empty();
        let is_service = is_balanced || settings.is_other_type();
        let is_read = |key: &str| is_service && matches!(key, "spec" | "metadata");
        let inner = field.entries().into_iter().rev().filter(|(key, _)| !is_read(key));
        waiting.extend(inner.map(|(_, value)| value));
        if is_balanced || has_external {
            found.push(settings);
        }
    }
    found
}

pub fn is_in(values: Field<'_>) -> bool {
    !services_in(values).is_empty()
}

/// With no name for the release, there is no telling these values from another layer of the same.
pub fn read_values(values: Field<'_>, release: Option<&str>, written_as: WrittenAs, cx: &mut Reader<'_>) {
    let is_standard = written_as == WrittenAs::Entry;
    let services = services_in(values);
    // A key that is set for the whole chart reaches its Services too.
    let may_share = !services.is_empty() && SHARING_KEYS.iter().any(|key| values.holds(key));
    for settings in services {
        requests::read_external(release, settings.spec, is_standard, cx);
        if !settings.is_balanced() {
            continue;
        }
        // `{ NAME }`, a variable that has lost its dollar, is a mapping.
        let field = settings.spec.key("loadBalancerIP");
        if !field.entries().is_empty() || (is_standard && !field.items().is_empty()) {
            cx.string(field, Validator::UNCHECKED);
        }
        let wanted = settings.field_pin().and_then(|text| cx.address(text, requests::validator_of(text)));
        let Some(mut service) = load_balancer(release.unwrap_or(""), &settings, wanted, cx) else { continue };
        settings.read_request(&service.pinned, is_standard, cx);
        if release.is_none() || (may_share && service.sharing == Sharing::Nobody) {
            service.sharing = Sharing::Unknown;
        } else if values.is_in_partial() && service.sharing == Sharing::Nobody {
            service.sharing = Sharing::AnyKey;
        }
        service.is_unpinned &= release.is_some() && written_as != WrittenAs::GatewayTemplate;
        if is_standard {
            service.ports = requests::ports_of(settings.spec);
            for text in cx.strings(settings.spec.key("loadBalancerSourceRanges"), Validator::UNCHECKED) {
                cx.interface(text.trimmed(), Validator::UNCHECKED);
            }
        }
        cx.plan.state(Fact::LoadBalancer(LoadBalancer { written_as, ..service }));
    }
}

fn read_gateway(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.statement.part = Part::Resident;
    // In a dump, the Service that was made from it speaks for it.
    if doc.get("metadata.uid").is_set() {
        return;
    }
    if doc.kind == "EnvoyProxy" {
        let values = doc.get("spec.provider.kubernetes.envoyService");
        return read_values(values, Some(doc.name), WrittenAs::GatewayTemplate, cx);
    }
    let (spec, class) = (doc.get("spec"), doc.get("spec.gatewayClassName"));
    let is_of = |controller: &str| class.str().contains(controller);
    let mut annotations = spec.get("infrastructure.annotations");
    // Istio hands on the Gateway's own, unless those are set.
    if is_of("istio") {
        annotations = annotations.or(doc.get("metadata.annotations"));
    }
    let settings = Settings { spec, kind: class, annotations: vec![annotations] };
    let Some(mut service) = load_balancer(doc.name, &settings, None, cx) else { return };
    let addresses = spec.key("addresses").items().into_iter();
    let addresses = addresses.filter(|entry| matches!(entry.key("type").str(), "" | "IPAddress"));
    let addresses: Vec<Text<'_>> = addresses.filter_map(|entry| entry.key("value").text()).collect();
    if addresses.is_empty() {
        settings.read_request(&service.pinned, false, cx);
    }
    let mut asked: Vec<_> =
        addresses.into_iter().filter_map(|text| cx.address(text, requests::validator_of(text))).collect();
    asked.retain(|at| service.pinned.iter().all(|pinned| pinned.value != at.value));
    // Other controllers take these for something else, such as the name of a cloud's address.
    if is_of("cilium") || is_of("istio") {
        service.pinned.append(&mut asked);
    } else if is_of("envoy") {
        requests::claim_external(doc.name, spec, asked, cx);
    }
    // Its class may pin it, or give it no load balancer at all.
    let (written_as, ports) = (WrittenAs::Gateway, requests::ports_of(spec));
    cx.plan.state(Fact::LoadBalancer(LoadBalancer { written_as, ports, is_unpinned: false, ..service }));
}
