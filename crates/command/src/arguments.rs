//! The commands and their flags.

use crate::failure::Failure;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use netvet_checks::plan::USUAL_VERSION;
use netvet_checks::report::version_name;
use serde::Serialize;
use std::error::Error;

const DEFAULT_COMMAND: &str = "check";
const AFTERWORD: &str = "\
Examples:
  netvet .
  kubectl get nodes,services,configmaps -A -o yaml | netvet -
  netvet --reserved 192.168.0.0/16 kubeadm.yaml kube-flannel.yml

`netvet check --help` lists its options. Settings are in .netvet.yaml.
Exit status: 0 no error, 1 errors found, 2 netvet could not run.";

/// netvet checks a Kubernetes cluster's network addressing before it is created.
#[derive(Parser)]
#[command(name = "netvet", version, propagate_version = true, args_override_self = true, term_width = 80)]
#[command(override_usage = "netvet [COMMAND] [OPTIONS] PATH...", after_help = AFTERWORD, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: When,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report faults in files, folders or standard input (the default)
    Check(Check),
    /// Repair what can be repaired, in place
    Fix(Fix),
    /// Record today's faults, so that only new ones are reported
    Baseline(Selection),
    /// List each cluster's files, ranges, capacity and endpoints
    Describe(Question),
    /// Say what became of each file, and why
    Files(Question),
    /// Forecast the pod range that each node gets
    Allocate(Question),
    /// List every range, network, pool, node and pinned address
    Inventory(Inventory),
    /// Give the lowest free addresses or blocks
    Free(Free),
    /// Plan the ranges of a new cluster, clear of those in the files
    Suggest(Suggest),
    /// Explain a rule, or list them all
    Explain(Explain),
    /// Answer JSON Lines requests from standard input
    Call,
    /// Run as a language server for an editor
    Lsp {
        /// Talk on standard input and output, as it does anyway
        #[arg(long)]
        stdio: bool,
    },
    /// Print the script that completes netvet's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

/// Which files to read, and what to judge them by.
#[derive(Args, Default)]
pub struct Selection {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<String>,
    #[arg(long, value_name = "1.N", help = version_help())]
    pub kubernetes_version: Option<String>,
    /// A network that the site already uses, a CSV file of them, or the output of `ip route` or `ip addr`; repeatable
    #[arg(long, value_name = "CIDR|FILE")]
    pub reserved: Vec<String>,
    /// Which documents form a cluster
    #[arg(long, value_name = "MODE", value_parser = ["auto", "one", "none"])]
    pub grouping: Option<String>,
}

/// What the exit status rests on.
#[derive(Args, Default)]
pub struct Judgement {
    /// Report only what differs from this git revision, folder, dump or Terraform state
    #[arg(long)]
    pub base: Option<String>,
    /// The previous version of the one file given: check it as an update
    #[arg(long, value_name = "FILE")]
    pub old: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Also report what .netvet-baseline.json lists
    #[arg(long)]
    pub no_baseline: bool,
}

#[derive(Args)]
pub struct Check {
    /// How to print the report
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub judgement: Judgement,
}

#[derive(Args)]
pub struct Question {
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub judgement: Judgement,
}

#[derive(Args)]
pub struct Fix {
    /// Also apply fixes that change meaning, such as moving a range
    #[arg(long = "unsafe")]
    pub allows_unsafe: bool,
    /// Show the changes and write nothing
    #[arg(long)]
    pub diff: bool,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Inventory {
    /// List only what meets this, and exit 1 if nothing does
    #[arg(long, value_name = "ADDRESS|CIDR")]
    pub find: Option<String>,
    /// How to print the list
    #[arg(long, default_value = "text")]
    pub format: InventoryFormat,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct Free {
    /// A range, or a load-balancer pool as NAME or CLUSTER/NAME
    #[arg(long, value_name = "POOL|CIDR")]
    pub within: String,
    /// Give blocks of this prefix length, and not addresses
    #[arg(long, value_name = "PREFIX", value_parser = prefix_length)]
    pub size: Option<u8>,
    /// How many to give; exit 1 if there are fewer
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole_number)]
    pub count: u32,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Suggest {
    /// Files and folders whose ranges to avoid
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    #[serde(skip)]
    pub paths: Vec<String>,
    /// What to write the plan for
    #[arg(long = "for", default_value = "kubeadm", value_parser = ["kubeadm", "k3s", "talos", "kind", "eks", "gke", "aks"])]
    pub target: String,
    /// The most nodes that the cluster will have (required)
    #[arg(long, value_name = "N", value_parser = whole_number)]
    pub nodes: Option<u32>,
    /// The most pods on one node
    #[arg(long, value_name = "N", value_parser = whole_number)]
    pub pods_per_node: Option<u32>,
    /// The most Services
    #[arg(long, value_name = "N", value_parser = whole_number)]
    pub services: Option<u32>,
    /// ipv4, ipv6, or both with the primary first: ipv4,ipv6
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = family)]
    pub families: Option<Vec<&'static str>>,
    /// A network that the site already uses, or a file of them; repeatable
    #[arg(long, value_name = "CIDR|FILE")]
    #[serde(skip)]
    pub reserved: Vec<String>,
    /// How to print the plan
    #[arg(long, default_value = "text")]
    #[serde(skip)]
    pub format: Format,
}

#[derive(Args)]
pub struct Explain {
    pub rule: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum InventoryFormat {
    Text,
    Json,
    Csv,
    Netbox,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

fn version_help() -> String {
    format!("Judge as this version does (default: the one that the input names, else {})", version_name(USUAL_VERSION))
}

fn whole_number(text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| (1..1_000_000_000).contains(number));
    number.ok_or_else(|| format!("is a whole number from 1 to 999999999; not \"{text}\""))
}

fn prefix_length(text: &str) -> Result<u8, String> {
    text.trim_start_matches('/').parse().map_err(|_| format!("is a prefix length, such as 24; not \"{text}\""))
}

fn family(text: &str) -> Result<&'static str, String> {
    let name = ["IPv4", "IPv6"].into_iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
    name.ok_or_else(|| format!("lists ipv4, ipv6 or both; not \"{text}\""))
}

pub enum Parsed {
    Run(Box<Arguments>),
    /// The help or the version.
    Text(String),
}

pub fn parse(mut words: Vec<String>) -> Result<Parsed, Failure> {
    let mut grammar = Arguments::command();
    let command = match position_of_command(&grammar, &words) {
        Some(position) => words.remove(position),
        None if words.iter().any(|word| word == "--help" || word == "-h") => {
            return Ok(Parsed::Text(grammar.render_help().to_string()));
        }
        None => DEFAULT_COMMAND.into(),
    };
    let line = ["netvet".into(), command.clone()].into_iter().chain(words);
    match grammar.try_get_matches_from_mut(line).and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => Ok(Parsed::Run(Box::new(arguments))),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => Ok(Parsed::Text(error.to_string())),
        Err(error) if error.kind() == ErrorKind::DisplayVersion => Ok(Parsed::Text(grammar.render_version())),
        Err(error) => Err(Failure::usage(&command, problem(&error, &command))),
    }
}

/// The first word that is neither a flag nor a flag's value, if it names a command. Flags may come before it.
fn position_of_command(grammar: &clap::Command, words: &[String]) -> Option<usize> {
    let takes_value = |word: &str| {
        let mut flags = grammar.get_subcommands().chain([grammar]).flat_map(clap::Command::get_arguments);
        flags.any(|flag| flag.get_long() == Some(&word[2..]) && flag.get_action().takes_values())
    };
    let mut position = 0;
    while let Some(flag) = words.get(position).filter(|word| word.starts_with('-') && *word != "-" && *word != "--") {
        position += if flag.starts_with("--") && takes_value(flag) { 2 } else { 1 };
    }
    grammar.find_subcommand(words.get(position)?).map(|_| position)
}

/// On one line, as every other complaint is.
fn problem(error: &clap::Error, command: &str) -> String {
    let context = |kind| error.get(kind).map(ContextValue::to_string).unwrap_or_default();
    let (argument, value) = (context(ContextKind::InvalidArg), context(ContextKind::InvalidValue));
    let flag = argument.split(' ').next().unwrap_or_default();
    match error.kind() {
        ErrorKind::UnknownArgument if flag.starts_with('-') => format!("{command} has no option {flag}"),
        ErrorKind::UnknownArgument => format!("unexpected \"{argument}\""),
        ErrorKind::InvalidValue if value.is_empty() => format!("{flag} needs a value"),
        ErrorKind::InvalidValue => format!("{flag} is one of {}; not \"{value}\"", context(ContextKind::ValidValue)),
        ErrorKind::TooManyValues => format!("{flag} takes no value"),
        ErrorKind::MissingRequiredArgument => format!("give {argument}"),
        kind => format!("{flag} {}", error.source().map_or(kind.to_string(), ToString::to_string)),
    }
}
