//! The networks that a site uses, read from a list of ranges or from the output of `ip route`, `ip addr` or `ifconfig`.
//! A line is read, counted as left out, or refused. Only one that holds no network is passed over.

use super::{Cidr, Interval, IpAddr, grammar, space};
use std::collections::HashMap;

/// How the names start of devices that a running cluster makes for itself: their routes are its own ranges.
const CLUSTER_DEVICES: &[&str] = &[
    "cni",
    "flannel",
    "cali",
    "tunl",
    "vxlan.calico",
    "vxlan-v6.calico",
    "wireguard.cali",
    "cilium",
    "lxc",
    "kube-",
    "weave",
    "nodelocal",
    "veth",
    "ovn-",
    "antrea",
];
/// Bridges of other container tools, whose names start the same way.
const OTHER_BRIDGES: &[&str] = &["lxcbr", "cni-podman"];

/// How the names start of a machine's own network cards, and of what bundles or divides them. A VPN's is none.
const LAN_DEVICES: &[&str] = &["eth", "en", "em", "bond", "team", "br", "vmbr", "vlan", "wl", "ib"];

/// Routes that lead to no network of their own.
const ROUTE_TYPES: &[&str] =
    &["default", "blackhole", "unreachable", "prohibit", "throw", "local", "broadcast", "multicast", "anycast"];
const ROUTE_WORDS: &[&str] = &["via", "dev", "proto", "nhid", "metric"];

#[derive(Default)]
pub struct Listing {
    pub networks: Vec<Network>,
    /// Routes and interface addresses that are not the site's: default, loopback, or a running cluster's own.
    pub left_out: usize,
}

pub struct Network {
    pub cidr: Cidr,
    /// Its device, or the comment behind it.
    pub name: Option<String>,
    pub hop: Option<Hop>,
}

/// A route through a host other than the default gateway, which may be another node.
#[derive(Clone, Copy)]
pub struct Hop {
    pub gateway: IpAddr,
    /// A block of the same size that this host gives to its own pods, if the route stays on the LAN.
    pub local_block: Option<Cidr>,
}

/// The error is the line that could not be read, with its number.
pub fn site_networks(text: &str) -> Result<Listing, (usize, &str)> {
    let mut reader = Reader::default();
    for (index, line) in text.lines().enumerate() {
        for part in line.split('\r') {
            reader.line(part).ok_or((index + 1, part.trim()))?;
        }
    }
    Ok(reader.finish())
}

#[derive(Default)]
struct Reader<'t> {
    listing: Listing,
    /// The interface whose details follow, indented.
    interface: Option<&'t str>,
    default_gateways: Vec<IpAddr>,
    /// The devices that lead to them.
    uplinks: Vec<&'t str>,
    /// By family and prefix length.
    local_blocks: HashMap<(bool, u8), Cidr>,
}

impl<'t> Reader<'t> {
    fn line(&mut self, line: &'t str) -> Option<()> {
        if is_prompt(line) {
            self.interface = None;
            return Some(());
        }
        let (content, comment) = line.split_once('#').unwrap_or((line, ""));
        let words = content.split(|c: char| c.is_whitespace() || ",\"'[]".contains(c));
        let words = without_bullets(words.filter(|word| !word.is_empty()).collect());
        if let Some(interface) = interface_of(&words) {
            self.interface = Some(interface);
        }
        match words[..] {
            [] | ["nexthop", ..] => {}
            _ if words.contains(&"inet") || words.contains(&"inet6") => self.interface_address(&words)?,
            _ if interface_of(&words).is_some() => {}
            [device, "UP" | "DOWN" | "UNKNOWN", ..] => {
                for address in words.iter().filter(|word| word.contains('/')) {
                    self.of_host(network(address, None)?, device, None);
                }
            }
            [first, ..] if ROUTE_TYPES.contains(&first) => {
                if first == "default"
                    && let Some(gateway) = gateway(&words)
                {
                    self.default_gateways.push(gateway);
                    self.uplinks.extend(behind(&words, "dev"));
                }
                self.listing.left_out += 1;
            }
            [destination, second, ..] if ROUTE_WORDS.contains(&second) => self.route(destination, &words)?,
            [first, ..] if self.interface.is_some() && line.starts_with([' ', '\t']) && !is_numeric(first) => {}
            _ => self.list(&words, comment.trim())?,
        }
        Some(())
    }

    fn interface_address(&mut self, words: &[&str]) -> Option<()> {
        let address = behind(words, "inet").or(behind(words, "inet6"))?;
        let address = address.split_once('%').map_or(address, |(address, _zone)| address);
        let device = self.interface.unwrap_or("an interface");
        self.of_host(network(address, behind(words, "netmask").or(behind(words, "prefixlen")))?, device, None);
        if let Some(peer) = behind(words, "peer") {
            self.of_host(network(peer, None)?, device, None);
        }
        Some(())
    }

    fn route(&mut self, destination: &str, words: &[&str]) -> Option<()> {
        let cidr = network(destination, None)?;
        // Calico announces its blocks through BIRD.
        if behind(words, "proto") == Some("bird") {
            self.listing.left_out += 1;
        } else {
            self.of_host(cidr, behind(words, "dev").unwrap_or("a route"), gateway(words));
        }
        Some(())
    }

    fn of_host(&mut self, cidr: Cidr, device: &str, gateway: Option<IpAddr>) {
        let is_among = |starts: &[&str]| starts.iter().any(|start| device.starts_with(start));
        if is_among(CLUSTER_DEVICES) && !is_among(OTHER_BRIDGES) {
            self.local_blocks.entry(size_of(cidr)).or_insert(cidr);
            self.listing.left_out += 1;
        } else if cidr.prefix() <= 1 || space::unusable_for_node(cidr.first()).is_some() {
            // A VPN takes over the default route with two halves of the whole space.
            self.listing.left_out += 1;
        } else {
            let hop = gateway.map(|gateway| Hop { gateway, local_block: None });
            self.listing.networks.push(Network { cidr, name: Some(device.into()), hop });
        }
    }

    /// Spans, and ranges with or without a netmask, all perhaps under a YAML key.
    fn list(&mut self, words: &[&str], comment: &str) -> Option<()> {
        let mut words = words.iter().copied().filter(|word| !matches!(*word, "netmask" | "mask")).peekable();
        let key = words.next_if(|word| word.ends_with(':') && !is_numeric(word)).map(|key| key.trim_end_matches(':'));
        let name = Some(comment).filter(|comment| !comment.is_empty()).or(key);
        while let Some(address) = words.next() {
            let ends = match words.next_if_eq(&"-") {
                Some(_) => Some((address, words.next()?)),
                None => address.split_once('-'),
            };
            if let Some((first, last)) = ends {
                let span = Interval::new(grammar::lenient(first)?, grammar::lenient(last)?)?;
                let network = |cidr| Network { cidr, name: name.map(String::from), hop: None };
                self.listing.networks.extend(span.cidrs().into_iter().map(network));
                continue;
            }
            let cidr = network(address, words.next_if(|word| word.starts_with("255.")))?;
            // A wildcard mask, or a netmask with no address, would pass for a host.
            if !address.contains('/') && (address.starts_with("0.") || address.starts_with("255.")) {
                return None;
            }
            self.listing.networks.push(Network { cidr, name: name.map(String::from), hop: None });
        }
        Some(())
    }

    fn finish(mut self) -> Listing {
        for network in &mut self.listing.networks {
            let hop = network.hop.filter(|hop| !self.default_gateways.contains(&hop.gateway));
            let device = network.name.as_deref().unwrap_or("");
            let is_on_lan = self.uplinks.contains(&device) || LAN_DEVICES.iter().any(|start| device.starts_with(start));
            let local_block = self.local_blocks.get(&size_of(network.cidr)).copied().filter(|_| is_on_lan);
            network.hop = hop.map(|hop| Hop { local_block, ..hop });
        }
        self.listing
    }
}

/// A dash is kept only between two addresses, where it makes a span of them.
fn without_bullets(words: Vec<&str>) -> Vec<&str> {
    let joins =
        |at: usize| at > 0 && is_numeric(words[at - 1]) && words.get(at + 1).is_some_and(|next| is_numeric(next));
    let is_kept = |&at: &usize| match words[at] {
        "-" => joins(at),
        word => !matches!(word, "*" | "---"),
    };
    (0..words.len()).filter(is_kept).map(|at| words[at]).collect()
}

/// A shell's prompt, alone or with a command: `$ ip route`, `[root@node1 ~]# ip addr`.
fn is_prompt(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let Some(end) = words.iter().position(|word| word.ends_with(['$', '#', '%', '>', '❯'])) else { return false };
    let (prompt, command) = words.split_at(end + 1);
    let is_sign = prompt.len() == 1 && prompt[0].chars().count() == 1 && prompt[0] != "#";
    let has_user = prompt.iter().any(|word| word.contains(['@', '~']) || word.ends_with('$'));
    let starts_with_network = |words: &[&str]| words.first().is_some_and(|word| network(word, None).is_some());
    let is_heading = interface_of(&words).is_some();
    (is_sign || has_user)
        && !is_heading
        && !words[..end].contains(&"#")
        && !starts_with_network(prompt)
        && !starts_with_network(command)
}

/// `2: eth0: <UP>` from `ip addr`, or `eth0: flags=4163<UP>` from `ifconfig`.
fn interface_of<'t>(words: &[&'t str]) -> Option<&'t str> {
    let [first, second, ..] = words else { return None };
    let first = first.strip_suffix(':')?;
    if second.starts_with("flags=") {
        return Some(first);
    }
    (grammar::digits(first, 10).is_some() && network(second, None).is_none()).then(|| second.trim_end_matches(':'))
}

fn behind<'t>(words: &[&'t str], label: &str) -> Option<&'t str> {
    words.windows(2).find(|pair| pair[0] == label).map(|pair| pair[1])
}

fn gateway(words: &[&str]) -> Option<IpAddr> {
    behind(words, "via").and_then(grammar::lenient)
}

fn size_of(cidr: Cidr) -> (bool, u8) {
    (cidr.first().is_ipv4(), cidr.prefix())
}

/// Whether the word was meant as an address, well written or not.
fn is_numeric(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) || word.contains("::")
}

/// A range, an address with its netmask or prefix length, or one host.
fn network(text: &str, mask: Option<&str>) -> Option<Cidr> {
    let (address, mask) = match (text.split_once('/'), mask) {
        (Some(_), Some(_)) => return None,
        (Some((address, mask)), None) if mask.contains('.') => (address, Some(mask)),
        (Some(_), None) => return grammar::range(text).ok().map(|range| range.cidr),
        (None, mask) => (text, mask),
    };
    let address = grammar::lenient(address)?;
    Cidr::new(address, mask.map_or(Some(if address.is_ipv4() { 32 } else { 128 }), prefix_length)?)
}

/// Of `255.255.255.0`, BSD's `0xffffff00`, or `24`.
fn prefix_length(mask: &str) -> Option<u8> {
    let bits = match (mask.strip_prefix("0x"), grammar::lenient(mask)) {
        (Some(hex), _) => grammar::digits(hex, 16)?,
        (None, Some(IpAddr::V4(mask))) => mask.to_bits(),
        (None, _) => return mask.parse().ok(),
    };
    (bits.leading_ones() == bits.count_ones()).then_some(bits.count_ones() as u8)
}
