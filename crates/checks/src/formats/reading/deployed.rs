//! What resolvers deploy. An item that several deployments hold unchanged is read once.

use super::found::Reading;
use super::header;
use super::items::ItemFormats;
use super::objects::Site;
use super::old::OldObjects;
use crate::formats::doc::Doc;
use crate::formats::machines;
use crate::plan::{Bundle, Fact, Handle, Rank, Setting, Statement, Unknown};
use netvet_base::limits::Exceeded;
use netvet_base::paths::Language;
use netvet_base::source::yaml::Cause;
use netvet_base::source::{Object, Tree, Value, ValueId};
use netvet_deploy::helm::Release;
use netvet_deploy::inventory::Inventory;
use netvet_deploy::{Body, Deployment, Item, Missing, Placement, Repository};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

/// Equal for the clones of an item.
#[derive(PartialEq, Eq, Hash)]
enum Shared<'t> {
    Object(ValueId),
    Release(*const Release<'t>),
}

impl<'t> Shared<'t> {
    fn of(item: &Item<'t>) -> Option<Shared<'t>> {
        match &item.body {
            _ if item.placement != Placement::default() => None,
            Body::Object(value) => Some(Shared::Object(value.id())),
            Body::Release(release) => Some(Shared::Release(Rc::as_ptr(release))),
            _ => None,
        }
    }
}

pub struct Deployed<'r, 't> {
    repository: &'r Repository<'t>,
    formats: ItemFormats,
    statements: HashMap<Shared<'t>, Range<usize>>,
    /// The previous version of each file that has one.
    old: HashMap<usize, Vec<Tree<'t>>>,
    /// Items of unknown kinds, which count once however many overlays change them.
    skipped: HashSet<(usize, usize)>,
    inventories: HashSet<usize>,
}

impl<'r, 't> Deployed<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, formats: ItemFormats) -> Self {
        let (statements, old, skipped, inventories) = Default::default();
        Deployed { repository, formats, statements, old, skipped, inventories }
    }

    pub fn read(&mut self, deployment: &Deployment<'t>, reading: &mut Reading) {
        let mut statements = Vec::new();
        if let Some(inventory) = &deployment.inventory {
            statements.extend(self.inventory(inventory, deployment.file, reading));
        }
        for item in &deployment.items {
            statements.extend(self.item(item, reading));
        }
        if statements.is_empty() {
            return;
        }
        statements.extend(out_of_sight(&deployment.missing, deployment.file, reading));
        let (tool, target, is_rendered) = (Some(deployment.tool), deployment.target.clone(), deployment.is_rendered);
        reading.bundles.push(Bundle { tool, target, is_rendered, ..Bundle::of_file(deployment.file, statements) });
    }

    /// Whether a format knew the inventory that this file lists the hosts of.
    pub fn has_read_inventory_of(&self, file: usize) -> bool {
        self.inventories.contains(&file)
    }

    /// The faults in the text of a file that a tool takes as YAML.
    pub fn report_syntax_errors(&self, file: usize, reading: &mut Reading) {
        let (input, path) = (self.repository.file(file), self.repository.path(file));
        let Some(parsed) = self.repository.already_parsed(file) else { return };
        if Language::of(path, &input.text) == Language::Program {
            return;
        }
        let written =
            || parsed.documents.iter().filter_map(|document| Some(Doc::new(document.value.as_written()?, path)));
        for (document, error) in &parsed.errors {
            let ends_ours = error.cause == Cause::Separator && written().any(|doc| doc.format().is_some());
            let object = Object { file, document: *document, ..Object::default() };
            reading.broken(error, self.repository, object, ends_ours);
        }
        for doc in written() {
            header::check_run_together(&doc, &mut reading.findings);
        }
    }

    fn item(&mut self, item: &Item<'t>, reading: &mut Reading) -> Range<usize> {
        let shared = Shared::of(item);
        if let Some(statements) = shared.as_ref().and_then(|shared| self.statements.get(shared)) {
            return statements.clone();
        }
        let (first, skipped) = (reading.statements.len(), reading.skipped);
        self.read_layers(item, reading);
        if reading.skipped > skipped && !self.skipped.insert((item.file, item.index)) {
            reading.skipped = skipped;
        }
        let statements = first..reading.statements.len();
        self.statements.extend(shared.map(|shared| (shared, statements.clone())));
        statements
    }

    fn read_layers(&mut self, item: &Item<'t>, reading: &mut Reading) {
        let path = item.placement.path.as_deref().unwrap_or(self.repository.path(item.file));
        let first = reading.statements.len();
        let layers = match &item.body {
            Body::Object(value) => self.object(value, item, path, reading),
            _ => reading.item(item, self.repository.file(item.file), path, self.formats),
        };
        let layers = match layers {
            Ok(layers) => layers,
            Err(exceeded) => return reading.exceed(exceeded.in_file(path)),
        };
        for statement in reading.statements[first..].iter_mut().filter(|statement| !statement.facts.is_empty()) {
            statement.layers.clone_from(&layers);
            if let Some(cluster) = &item.placement.cluster {
                statement.refers_to.insert(0, Handle::Name { installer: "setup", name: cluster.clone() });
            }
        }
    }

    /// Returns the file and document of all that the object is made of.
    fn object(
        &mut self,
        value: &Value<'t>,
        item: &Item<'t>,
        path: &str,
        reading: &mut Reading,
    ) -> Result<Vec<(usize, usize)>, Exceeded> {
        let written = value.as_written().map(|root| Doc::new(root, path));
        if written.is_some_and(|doc| !doc.is_list() && doc.format().is_none() && header::respelt(&doc).is_none()) {
            reading.skipped += 1;
            return Ok(Vec::new());
        }
        let (tree, file, input) = (value.flatten()?, item.file, self.repository.file(item.file));
        let old = self.old.entry(file).or_insert_with(|| reading.old_documents(input, file));
        let old = &OldObjects::new(old, input, path);
        let site = Site { input, file, document: item.index, is_stray_patch: item.placement.is_alternative, old };
        reading.document(&Doc::new(tree.root(), path), site);
        Ok(tree.sources())
    }

    fn inventory(&mut self, inventory: &Inventory<'t>, file: usize, reading: &mut Reading) -> Option<usize> {
        let doc = Doc::of_inventory(inventory, self.repository.path(file));
        let format = doc.format().filter(|_| !inventory.has_other_installer);
        for unread in &inventory.unread {
            let input = self.repository.file(unread.file);
            // Other people's Ansible roles have `group_vars` too. An unknown list of hosts is read as any file is.
            if ((format.is_some() || inventory.has_other_installer) && !unread.error.is_templated)
                || (input.required && (format.is_some() || unread.is_variables))
            {
                reading.report_syntax(&unread.error, input, Object { file: unread.file, ..Object::default() }, None);
            }
        }
        if format.is_some() || inventory.has_other_installer {
            machines::check_address_keys(inventory, &mut reading.findings);
        }
        let format = format?;
        self.inventories.insert(file);
        let statement = reading.statements.len();
        let layers: Vec<_> = inventory.documents.iter().flat_map(|document| document.tree().sources()).collect();
        for (root, &(file, document)) in inventory.documents.iter().zip(&layers) {
            root.tree().set_object(Rc::new(reading.next_object(file, document)));
            reading.note_setup(self.repository.file(file), || root.place());
        }
        reading.state(file, None, &mut |cx| (format.read)(&doc, cx));
        reading.checked += layers.len().saturating_sub(1);
        reading.statements[statement].layers = layers;
        Some(statement)
    }
}

/// Stands for the documents of a deployment that cannot be seen, which may hold further pools.
fn out_of_sight(missing: &Missing, file: usize, reading: &mut Reading) -> Option<usize> {
    let kinds = [(Unknown::Documents, &missing.load_balancer_pools), (Unknown::NodePools, &missing.node_pools)];
    let facts: Vec<_> = (kinds.into_iter())
        .filter_map(|(what, why)| Some(Fact::Setting(Setting::Unknown(what), Rank::Declared, why.clone()?.place)))
        .collect();
    if facts.is_empty() {
        return None;
    }
    let index = reading.statements.len();
    reading.statements.push(Statement { index, file, facts, ..Statement::default() });
    Some(index)
}
