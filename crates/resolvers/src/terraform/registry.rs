//! Modules that are not in the repository: their names, and those of their outputs that follow from their inputs.

use super::hcl::Block;
use super::value::{Data, Fault, Outcome, Sequence, Value};
use netvet_base::order::Order;
use netvet_base::source::{Place, Reference, Step};

const HOSTS: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

/// A module's source as `owner/name/provider//folder`.
pub fn normalise(source: &str) -> String {
    let address = source.split_once('?').map_or(source, |(address, _)| address);
    // Terragrunt has a scheme for the registry, and wants two slashes even before a module's top folder.
    let address = address.trim_start_matches("tfr://").trim_matches('/').trim_end_matches("//.").to_ascii_lowercase();
    let name = HOSTS.iter().find_map(|host| address.strip_prefix(host)).map(String::from);
    name.or_else(|| of_repository(&address)).unwrap_or(address)
}

/// The releases that a call allows, as a constraint or as a tag.
pub fn version(call: &Block) -> Option<&str> {
    let query = call.literal("source")?.split_once('?').map_or("", |(_, query)| query);
    let mut pinned = query.split('&').filter_map(|pair| pair.strip_prefix("ref=").or(pair.strip_prefix("version=")));
    call.literal("version").or(pinned.next())
}

/// The registry publishes `OWNER/terraform-PROVIDER-NAME` as `OWNER/NAME/PROVIDER`.
fn of_repository(address: &str) -> Option<String> {
    let path = address.split_once("github.com")?.1.trim_start_matches(['/', ':']);
    let (repository, folder) = path.split_at(path.find("//").unwrap_or(path.len()));
    let (owner, name) = repository.trim_end_matches(".git").split_once("/terraform-")?;
    let (provider, name) = name.split_once('-')?;
    Some(format!("{owner}/{name}/{provider}{}", folder.trim_end_matches('/')))
}

pub struct Call<'c> {
    pub address: &'c str,
    pub place: &'c Place,
    /// Null for one that is left out.
    pub input: &'c mut dyn FnMut(&str) -> Value,
}

/// A fault if only the provider knows it.
pub fn output(source: &str, name: &str, call: &mut Call<'_>) -> Outcome {
    match source {
        "terraform-aws-modules/vpc/aws" => aws_vpc(name, call),
        "terraform-google-modules/network/google" => google_network(name, call),
        _ => Err(Fault::NOT_MODELLED),
    }
}

fn aws_vpc(name: &str, call: &mut Call<'_>) -> Outcome {
    if !call.switch("create_vpc", true)? || call.switch("use_ipam_pool", false)? {
        return Err(Fault::NOT_MODELLED);
    }
    match name {
        "vpc_cidr_block" => call.given("cidr"),
        "vpc_secondary_cidr_blocks" => call.given("secondary_cidr_blocks"),
        "azs" | "name" => call.given(name),
        _ if name.ends_with("_subnets_cidr_blocks") => call.given(name.trim_end_matches("_cidr_blocks")),
        _ if name.ends_with("_subnets") => {
            let count = call.given(name)?.items()?.len();
            Ok(call.list((0..count).map(|index| call.refer(&[Step::Key(name.into()), Step::Index(index)])).collect()))
        }
        _ => Err(Fault::NOT_MODELLED),
    }
}

fn google_network(name: &str, call: &mut Call<'_>) -> Outcome {
    if name == "network_name" {
        return call.given(name)?.stringified();
    }
    let field = |subnet: &Value, key| subnet.get(key).ok_or(Fault::NOT_MODELLED);
    let mut subnets = Vec::new();
    for subnet in call.given("subnets")?.items()? {
        let (region, name) = (field(&subnet, "subnet_region")?.to_text(), field(&subnet, "subnet_name")?.to_text());
        subnets.push((region.and_then(|region| Ok(format!("{}/{}", region.str(), name?.str()))), subnet));
    }
    // The lists follow the sorted keys, not the input.
    if subnets.len() > 1 && subnets.iter().any(|(key, _)| key.is_err()) {
        return Err(Fault::NOT_MODELLED);
    }
    subnets.order_by(|a, b| a.0.as_ref().ok().cmp(&b.0.as_ref().ok()));
    let secondary = (call.input)("secondary_ranges");
    let item = |(key, subnet): (Outcome<String>, Value)| match name {
        "subnets_names" => field(&subnet, "subnet_name")?.stringified(),
        "subnets_ips" => field(&subnet, "subnet_ip"),
        "subnets_regions" => field(&subnet, "subnet_region"),
        "subnets_secondary_ranges" => {
            let ranges = secondary.entries().or(Err(Fault::NOT_MODELLED))?;
            let subnet_name = field(&subnet, "subnet_name")?.to_text()?;
            Ok(ranges
                .into_iter()
                .find(|(key, _)| key.str() == subnet_name.str())
                .map_or(call.list(Vec::new()), |(_, list)| list))
        }
        "subnets_ids" => Ok(call.refer(&["subnets", key?.as_str(), "id"].map(|key| Step::Key(key.into())))),
        "subnets_self_links" => {
            Ok(call.refer(&["subnets", key?.as_str(), "self_link"].map(|key| Step::Key(key.into()))))
        }
        _ => Err(Fault::NOT_MODELLED),
    };
    let items: Vec<Value> = subnets.into_iter().map(item).collect::<Outcome<_>>()?;
    if items.is_empty() { Err(Fault::NOT_MODELLED) } else { Ok(call.list(items)) }
}

impl Call<'_> {
    fn given(&mut self, name: &str) -> Outcome {
        Some((self.input)(name)).filter(|value| !value.is_null()).ok_or(Fault::NOT_MODELLED)
    }

    fn switch(&mut self, name: &str, default: bool) -> Outcome<bool> {
        self.given(name).map_or(Ok(default), |value| value.to_bool())
    }

    fn refer(&self, steps: &[Step]) -> Value {
        Value::new(
            Data::Reference(Reference { address: self.address.into(), steps: steps.to_vec() }.into()),
            self.place,
        )
    }

    fn list(&self, items: Vec<Value>) -> Value {
        Value::sequence(Sequence::Tuple, items, self.place)
    }
}
