//! One module a tool. A resolver does on paper what its tool would do: it says which documents are deployed together,
//! and with which values. It runs nothing and fetches nothing, and what it cannot work out is unknown.

mod ansible;
mod argo;
mod arm;
mod cloud_values;
mod cloudformation;
mod crossplane;
mod fleet;
mod flux;
mod gitops;
mod go_template;
mod helm;
mod helmfile;
mod hiding;
mod ignore_file;
mod kustomize;
mod machine;
mod makejinja;
mod microk8s;
mod missing;
mod parameter_files;
mod shell;
mod talos;
mod terraform;
mod unfollowed;

use netvet_base::text;
use netvet_deploy::Resolver;

/// A tool that drives another comes before it.
pub static ALL: &[Resolver] = &[
    terraform::resolve,
    arm::resolve,
    makejinja::resolve,
    flux::resolve,
    argo::resolve,
    fleet::resolve,
    helmfile::resolve,
    kustomize::resolve,
    flux::releases::resolve,
    helm::resolve,
    crossplane::resolve,
    cloudformation::resolve,
    microk8s::resolve,
    ansible::resolve,
    shell::resolve,
    talos::resolve,
];

/// Only what a pasted document needs. The other tools' files are named as unread.
pub static DOCUMENTS: &[Resolver] =
    &[unfollowed::resolve, makejinja::resolve, ansible::resolve_inventories, talos::resolve];
