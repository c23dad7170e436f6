//! `Service`: cluster IPs, families and policy, external addresses and source ranges.

use super::api_server::{list_or_single, require_reachable};
use crate::formats::addons::{load_balancer, requests};
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::source::Cause;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("", "Service"), read };

const SERVER: Validator = Validator::SERVICE;
const SINGLE_STACK: &str = "SingleStack";
const REQUIRE_DUAL_STACK: &str = "RequireDualStack";

/// The fields that decide a Service's addresses.
struct Spec<'t> {
    spec: Field<'t>,
    kind: &'t str,
    cluster_ips: Vec<Field<'t>>,
    families: Vec<Field<'t>>,
    policy: Field<'t>,
}

impl<'t> Spec<'t> {
    fn new(spec: Field<'t>) -> Spec<'t> {
        let cluster_ips = list_or_single(spec.get("clusterIPs"), spec.get("clusterIP"));
        let (families, policy) = (spec.get("ipFamilies").items(), spec.get("ipFamilyPolicy"));
        Spec { spec, kind: spec.get("type").str(), cluster_ips, families, policy }
    }

    fn is_headless(&self) -> bool {
        self.cluster_ips.first().is_some_and(|first| first.str() == "None")
    }

    /// It has no address and selects no pod, so the cluster's families are nothing to it.
    fn is_free_of_cluster(&self) -> bool {
        self.is_headless() && self.spec.get("selector").entries().is_empty()
    }
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let service = Spec::new(doc.get("spec"));
    let old = cx.old().map(|old| Spec::new(old.get("spec"))).filter(|old| old.kind != "ExternalName");
    cx.statement.part = Part::Resident;
    // Such a Service cannot stand without ports, so this is a patch, and what it leaves out is unknown.
    if !service.spec.get("ports").is_set() && !service.is_headless() && service.kind != "ExternalName" {
        doc.root.tree().replace_partial(Some(Cause::OutOfSight.at(doc.get("spec").place())));
    }
    if service.kind == "ExternalName" {
        external_name(&service, old.as_ref(), cx);
    } else {
        addressed(doc, &service, old.as_ref(), cx);
    }
    let external = service.spec.get("externalIPs");
    let addresses = cx.addresses_in(external, SERVER);
    for address in &addresses {
        require_reachable(address, cx);
    }
    requests::claim_external(doc.name, service.spec, addresses, cx);
    if let Some(key) = service
        .spec
        .key("ipFamily")
        .key_text()
        .filter(|_| service.spec.key("ipFamily").is_set() && service.families.is_empty())
    {
        cx.report(&LOST_KEY, &key.place(), format!("{key} is no longer read")).help("List the family in `ipFamilies`.");
    }
    if !external.items().is_empty() && (service.is_headless() || service.kind == "ExternalName") {
        cx.report(
            &INEFFECTIVE_SETTING,
            &external.place(),
            "`externalIPs` is ignored on a Service with no cluster IP".into(),
        );
    } else if !external.items().is_empty() {
        let message = "`externalIPs` is deprecated, and some clusters no longer serve it".into();
        let finding = cx.report(&INEFFECTIVE_SETTING, &external.place(), message);
        finding.severity(Severity::Note).versions(36..Minor::MAX).help("Use a Service of type LoadBalancer.");
    }
    source_ranges(doc, &service, cx);
    load_balancer::read_service(doc, cx);
}

fn external_name(service: &Spec<'_>, old: Option<&Spec<'_>>, cx: &mut Reader<'_>) {
    for key in ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
        let field = service.spec.get(key);
        // What is left unchanged from before the change of type is cleared.
        let is_left_over = old.is_some_and(|old| match key {
            "clusterIP" | "clusterIPs" => {
                same(&service.cluster_ips, &old.cluster_ips) || field.equals(old.spec.get(key))
            }
            _ => old.spec.get(key).is_blank() || field.equals(old.spec.get(key)),
        });
        let is_empty = field.each().is_empty() || (key == "clusterIP" && field.is_blank());
        if !is_empty && !field.is_templated() && !is_left_over {
            cx.reject(SERVER, &CONFLICTING_FIELDS, field, &format!("an ExternalName Service has no `{key}`"));
        }
    }
    if require::field(service.spec, "externalName", SERVER, cx)
        && let Some(name) = cx.word(service.spec.get("externalName"), SERVER)
        && urls::dns_name(name, name.strip_suffix('.').unwrap_or(&name), SERVER, cx)
        && netvet_base::net::grammar::lenient(&name).is_some()
    {
        let finding = cx.report(
            &INEFFECTIVE_SETTING,
            &name.place(),
            format!("{name} is looked up as a DNS name, not used as an address"),
        );
        // Some ingress controllers do use it as an address.
        finding
            .severity(Severity::Note)
            .help("For a fixed address, use a Service with no selector and an EndpointSlice.");
    }
}

fn addressed(doc: &Doc<'_>, service: &Spec<'_>, old: Option<&Spec<'_>>, cx: &mut Reader<'_>) {
    let mark = cx.mark();
    let cluster_ips = cluster_ips(service, old, cx);
    let families = families(service, &cluster_ips, cx);
    if !cx.has_error_since(mark) {
        policy(service, old, cx);
    }
    if let Some(old) = old
        && !cx.has_error_since(mark)
    {
        frozen(service, old, cx);
    }
    let single = service.spec.get("clusterIP");
    let is_repeated = !single.is_blank() && !service.spec.get("clusterIPs").items().is_empty();
    if is_repeated && service.cluster_ips[0].equals(single) {
        cx.mirror(mark, service.cluster_ips[0], single);
    }
    if cx.has_error_since(mark) || service.is_free_of_cluster() {
        return;
    }
    let labelled = doc.get("metadata.labels").key("k8s-app").str() == "kube-dns";
    let is_named = matches!(doc.name, "kube-dns" | "coredns" | "rke2-coredns-rke2-coredns");
    cx.plan.state(Fact::Service(Service {
        name: [doc.namespace(), "/", doc.name].concat(),
        is_dns: doc.namespace() == "kube-system" && (is_named || (labelled && doc.name != "kube-dns-upstream")),
        first_ip_again: is_repeated.then(|| single.place()),
        requires_dual_stack: (service.policy.str() == REQUIRE_DUAL_STACK).then(|| service.policy.place()),
        cluster_ips,
        families,
    }));
}

fn cluster_ips(service: &Spec<'_>, old: Option<&Spec<'_>>, cx: &mut Reader<'_>) -> Vec<Located> {
    let (single, list) = (service.spec.get("clusterIP"), service.spec.get("clusterIPs"));
    if let Some(&first) = cx.list(list, SERVER).first() {
        // An update keeps the address that it leaves out.
        let kept = if single.is_blank() { old.and_then(|old| old.cluster_ips.first().copied()) } else { None };
        let is_old_list = old.is_some_and(|old| same(&service.cluster_ips, &old.cluster_ips));
        if first.differs_from(kept.unwrap_or(single)) && !is_old_list {
            cx.reject(SERVER, &CONFLICTING_FIELDS, list, "`clusterIPs` must start with the value of `clusterIP`");
        }
    }
    let stays_headless = service.cluster_ips.is_empty() && old.is_some_and(Spec::is_headless);
    if service.is_headless() || stays_headless {
        if service.cluster_ips.len() > 1 {
            cx.reject(SERVER, &CONFLICTING_FIELDS, list, "`None` must stand alone in `clusterIPs`");
        } else if matches!(service.kind, "NodePort" | "LoadBalancer") {
            let message = format!("a {} Service needs a cluster IP, and this one is headless", service.kind);
            let at = if stays_headless { service.spec.get("type") } else { service.cluster_ips[0] };
            cx.reject(SERVER, &CONFLICTING_FIELDS, at, &message);
        }
        return Vec::new();
    }
    let texts: Vec<_> = service.cluster_ips.iter().filter_map(|&entry| cx.item(entry, SERVER)).collect();
    let addresses = cx.addresses(texts, SERVER);
    if service.cluster_ips.len() > 2 || matches!(&addresses[..], [a, b] if Family::of(a.value) == Family::of(b.value)) {
        cx.reject(SERVER, &RANGE_COUNT, list, "a Service has at most one cluster IP of each family");
    }
    addresses
}

fn families(service: &Spec<'_>, cluster_ips: &[Located], cx: &mut Reader<'_>) -> Vec<(Family, Place)> {
    let mut families: Vec<(Family, Place)> = Vec::new();
    for (index, entry) in cx.list(service.spec.get("ipFamilies"), SERVER).into_iter().enumerate() {
        if entry.is_blank() && !entry.is_unknown() {
            cx.reject(SERVER, &INVALID_VALUE, entry, "this family is empty");
        }
        let Some(family) = cx.choice(entry, &["IPv4", "IPv6"], SERVER).and_then(Family::named) else { continue };
        let address = if cluster_ips.len() == service.cluster_ips.len() { cluster_ips.get(index) } else { None };
        if families.iter().any(|&(earlier, _)| earlier == family) {
            cx.reject(SERVER, &INVALID_VALUE, entry, "this family is listed twice");
            continue;
        } else if let Some(address) = address.filter(|address| Family::of(address.value) != family) {
            let finding = cx.refuse(
                SERVER,
                &WRONG_FAMILY,
                &address.place,
                format!("{} is not an {family} address", address.value),
            );
            finding.related(&entry.place(), "the family in the same position");
        }
        families.push((family, entry.place()));
    }
    families
}

fn policy(service: &Spec<'_>, old: Option<&Spec<'_>>, cx: &mut Reader<'_>) {
    let written = cx.choice(service.policy, &[SINGLE_STACK, "PreferDualStack", REQUIRE_DUAL_STACK], SERVER);
    if service.policy.is_blank() && service.policy.is_set() {
        cx.reject(SERVER, &INVALID_VALUE, service.policy, "the policy is empty");
    }
    let kept = old.map(|old| old.policy.str()).filter(|policy| !policy.is_empty());
    let default = if service.is_free_of_cluster() { REQUIRE_DUAL_STACK } else { SINGLE_STACK };
    let Some(policy) = written.or_else(|| service.policy.is_left_out().then(|| kept.unwrap_or(default))) else {
        return;
    };
    let lists =
        [(&service.cluster_ips, old.map(|old| &old.cluster_ips)), (&service.families, old.map(|old| &old.families))];
    // On an update, SingleStack trims a list that is otherwise unchanged.
    let is_dual =
        lists.iter().any(|(new, old)| new.len() == 2 && !old.is_some_and(|old| old.is_empty() || same(new, old)));
    let is_dual =
        is_dual || (kept.is_none_or(|kept| kept == SINGLE_STACK) && lists.iter().any(|(new, _)| new.len() == 2));
    let had_two = old.is_some_and(|old| old.cluster_ips.len() == 2 || old.families.len() == 2);
    let is_reduced = had_two
        && (service.families.len() == 1 || service.spec.get("clusterIPs").items().len() == 1 && !service.is_headless());
    if policy == SINGLE_STACK && is_dual {
        cx.reject(
            SERVER,
            &CONFLICTING_FIELDS,
            service.policy,
            "two families need `ipFamilyPolicy` PreferDualStack or RequireDualStack",
        );
    } else if policy != SINGLE_STACK && is_reduced {
        cx.reject(
            SERVER,
            &CONFLICTING_FIELDS,
            service.policy,
            "a family can be dropped only with `ipFamilyPolicy: SingleStack`",
        );
    }
}

fn frozen(service: &Spec<'_>, old: &Spec<'_>, cx: &mut Reader<'_>) {
    let single = service.spec.get("clusterIP");
    let firsts = if single.is_blank() { None } else { old.cluster_ips.first().map(|was| (&single, was)) };
    if let Some((&is, _)) =
        service.cluster_ips.iter().zip(&old.cluster_ips).chain(firsts).find(|(is, was)| is.differs_from(**was))
    {
        cx.frozen(SERVER, is, "a cluster IP");
    } else if let Some(&is) = service.families.first()
        && !(old.is_headless() && (service.is_headless() || service.cluster_ips.is_empty()))
    {
        let of_address =
            old.cluster_ips.first().and_then(|first| netvet_base::net::grammar::lenient(first.str())).map(Family::of);
        let was = old.families.first().and_then(|first| Family::named(first.str())).or(of_address);
        if was.zip(Family::named(is.str())).is_some_and(|(was, is)| was != is) {
            cx.frozen(SERVER, is, "the first family");
        }
    }
}

fn same(a: &[Field<'_>], b: &[Field<'_>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.str() == b.str())
}

fn source_ranges(doc: &Doc<'_>, service: &Spec<'_>, cx: &mut Reader<'_>) {
    let annotations = doc.get("metadata.annotations");
    let list = service.spec.get("loadBalancerSourceRanges");
    let (field, ranges) = match cx.strings(list, SERVER) {
        ranges if ranges.is_empty() => {
            let annotation = annotations.key("service.beta.kubernetes.io/load-balancer-source-ranges");
            (
                annotation,
                annotation.text().filter(|text| !text.trim().is_empty()).map_or(Vec::new(), |text| text.parts(b',')),
            )
        }
        ranges => (list, ranges),
    };
    let is_written =
        !ranges.is_empty() || (field.is_present() && field.type_of() != Type::List && !field.is_templated());
    if is_written && service.kind != "LoadBalancer" && !service.spec.get("type").is_unknown() {
        cx.reject(SERVER, &CONFLICTING_FIELDS, field, "only a LoadBalancer Service has source ranges");
    }
    for range in ranges {
        if cx.range(range.trimmed(), Role::Nodes, SERVER).is_some()
            && range.trim().len() < range.len()
            && !list.items().is_empty()
        {
            let finding = cx.report(&AMBIGUOUS_ADDRESS, &range.place(), format!("{range} has a space around it"));
            finding.versions(27..33).replace(range.trim(), true);
        }
    }
}
