//! `host:port` and URLs, split as Go's standard library splits them.

use super::grammar;

/// Host and port, with the host's brackets removed. Neither half is examined.
pub fn split_host_port(text: &str) -> Option<(&str, &str)> {
    let (before, port) = text.rsplit_once(':')?;
    let host = match before.strip_prefix('[') {
        Some(inner) => inner.strip_suffix(']')?,
        None if before.contains(':') => return None,
        None => before,
    };
    (!host.contains(['[', ']']) && !port.contains(['[', ']'])).then_some((host, port))
}

pub fn join_host_port(host: &str, port: &str) -> String {
    if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
}

pub fn is_port(text: &str) -> bool {
    matches!(grammar::digits(text, 10), Some(1..=65535))
}

/// The scheme, and what follows its colon.
pub fn split_scheme(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once(':')?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    is_scheme.then_some((scheme, rest))
}

/// The `host:port` part of a URL, or all of text that is none.
pub fn authority(text: &str) -> &str {
    let Some((_, rest)) = text.split_once("://") else { return text };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    authority.rsplit_once('@').map_or(authority, |(_, host)| host)
}

/// The host of a URL or of `host:port`, without brackets.
pub fn host(text: &str) -> &str {
    let authority = authority(text);
    split_host_port(authority).map_or(authority.trim_matches(['[', ']']), |(host, _)| host)
}

/// Why a URL parser would give up on this text.
pub fn url_flaw(url: &str) -> Option<&'static str> {
    let Some((_, rest)) = split_scheme(url) else { return Some("it has no scheme, such as https://") };
    if url.bytes().any(|byte| byte.is_ascii_control()) {
        return Some("it holds a control character");
    }
    if !rest.starts_with("//") {
        return None;
    }
    let authority = authority(url);
    let (host, port) = match authority.strip_prefix('[').map(|inner| inner.rsplit_once(']')) {
        Some(None) => return Some("its bracket is not closed"),
        Some(Some(halves)) => halves,
        None => authority.split_at(authority.rfind(':').unwrap_or(authority.len())),
    };
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(|port| port.bytes().all(|b| b.is_ascii_digit())) {
        return Some("its port is not a number");
    }
    let stray_percent = host.contains('%') && !(authority.starts_with('[') && host.contains("%25"));
    (stray_percent || host.contains([' ', '\\', '^', '`', '{', '|', '}'])).then_some("its host holds a stray character")
}

pub fn brackets_no_ipv6(url: &str) -> bool {
    let inner = authority(url).strip_prefix('[').and_then(|rest| rest.rsplit_once(']'));
    url.contains("://")
        && inner.is_some_and(|(host, _)| {
            let parsed = grammar::written_address(host.split("%25").next().unwrap_or(host));
            !parsed.is_ok_and(|(address, quirks)| address.is_ipv6() && !quirks.has(grammar::Quirk::LeadingZeros))
        })
}

/// An IPv6 address that lacks its brackets.
pub struct Unbracketed {
    /// The same `host:port`, with them.
    pub bracketed: String,
    /// The last group is, or is very likely meant as, a port.
    pub has_port: bool,
    /// No other reading is plausible.
    pub certain: bool,
}

pub fn unbracketed(authority: &str) -> Option<Unbracketed> {
    const USUAL_PORTS: [&str; 10] = ["443", "2379", "2380", "2381", "2382", "2383", "6443", "7445", "8443", "9345"];
    let is_ipv6 = |text: &str| text.contains(':') && grammar::lenient(text).is_some();
    let (host, port) = authority.rsplit_once(':')?;
    let (whole, split) = (is_ipv6(authority), is_ipv6(host) && is_port(port));
    if split && (!whole || USUAL_PORTS.contains(&port)) {
        return Some(Unbracketed { bracketed: join_host_port(host, port), has_port: true, certain: true });
    }
    whole.then(|| Unbracketed { bracketed: format!("[{authority}]"), has_port: false, certain: !split })
}
