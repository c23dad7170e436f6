//! Talos: talhelper's `talconfig.yaml`, Omni's cluster templates, and the files and patches that `talosctl` is given.
//!
//! The documents of one machine, or of one patch, are deployed as one `Machine`, which has these keys:
//!
//! - `documents`: the `v1alpha1` document and the newer ones;
//! - `host`: the machine's addresses, if a list of hosts gives them;
//! - `declares`: it stands for the cluster of its deployment;
//! - `takesDefaults`: the cluster has the stock ranges, unless another document replaces them.

mod loose;
mod omni;
mod patch;
mod talhelper;
mod variables;

use netvet_base::limits::Exceeded;
use netvet_base::source::Value;
use netvet_deploy::talos::MACHINE_GROUP;
use netvet_deploy::{Document, Repository, Resolution};

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut driven = talhelper::resolve(repository, resolution)?;
    driven.extend(omni::resolve(repository, resolution));
    let terraform = repository.mentioning("talos_machine_configuration").into_iter();
    let is_module = |&file: &usize| [".tf", ".tofu"].iter().any(|ending| repository.path(file).ends_with(ending));
    driven.extend(terraform.filter(is_module).map(|file| repository.folder(file)));
    loose::resolve(repository, &driven, resolution);
    Ok(())
}

/// The documents as a `Machine` that stands where `at` does.
fn machine<'t>(documents: Vec<Value<'t>>, at: &Document<'t>) -> Document<'t> {
    let place = at.value.place();
    let word = |text: &str| Value::computed(text, place.clone());
    let entries = [
        ("apiVersion", word(&format!("{MACHINE_GROUP}/resolved"))),
        ("kind", word("Machine")),
        ("documents", Value::list(place.clone(), documents)),
    ];
    Document { value: Value::map(place.clone(), entries), ..at.clone() }
}

fn set_flag(machine: &mut Document<'_>, key: &str) {
    let flag = Value::computed_plain("true", machine.value.place());
    machine.value.set(&[key], flag);
}
