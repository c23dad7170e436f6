//! What a deployment asks of a cloud, in whichever language it is written.

use netvet_base::source::{Place, Value};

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
    Pods,
    Services,
    DnsAddress,
    /// It holds the three above.
    Profile,
    /// The far end of a peering.
    Peer,
    Routes,
    /// It ties the call to something else, and holds no address.
    Tie,
}

impl Meaning {
    pub fn of(argument: &str) -> Option<Meaning> {
        const OF_RANGES: [&str; 8] =
            ["_cidr", "_cidrs", "_cidr_block", "_cidr_blocks", "_prefix", "_prefixes", "_range", "subnets"];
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
        Some(match argument {
            "address_space" | "address_spaces" | "network_address_space" | "vnet_address_space" | "vnet_cidr" => {
                Meaning::AddressSpace
            }
            "cidr" | "cidr_block" | "network_cidr" | "vpc_cidr" | "vpc_cidr_block" => Meaning::Block,
            "address_prefix" | "address_prefixes" => Meaning::Prefixes,
            "pod_cidr" | "pods_cidr" | "net_profile_pod_cidr" => Meaning::Pods,
            "service_cidr" | "services_cidr" | "net_profile_service_cidr" => Meaning::Services,
            "dns_service_ip" | "net_profile_dns_service_ip" => Meaning::DnsAddress,
            "network_profile" => Meaning::Profile,
            "target_virtual_network_name" => Meaning::Peer,
            "name" | "network_plugin" | "network_plugin_mode" | "resource_group_name" | "virtual_network_name" => {
                Meaning::Tie
            }
            "vnet_name" | "vnet_subnet_id" | "vpc_id" | "source_virtual_network_name" => Meaning::Tie,
            _ if has("routes") => Meaning::Routes,
            _ if OF_OTHERS.into_iter().any(has) => return None,
            _ if argument.contains("subnet") && OF_RANGES.iter().any(|end| argument.ends_with(end)) => Meaning::Subnets,
            _ if argument.contains("cidr") && ["secondary", "additional", "extra"].into_iter().any(has) => {
                Meaning::FurtherBlocks
            }
            _ => return None,
        })
    }

    /// Whether a call with these arguments is worth reading.
    pub fn are_telling<'a>(arguments: impl Iterator<Item = &'a str>) -> bool {
        use Meaning::{AddressSpace, Block, Peer, Prefixes, Profile, Services, Subnets};
        let all: Vec<Meaning> = arguments.filter_map(Meaning::of).collect();
        [AddressSpace, Prefixes, Services, Profile, Peer].iter().any(|meaning| all.contains(meaning))
            || (all.contains(&Block) && all.contains(&Subnets))
    }
}
