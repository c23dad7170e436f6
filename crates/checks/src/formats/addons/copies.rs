//! Settings of applications that repeat the cluster's ranges or its nodes' addresses.

use super::settings::{Named, letters};
use crate::formats::prelude::*;
use netvet_base::net::{grammar, mention::mentions};

/// A part of the application's name (empty for any), parts of a key's letters, and what the value must do.
const KEYS: &[(&str, &[&str], Duty)] = &[
    ("", &["trustedprox"], Duty::Trusts),
    ("", &["trustedip", "trustednet", "trustedcidr", "trustedsubnet", "trusteddownstream"], Duty::Admits),
    ("", &["realipfrom", "realipcidr", "knownprox", "forwardedallowips", "mynetworks"], Duty::Admits),
    ("", &["allowednetworks", "noauthnetworks", "subnetwhitelist", "listsourcerange"], Duty::Admits),
    ("", &["outboundsubnets", "notroutedtogateway", "lannetwork"], Duty::Passes),
    // The two ends of one tunnel, each with a list of its own.
    ("", &["vpnlocalcidrs"], Duty::Passes),
    ("", &["advertiseroutes", "tsroutes", "nonmasqueradecidrs", "includeipranges"], Duty::Passes),
    ("linkerd", &["clusternetworks"], Duty::CoversCluster),
    ("mailu", &["subnet"], Duty::CoversPods),
    ("cloud-controller", &["clustercidr"], Duty::CoversPods),
    ("cloud-provider", &["clustercidr"], Duty::CoversPods),
    ("wireguard", &["internalsubnet", "serveraddress"], Duty::AvoidsCluster),
    ("", &["kubecontrollermanager", "kubescheduler", "kubeproxy"], Duty::NamesNodes),
    ("csr-approver", &["provideripprefixes"], Duty::CoversNodes),
    ("", &["clusterip"], Duty::LiesInServices),
    (
        "",
        &["allow", "cidr", "dns", "nameserver", "net", "prox", "range", "resolver", "trust", "whitelist"],
        Duty::Unknown,
    ),
];
/// The last two rows say too little for an application that sets a cluster's ranges, or makes other clusters.
const FIRST_LOOSE_ROW: usize = KEYS.len() - 2;
/// It counts only where it holds an installer's default, and each of its keys has a list of its own.
const VAGUE_ROW: usize = KEYS.len() - 1;
const NETWORK_SOFTWARE: [&str; 19] = [
    "antrea",
    "calico",
    "canal",
    "cilium",
    "cluster",
    "cni",
    "coredns",
    "dns-node",
    "flannel",
    "k0s",
    "k3",
    "kamaji",
    "kube-",
    "local-dns",
    "localdns",
    "rke",
    "submariner",
    "talos",
    "tigera",
];

/// An Ingress or a ConfigMap, for the settings that it hands to an application.
pub const FORMAT: Format = Format {
    recognises: |doc| {
        settings_of(doc).iter().any(|&one| written("", one).is_some_and(|found| found.0 < FIRST_LOOSE_ROW))
    },
    read: |doc, cx| {
        cx.statement.part = Part::Resident;
        let mut settings = settings_of(doc);
        settings.retain(|&one| written("", one).is_some_and(|found| found.0 < FIRST_LOOSE_ROW));
        read("", &settings, cx);
    },
};

fn settings_of<'t>(doc: &Doc<'t>) -> Vec<Named<'t>> {
    match doc.kind {
        _ if doc.get("metadata.uid").is_set() => Vec::new(),
        "Ingress" => doc.get("metadata.annotations").entries(),
        "ConfigMap" => doc.get("data").entries(),
        _ => Vec::new(),
    }
}

/// The key in Nextcloud's and Home Assistant's own files, which charts take as text.
const IN_A_FILE: &str = "trusted_proxies";

/// Parts of the names of charts whose pods call the API server.
const CONTROLLERS: [&str; 8] =
    ["argo", "autoscaler", "cert-manager", "controller", "external-", "flux", "operator", "velero"];

/// The row of `KEYS`, the key, and its texts.
type Written<'t> = (usize, &'t str, Vec<Text<'t>>);

fn written<'t>(application: &str, (key, value): Named<'t>) -> Option<Written<'t>> {
    let (key, texts): (&str, Vec<Text<'t>>) = match value.text() {
        Some(file) if file.contains('\n') && file.contains(IN_A_FILE) && !file.is_unknown() => {
            (IN_A_FILE, ranges_after_key(file)?)
        }
        Some(flag) if key.is_empty() => {
            flag.as_str().split_once('=').map(|(key, rest)| (key, vec![flag.part(rest)]))?
        }
        _ => (key, value.key("endpoints").or(value).each().into_iter().filter_map(Field::text).collect()),
    };
    let may_hold_address =
        |text: &Text<'_>| text.matches('.').nth(2).is_some() || text.contains("::") || text.is_unknown();
    if value.key("enabled").is_off() || !texts.iter().any(may_hold_address) {
        return None;
    }
    let name = letters(key);
    let row = KEYS.iter().position(|&(owner, parts, duty)| {
        application.contains(owner)
            && parts.iter().any(|&part| name.contains(part))
            && (duty == Duty::NamesNodes) == (value.type_of() == Type::Map)
    })?;
    let is_usual = |cidr: Cidr| USUAL_RANGES.iter().any(|usual| usual.0 == cidr) || is_usual_service(cidr);
    let has_usual = || texts.iter().any(|text| mentions(text.as_str()).any(|found| is_usual(found.cidr)));
    // Unlike a variable in capitals, such a field may set the range of a cluster that the application makes.
    let may_set_range = ["cluster", "pod", "service"].iter().any(|&word| key.starts_with(word));
    if row >= FIRST_LOOSE_ROW
        && (NETWORK_SOFTWARE.iter().any(|&part| application.contains(part))
            || name.contains("noproxy")
            || (row == VAGUE_ROW && (may_set_range || !has_usual())))
    {
        return None;
    }
    // What stands before an `=` may be a whole script, and messages quote the key.
    key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte)).then_some((row, key, texts))
}

/// Those of later keys come along, and can only hide a fault or be as stale.
fn ranges_after_key(file: Text<'_>) -> Option<Vec<Text<'_>>> {
    let rest = file.part(file.as_str().split_once(IN_A_FILE)?.1);
    let ranges = mentions(rest.as_str()).filter(|found| found.cidr.host_bits() > 0).filter_map(|found| {
        let length = format!("/{}", found.cidr.prefix());
        rest[found.span.end..].starts_with(&length).then(|| rest.slice(found.span.start..found.span.end + length.len()))
    });
    Some(ranges.collect())
}

pub fn are_in(application: &str, named: &[Named<'_>]) -> bool {
    named.iter().any(|&one| one.0.eq_ignore_ascii_case("https_proxy") || written(application, one).is_some())
}

/// Keys of one row add up to one list, as `PROXY_1` and `PROXY_2` do.
pub fn read(application: &str, named: &[Named<'_>], cx: &mut Reader<'_>) {
    let found: Vec<Written<'_>> = named.iter().filter_map(|&one| written(application, one)).collect();
    for (row, &(.., duty)) in KEYS[..VAGUE_ROW].iter().enumerate() {
        let of_row = found.iter().filter(|one| one.0 == row);
        if let Some((_, key, _)) = of_row.clone().next() {
            state(key, duty, of_row.flat_map(|(.., texts)| texts.iter().copied()).collect(), cx);
        }
    }
    for (row, key, texts) in found.into_iter().filter(|one| one.0 == VAGUE_ROW) {
        // The next in a numbered series may have the right range.
        if !key.ends_with(|last: char| last.is_ascii_digit()) {
            state(key, KEYS[row].2, texts, cx);
        }
    }
}

/// A word that is no address, such as `*` or a name, may stand for any.
fn state(key: &str, duty: Duty, texts: Vec<Text<'_>>, cx: &mut Reader<'_>) {
    let (mut entries, mut is_known) = (Vec::new(), true);
    for text in texts {
        let words = text.as_str().split(|c: char| c.is_whitespace() || ",;\"'[]".contains(c));
        for word in words.filter(|word| !word.is_empty()).map(|word| text.part(word)) {
            match entry(word, cx) {
                Some(cidr) => entries.push((cidr, word.place())),
                None => is_known = false,
            }
        }
    }
    if is_known {
        cx.plan.state(Fact::Copied(Copied { key: key.into(), duty, entries }));
    }
}

fn entry(word: Text<'_>, cx: &mut Reader<'_>) -> Option<Cidr> {
    if word.is_unknown() {
        return None;
    }
    let Some((address, length)) = word.as_str().split_once('/') else {
        let host = word.as_str().strip_suffix(":53").filter(|host| !host.contains(':')).unwrap_or(word.as_str());
        return grammar::lenient(host).and_then(|address| Cidr::new(address, Family::of(address).bits()));
    };
    // `192.168.1.1/24` is a usual way to name a LAN, but `10.43.0.0/12` has the wrong length.
    let is_meant_as_network = address.ends_with(".0") && grammar::digits(length, 10).is_some();
    if is_meant_as_network && address.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return cx.range(word, Role::Nodes, Validator::DROPPED).map(|range| range.cidr);
    }
    grammar::range(&word).ok().map(|parsed| parsed.cidr)
}

/// The ranges that a policy allows, if all are known.
pub fn state_peers(key: &str, peers: Vec<Option<(Cidr, Place)>>, cx: &mut Reader<'_>) {
    if let Some(entries) = peers.into_iter().collect::<Option<Vec<_>>>().filter(|entries| !entries.is_empty()) {
        cx.plan.state(Fact::Copied(Copied { key: key.into(), duty: Duty::Selects, entries }));
    }
}

pub fn read_chart_proxy(chart: &str, named: &[Named<'_>], cx: &mut Reader<'_>) {
    if CONTROLLERS.iter().any(|&part| chart.contains(part)) {
        read_proxy(named, cx);
    }
}

/// The proxy of a pod that calls the API server.
pub fn read_proxy(named: &[Named<'_>], cx: &mut Reader<'_>) {
    let is_set_elsewhere = |&(key, value): &Named<'_>| match key {
        "envFrom" | "extraEnvFrom" | "KUBERNETES_SERVICE_HOST" => !value.each().is_empty(),
        "noProxy" => true,
        _ => key.eq_ignore_ascii_case("no_proxy") && value.is_set() && value.text().is_none(),
    };
    if named.iter().any(|(key, _)| key.eq_ignore_ascii_case("https_proxy")) && !named.iter().any(is_set_elsewhere) {
        let variables: Vec<_> = named.iter().filter_map(|&(key, value)| Some((key, value.text()?))).collect();
        proxy::read_environment(&variables, ProxyUser::Pod, cx);
    }
}
