//! Generates `pkg/types.d.ts` from the types of the operations. `UPDATE=1 cargo test` rewrites it.

use super::{Error, admit, allocate, describe, fix, nodes, rules, settings, suggest};
use crate::json::typescript::{Declarations, Declared};

/// Shapes that the Rust takes as any JSON, and checks by hand.
const PREAMBLE: &str = r#"// Generated from the Rust by `UPDATE=1 cargo test`. Do not edit.

/** Text, UTF-8 bytes, or an already parsed object or array of objects. */
export type Input = string | Uint8Array | object;

/** A string is one range, several, or the output of `ip route` or `ip addr`. */
export type Reserved = string | { cidr: string; name?: string };

export type KubernetesObject = Record<string, any>;
"#;

/// The types that are not part of another.
const ROOTS: &[fn(&mut Declarations) -> String] = &[
    Error::declare,
    crate::node::cloud::Instance::declare,
    crate::report::Level::declare,
    admit::AdmitArgs::declare,
    admit::AdmissionResponse::declare,
    allocate::AllocateResult::declare,
    describe::DescribeResult::declare,
    fix::FixArgs::declare,
    fix::FixResult::declare,
    nodes::IpwrapArgs::declare,
    nodes::NodeAddressesArgs::declare,
    nodes::NodeAddressesResult::declare,
    nodes::NodeIpArgs::declare,
    nodes::NodeIpResult::declare,
    nodes::ReconcileNodeArgs::declare,
    nodes::ReconcileNodeResult::declare,
    nodes::VolumeAffinityArgs::declare,
    nodes::VolumeAffinityResult::declare,
    rules::RuleInfo::declare,
    settings::Settings::declare,
    settings::SettingsArgs::declare,
    suggest::SuggestArgs::declare,
    suggest::SuggestResult::declare,
];

#[test]
fn the_package_types_are_current() {
    let mut all = Declarations::default();
    for declare in ROOTS {
        declare(&mut all);
    }
    let text = all.0.values().fold(String::from(PREAMBLE), |text, declaration| text + "\n" + declaration);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/types.d.ts");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(current == text, "pkg/types.d.ts is stale: run UPDATE=1 cargo test");
}
