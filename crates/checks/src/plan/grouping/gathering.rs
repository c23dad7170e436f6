//! Documents that join no declared cluster. Those that came together are guessed to be one cluster's.

use super::layout::Layout;
use super::membership::{Basis, Entry, Group, Member, Reason};
use crate::plan::{Fact, Handle, Part};
use netvet_base::order::Order;
use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

#[derive(PartialEq, Eq, Hash)]
enum Key<'s> {
    /// With the cluster that its label names, if it has one.
    Bundle(usize, Option<&'s Handle>, Part),
    Environment(&'s str),
    Folder(&'s str),
    All,
}

/// An entry with a basis stays with its bundle.
pub fn gather(layout: &Layout<'_>, mut left: Vec<(Entry, Option<Basis>)>) -> Vec<Group> {
    left.order_by_key(|&(entry, _)| entry);
    let environment = |entry: Entry| layout.position(entry.bundle).environment.as_deref();
    let free = left.iter().filter(|(_, basis)| basis.is_none()).map(|&(entry, _)| entry);
    let environments: HashSet<&str> = free.clone().filter_map(environment).collect();
    let mesh_names: HashSet<&str> = free.clone().filter_map(|entry| mesh_name(layout, entry)).collect();
    let is_one = environments.len() <= 1 && mesh_names.len() <= 1 && is_one_cluster(layout, free.clone());
    let shared_folders = folders_of_several(layout, free);

    let mut groups: Vec<Group> = Vec::new();
    let mut by_key = HashMap::new();
    for (entry, basis) in left {
        let statement = layout.statement(entry);
        let key = match (basis, environment(entry)) {
            _ if statement.is_labelled => Key::Bundle(entry.bundle, statement.refers_to.last(), Part::Member),
            (Some(Basis::Gathered), _) => Key::Bundle(entry.bundle, None, Part::Infrastructure),
            (Some(Basis::Tied), Some(name)) => Key::Environment(name),
            (Some(_), _) if statement.part == Part::StaticPod => Key::Folder(layout.folder(entry)),
            (Some(_), _) => Key::Bundle(entry.bundle, None, Part::Member),
            (None, _) if is_one => Key::All,
            (None, _) if shared_folders.contains(layout.folder(entry)) => Key::Bundle(entry.bundle, None, Part::Member),
            (None, Some(name)) => Key::Environment(name),
            (None, None) => Key::Folder(layout.folder(entry)),
        };
        let reason = if matches!(key, Key::Bundle(..)) { Reason::Bundle } else { Reason::Together };
        let group = *by_key.entry(key).or_insert_with(|| {
            groups.push(Group::new(basis.unwrap_or(Basis::Gathered), Vec::new()));
            groups.len() - 1
        });
        let group = &mut groups[group];
        group.members.push(Member { entry, reason });
        if group.environment.is_none() {
            group.environment = environment(entry).map(Into::into);
        }
    }
    for group in &mut groups {
        if group.members.iter().all(|member| member.entry.bundle == group.members[0].entry.bundle) {
            group.members.iter_mut().for_each(|member| member.reason = Reason::Bundle);
        }
    }
    groups
}

/// They are, if the user named them all, or if no two folders each hold what a cluster keeps in one place.
fn is_one_cluster(layout: &Layout<'_>, entries: impl Iterator<Item = Entry> + Clone) -> bool {
    if entries.clone().all(|entry| layout.files[layout.bundles[entry.bundle].file].required) {
        return true;
    }
    let mut homes: HashMap<Discriminant<Fact>, &str> = HashMap::new();
    entries.into_iter().all(|entry| {
        let folder = layout.folder(entry);
        let mut central = layout.statement(entry).facts.iter().filter(|fact| fact.is_central());
        central.all(|fact| *homes.entry(discriminant(fact)).or_insert(folder) == folder)
    })
}

/// What a mesh calls the entry's cluster. Two names are two clusters.
fn mesh_name<'s>(layout: &Layout<'s>, entry: Entry) -> Option<&'s str> {
    layout.statement(entry).facts.iter().find_map(|fact| match fact {
        Fact::Mesh(mesh) if mesh.is_enabled => Some(mesh.name.as_str()),
        _ => None,
    })
}

/// The folders that hold files for several members of a mesh.
fn folders_of_several<'s>(layout: &Layout<'s>, entries: impl Iterator<Item = Entry>) -> HashSet<&'s str> {
    let mut first_names = HashMap::new();
    let named = entries.filter_map(|entry| Some((layout.folder(entry), mesh_name(layout, entry)?)));
    named
        .filter(|&(folder, name)| *first_names.entry(folder).or_insert(name) != name)
        .map(|(folder, _)| folder)
        .collect()
}
