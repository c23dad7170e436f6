//! Generates `pkg/types.d.ts` from the types of the operations. `UPDATE=1 cargo test` rewrites it.

use super::{
    Error, admission, allocate, describe, files, fix, free, inventory, nodes, paths, rules, settings, suggest,
};
use std::collections::{BTreeMap, BTreeSet};
use ts_rs::{Config, TS, TypeVisitor};

/// Shapes that the Rust takes as any JSON, and checks by hand.
const PREAMBLE: &str = r#"// Generated from the Rust by `UPDATE=1 cargo test`. Do not edit.

/** A string is one range, several, or the output of `ip route` or `ip addr`. */
export type Reserved = string | { cidr: string; name?: string };

export type KubernetesObject = Record<string, any>;

/** A later release may add rules, so any string fits, and an editor still offers today's. */
export type RuleId = KnownRuleId | (string & {});

export type RuleLevels = Record<string, Level> & { [Id in KnownRuleId]?: Level };
"#;

/// One id a line, in a fixed order, so that two changes that each add a rule merge.
fn known_rule_ids() -> String {
    let ids: BTreeSet<_> = netvet_checks::rules::all().map(|rule| rule.id).collect();
    ids.iter().fold(String::from("export type KnownRuleId ="), |text, id| text + "\n  | \"" + id + "\"") + ";\n"
}

/// The types that are not part of another.
fn visit_roots(all: &mut Declarations) {
    all.visit::<Error>();
    all.visit::<netvet_checks::report::Level>();
    all.visit::<admission::AdmitArgs>();
    all.visit::<admission::AdmissionResponse>();
    all.visit::<admission::LookupsArgs>();
    all.visit::<admission::LookupsResult>();
    all.visit::<allocate::AllocateResult>();
    all.visit::<describe::DescribeResult>();
    all.visit::<files::FilesResult>();
    all.visit::<fix::FixArgs>();
    all.visit::<fix::FixResult>();
    all.visit::<free::FreeArgs>();
    all.visit::<free::FreeResult>();
    all.visit::<inventory::InventoryArgs>();
    all.visit::<inventory::InventoryResult>();
    all.visit::<nodes::IpwrapArgs>();
    all.visit::<nodes::NodeAddressesArgs>();
    all.visit::<nodes::NodeAddressesResult>();
    all.visit::<nodes::NodeIpArgs>();
    all.visit::<nodes::NodeIpResult>();
    all.visit::<nodes::ReconcileNodeArgs>();
    all.visit::<nodes::ReconcileNodeResult>();
    all.visit::<nodes::VolumeAffinityArgs>();
    all.visit::<nodes::VolumeAffinityResult>();
    all.visit::<paths::PathsArgs>();
    all.visit::<paths::PathsResult>();
    all.visit::<rules::RuleInfo>();
    all.visit::<settings::Settings>();
    all.visit::<settings::SettingsArgs>();
    all.visit::<suggest::SuggestArgs>();
    all.visit::<suggest::SuggestResult>();
}

/// Each declaration once, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Primitives and containers have no declaration of their own.
        if T::output_path().is_none() {
            return;
        }
        let config = Config::new().with_large_int("number");
        let docs = T::docs().map(|docs| comment(&docs) + "\n").unwrap_or_default();
        let declaration = format!("{docs}export {}\n", one_field_a_line(&T::decl(&config)));
        match self.0.insert(T::ident(&config), declaration.clone()) {
            None => T::visit_dependencies(self),
            Some(earlier) => assert_eq!(earlier, declaration, "two types have one name"),
        }
    }
}

/// ts-rs runs an object's fields together, which is hard to read and to merge.
fn one_field_a_line(declaration: &str) -> String {
    let Some((head, body)) = declaration.split_once("= { ").filter(|(_, body)| body.ends_with(", };")) else {
        return declaration.into();
    };
    let (mut text, mut rest) = (format!("{head}= {{\n"), body.trim_start());
    while rest != "};" {
        let (line, length) = if rest.starts_with("/**") {
            let length = rest.find("*/").unwrap() + 2;
            (comment(&rest[..length]), length)
        } else {
            let is_balanced =
                |field: &str| field.matches(['<', '[', '{']).count() == field.matches(['>', ']', '}']).count();
            let end = rest.match_indices(',').map(|(at, _)| at).find(|&at| is_balanced(&rest[..at])).unwrap();
            (format!("{};", &rest[..end]), end + 1)
        };
        text += &format!("  {line}\n");
        rest = rest[length..].trim_start();
    }
    text + "};"
}

/// A doc comment on one line.
fn comment(docs: &str) -> String {
    docs.lines().map(|line| line.trim().trim_start_matches("* ")).collect::<Vec<_>>().join(" ").trim().into()
}

#[test]
fn the_package_types_are_current() {
    let mut all = Declarations::default();
    visit_roots(&mut all);
    all.0.insert("KnownRuleId".into(), known_rule_ids());
    let text = all.0.values().fold(String::from(PREAMBLE), |text, declaration| text + "\n" + declaration);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../pkg/types.d.ts");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(current == text, "pkg/types.d.ts is stale: run UPDATE=1 cargo test");
}
