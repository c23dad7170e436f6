//! Every rule's examples run, and `docs/rules.md` is made of them. `UPDATE=1 cargo test` rewrites it.

use crate::support::*;
use serde_json::{Value, json};

fn rules() -> Vec<Value> {
    list(&run("rules", Value::Null)).to_vec()
}

#[test]
fn each_bad_example_raises_its_rule_alone_and_each_good_one_nothing() {
    for rule in rules() {
        let [bad, good] = ["bad", "good"].map(|key| vet_with(json!({ "input": rule[key], "old": rule["old"] })));
        assert!(
            !bad.findings().is_empty() && bad.findings().iter().all(|own| own["rule"] == rule["id"]),
            "{}: {:#}",
            rule["id"],
            bad.report
        );
        assert!(good.findings().is_empty(), "{}: {:#}", rule["id"], good.report);
    }
}

/// The bad example, with the lines that the good one changes marked as in a diff.
fn as_diff(bad: &str, good: &str) -> String {
    let (bad, good): (Vec<&str>, Vec<&str>) = (bad.lines().collect(), good.lines().collect());
    let head = bad.iter().zip(&good).take_while(|(a, b)| a == b).count();
    let tail = bad[head..].iter().rev().zip(good[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let parts = [
        (' ', &bad[..head]),
        ('-', &bad[head..bad.len() - tail]),
        ('+', &good[head..good.len() - tail]),
        (' ', &bad[bad.len() - tail..]),
    ];
    parts.iter().flat_map(|(mark, lines)| lines.iter().map(move |line| format!("{mark} {line}\n"))).collect()
}

#[test]
fn the_rule_reference_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from the source by `UPDATE=1 cargo test`. -->\n\n\
         The severity is the usual one. What a component refuses is always an error, and a finding that is less certain is\n\
         lower. Each example raises its rule with the `-` lines, and nothing with the `+` lines.\n\n\
         | rule | severity | summary |\n| --- | --- | --- |\n",
    );
    let fields = |rule: &Value| {
        ["id", "severity", "summary", "explanation", "bad", "good"].map(|key| text(&rule[key]).to_string())
    };
    for [id, severity, summary, ..] in rules().iter().map(fields) {
        page += &format!("| [{id}](#{id}) | {severity} | {summary} |\n");
    }
    for [id, _, summary, explanation, bad, good] in rules().iter().map(fields) {
        page += &format!("\n## {id}\n\n{summary} {explanation}\n\n```diff\n{}```\n", as_diff(&bad, &good));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == page,
        "docs/rules.md is stale: run UPDATE=1 cargo test"
    );
}
