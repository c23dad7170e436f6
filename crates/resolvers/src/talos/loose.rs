//! Machine files and patches that no tool in sight applies. A command line says which go together, so this goes by
//! their folders: neighbours are one cluster's, unless they give it two names, endpoints or ranges.

use super::{machine, patch};
use netvet_base::order::{Order, in_key_order};
use netvet_base::paths;
use netvet_base::source::{Type, Value, folder_of};
use netvet_deploy::talos::is_about_addresses;
use netvet_deploy::{Deployment, Document, Repository, Resolution};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// How many folders up a file looks for the rest of its cluster.
const REACH: usize = 3;

/// What tells clusters apart: a path in the `v1alpha1` document, and the kind and path that replace it.
const MARKS: [(&str, &str, &str); 4] = [
    ("cluster.clusterName", "KubeClusterConfig", "clusterName"),
    ("cluster.controlPlane.endpoint", "KubeClusterConfig", "endpoint"),
    ("cluster.network.podSubnets", "KubeNetworkConfig", "podSubnets"),
    ("cluster.network.serviceSubnets", "KubeNetworkConfig", "serviceSubnets"),
];

/// One machine's documents, or one patch's.
struct Piece<'t> {
    documents: Vec<Value<'t>>,
    first: Document<'t>,
    is_whole: bool,
}

/// Pieces that are taken for one cluster's.
#[derive(Default)]
struct Set<'t> {
    pieces: Vec<Piece<'t>>,
    /// The text of each of `MARKS` that a piece sets.
    marks: [Option<String>; 4],
    /// How many folders above the nearest of its files it has got.
    climbed: usize,
}

/// Files in or below the `driven` folders are another tool's, which does not use them.
pub fn resolve<'t>(repository: &Repository<'t>, driven: &[&str], resolution: &mut Resolution<'t>) {
    let mut waiting: BTreeMap<&str, Vec<Set<'t>>> = BTreeMap::new();
    for file in candidates(repository) {
        let folder = repository.folder(file);
        if !resolution.is_claimed(file) && !driven.iter().any(|driven| folder.starts_with(driven)) {
            for piece in pieces(repository, file) {
                resolution.claim(file);
                waiting.entry(folder).or_default().push(Set::of(piece));
            }
        }
    }
    // A folder sorts before those inside it, so they are done first.
    while let Some((folder, sets)) = waiting.pop_last() {
        let is_top = paths::is_talos_folder(folder);
        let parent = folder.strip_suffix('/').map(folder_of).filter(|_| !is_top);
        for set in united(sets) {
            match parent {
                Some(parent) if set.climbed < REACH => {
                    waiting.entry(parent).or_default().push(Set { climbed: set.climbed + 1, ..set });
                }
                _ => resolution.deployments.extend(set.into_deployment()),
            }
        }
    }
}

fn candidates(repository: &Repository<'_>) -> BTreeSet<usize> {
    let mut files = BTreeSet::new();
    for start in ["machine:", "cluster:", "apiVersion: v1alpha1"] {
        let starts_a_line = |&file: &usize| {
            let text = &repository.file(file).text;
            text.match_indices(start).any(|(at, _)| at == 0 || text[..at].ends_with('\n'))
        };
        files.extend(repository.mentioning(start).into_iter().filter(starts_a_line));
    }
    files.extend(
        ["/machine/network", "/machine/kubelet", "/cluster/network"]
            .iter()
            .flat_map(|path| repository.mentioning(path)),
    );
    files
}

/// Nothing, unless all of the file is Talos' and some of it bears on addresses.
fn pieces<'t>(repository: &Repository<'t>, file: usize) -> Vec<Piece<'t>> {
    let parsed = repository.parsed(file);
    let documents: Vec<_> = parsed.documents.iter().filter(|document| document.value.is_set()).collect();
    let matters =
        |value: &Value<'t>| value.type_of() == Type::List || value.as_written().is_some_and(is_about_addresses);
    if !parsed.errors.is_empty()
        || !documents.iter().all(|document| is_talos(&document.value))
        || !documents.iter().any(|document| matters(&document.value))
    {
        return Vec::new();
    }
    // A second `v1alpha1` document starts another machine.
    let mut machines: Vec<Vec<&Document<'t>>> = Vec::new();
    let mut has_config = false;
    for document in documents {
        let is_config = !document.value.key("kind").is_set();
        match machines.last_mut() {
            Some(machine) if !(is_config && has_config) => machine.push(document),
            _ => machines.push(vec![document]),
        }
        has_config |= is_config;
    }
    let has_deletions = repository.file(file).text.contains("$patch");
    let piece = |written: Vec<&Document<'t>>| {
        let values: Vec<_> = written.iter().map(|document| document.value.clone()).collect();
        let mut piece =
            Piece { documents: patch::alone(&values, has_deletions), first: written[0].clone(), is_whole: false };
        piece.is_whole = piece.has("version") && piece.setting(MARKS[1]).is_some();
        piece
    };
    machines.into_iter().map(piece).collect()
}

fn is_talos(document: &Value<'_>) -> bool {
    let is_operation = |operation: &Value<'_>| {
        let path = operation.str_at("path");
        operation.key("op").is_set() && (path.starts_with("/machine/") || path.starts_with("/cluster/"))
    };
    let is_root_key = |key: &str| ["version", "debug", "persist", "machine", "cluster", "sops"].contains(&key);
    match document.type_of() {
        Type::List => document.items().iter().all(is_operation),
        Type::Map if document.key("kind").is_set() => document.str_at("apiVersion") == "v1alpha1",
        Type::Map => document.entries().iter().all(|(key, _)| is_root_key(key)),
        _ => false,
    }
}

/// One set if none contradicts another. Otherwise those that agree in all go together, and the rest stay apart.
fn united(sets: Vec<Set<'_>>) -> Vec<Set<'_>> {
    let is_agreed =
        |index: usize| sets.iter().filter_map(|set| set.marks[index].as_ref()).collect::<HashSet<_>>().len() < 2;
    let is_one = (0..MARKS.len()).all(is_agreed);
    let mut united: HashMap<_, Set<'_>> = HashMap::new();
    for set in sets {
        let key = (!is_one).then(|| set.marks.clone());
        let into = united.entry(key).or_insert_with(|| Set { climbed: set.climbed, ..Set::default() });
        into.climbed = into.climbed.min(set.climbed);
        into.pieces.extend(set.pieces);
        for (mark, other) in into.marks.iter_mut().zip(set.marks) {
            *mark = mark.take().or(other);
        }
    }
    in_key_order(united).into_iter().map(|(_, set)| set).collect()
}

impl<'t> Piece<'t> {
    fn has(&self, path: &str) -> bool {
        self.documents.iter().any(|document| document.get(path).is_set())
    }

    fn setting(&self, (old_path, kind, path): (&str, &str, &str)) -> Option<Value<'t>> {
        let at = |document: &Value<'t>| document.get(if document.str_at("kind") == kind { path } else { old_path });
        self.documents.iter().map(at).find(Value::is_set)
    }

    /// It speaks for the cluster, and not only for a machine.
    fn is_of_cluster(&self) -> bool {
        self.has("cluster.network") || MARKS.iter().any(|&paths| self.setting(paths).is_some())
    }
}

impl<'t> Set<'t> {
    fn of(piece: Piece<'t>) -> Set<'t> {
        let text = |value: Value<'t>| value.each().iter().map(Value::str).collect::<Vec<_>>().join(",");
        let [name, endpoint, pods, services] = MARKS.map(|paths| piece.setting(paths).map(text));
        // A patch may replace a whole machine's ranges, and two whole machines that differ in them are at fault.
        let marks = if piece.is_whole { [name, endpoint, None, None] } else { [name, endpoint, pods, services] };
        Set { pieces: vec![piece], marks, climbed: 0 }
    }

    fn into_deployment(mut self) -> Option<Deployment<'t>> {
        self.pieces.order_by_key(|piece| (piece.first.file, piece.first.index));
        let first = |test: fn(&Piece<'t>) -> bool| self.pieces.iter().position(test);
        let whole = first(|piece| piece.is_whole);
        let lead = whole.or(first(|piece| piece.setting(MARKS[0]).is_some())).or(first(Piece::is_of_cluster));
        // Several patches that open the section for the ranges, and leave them out, leave them as they are generated.
        let with_defaults =
            first(|piece| piece.has("cluster.network")).filter(|_| whole.is_none() && self.pieces.len() > 1);
        let file = self.pieces.get(lead.unwrap_or(0))?.first.file;
        let mut machines = Vec::new();
        for (index, piece) in self.pieces.into_iter().enumerate() {
            let mut machine = machine::of(piece.documents, &piece.first);
            machine.declares = piece.is_whole || lead == Some(index);
            machine.takes_defaults = with_defaults == Some(index);
            machines.push(machine::item(machine, &piece.first));
        }
        Some(Deployment::new("talosctl", file, machines))
    }
}
