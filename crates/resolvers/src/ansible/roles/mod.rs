//! Published roles, known by their variables, for when they are installed from elsewhere.

mod addons;
mod k3s;
mod kubeadm;
mod kubeasz;
mod rke2;

use super::variables::{Host, Variables};
use crate::machine::Setup;
use crate::shell::Shell;
use netvet_base::jinja::Variable;
use netvet_base::source::Value;
use netvet_deploy::Item;
use netvet_deploy::inventory::groups::{self, Duty};

/// What a role would make of one host.
#[derive(Default)]
pub struct Recognised<'t> {
    pub setup: Option<Setup<'t>>,
    /// Each with the variable that it is made from.
    pub items: Vec<(&'static str, Item<'t>)>,
    /// The commands that start the components, unless the tasks in sight do.
    pub control_plane: Vec<Item<'t>>,
    /// A play names the role, so these are the very variables that it gets.
    pub is_named: bool,
    /// Strings that stand where the role goes through a list, each with its variable.
    pub not_lists: Vec<(&'static str, Value<'t>)>,
}

type Role = for<'t> fn(&mut Target<'_, '_, 't>) -> Option<Recognised<'t>>;

static ROLES: &[Role] =
    &[k3s::maps, k3s::arguments, rke2::maps, rke2::variables, kubeadm::variables, kubeasz::variables];

/// The host in hand.
struct Target<'a, 'r, 't> {
    variables: &'a Variables<'r, 't>,
    shell: &'a mut Shell<'r, 't>,
    /// The role that a play gives it, if that is out of sight.
    role: &'a str,
    duty: Option<Duty>,
}

pub fn recognise<'r, 't>(
    variables: &Variables<'r, 't>,
    shell: &mut Shell<'r, 't>,
    role: Option<&str>,
) -> Option<Recognised<'t>> {
    let (inventory, is_named) = (&variables.inventory, role.is_some_and(groups::names_kubernetes));
    let (duty, is_node) = match &variables.host {
        Host::Listed(index) => {
            (inventory.duty_of(&inventory.hosts[*index]), inventory.is_called_a_node(&inventory.hosts[*index]))
        }
        Host::Unlisted(names) => (groups::duty(&names.iter().map(String::as_str).collect::<Vec<_>>()), true),
        Host::Local => (None, false),
    };
    if !is_named && (role.is_some() || !is_node) {
        return None;
    }
    let mut target = Target { variables, shell, role: role.unwrap_or(""), duty };
    ROLES.iter().find_map(|role| role(&mut target)).map(|found| Recognised { is_named, ..found })
}

impl<'t> Target<'_, '_, 't> {
    /// A variable, filled in. Absent if it is not set.
    fn get(&mut self, name: &str) -> Value<'t> {
        match self.variables.of_host(&self.variables.host, name) {
            Ok(Variable::Filled(value)) => value,
            Ok(Variable::Written(value)) => self.variables.evaluate(self.shell, |jinja| jinja.filled(&value)),
            Ok(Variable::Perhaps(_)) => {
                self.variables.evaluate(self.shell, |jinja| jinja.variable(name)).unwrap_or_default()
            }
            Err(_) => Value::default(),
        }
    }

    /// The first of these variables that is set.
    fn first_of(&mut self, names: &[&str]) -> Option<Value<'t>> {
        names.iter().map(|name| self.get(name)).find(Value::is_set)
    }

    /// Whether some variables are out of sight.
    fn is_open(&self) -> bool {
        self.variables.partial().is_some()
    }
}
