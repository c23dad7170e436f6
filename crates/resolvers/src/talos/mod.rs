//! Talos: talhelper's `talconfig.yaml`, Omni's cluster templates, and the files and patches that `talosctl` is given.

mod loose;
mod machine;
mod omni;
mod patch;
mod talhelper;
mod variables;

use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_deploy::{Repository, Resolution};

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut driven = talhelper::resolve(repository, resolution)?;
    driven.extend(omni::resolve(repository, resolution));
    let terraform = repository.mentioning("talos_machine_configuration").into_iter();
    let is_module = |&file: &usize| paths::is_terraform_code(repository.name(file));
    driven.extend(terraform.filter(is_module).map(|file| repository.folder(file)));
    loose::resolve(repository, &driven, resolution);
    Ok(())
}
