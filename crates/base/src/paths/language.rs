//! What a file's name and first line say that it is written in.

use super::folders::file_name;

const TEMPLATE_EXTENSIONS: &[&str] =
    &["j2", "jinja", "jinja2", "tmpl", "gotmpl", "tpl", "tftpl", "template", "in", "erb", "mustache", "hbs", "ftl"];
/// After `.yaml`, any other extension is taken for some tool's template. These mark a copy, or what is no longer text.
const NO_TEMPLATE_EXTENSIONS: &[&str] = &[
    "age", "asc", "backup", "bak", "bz2", "diff", "disabled", "dist", "enc", "example", "golden", "gpg", "gz", "lock",
    "log", "md", "off", "old", "orig", "patch", "rej", "sample", "save", "sha256", "sig", "swo", "swp", "tar", "tgz",
    "tmp", "xz", "zip", "zst",
];
const YAML_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "txt"];
/// Languages whose text can hold YAML, or look like it.
const PROGRAM_EXTENSIONS: &[&str] = &[
    "bash",
    "bat",
    "bicep",
    "bicepparam",
    "bzl",
    "c",
    "cjs",
    "cmd",
    "cs",
    "cue",
    "dhall",
    "fish",
    "go",
    "groovy",
    "hcl",
    "html",
    "java",
    "js",
    "json5",
    "jsonc",
    "jsonnet",
    "just",
    "k",
    "ksh",
    "kt",
    "libsonnet",
    "lua",
    "mjs",
    "mk",
    "nix",
    "php",
    "pkl",
    "pl",
    "ps1",
    "py",
    "rb",
    "rego",
    "rs",
    "sh",
    "star",
    "tf",
    "tfvars",
    "tofu",
    "toml",
    "ts",
    "tsx",
    "xml",
    "zsh",
];
const PROGRAM_NAMES: &[&str] =
    &["containerfile", "dockerfile", "jenkinsfile", "justfile", "makefile", "tiltfile", "vagrantfile"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// YAML or JSON. Text with no name, or no extension, is taken for it.
    Yaml,
    /// Whatever it becomes, it need not parse yet.
    Template,
    Program,
    /// The name does not say, as in `kubeadm.conf`.
    Unknown,
}

impl Language {
    pub fn of(path: &str, text: &str) -> Language {
        let name = file_name(path).to_ascii_lowercase();
        let parts: Vec<&str> = name.split('.').collect();
        let has_shebang = text.starts_with("#!/");
        match parts[..] {
            _ if without_template_extension(&name) != name => Language::Template,
            [_, .., last] if YAML_EXTENSIONS.contains(&last) => Language::Yaml,
            [_, .., last] if PROGRAM_EXTENSIONS.contains(&last) => Language::Program,
            [first, ..] if has_shebang || PROGRAM_NAMES.contains(&first) => Language::Program,
            [_] => Language::Yaml,
            _ => Language::Unknown,
        }
    }
}

/// The name that a template's output has: `config.yaml` for `config.yaml.j2`.
pub fn without_template_extension(name: &str) -> &str {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name };
    let says_nothing =
        [YAML_EXTENSIONS, PROGRAM_EXTENSIONS, NO_TEMPLATE_EXTENSIONS].iter().all(|known| !known.contains(&extension))
            && extension.starts_with(|first: char| first.is_ascii_lowercase())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let follows_yaml = stem.ends_with(".yaml") || stem.ends_with(".yml");
    if TEMPLATE_EXTENSIONS.contains(&extension) || (follows_yaml && says_nothing) { stem } else { name }
}

/// Whether a tool that takes a folder's YAML files takes this one. Text that was pasted or piped has no extension.
pub fn is_yaml(path: &str) -> bool {
    !file_name(path).contains('.') || path.ends_with(".yaml") || path.ends_with(".yml")
}
