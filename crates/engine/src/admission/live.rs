//! The objects that an engine listed in the admitting cluster. They are the cluster as it is, faults and all: to refuse
//! every request for a fault in one would also refuse its repair.

use super::lookups::{Lookup, NODES, SERVICE_CIDRS};
use crate::{Error, Objects};
use netvet_base::source::{File, Place, Purpose};
use netvet_checks::formats::Reading;
use netvet_checks::plan::{Fact, Rank, Setting, Unknown};
use std::collections::BTreeMap;

/// For each lookup's `resource`, its objects.
pub type Live = BTreeMap<String, Objects>;

/// One lookup's answer, among the files of a request.
pub struct Listed {
    lookup: Lookup,
    file: usize,
    objects: usize,
}

/// Adds a file for each answer that holds anything. A lookup with no answer is never taken for an empty one.
pub fn add_files(mut live: Live, lookups: Vec<Lookup>, files: &mut Vec<File>) -> Result<Vec<Listed>, Error> {
    let mut listed = Vec::new();
    for lookup in lookups {
        let Some(Objects { text, count }) = live.remove(lookup.resource) else {
            return Err(Error::bad_arguments(format!("the cluster's `{}` are not known", lookup.resource)));
        };
        if count == 0 {
            continue;
        }
        listed.push(Listed { lookup, file: files.len(), objects: count });
        files.push(File {
            text,
            item_type: Some((lookup.api_versions[0].into(), lookup.kind.into())),
            parsed: true,
            required: true,
            literal: true,
            purpose: Purpose::Live,
            ..File::default()
        });
    }
    Error::check_size(files.iter().map(|file| file.text.len()).sum())?;
    Ok(listed)
}

/// Refuses a list of something else, such as the `clusters` of another API group.
pub fn require_read(listed: &[Listed], reading: &Reading) -> Result<(), Error> {
    // A ConfigMap may hold anything.
    for Listed { lookup, file, objects } in listed.iter().filter(|listed| listed.lookup.only.is_none()) {
        let read = reading.statements.iter().map(|statement| statement.file).chain(reading.superseded.iter().copied());
        if read.filter(|read| read == file).count() < *objects {
            let Lookup { resource, kind, api_versions, .. } = lookup;
            let wanted = format!("{} {kind}", api_versions[0]);
            return Err(Error::bad_arguments(format!("the cluster's `{resource}` are not all readable as {wanted}")));
        }
    }
    Ok(())
}

/// The API server allocates from its ServiceCIDRs, whatever the installer once wrote.
pub fn prefer_service_cidrs(listed: &[Listed], reading: &mut Reading) {
    let Some(listed) = listed.iter().find(|listed| listed.lookup.kind == SERVICE_CIDRS.kind) else { return };
    for statement in reading.statements.iter_mut().filter(|statement| statement.file == listed.file) {
        for fact in &mut statement.facts {
            if let Fact::List(list) = fact {
                list.rank = Rank::Replacement;
            }
        }
    }
}

/// Where the Nodes' labels were not asked for, no forecast can be made of which pool serves which Node. It would be much
/// of the work, and has no bearing on such a request.
pub fn forgo_forecast(listed: &[Listed], reading: &mut Reading) {
    let Some(nodes) = listed.iter().find(|listed| listed.lookup == NODES) else { return };
    if let Some(node) = reading.statements.iter_mut().find(|statement| statement.file == nodes.file) {
        node.facts.push(Fact::Setting(Setting::Unknown(Unknown::NodePools), Rank::Declared, Place::nowhere()));
    }
}
