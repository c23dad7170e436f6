//! Which resource of a plan names which. One that exists has an id; one that does not is named only in the configuration.

use netvet_base::limits;
use netvet_base::source::{Place, Reference, Value};
use std::collections::{BTreeSet, HashMap};

/// A plan does not show locals. Where one hides what these arguments name, it is the only new resource of the type.
const SOLE_TARGETS: [(&str, &str); 3] =
    [("vpc_id", "aws_vpc"), ("network", "google_compute_network"), ("network_id", "hcloud_network")];

pub struct Planned<'t> {
    pub resource: Value<'t>,
    /// Absent if the plan has no configuration.
    pub expressions: Value<'t>,
    module: usize,
}

/// One instance of a module.
struct Module<'t> {
    parent: Option<usize>,
    /// Its entry in its parent's `module_calls`.
    call: Value<'t>,
    configuration: Value<'t>,
    prefix: String,
}

#[derive(Default)]
pub struct Links<'t> {
    pub resources: Vec<Planned<'t>>,
    modules: Vec<Module<'t>>,
    /// Under its address, and under that of the block that it is an instance of.
    resources_by_address: HashMap<String, Vec<usize>>,
    modules_by_address: HashMap<String, Vec<usize>>,
    addresses_by_id: HashMap<String, String>,
    new_by_type: HashMap<String, Vec<usize>>,
}

impl<'t> Links<'t> {
    pub fn of(plan: &Value<'t>) -> Links<'t> {
        let mut links = Links::default();
        let configuration = plan.get("configuration.root_module");
        let root = Module { parent: None, call: Value::default(), configuration, prefix: String::new() };
        let values = if plan.key("planned_values").is_present() { "planned_values" } else { "values" };
        links.add(&plan.key(values).key("root_module"), root);
        links
    }

    fn add(&mut self, planned: &Value<'t>, module: Module<'t>) {
        let (position, prefix, configuration) =
            (self.modules.len(), module.prefix.clone(), module.configuration.clone());
        self.modules.push(module);
        let blocks = configuration.key("resources").items();
        let blocks: HashMap<&str, &Value<'t>> = blocks.iter().map(|block| (block.str_at("address"), block)).collect();
        for resource in planned.key("resources").items() {
            let address = resource.str_at("address");
            let name = without_key(address.strip_prefix(&prefix).unwrap_or(address));
            let expressions = blocks.get(name).map(|block| block.key("expressions")).unwrap_or_default();
            for address in BTreeSet::from([address.into(), format!("{prefix}{name}")]) {
                self.resources_by_address.entry(address).or_default().push(self.resources.len());
            }
            if resource.str_at("values.id").is_empty() {
                self.new_by_type.entry(resource.str_at("type").into()).or_default().push(self.resources.len());
            }
            let is_target = super::wanted::is_type(resource.str_at("type"));
            for id in ["values.id", "values.self_link"].map(|key| resource.str_at(key)) {
                if is_target && !id.is_empty() {
                    self.addresses_by_id.insert(id.into(), address.into());
                }
            }
            self.resources.push(Planned { resource, expressions, module: position });
        }
        for child in planned.key("child_modules").items() {
            let address = child.str_at("address");
            let name = without_key(address.strip_prefix(&prefix).unwrap_or(address));
            for address in BTreeSet::from([address.into(), format!("{prefix}{name}")]) {
                self.modules_by_address.entry(address).or_default().push(self.modules.len());
            }
            let call = configuration.key("module_calls").key(name.trim_start_matches("module."));
            let configuration = call.key("module");
            self.add(&child, Module { parent: Some(position), call, configuration, prefix: format!("{address}.") });
        }
    }

    /// A reference in place of the id of a resource that the plan holds.
    pub fn of_id(&self, key: &str, id: &Value<'t>) -> Option<Value<'t>> {
        Some(reference(self.addresses_by_id.get(id.str()).filter(|_| is_link(key))?, &id.place()))
    }

    /// References in place of an argument that is unknown until apply.
    pub fn of_unknown(
        &self,
        planned: &Planned<'t>,
        key: &str,
        expression: &Value<'t>,
        place: &Place,
    ) -> Option<Value<'t>> {
        let targets = self.targets(planned.module, expression).filter(|_| is_link(key))?;
        let to = |target: usize| reference(self.resources[target].resource.str_at("address"), place);
        if key.ends_with("_ids") {
            return (!targets.is_empty()).then(|| Value::list(place.clone(), targets.into_iter().map(to)));
        }
        let sole = || self.new_by_type.get(SOLE_TARGETS.iter().find(|(argument, _)| *argument == key)?.1).cloned();
        let targets = if targets.is_empty() { sole()? } else { targets.into_iter().collect() };
        if let [only] = targets[..] { Some(to(only)) } else { None }
    }

    /// The resources that an expression leads to, through variables and outputs.
    fn targets(&self, module: usize, expression: &Value<'t>) -> Option<BTreeSet<usize>> {
        let (mut targets, mut waiting) = (BTreeSet::new(), vec![(module, expression.clone())]);
        for _ in 0..limits::TERRAFORM_DEPTH {
            let Some((module, expression)) = waiting.pop() else { return Some(targets) };
            let Module { parent, call, prefix, .. } = &self.modules[module];
            let mut previous = String::new();
            for name in expression.key("references").items().iter().map(Value::str) {
                // Each name is followed by all that it starts with.
                if previous.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '['])) {
                    continue;
                }
                previous = name.into();
                let (kind, rest) = name.split_once('.').unwrap_or((name, ""));
                let (label, attribute) = first_step(rest);
                let address = format!("{prefix}{kind}.{label}");
                match kind {
                    "var" => {
                        waiting.extend(parent.map(|parent| (parent, call.key("expressions").key(without_key(label)))))
                    }
                    "module" => {
                        waiting.extend(self.modules_by_address.get(&address).into_iter().flatten().map(|&child| {
                            let outputs = self.modules[child].configuration.key("outputs");
                            (child, outputs.key(without_key(first_step(attribute).0)).key("expression"))
                        }))
                    }
                    _ => targets.extend(self.resources_by_address.get(&address).into_iter().flatten()),
                }
            }
        }
        None
    }
}

fn is_link(key: &str) -> bool {
    key.ends_with("_id") || key.ends_with("_ids") || key.ends_with("network") || key == "cluster"
}

fn reference<'t>(address: &str, place: &Place) -> Value<'t> {
    let id = Reference::to(address).then_key("id");
    let shown = id.spelling();
    Value::opaque(id.into(), &shown, place.clone())
}

fn without_key(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

/// A name with its key, and what follows the next dot.
fn first_step(path: &str) -> (&str, &str) {
    let has_key = path.find(['.', '[']).is_some_and(|at| path[at..].starts_with('['));
    let end = if has_key { path.find(']').map(|bracket| bracket + 1) } else { path.find('.') };
    let (step, rest) = path.split_at(end.unwrap_or(path.len()));
    (step, rest.trim_start_matches('.'))
}
