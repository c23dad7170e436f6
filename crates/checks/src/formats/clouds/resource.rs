//! A cloud's resource, or a call of a published module, as its reader sees it.

use super::settings::{all_given, given, known, last_part};
use crate::formats::prelude::*;
use crate::formats::reader::CloudRanges;
use crate::plan::cloud::{Cloud, CloudFact, Lookup, Name, Peering};
use netvet_base::source::Reference;
use netvet_deploy::cloud::{self, Mode};

type Read = fn(&Resource<'_>, &mut Reader<'_>);

/// A resource type, `data.` and a data source's, or a module's source, with its reader.
/// A source that ends in `*` stands for all that start so.
pub struct Kind(pub &'static str, pub Read);

pub struct Resource<'t> {
    pub values: Field<'t>,
    pub address: &'t str,
    /// Its type, or the module's source.
    pub kind: &'t str,
    /// Its `count` or `for_each` is unknown, so it may not exist.
    pub is_uncertain: bool,
    pub deployment: &'t str,
}

impl Kind {
    pub fn is_that_of(&self, resource: &cloud::Resource<'_>) -> bool {
        match self.0.strip_suffix('*') {
            _ if resource.mode == Mode::LookedUp => self.0.strip_prefix("data.") == Some(&resource.type_name),
            Some(start) => resource.type_name.starts_with(start),
            None => self.0 == resource.type_name,
        }
    }

    /// `values` are the resource's properties.
    pub fn read(&self, resource: &cloud::Resource<'_>, values: Field<'_>, cx: &mut Reader<'_>) {
        cx.statement.part = Part::Infrastructure;
        let cloud::Resource { address, type_name, scope, is_uncertain, .. } = resource;
        self.1(&Resource { values, address, kind: type_name, is_uncertain: *is_uncertain, deployment: scope }, cx);
    }
}

/// Follows dot-separated keys through blocks, which are lists of one.
pub fn inner<'t>(parent: Field<'t>, path: &str) -> Field<'t> {
    path.split('.').fold(parent, |field, key| field.items().first().unwrap_or(&field).key(key))
}

impl<'t> Resource<'t> {
    pub fn get(&self, path: &str) -> Field<'t> {
        inner(self.values, path)
    }

    pub fn text(&self, path: &str) -> Option<Text<'t>> {
        given(self.get(path))
    }

    pub fn texts(&self, path: &str) -> Vec<Text<'t>> {
        all_given(self.get(path))
    }

    /// The first of these that is given, where a module has renamed its input.
    pub fn any_text(&self, paths: &[&str]) -> Option<Text<'t>> {
        paths.iter().find_map(|path| self.text(path))
    }

    /// Whether the call allows only releases of its module before this one. Terraform takes the newest that it may.
    pub fn is_before(&self, release: [u32; 2]) -> bool {
        self.get(cloud::RELEASES).str().split(',').any(|constraint| {
            let version = constraint.trim().trim_start_matches(['~', '>', '<', '=', '!', ' ']);
            let numbers = version.trim_start_matches('v').split('.').map(|number| number.parse().ok());
            let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else { return false };
            let written = [numbers[0], numbers.get(1).copied().unwrap_or(0)];
            match constraint.trim().trim_end_matches(version).trim() {
                "~>" if numbers.len() < 3 => written[0] < release[0],
                "<" if numbers.get(2).is_none_or(|&patch| patch == 0) => written <= release,
                "" | "=" | "~>" | "<" | "<=" => written < release,
                _ => false,
            }
        })
    }

    pub fn place(&self) -> Place {
        self.values.place()
    }

    pub fn ranges(&self, cloud: &'static Cloud) -> CloudRanges<'t> {
        CloudRanges::new(cloud, self.address)
    }

    /// It starts a cluster, which goes by its name in the cloud if that is known.
    pub fn declare(&self, name: Option<Text<'_>>, cx: &mut Reader<'_>) {
        cx.declare(Part::Declares, known(name).unwrap_or(self.address));
    }

    pub fn name(&self) -> Name {
        self.name_for(self.address)
    }

    /// What refers to one item of one of a module's outputs.
    pub fn output(&self, output: &str, item: &dyn std::fmt::Display) -> Name {
        self.name_for(&format!("{}.{output}[{item}]", self.address))
    }

    pub fn name_for(&self, text: &str) -> Name {
        Name::new(self.deployment, text)
    }

    /// Its name in the cloud, if that is known.
    pub fn called(&self, text: Option<Text<'_>>) -> Name {
        self.named_by(text.filter(|text| !text.is_unknown()))
    }

    /// This data source finds the network or subnet of that name.
    pub fn look_up(&self, wanted: Name, is_of_subnet: bool, cx: &mut Reader<'_>) {
        let alias = |attribute| self.name_for(&Reference::to(self.address).then_key(attribute).spelling());
        let aliases = ["id", "name", "self_link"].map(alias).into();
        cx.cloud(CloudFact::Lookup(Lookup { aliases, wanted, is_of_subnet }));
    }

    /// This resource puts a network on a hub. `keys` name the hub, and then the network.
    pub fn attach(&self, keys: [&str; 2], cx: &mut Reader<'_>) {
        if !self.is_uncertain {
            let ends = keys.map(|key| self.named_by(self.text(key)));
            cx.cloud(CloudFact::Spoke(Peering { ends, place: self.place() }));
        }
    }

    /// The resource that a reference, a name or a link means.
    pub fn named_by(&self, text: Option<Text<'_>>) -> Name {
        let Some(text) = text else { return Name::unknown() };
        match text.reference() {
            _ if text.contains("[*]") => Name::unknown(),
            Some(reference) if is_managed(&reference) => self.name_for(&reference.address),
            _ if !text.is_unknown() => Name::in_cloud(self.deployment, last_part(&text)),
            // What is out of sight is still the same wherever it is written the same.
            Some(_) => self.name_for(&text),
            None => Name::unknown(),
        }
    }

    /// The same for a subnet, of which one module makes many.
    pub fn subnet_named_by(&self, text: Option<Text<'_>>) -> Name {
        let reference = text.and_then(Text::reference).filter(|reference| is_managed(reference));
        match reference.and_then(|reference| Some((reference.item()?, reference))) {
            Some((item, reference)) => {
                self.name_for(&format!("{}.{}[{item}]", reference.address, reference.attribute()))
            }
            None => self.named_by(text),
        }
    }

    pub fn subnets_named_by(&self, field: Field<'_>) -> Vec<Name> {
        all_given(field).into_iter().map(|text| self.subnet_named_by(Some(text))).collect()
    }
}

fn is_managed(reference: &Reference) -> bool {
    // A resource or a module may itself be called `data`.
    let steps: Vec<&str> = [""].into_iter().chain(reference.address.split('.')).collect();
    &*reference.address != "var" && !steps.windows(3).any(|run| run[0] != "module" && run[1] == "data")
}
