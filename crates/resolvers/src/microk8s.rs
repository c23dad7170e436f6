//! MicroK8s' `containerd-env`, which is the environment of its runtime and shows that there is such a cluster.

use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Value, range_of};
use netvet_deploy::machine::{Command, Environment};
use netvet_deploy::{Body, Deployment, Item, Repository, Resolution};

pub const TOOL: &str = "MicroK8s";

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    for file in repository.searchable().filter(|&file| repository.name(file) == paths::MICROK8S_RUNTIME) {
        resolution.claim(file);
        let text = repository.text(file);
        let assigned = |line: &str| {
            let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
            let value = value.split_whitespace().next()?.trim_matches(['"', '\'']);
            let is_whole = !line.contains(", ") && !name.starts_with('#');
            is_whole.then(|| (name.to_string(), text.slice(range_of(text.str(), value))))
        };
        let assigned: Vec<_> = text.str().lines().filter_map(assigned).collect();
        let place = text.slice(0..0).place();
        let variables = Value::map(place.clone(), assigned.iter().map(|(name, value)| (name.as_str(), value.clone())));
        let mut items = vec![Item::new(Body::Environment(Environment { variables, is_of_runtime: true }))];
        // Anything that may move its ranges leaves no default to assume.
        if ["_CLUSTER_CIDR", "_SERVICE_CIDR", "service-cluster-ip-range"]
            .iter()
            .all(|it| repository.mentioning(it).is_empty())
        {
            let program = Value::computed("microk8s", place);
            items.push(Item::new(Body::Command(Command { program, arguments: Vec::new() })));
        }
        resolution.deployments.push(Deployment::new(TOOL, file, items));
    }
    Ok(())
}
