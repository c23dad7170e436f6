//! Generates `pkg/types.d.ts` from the types of the operations. `UPDATE=1 cargo test` rewrites it.

use super::describe::{self, capacity, chart};
use super::{admit, allocate, fix, nodes, options, rules, sources, suggest};
use crate::{finding, net, node, plan, report, source};
use ts_rs::{Config, TS};

/// Shapes that the Rust takes as any JSON and checks by hand.
const PREAMBLE: &str = r#"// Generated from the Rust by `UPDATE=1 cargo test`. Do not edit.

/** Text, UTF-8 bytes, or an already parsed object or array of objects. */
export type Input = string | Uint8Array | object;

/** A string is one range, several, or the output of `ip route` or `ip addr`. */
export type Reserved = string | { cidr: string; name?: string };

export type KubernetesObject = Record<string, any>;

/** What a `.netvet.yaml` says. `exclude` is in the syntax of `.gitignore`. */
export type Settings = { options: Options; exclude: string[]; strict: boolean };
"#;

fn declaration<T: TS>() -> String {
    format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()))
}

macro_rules! declarations {
    ($($name:ty),* $(,)?) => { [$(declaration::<$name>()),*].concat() };
}

#[test]
fn the_package_types_are_current() {
    let declarations = declarations![
        sources::Sources,
        sources::SourceFile,
        options::Options,
        plan::Grouping,
        report::Level,
        options::SettingsArgs,
        report::Report,
        report::Summary,
        report::Finding,
        finding::Severity,
        report::Location,
        source::Segment,
        report::Span,
        source::Position,
        report::Related,
        report::Fix,
        report::Edit,
        fix::FixArgs,
        fix::FixResult,
        fix::FixedFile,
        fix::AppliedFix,
        describe::DescribeResult,
        describe::DescribedCluster,
        chart::DescribedRange,
        chart::RangeRole,
        net::Family,
        chart::DescribedAddress,
        capacity::Capacity,
        describe::Endpoint,
        describe::DescribedPool,
        allocate::AllocateResult,
        allocate::AllocatedNode,
        node::Reason,
        suggest::SuggestArgs,
        suggest::SuggestResult,
        node::addresses::NodeAddress,
        nodes::NodeAddressesArgs,
        nodes::NodeAddressesResult,
        nodes::NodeIpArgs,
        nodes::NodeIpResult,
        node::cloud::Instance,
        node::cloud::Action,
        nodes::ReconcileNodeArgs,
        nodes::ReconcileNodeResult,
        nodes::VolumeAffinityArgs,
        nodes::VolumeAffinityResult,
        nodes::IpwrapArgs,
        admit::AdmitArgs,
        admit::AdmissionResponse,
        admit::AdmissionStatus,
        rules::RuleInfo,
        super::Error,
    ];
    let text: String =
        [PREAMBLE, &declarations].concat().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/types.d.ts");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == text,
        "pkg/types.d.ts is stale: run UPDATE=1 cargo test"
    );
}
