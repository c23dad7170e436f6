//! One host's variables as Kubespray sees them: the inventory's, over the defaults of its roles.

use super::NODES;
use netvet_base::budget::Budget;
use netvet_base::jinja::{self, Evaluated, Jinja, Variable};
use netvet_base::limits;
use netvet_base::source::{Cause, Field, Tree, Type, Value};
use netvet_deploy::inventory::{Host, Inventory};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use typed_arena::Arena;

/// How the names start that Ansible or Kubespray's roles may define. Left out of an inventory, such a variable is
/// unknown, so a `default` filter does not replace it.
const DEFINED_ELSEWHERE: &[&str] = &[
    "ansible_",
    "apiserver_",
    "calico_",
    "cilium_",
    "cluster_",
    "coredns_",
    "dns_",
    "enable_",
    "etcd_",
    "fallback_",
    "first_",
    "flannel_",
    "hostvars",
    "inventory_",
    "ipv4_",
    "ipv6_",
    "kube",
    "loadbalancer_apiserver_",
    "main_",
    "metallb_",
    "nodelocaldns_",
    "no_proxy",
    "omit",
    "play",
    "skydns_",
    "vars",
];

pub struct Scope<'t> {
    pub inventory: &'t Inventory<'t>,
    host: Option<&'t Host<'t>>,
    /// The mapping that counts most comes first.
    layers: Vec<Field<'t>>,
    /// Holds the values that were filled in.
    trees: Arena<Tree<'t>>,
    shared: Rc<Shared<'t>>,
}

/// What the scopes of one inventory have in common.
struct Shared<'t> {
    groups: OnceCell<Value<'t>>,
    budget: RefCell<Budget>,
}

impl<'t> Scope<'t> {
    /// Without a host, it has the variables that any node has.
    pub fn new(inventory: &'t Inventory<'t>, host: Option<&'t Host<'t>>) -> Scope<'t> {
        let budget = Budget::new(limits::SCRIPT_STEPS + inventory.hosts.len() * limits::JINJA_STEPS_A_HOST);
        let layers = host.map_or_else(|| inventory.layers_of_groups(NODES), |host| inventory.layers_of(host));
        let shared = Rc::new(Shared { groups: OnceCell::new(), budget: budget.into() });
        Scope { inventory, host, layers, trees: Arena::new(), shared }
    }

    pub fn of(&self, host: &'t Host<'t>) -> Scope<'t> {
        self.with(Some(host), self.inventory.layers_of(host))
    }

    /// The same variables, for what is said of the whole cluster.
    pub fn without_host(&self) -> Scope<'t> {
        self.with(None, self.layers.clone())
    }

    fn with(&self, host: Option<&'t Host<'t>>, layers: Vec<Field<'t>>) -> Scope<'t> {
        Scope { inventory: self.inventory, host, layers, trees: Arena::new(), shared: self.shared.clone() }
    }

    pub fn host_name(&self) -> Option<&'t str> {
        self.host.map(|host| host.name.as_str())
    }

    /// A variable that is set, or a part of one, with its Jinja still in it.
    pub fn written(&self, path: &str) -> Option<Field<'t>> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let field = self.layers.iter().map(|layer| layer.key(name)).find(|field| field.is_present())?;
        Some(if rest.is_empty() { field } else { field.get(rest) }).filter(|field| field.is_set())
    }

    /// The same, filled in. A scalar that cannot be worked out stays as it is written.
    pub fn get(&self, path: &str) -> Option<Field<'_>> {
        let written = self.written(path)?;
        let filled = Value::from(written).with_scalars(&mut |scalar| {
            if jinja::is_template(scalar) { self.known(|jinja| jinja.scalar(scalar)) } else { None }
        });
        let Some(tree) = filled.and_then(|value| value.flatten().ok()) else { return Some(written) };
        tree.set_object(written.place().object.clone());
        Some(self.trees.alloc(tree).root())
    }

    /// Whether a variable is certainly not set.
    pub fn is_left_out(&self, name: &str) -> bool {
        self.inventory.partial.is_none() && self.written(name).is_none()
    }

    /// A switch as Ansible's `bool` filter reads it, or its default. `None` if it cannot be known.
    pub fn switch(&self, name: &str, default: Option<bool>) -> Option<bool> {
        match self.get(name) {
            None if self.inventory.partial.is_some() => None,
            None => default,
            Some(field) if field.is_templated() => None,
            Some(field) => Some(["true", "yes", "on", "1"].iter().any(|word| field.str().eq_ignore_ascii_case(word))),
        }
    }

    /// A whole number, in any of the ways that a variable can hold one, and where it is written if it is.
    pub fn number(&self, name: &str, default: i64) -> (Option<i64>, Option<Field<'_>>) {
        match self.get(name) {
            Some(field) => (field.int().or(field.str().parse().ok()), Some(field)),
            None => ((self.inventory.partial.is_none()).then_some(default), None),
        }
    }

    /// A variable's text, or that of Kubespray's default for it.
    pub fn value(&self, name: &str) -> Option<String> {
        self.known(|jinja| jinja.variable(name)).and_then(text_of)
    }

    pub fn evaluate(&self, template: &str) -> Option<String> {
        self.known(|jinja| jinja.scalar(&Value::computed(template, self.inventory.root.place()))).and_then(text_of)
    }

    fn known(&self, evaluate: impl FnOnce(&mut Jinja<'_, 't>) -> Evaluated<'t>) -> Option<Value<'t>> {
        if self.shared.budget.borrow().is_exhausted() {
            return None;
        }
        let mut jinja = Jinja::new(self);
        let value = evaluate(&mut jinja);
        self.shared.budget.borrow_mut().spend(jinja.spent());
        value.ok().filter(|value| value.is_set() && !value.is_unknown())
    }

    /// The variables that Ansible itself sets.
    fn magic(&self, name: &str) -> Option<Option<Value<'t>>> {
        let all_groups = || self.shared.groups.get_or_init(|| self.inventory.groups_variable()).clone();
        Some(match name {
            "inventory_hostname" => self.host.map(Host::name),
            "group_names" => self.host.map(|host| self.inventory.group_names_variable(host)),
            "groups" => (!self.inventory.hosts.is_empty()).then(all_groups),
            _ => return None,
        })
    }

    /// Kubespray's definitions of the variables that overrides are built from.
    fn default(&self, name: &str) -> Option<&'static str> {
        Some(match name {
            "ipv4_stack" if self.is_left_out(name) => "{{true}}",
            "main_ip" => "{{ip if ipv4_stack|bool else ip6}}",
            "main_access_ip" => "{{access_ip|d(ip) if ipv4_stack|bool else access_ip6|d(ip6)}}",
            "etcd_address" => "{{main_ip}}",
            "etcd_access_address" | "etcd_events_access_address" => "{{main_access_ip}}",
            "etcd_peer_url" => "https://{{etcd_access_address|ipwrap}}:2380",
            "etcd_client_url" => "https://{{etcd_access_address|ipwrap}}:2379",
            "etcd_events_peer_url" => "https://{{etcd_events_access_address|ipwrap}}:2382",
            "etcd_events_client_url" => "https://{{etcd_events_access_address|ipwrap}}:2383",
            "kube_apiserver_port" => "6443",
            "kube_apiserver_bind_address" => "::",
            "loadbalancer_apiserver_port" => "{{kube_apiserver_port}}",
            _ => return None,
        })
    }
}

impl<'t> jinja::Variables<'t> for Scope<'t> {
    fn get(&self, host: Option<&str>, name: &str) -> Result<Variable<'t>, Cause> {
        if let Some(host) = host {
            let host = &self.inventory.hosts[self.inventory.position(host).ok_or(Cause::OutOfSight)?];
            return jinja::Variables::get(&self.of(host), None, name);
        }
        if let Some(value) = self.magic(name) {
            return value.map(Variable::Filled).ok_or(Cause::OutOfSight);
        }
        if let Some(field) = self.layers.iter().map(|layer| layer.key(name)).find(|field| field.is_present()) {
            return if field.is_set() { Ok(Variable::Written(field.into())) } else { Err(Cause::NotModelled) };
        }
        if let Some(template) = self.default(name) {
            return Ok(Variable::Written(Value::computed(template, self.inventory.root.place())));
        }
        // With no hosts in sight, the inventory's other files may be out of sight too.
        let is_all_in_sight = self.inventory.partial.is_none() && !self.inventory.hosts.is_empty();
        if is_all_in_sight && !DEFINED_ELSEWHERE.iter().any(|start| name.starts_with(start)) {
            Err(Cause::Undefined(name.into()))
        } else {
            Err(Cause::OutOfSight)
        }
    }

    fn look_up(&self, _: &str, _: &str) -> Option<Value<'t>> {
        None
    }

    fn documents_in(&self, _: &Value<'t>) -> Option<Vec<Value<'t>>> {
        None
    }
}

fn text_of(value: Value<'_>) -> Option<String> {
    let is_scalar = !matches!(value.type_of(), Type::List | Type::Map);
    (is_scalar && value.str().len() <= limits::TEMPLATE_BYTES).then(|| value.str().into())
}
