//! The options of the operations that read configuration.

use super::{Error, decode};
use crate::compact::CollectVec;
use crate::finding::Minor;
use crate::json::{Json, record};
use crate::net::{Cidr, grammar, routes};
use crate::plan::{self, Grouping, Range, Role};
use crate::report::Level;
use crate::source::Place;

record! {
    #[derive(Default)]
    impl Decode for struct Options {
        /// `"1.25"` or later. The default is the release that the input names, or else the newest.
        kubernetes_version as "kubernetesVersion": Option<String>,
        grouping: Option<Grouping>,
        /// Networks that the site already uses.
        reserved: Option<Json> = "Reserved[] | string",
        rules: Option<Json> = "Record<string, Level>",
    }
}

/// Options that are known to be sound.
pub struct Choices {
    pub version: Option<Minor>,
    /// `None` leaves it to the operation.
    pub grouping: Option<Grouping>,
    pub site: Vec<Range>,
    pub levels: Vec<(&'static str, Level)>,
}

impl Options {
    pub fn check(self) -> Result<Choices, Error> {
        let version = self.kubernetes_version.map(|version| {
            let minor = plan::minor_of(&version).filter(|&minor| minor >= plan::OLDEST);
            minor.ok_or_else(|| Error::bad_arguments(format!("`{version}` is not a Kubernetes version from 1.25 on")))
        });
        let mut levels = Vec::new();
        for (id, level) in self.rules.as_ref().map_or(&[][..], Json::entries) {
            let rule = crate::catalogue::all()
                .find(|rule| rule.id == *id)
                .ok_or_else(|| Error::bad_arguments(format!("there is no rule `{id}`")))?;
            levels.push((rule.id, decode(level.clone())?));
        }
        if self.rules.is_some_and(|rules| !rules.is_object()) {
            return Err(Error::bad_arguments("`rules` maps rule ids to levels"));
        }
        let reserve = |(cidr, name): (Cidr, Option<String>)| Range {
            label: name.map(Into::into),
            ..Range::new(Role::Reserved, cidr, Place::nowhere())
        };
        let site = networks(self.reserved.as_ref())?.into_iter().map(reserve).collect_vec();
        Ok(Choices { version: version.transpose()?, grouping: self.grouping, site, levels })
    }
}

record! {
    impl Decode for struct NamedNetwork {
        cidr: String,
        name: Option<String>,
    }
}

/// Ranges with their names, from a list of `{cidr, name?}` and text, or from text alone.
pub fn networks(value: Option<&Json>) -> Result<Vec<(Cidr, Option<String>)>, Error> {
    let mut networks = Vec::new();
    for entry in value
        .map_or(&[][..], |value| if let Json::Array(entries) = value { entries } else { std::slice::from_ref(value) })
    {
        if let Some(text) = entry.as_str() {
            let found = routes::site_networks(text);
            let found = found.map_err(|line| {
                Error::bad_arguments(format!("`{line}` is neither a range nor a line of `ip route` or `ip addr`"))
            })?;
            networks.extend(found.into_iter().map(|(cidr, device)| (cidr, device.map(String::from))));
            continue;
        }
        let NamedNetwork { cidr, name } = decode(entry.clone())?;
        let parsed =
            grammar::range(&cidr).map_err(|flaw| Error::bad_arguments(format!("`{cidr}` is not a range: {flaw}")))?;
        networks.push((parsed.cidr, name));
    }
    Ok(networks)
}
