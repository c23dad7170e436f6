//! What paths say. Every word that gives a path a meaning is listed here, and all others ask.

mod ansible;
mod classification;
mod environment;
mod folders;
mod kind;
mod language;
mod opening;
mod pasted;
mod standing;
#[cfg(test)]
mod tests;

pub use ansible::{
    VARIABLE_FOLDERS, inventory_name, is_among_variables, is_ansible_project_folder, is_called_an_inventory,
    is_leftover, is_molecule_scenario, is_surely_an_inventory,
};
pub use classification::{Classification, Paths, path_to_read};
pub use environment::{
    Environment, PRODUCTION, application_of, canonical, cluster_name, is_called_test, is_generic_cluster_name,
    is_scratch, is_shared, stage,
};
pub use folders::{file_name, folder_name, folders_above, join, join_folder};
pub use kind::{
    Carrier, MICROK8S_RUNTIME, carrier, is_applied_by_hand, is_bicep, is_called_a_patch, is_talos_folder, is_terraform,
    is_terraform_code, is_terragrunt, opentofu_twin, pulumi_stack, templates_folder, tfvars_stem,
};
pub use language::{Language, is_yaml, without_template_extension};
pub use opening::{is_read_despite_gitignore, is_settings, is_worth_opening};
pub use pasted::{STANDARD_INPUT_NAME, name_after_paste, usual_name};
pub use standing::{Aside, Standing, is_called_a_sample};
