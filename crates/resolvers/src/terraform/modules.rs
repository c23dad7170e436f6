//! The modules of a repository: a folder each, parsed when it is first needed.

use super::hcl::{self, Argument, Block};
use super::wanted;
use netvet_base::finding::{Component, Findings, Severity};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::paths;
use netvet_base::source::{Object, Place, line_at};
use netvet_deploy::Repository;
use netvet_deploy::rules::{INCLUDE_CYCLE, SYNTAX_ERROR, UNCHECKED_VALUE};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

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
    pub has_backend: bool,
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
}

impl Modules {
    pub fn load(repository: &Repository<'_>, folders: &BTreeMap<&str, Vec<usize>>, findings: &mut Findings) -> Modules {
        let is_needed =
            |&file: &usize| repository.file(file).required || wanted::may_be_in(&repository.file(file).text);
        let needed = folders.iter().filter(|(_, files)| files.iter().any(is_needed));
        let mut waiting: Vec<String> = needed.map(|(&folder, _)| folder.into()).collect();
        let (mut modules, mut seen) = (Modules::default(), BTreeSet::new());
        while let Some(folder) = waiting.pop() {
            let Some(files) = folders.get(folder.as_str()).filter(|_| seen.insert(folder.clone())) else { continue };
            let (module, is_whole) = Module::read(repository, &folder, files, findings);
            waiting.extend(module.calls().map(|(_, callee)| callee));
            modules.called.extend(module.calls().map(|(_, callee)| callee));
            if is_whole {
                modules.by_folder.insert(folder, module);
            }
        }
        let (path, is_wanted) = Default::default();
        let mut search =
            Search { modules: &modules.by_folder, path, is_wanted, in_cycle: &mut modules.in_cycle, findings };
        modules.wanted = modules.by_folder.keys().filter(|folder| search.visit(folder)).cloned().collect();
        modules
    }
}

/// A walk of the calls, which finds what is wanted and reports cycles.
struct Search<'s> {
    modules: &'s BTreeMap<String, Module>,
    path: Vec<&'s str>,
    is_wanted: BTreeMap<&'s str, bool>,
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
        }
        _ => wanted::is_type(block.label(0)),
    }
}

impl Module {
    fn read(repository: &Repository<'_>, folder: &str, files: &[usize], findings: &mut Findings) -> (Module, bool) {
        let mut module = Module { folder: folder.into(), files: files.into(), ..Module::default() };
        let is_override = |file| {
            let stem = repository.name(file).rsplit_once('.').map_or("", |(stem, _)| stem);
            stem == "override" || stem.ends_with("_override")
        };
        module.files.order_by_key(|&file| (is_override(file), repository.name(file)));
        let mut is_whole = true;
        for file in module.files.clone() {
            match parse(repository, file, findings) {
                Some(body) => body.blocks.into_iter().for_each(|block| module.add(block, is_override(file))),
                None => is_whole = false,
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
                self.has_backend |= block.blocks.iter().any(|inner| inner.kind == "backend" || inner.kind == "cloud");
                return;
            }
            _ => return,
        };
        match self.blocks.get_mut(&name) {
            Some(base) if is_override => {
                let base = Rc::make_mut(base);
                base.arguments.retain(|argument| block.argument(&argument.name).is_none());
                base.arguments.extend(block.arguments.iter().cloned());
                base.blocks.retain(|old| block.blocks.iter().all(|new| nested_name(new) != nested_name(old)));
                base.blocks.extend(block.blocks.iter().cloned());
            }
            Some(_) => {}
            None => {
                if !matches!(block.kind.as_str(), "variable" | "output") {
                    self.order.push(name.clone());
                }
                self.blocks.insert(name, block);
            }
        }
    }

    /// Its calls of local modules, each with the folder that it names.
    fn calls(&self) -> impl Iterator<Item = (&Block, String)> {
        self.blocks
            .values()
            .filter_map(|block| Some((&**block, paths::join_folder(&self.folder, local_source(block)?))))
    }

    pub fn declares(&self, variable: &str) -> bool {
        self.blocks.contains_key(&format!("var.{variable}"))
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

/// Reports a file that does not parse, unless it is a template for another tool to fill in.
pub fn parse(repository: &Repository<'_>, file: usize, findings: &mut Findings) -> Option<Block> {
    let text = &repository.file(file).text;
    let object = Rc::new(Object { file, ..Object::default() });
    if is_encrypted(text) {
        let message = "this file is encrypted, so what depends on it was not checked".into();
        findings.add(&UNCHECKED_VALUE, &Place::in_text(object, 0..0), message);
        return None;
    }
    let error = match hcl::parse(text, file) {
        Ok(body) => return Some(body),
        Err(error) => error,
    };
    let at = (0..=error.at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let width = text[at..].chars().next().filter(|next| !next.is_control()).map_or(0, char::len_utf8);
    let place = Place::in_text(object, at..at + width);
    let is_template = ["{{", "{%", "<%"].iter().any(|marker| line_at(text, at).contains(marker));
    if error.is_limit {
        report_limit(findings, &place, "the file has more than 64 levels, 128 operators in a row or 50 repeated keys");
    } else if !is_template {
        findings
            .add(&SYNTAX_ERROR, &place, format!("this is not HCL: {}", error.message))
            .rejected_by(Some(Component::Terraform).filter(|_| !paths::is_terragrunt(repository.name(file))));
    }
    None
}

/// By git-crypt, Ansible Vault, transcrypt, age, PGP, strongbox or SOPS, all of which keep a file's name.
fn is_encrypted(text: &str) -> bool {
    const STARTS: [&str; 7] = [
        "\0GITCRYPT",
        "$ANSIBLE_VAULT",
        "U2FsdGVk",
        "age-encryption.org",
        "-----BEGIN AGE",
        "-----BEGIN PGP",
        "# STRONGBOX",
    ];
    let text = text.trim_start();
    STARTS.iter().any(|start| text.starts_with(start)) || (text.starts_with('{') && text.contains("\"ENC["))
}

pub fn report_limit(findings: &mut Findings, place: &Place, limit: &str) {
    let message = format!("{limit}, so what depends on this was not checked");
    findings.add(&UNCHECKED_VALUE, place, message).severity(Severity::Warning).help("This is one of netvet's limits.");
}
