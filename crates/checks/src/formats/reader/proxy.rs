//! HTTP proxy settings, wherever a machine or its container runtime is given them.

use super::Reader;
use crate::plan::{Fact, Proxy, ProxyUser};
use netvet_base::net::{Interval, endpoint, grammar};
use netvet_base::source::{Place, Text};

/// k3s and RKE2 hand the variables with this prefix to containerd, in place of those without it.
const RUNTIME_PREFIX: &str = "CONTAINERD_";

/// Reads the proxy variables among those of an environment, as names and values. Of two with one name, the last counts.
pub fn read_environment(variables: &[(&str, Text<'_>)], user: ProxyUser, cx: &mut Reader<'_>) {
    for (prefix, user) in [("", user), (RUNTIME_PREFIX, ProxyUser::Runtime)] {
        // Go looks for the name in upper case first.
        let find = |name: &str| {
            let upper = [prefix, name].concat();
            let last = |wanted: &str| variables.iter().rfind(|(name, _)| *name == wanted).copied();
            let mut found = last(&upper).into_iter().chain(last(&upper.to_ascii_lowercase()));
            found.find(|(_, value)| !value.is_empty())
        };
        // The API server is reached by HTTPS, to which `HTTP_PROXY` does not apply.
        let Some((_, proxy)) = find("HTTPS_PROXY") else { continue };
        match find("NO_PROXY") {
            Some((name, list)) => state(name, &[list], list.place(), user, cx),
            // The list without the prefix holds then, and is judged for itself.
            None if !prefix.is_empty() && variables.iter().any(|(name, _)| name.eq_ignore_ascii_case("NO_PROXY")) => {}
            // A template may well leave the proxy empty, and a patch may leave the list to its base.
            None if proxy.is_unknown() || proxy.field().is_in_partial() => {}
            None => state(&[prefix, "NO_PROXY"].concat(), &[], proxy.place(), user, cx),
        }
    }
}

/// States a proxy that is in use, by its exceptions. Each text may hold several, with commas between them.
pub fn state(list_name: &str, list: &[Text<'_>], place: Place, user: ProxyUser, cx: &mut Reader<'_>) {
    let entries: Vec<&str> = list.iter().flat_map(|text| text.as_str().split(',')).map(str::trim).collect();
    if list.iter().any(|text| text.is_unknown()) || entries.contains(&"*") {
        return;
    }
    let exempt = entries.into_iter().filter_map(addresses_of).collect();
    cx.plan.state(Fact::Proxy(Proxy { list_name: list_name.into(), place, exempt, user }));
}

/// Go takes an address, with or without a port, or a range. `10.96.*` and the like are names to it.
fn addresses_of(entry: &str) -> Option<Interval> {
    if let Ok(parsed) = grammar::range(entry) {
        return Some(parsed.cidr.interval());
    }
    let address = grammar::lenient(entry).or_else(|| grammar::lenient(endpoint::split_host_port(entry)?.0))?;
    Some(Interval::single(address))
}
