//! What a deployment asks of a cloud, in whichever language it is written.

use netvet_base::source::{Place, Value};

/// What the addresses in another root's state start with. The root and its environment follow.
pub const STATE: &str = "state[";

/// The property of a published module that says which of its releases the call allows. No input has this name.
pub const RELEASES: &str = "source";

#[derive(Clone)]
pub struct Resource<'t> {
    pub mode: Mode,
    /// As its language spells it, such as `aws_vpc`, or a module's source. It says what the properties mean.
    pub type_name: String,
    /// What references to it call it.
    pub address: String,
    /// Tells its deployment from all others, since addresses repeat among them.
    pub scope: String,
    /// A mapping of what the user sets.
    pub properties: Value<'t>,
    /// An unknown count or condition decides whether it exists.
    pub is_uncertain: bool,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The deployment creates it.
    Managed,
    /// The deployment only looks it up.
    LookedUp,
    /// A published module, which is out of sight and known by its inputs.
    Module,
    /// Any other module that is out of sight. Only its arguments' names say what it makes.
    UnknownModule,
}

impl Mode {
    /// Baselines store it, as part of an object's name.
    pub fn noun(self) -> &'static str {
        match self {
            Mode::Managed => "resource",
            Mode::LookedUp => "data",
            Mode::Module | Mode::UnknownModule => "module",
        }
    }
}

/// What an argument of an unknown module is, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// An Azure network's blocks.
    AddressSpace,
    /// Any network's, if the call cuts subnets from it.
    Block,
    /// The network has further blocks.
    FurtherBlocks,
    Subnets,
    /// The ranges of the one subnet that the call makes.
    Prefixes,
    /// The same, of a call that makes more, and may only refer to a subnet.
    OwnSubnet,
    Pods,
    Services,
    DnsAddress,
    /// It holds the three above.
    Profile,
    /// GKE's control plane.
    ControlPlane,
    /// The far end of a peering.
    Peer,
    /// A transit gateway.
    Hub,
    Routes,
    /// It ties the call to something else, and holds no address.
    Tie,
}

const NAMES: &[(Meaning, &[&str])] = &[
    (
        Meaning::AddressSpace,
        &[
            "address_space",
            "address_spaces",
            "network_address_space",
            "virtual_network_address_space",
            "vnet_address_space",
            "vnet_address_spaces",
            "vnet_cidr",
            "vnet_cidr_block",
        ],
    ),
    (Meaning::Block, &["cidr", "cidr_block", "network_cidr", "vpc_cidr", "vpc_cidr_block"]),
    (Meaning::Prefixes, &["address_prefix", "address_prefixes", "ip_cidr_range"]),
    (
        Meaning::OwnSubnet,
        &["cidr_subnet", "snet_cidr", "subnet_address_prefix", "subnet_address_prefixes", "subnet_cidr"],
    ),
    (
        Meaning::Pods,
        &[
            "cluster_cidr",
            "cluster_ipv4_cidr",
            "cluster_ipv4_cidr_block",
            "net_profile_pod_cidr",
            "pod_cidr",
            "pod_ipv4_cidr",
            "pod_network_cidr",
            "pods_cidr",
        ],
    ),
    (
        Meaning::Services,
        &[
            "cluster_service_ipv4_cidr",
            "net_profile_service_cidr",
            "service_cidr",
            "service_ipv4_cidr",
            "services_cidr",
            "services_ipv4_cidr_block",
        ],
    ),
    (Meaning::DnsAddress, &["dns_service_ip", "net_profile_dns_service_ip"]),
    (Meaning::Profile, &["network_profile"]),
    (Meaning::ControlPlane, &["master_ipv4_cidr_block"]),
    (
        Meaning::Peer,
        &[
            "accepter_vpc_id",
            "acceptor_vpc_id",
            "peer_network",
            "peer_vpc_id",
            "remote_virtual_network_id",
            "target_virtual_network_name",
        ],
    ),
    (Meaning::Hub, &["transit_gateway_id"]),
    (
        Meaning::Tie,
        &[
            "cluster_name",
            "local_network",
            "name",
            "network",
            "network_name",
            "network_plugin",
            "network_plugin_mode",
            "project_id",
            "region",
            "requester_vpc_id",
            "requestor_vpc_id",
            "resource_group_name",
            "source_virtual_network_name",
            "subnet_id",
            "subnet_ids",
            "subnetwork",
            "this_vpc_id",
            "virtual_network",
            "virtual_network_name",
            "vnet_name",
            "vnet_subnet_id",
            "vpc_id",
        ],
    ),
];

impl Meaning {
    pub fn of(argument: &str) -> Option<Meaning> {
        const OF_RANGES: [&str; 8] =
            ["_cidr", "_cidrs", "_cidr_block", "_cidr_blocks", "_prefix", "_prefixes", "_range", "subnets"];
        const TIERS: [&str; 4] = ["database", "intra", "private", "public"];
        // Such ranges are only referred to, or lie outside the network.
        const OF_OTHERS: [&str; 14] = [
            "allow",
            "allowed",
            "authorized",
            "destination",
            "existing",
            "ingress",
            "ipv6",
            "peer",
            "pod",
            "pods",
            "remote",
            "service",
            "services",
            "source",
        ];
        let has = |word: &str| argument.split('_').any(|part| part == word);
        if let Some(&(meaning, _)) = NAMES.iter().find(|(_, names)| names.contains(&argument)) {
            return Some(meaning);
        }
        Some(match argument {
            _ if has("routes") => Meaning::Routes,
            _ if OF_OTHERS.into_iter().any(has) => return None,
            _ if argument.contains("subnet") && OF_RANGES.iter().any(|end| argument.ends_with(end)) => Meaning::Subnets,
            _ if argument.contains("cidr") && TIERS.into_iter().any(has) && !has("access") => Meaning::Subnets,
            _ if argument.contains("cidr") && ["secondary", "additional", "extra"].into_iter().any(has) => {
                Meaning::FurtherBlocks
            }
            _ => return None,
        })
    }

    /// Whether a call with these arguments is worth reading.
    pub fn are_telling<'a>(arguments: impl Iterator<Item = &'a str>) -> bool {
        use Meaning::{AddressSpace, Block, ControlPlane, Hub, OwnSubnet, Peer, Prefixes, Profile, Services, Subnets};
        let named: Vec<(&str, Meaning)> = arguments.filter_map(|name| Some((name, Meaning::of(name)?))).collect();
        let has = |wanted: Meaning| named.iter().any(|&(_, meaning)| meaning == wanted);
        let is_of_google = named.iter().any(|&(name, _)| name == "project_id");
        [AddressSpace, Prefixes, OwnSubnet, Services, Profile, ControlPlane, Peer, Hub].into_iter().any(has)
            || (has(Subnets) && (has(Block) || is_of_google))
    }
}
