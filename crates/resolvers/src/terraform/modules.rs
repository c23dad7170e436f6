//! The modules of a repository: a folder each, parsed when it is first needed.

use super::hcl::{Argument, Block};
use super::parsing::parse;
use super::value::Value;
use super::wanted;
use netvet_base::finding::{Component, Findings, Severity};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::paths;
use netvet_deploy::Repository;
use netvet_deploy::rules::INCLUDE_CYCLE;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use typed_arena::Arena;

#[derive(Default)]
pub struct Module {
    /// With its final slash.
    pub folder: String,
    pub files: Vec<usize>,
    /// Blocks by what expressions call them: `var.x`, `aws_vpc.x`, `data.aws_vpc.x`, `module.x`; and `output.x`.
    pub blocks: BTreeMap<String, Rc<Block>>,
    /// The names of its resources, data sources and calls, as they are written.
    pub order: Vec<String>,
    pub locals: BTreeMap<String, Rc<Argument>>,
    /// Its `backend` or `cloud` block.
    pub backend: Option<Rc<Block>>,
}

/// One of Terragrunt's files.
pub struct Configuration {
    /// It holds only the locals.
    pub module: Module,
    pub body: Block,
}

/// Those that bear on addresses, with all that they call. A module with a file that does not parse is left out.
#[derive(Default)]
pub struct Modules {
    pub by_folder: BTreeMap<String, Module>,
    /// Folders that another module calls.
    pub called: BTreeSet<String>,
    /// Folders that calls lead back to.
    pub in_cycle: BTreeSet<String>,
    /// Folders that declare something that a format reads, themselves or through a call.
    pub wanted: BTreeSet<String>,
    /// Terragrunt's files, each parsed when a unit first needs it.
    pub terragrunt: BTreeMap<usize, OnceCell<Option<Configuration>>>,
    /// Those that Terragrunt puts together from several folders.
    pub assembled: Arena<Module>,
    /// The files that functions have read. Every root of a fleet may read the same one.
    pub read: RefCell<HashMap<usize, ReadFile>>,
}

/// It is paid for once, and shared from then on.
pub struct ReadFile {
    pub text: Value,
    /// As YAML, and as JSON.
    pub decoded: [Option<Value>; 2],
}

impl Modules {
    pub fn load(repository: &Repository<'_>, folders: &BTreeMap<&str, Vec<usize>>, findings: &mut Findings) -> Modules {
        let is_needed =
            |&file: &usize| repository.file(file).required || wanted::may_be_in(&repository.file(file).text);
        let needed = folders.iter().filter(|(_, files)| files.iter().any(is_needed));
        let mut waiting: Vec<String> = needed.map(|(&folder, _)| folder.into()).collect();
        let (mut modules, mut seen, mut broken) = (Modules::default(), BTreeSet::new(), Vec::new());
        while let Some(folder) = waiting.pop() {
            let Some(files) = folders.get(folder.as_str()).filter(|_| seen.insert(folder.clone())) else { continue };
            let mut of_syntax = Findings::default();
            let (module, is_whole) = Module::read(repository, &folder, files, &mut of_syntax);
            waiting.extend(module.calls().map(|(_, callee)| callee));
            modules.called.extend(module.calls().map(|(_, callee)| callee));
            if is_whole {
                modules.by_folder.insert(folder, module);
            } else {
                broken.push((module, of_syntax));
            }
        }
        let (path, is_wanted) = Default::default();
        let mut search =
            Search { modules: &modules.by_folder, path, is_wanted, in_cycle: &mut modules.in_cycle, findings };
        modules.wanted = modules.by_folder.keys().filter(|folder| search.visit(folder)).cloned().collect();
        for (module, mut of_syntax) in broken {
            if module.may_bear_on_addresses(repository, folders) {
                findings.drafts.append(&mut of_syntax.drafts);
            }
        }
        modules
    }
}

/// A walk of the calls, which finds what is wanted and reports cycles.
struct Search<'s> {
    modules: &'s BTreeMap<String, Module>,
    path: Vec<&'s str>,
    is_wanted: HashMap<&'s str, bool>,
    in_cycle: &'s mut BTreeSet<String>,
    findings: &'s mut Findings,
}

impl Search<'_> {
    fn visit(&mut self, folder: &str) -> bool {
        let Some(module) = self.modules.get(folder) else { return false };
        if let Some(&is_wanted) = self.is_wanted.get(folder) {
            return is_wanted;
        }
        // The evaluator stops there too, and says so.
        if self.path.len() > limits::TERRAFORM_MODULE_DEPTH {
            return true;
        }
        let mut is_wanted = module.order.iter().any(|name| bears_on_addresses(&module.blocks[name]));
        self.path.push(&module.folder);
        for (call, callee) in module.calls() {
            if self.path.contains(&callee.as_str()) {
                let place = call.argument("source").map_or(&call.place, |source| &source.place);
                let message = format!("module `{}` leads back to the module that calls it", call.label(0));
                self.findings.add(&INCLUDE_CYCLE, place, message).rejected_by(Some(Component::Terraform));
                self.in_cycle.insert(callee);
            } else {
                is_wanted |= self.visit(&callee);
            }
        }
        self.path.pop();
        self.is_wanted.insert(&module.folder, is_wanted);
        is_wanted
    }
}

pub fn bears_on_addresses(block: &Block) -> bool {
    is_wanted(block) || wanted::sets_machines_up(block)
}

/// Whether a resource, a data source or a call becomes a document.
pub fn is_wanted(block: &Block) -> bool {
    match block.kind.as_str() {
        "module" => {
            block.literal("source").is_some_and(|source| wanted::is_module(&super::registry::normalise(source)))
                || wanted::is_telling_call(block)
        }
        _ => wanted::is_type(block.label(0)),
    }
}

impl Module {
    /// The module, and whether all of its files parse that it cannot do without.
    pub fn read(repository: &Repository<'_>, folder: &str, files: &[usize], findings: &mut Findings) -> (Module, bool) {
        let mut module = Module { folder: folder.into(), files: files.into(), ..Module::default() };
        let is_override = |file| is_override(repository.name(file));
        module.files.order_by_key(|&file| (is_override(file), repository.name(file)));
        let mut is_whole = true;
        for file in module.files.clone() {
            let mut of_file = Findings::default();
            if let Some(body) = parse(repository, file, &mut of_file) {
                body.blocks.into_iter().for_each(|block| module.add(block, is_override(file)));
            } else if is_override(file) || !is_dispensable(&repository.file(file).text, &of_file) {
                is_whole = false;
                findings.drafts.append(&mut of_file.drafts);
            }
        }
        (module, is_whole)
    }

    fn add(&mut self, block: Rc<Block>, is_override: bool) {
        let labels = block.labels.join(".");
        let name = match block.kind.as_str() {
            "resource" => labels,
            "variable" => format!("var.{labels}"),
            kind @ ("data" | "module" | "output") => format!("{kind}.{labels}"),
            "locals" => {
                return self.locals.extend(block.arguments.iter().map(|local| (local.name.clone(), local.clone())));
            }
            "terraform" => {
                let backend = block.blocks.iter().find(|inner| inner.kind == "backend" || inner.kind == "cloud");
                self.backend = backend.cloned().or(self.backend.take());
                return;
            }
            // `provider`, `moved`, `import`, `check` and the like give no value that netvet knows.
            _ => return,
        };
        match self.blocks.get_mut(&name) {
            Some(base) if is_override => apply_override(Rc::make_mut(base), &block),
            Some(_) => {}
            None => {
                if !matches!(block.kind.as_str(), "variable" | "output") {
                    self.order.push(name.clone());
                }
                self.blocks.insert(name, block);
            }
        }
    }

    /// For one that does not parse, going by its text and that of all that it calls.
    fn may_bear_on_addresses(&self, repository: &Repository<'_>, folders: &BTreeMap<&str, Vec<usize>>) -> bool {
        let (mut waiting, mut seen) = (vec![self.folder.clone()], BTreeSet::new());
        while let Some(folder) = waiting.pop() {
            let Some(files) = folders.get(folder.as_str()).filter(|_| seen.insert(folder.clone())) else { continue };
            for file in files.iter().map(|&file| repository.file(file)) {
                if file.required || wanted::may_be_declared_in(&file.text) {
                    return true;
                }
                waiting.extend(wanted::local_sources(&file.text).map(|source| paths::join_folder(&folder, source)));
            }
        }
        false
    }

    /// Its calls of local modules, each with the folder that it names.
    pub fn calls(&self) -> impl Iterator<Item = (&Block, String)> {
        self.blocks
            .values()
            .filter_map(|block| Some((&**block, paths::join_folder(&self.folder, local_source(block)?))))
    }

    /// Whether it declares the variable, and gives it no default.
    pub fn requires(&self, variable: &str) -> bool {
        self.blocks.get(&format!("var.{variable}")).is_some_and(|block| block.argument("default").is_none())
    }

    pub fn declares(&self, variable: &str) -> bool {
        self.blocks.contains_key(&format!("var.{variable}"))
    }
}

/// Of a file that Terraform may well take and netvet cannot parse. What it declares is unknown to the others.
fn is_dispensable(text: &str, findings: &Findings) -> bool {
    let is_valid = findings.drafts.iter().all(|draft| draft.severity != Severity::Error);
    is_valid && text.contains("resource \"") && !text.contains("module \"") && !wanted::may_be_in(text)
}

pub fn is_override(name: &str) -> bool {
    let stem = name.trim_end_matches(".json").rsplit_once('.').map_or("", |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

/// Nested blocks replace all of their name, but a `lifecycle` is merged.
fn apply_override(base: &mut Block, over: &Block) {
    base.arguments.retain(|argument| over.argument(&argument.name).is_none());
    base.arguments.extend(over.arguments.iter().cloned());
    let is_replaced = |name: &str| name != "lifecycle" && over.blocks.iter().any(|new| nested_name(new) == name);
    base.blocks.retain(|old| !is_replaced(nested_name(old)));
    for new in &over.blocks {
        match base.blocks.iter_mut().find(|old| old.kind == "lifecycle" && new.kind == "lifecycle") {
            Some(old) => apply_override(Rc::make_mut(old), new),
            None => base.blocks.push(new.clone()),
        }
    }
}

/// The relative path that a block calls, if it is a call of a local module.
pub fn local_source(block: &Block) -> Option<&str> {
    let source = block.literal("source").filter(|_| block.kind == "module")?;
    matches!(source.split('/').next(), Some("." | "..")).then_some(source)
}

/// The name that a nested block's values go under.
pub fn nested_name(block: &Block) -> &str {
    if block.kind == "dynamic" { block.label(0) } else { &block.kind }
}
