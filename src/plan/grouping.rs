//! Which documents belong together. A wrong join is the likeliest source of false alarms, so a tie joins nothing.

use super::Fact;
use crate::compact::CollectVec;
use crate::limits;
use crate::source::{File, folder_of, template};
use serde::Deserialize;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Auto,
    One,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Member,
    /// A Node or Service: beside a Cluster API `Cluster`, it is as likely the management cluster's.
    Resident,
    /// Part of a workload cluster, and never of the cluster that stores it.
    OfWorkload,
    /// A control plane's static pod, which goes with the others of its folder.
    StaticPod,
    /// A patch: it means nothing without its base.
    Alone,
    Declares,
    /// One machine's file. Those that name one endpoint are one cluster.
    DeclaresPerNode,
    /// A cluster that another cluster makes.
    DeclaresWorkload,
}

/// A key that starts with this means something only within one file.
pub const IN_FILE: &str = "./";

/// What one document says.
#[derive(Default)]
pub struct Statement {
    /// Its position among all statements.
    pub index: usize,
    pub file: usize,
    pub standing: Standing,
    /// The cluster's name, if it declares one.
    pub name: String,
    /// Keys by which other documents can name its cluster.
    pub answers_to: Vec<String>,
    /// Keys by which it names its cluster.
    pub refers_to: Vec<String>,
    /// It says outright which cluster it is for, so it joins no workload cluster of another name.
    pub is_labelled: bool,
    pub facts: Vec<Fact>,
}

impl Statement {
    pub fn declares(&self) -> bool {
        matches!(self.standing, Standing::Declares | Standing::DeclaresPerNode | Standing::DeclaresWorkload)
    }
}

pub struct Groups {
    /// The statements of each cluster, in input order.
    pub members: Vec<Vec<usize>>,
    /// For each statement, its cluster.
    pub cluster: Vec<usize>,
    /// For each statement, whether only its folder put it there.
    pub guessed: Vec<bool>,
}

/// Declarers by key, by file and by folder.
#[derive(Default)]
struct Index {
    positions: HashMap<String, usize>,
    lists: Vec<Vec<usize>>,
}

impl Index {
    fn add(&mut self, key: String, statement: usize) {
        let position = *self.positions.entry(key).or_insert(self.lists.len());
        self.lists.resize(self.lists.len().max(position + 1), Vec::new());
        self.lists[position].push(statement);
    }

    fn get(&self, key: &str) -> &[usize] {
        self.positions.get(key).map_or(&[], |&position| &self.lists[position])
    }
}

struct Linker<'s> {
    statements: &'s [Statement],
    paths: Vec<String>,
    index: Index,
    /// A forest: each statement points towards the first of its cluster.
    leaders: Vec<usize>,
}

/// The outcome of looking for one declarer in some scope.
#[derive(Clone, Copy)]
enum Found {
    Nobody,
    One(usize),
    Several,
}

pub fn group(statements: &[Statement], files: &[File], grouping: Grouping) -> Groups {
    let leaders = (0..statements.len()).map(|own| if grouping == Grouping::One { 0 } else { own }).collect_vec();
    let mut linker =
        Linker { statements, paths: files.iter().map(File::path).collect_vec(), index: Index::default(), leaders };
    let mut groups = Groups { members: Vec::new(), cluster: Vec::new(), guessed: vec![false; statements.len()] };
    if grouping == Grouping::Auto && statements.len() > 1 {
        linker.index_declarers();
        linker.join_members(&mut groups.guessed);
    }
    for statement in 0..statements.len() {
        let leader = linker.leader(statement);
        if leader == statement {
            groups.members.push(Vec::new());
        }
        groups.cluster.push(if leader == statement { groups.members.len() - 1 } else { groups.cluster[leader] });
        groups.members[groups.cluster[statement]].push(statement);
    }
    groups
}

impl Linker<'_> {
    fn leader(&self, mut statement: usize) -> usize {
        while self.leaders[statement] != statement {
            statement = self.leaders[statement];
        }
        statement
    }

    fn join(&mut self, a: usize, b: usize) {
        let (first, second) = (self.leader(a), self.leader(b));
        for statement in [a, b, first, second] {
            self.leaders[statement] = first.min(second);
        }
    }

    fn folder(&self, statement: usize) -> &str {
        folder_of(&self.paths[self.statements[statement].file])
    }

    /// A key within the statement's file, within its folder, and anywhere.
    fn scoped(&self, statement: usize, key: &str) -> [String; 3] {
        let file = self.statements[statement].file;
        [format!("{file}\0{key}"), format!("/{}\0{key}", self.folder(statement)), format!("\0{key}")]
    }

    fn index_declarers(&mut self) {
        let declarers = || self.statements.iter().enumerate().filter(|(_, statement)| statement.declares());
        for (own, statement) in declarers() {
            for key in statement.answers_to.iter().chain(&statement.refers_to).map(String::as_str).chain([""]) {
                self.scoped(own, key).into_iter().for_each(|key| self.index.add(key, own));
            }
        }
        // A machine joins those that it names in its own file; else in its folder; else anywhere.
        for (own, statement) in declarers() {
            let scopes = statement.refers_to.iter().flat_map(|key| self.reach(own, key));
            let found =
                scopes.map(|scoped| self.index.get(&scoped)).find(|found| found.iter().any(|&other| other != own));
            // All join the first few, and so each other.
            let others = found.unwrap_or(&[]).iter().copied().take(64).collect_vec();
            others.into_iter().for_each(|other| self.join(own, other));
        }
    }

    /// The scopes in which a key means the same thing, narrowest first.
    fn reach(&self, statement: usize, key: &str) -> Vec<String> {
        // Every template calls its cluster `${CLUSTER_NAME}`, so that name does not reach beyond the folder.
        let scopes = if key.starts_with(IN_FILE) {
            1
        } else if template::is_in(key) {
            2
        } else {
            3
        };
        self.scoped(statement, key).into_iter().take(scopes).collect_vec()
    }

    fn one_of(&self, key: &str, eligible: &dyn Fn(&Statement) -> bool) -> Found {
        let candidates = self.index.get(key).iter().filter(|&&other| eligible(&self.statements[other]));
        // Past a few dozen files that all agree, the rest are taken on trust.
        let mut leaders = candidates.take(limits::CANDIDATE_CLUSTERS).map(|&other| self.leader(other));
        match leaders.next() {
            None => Found::Nobody,
            Some(first) if leaders.all(|leader| leader == first) => Found::One(first),
            Some(_) => Found::Several,
        }
    }

    fn by_reference(&self, own: usize) -> Found {
        for key in &self.statements[own].refers_to {
            for scoped in &self.reach(own, key) {
                match self.one_of(scoped, &|_| true) {
                    Found::Nobody => {}
                    found => return found,
                }
            }
        }
        Found::Nobody
    }

    /// Where the rest of a file goes, and whether that is a guess. `Nobody` leaves the file together.
    fn by_position(&self, own: usize) -> (Found, bool) {
        let Statement { file, standing, is_labelled, .. } = self.statements[own];
        let is_host = |other: &Statement| other.standing != Standing::DeclaresWorkload;
        let in_file = format!("{file}\0");
        if standing == Standing::OfWorkload {
            let only_cluster = self.one_of(&in_file, &|other| !is_host(other) && !is_labelled);
            return (if let Found::Nobody = only_cluster { Found::Several } else { only_cluster }, false);
        }
        match (self.one_of(&in_file, &|_| true), self.one_of(&in_file, &is_host)) {
            (Found::One(declarer), _) if !is_labelled => return (Found::One(declarer), false),
            (Found::Nobody, _) => {}
            // Beside the clusters that it makes, what is left belongs to the management cluster.
            (_, host) => return (host, false),
        }
        let mut folder = self.folder(own);
        loop {
            match self.one_of(&format!("/{folder}\0"), &|_| true) {
                Found::One(declarer)
                    if is_host(&self.statements[declarer]) || (standing != Standing::Resident && !is_labelled) =>
                {
                    return (Found::One(declarer), true);
                }
                Found::Nobody if !folder.is_empty() => folder = folder_of(&folder[..folder.len() - 1]),
                _ => return (Found::Nobody, false),
            }
        }
    }

    fn join_members(&mut self, guessed: &mut [bool]) {
        let mut unattached = Index::default();
        // A dump repeats one question thousands of times.
        let mut last = None;
        for (own, statement) in self.statements.iter().enumerate() {
            if statement.declares() || statement.standing == Standing::Alone {
                continue;
            }
            let question = (statement.file, statement.standing, statement.is_labelled);
            let (found, is_guess) = match (self.by_reference(own), last) {
                (Found::Nobody, Some((asked, answer))) if asked == question => answer,
                (Found::Nobody, _) => last.insert((question, self.by_position(own))).1,
                (found, _) => (found, false),
            };
            guessed[own] = is_guess;
            match found {
                Found::One(declarer) => self.join(own, declarer),
                Found::Several => {}
                Found::Nobody => {
                    let label = statement.refers_to.last().filter(|_| statement.is_labelled);
                    guessed[own] = statement.standing == Standing::StaticPod;
                    let [in_file, in_folder, _] = self.scoped(own, label.map_or("", String::as_str));
                    let key = if guessed[own] { in_folder } else { in_file };
                    match unattached.get(&key).first() {
                        Some(&first) => self.join(own, first),
                        None => unattached.add(key, own),
                    }
                }
            }
        }
    }
}
