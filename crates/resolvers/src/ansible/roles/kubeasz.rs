//! kubeasz, which starts the components itself, with flags from its inventory.

use super::{Recognised, Target};
use netvet_base::source::{Cause, Splice, Value};
use netvet_deploy::machine::Command;
use netvet_deploy::{Body, Item};

pub fn variables<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    let (pods, services) = (host.first_of(&["CLUSTER_CIDR"])?, host.first_of(&["SERVICE_CIDR"])?);
    if !host.variables.inventory.mentions(&["kube_master"]) {
        return None;
    }
    // It stands in a file that only the command line names.
    let unseen = || Value::placeholder(Cause::OutOfSight, "NODE_CIDR_LEN", pods.place());
    let mask = host.first_of(&["NODE_CIDR_LEN"]).unwrap_or_else(unseen);
    let allocates = Value::computed("true", pods.place());
    let items = [
        command("kube-apiserver", &[("--service-cluster-ip-range=", services)]),
        command(
            "kube-controller-manager",
            &[("--cluster-cidr=", pods), ("--allocate-node-cidrs=", allocates), ("--node-cidr-mask-size=", mask)],
        ),
    ];
    Some(Recognised { control_plane: items.into(), ..Recognised::default() })
}

/// It counts as written where its first flag's value is.
fn command<'t>(program: &str, flags: &[(&str, Value<'t>)]) -> Item<'t> {
    let word = |(flag, value): &(&str, Value<'t>)| {
        let mut word = Splice::default();
        word.push_computed(flag, value.place());
        word.push(value);
        word.into_string()
    };
    let program = Value::computed(program, flags[0].1.place());
    Item::new(Body::Command(Command { program, arguments: flags.iter().map(word).collect() }))
}
