//! Whose file a path names: a shell's, Terraform's, a patch, a template.

use super::folders::{file_name, folder_name, folders_above};
use super::language::without_template_extension;
use crate::source::{folder_of, words};

/// A kind of file that holds commands.
#[derive(Clone, Copy, PartialEq)]
pub enum Carrier {
    Script,
    Unit,
    Environment,
    CloudInit,
    Taskfile,
    Makefile,
    Vagrantfile,
}

/// What a path says that its file is.
pub fn carrier(path: &str) -> Option<Carrier> {
    let name = without_template_extension(file_name(path));
    let folder = path.rsplit('/').nth(1).unwrap_or("");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    Some(match extension {
        "sh" | "bash" => Carrier::Script,
        "service" => Carrier::Unit,
        "conf" if folder.ends_with(".service.d") => Carrier::Unit,
        "env" | "envrc" => Carrier::Environment,
        "" if matches!(folder, "default" | "sysconfig") || path.ends_with("etc/environment") => Carrier::Environment,
        "" if matches!(stem, "user-data" | "userdata" | "cloud-init" | "cloud-config") => Carrier::CloudInit,
        "yml" | "yaml" if stem.to_ascii_lowercase().starts_with("taskfile") || path.contains(".taskfiles/") => {
            Carrier::Taskfile
        }
        "mk" => Carrier::Makefile,
        "" if matches!(stem, "Makefile" | "makefile" | "GNUmakefile") => Carrier::Makefile,
        "" if stem.eq_ignore_ascii_case("Vagrantfile") => Carrier::Vagrantfile,
        _ => return None,
    })
}

/// Other tools' files.
const OTHER_HCL_ENDINGS: [&str; 7] =
    [".lock.hcl", ".nomad.hcl", ".pkr.hcl", ".pkrvars.hcl", ".tflint.hcl", ".tftest.hcl", ".tofutest.hcl"];

/// A unit may include or read a file of any name.
pub fn is_terragrunt(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name.ends_with(".hcl") && !OTHER_HCL_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// In either syntax. Terraform passes over a hidden file.
pub fn is_terraform_code(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    (name.ends_with(".tf") || name.ends_with(".tofu")) && !name.starts_with('.')
}

/// The file that OpenTofu reads in place of this one, if it is there: `main.tofu` for `main.tf`.
pub fn opentofu_twin(path: &str) -> Option<String> {
    let native = path.strip_suffix(".tf").map(|stem| format!("{stem}.tofu"));
    native.or_else(|| path.strip_suffix(".tf.json").map(|stem| format!("{stem}.tofu.json")))
}

/// Whether a file of this name is in HCL, and Terraform's or Terragrunt's.
pub fn is_terraform(name: &str) -> bool {
    is_terraform_code(name) || name.ends_with(".tfvars") || is_terragrunt(name)
}

/// The environment of MicroK8s' containerd.
pub const MICROK8S_RUNTIME: &str = "containerd-env";

/// The stack whose settings a file of this name holds.
pub fn pulumi_stack(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("Pulumi.")?;
    rest.strip_suffix(".yaml").or(rest.strip_suffix(".yml"))
}

pub fn is_bicep(name: &str) -> bool {
    name.ends_with(".bicep") || name.ends_with(".bicepparam")
}

/// The name without its extension, if it is that of a file of Terraform's variables.
pub fn tfvars_stem(name: &str) -> Option<&str> {
    name.strip_suffix(".json").unwrap_or(name).strip_suffix(".tfvars")
}

/// It is among `patches`, or its name calls it one. A name that it has from its folder, as an application's
/// files do in `patch-manager/`, says nothing.
pub fn is_called_a_patch(path: &str) -> bool {
    let (folder, name) = (words(folder_name(folder_of(path))), words(file_name(path)));
    let is_among_patches = folder == ["patch"] || folder.last().is_some_and(|word| word == "patches");
    let name = name.strip_prefix(folder.as_slice()).unwrap_or(&name);
    is_among_patches || name.iter().any(|word| word == "patch" || word == "patches")
}

pub fn is_called_a_template(path: &str) -> bool {
    words(file_name(path)).iter().any(|word| ["template", "templates", "tmpl", "tpl"].contains(&word.as_str()))
}

/// The outermost folder above the file that is called `templates`.
pub fn templates_folder(path: &str) -> Option<&str> {
    folders_above(path).filter(|folder| folder_name(folder) == "templates").last()
}

pub fn is_talos_folder(folder: &str) -> bool {
    words(folder_name(folder)).iter().any(|word| word == "talos")
}

/// For a path among a cluster's manifests: whether its file is applied before any tool runs in the cluster.
pub fn is_applied_by_hand(path: &str) -> bool {
    words(path).iter().any(|word| ["ansible", "bootstrap", "talos"].contains(&word.as_str()))
}
