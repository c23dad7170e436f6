//! Every rule's examples run, and `docs/rules.md` is made of them. `UPDATE=1 cargo test` rewrites it.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn rules() -> Vec<Value> {
    list(&run("rules", Value::Null)).to_vec()
}

/// The `bad` or the `good` example as one unnamed text, and under the names that the playground gives it.
fn ways_to_open(rule: &Value, side: &str) -> Vec<Value> {
    let named = if let Some(files) = rule["files"].as_array() {
        let files: Vec<Value> = files.iter().map(|file| json!({ "name": file["name"], "input": file[side] })).collect();
        json!({ "files": files })
    } else {
        let name = if text(&rule[side]).starts_with("resource \"") { "main.tf" } else { "example.yaml" };
        json!({ "name": name, "input": rule[side], "old": rule["old"], "options": rule["options"] })
    };
    // Files that name each other by their paths mean nothing as one text.
    if list(&rule["files"]).iter().any(|file| text(&file[side]).contains("  path: ./")) {
        return vec![named];
    }
    vec![json!({ "input": rule[side], "old": rule["old"], "options": rule["options"] }), named]
}

#[test]
fn each_bad_example_raises_its_rule_alone_and_each_good_one_nothing() {
    for rule in rules() {
        for (bad, good) in ways_to_open(&rule, "bad").into_iter().zip(ways_to_open(&rule, "good")) {
            let (bad, good) = (vet_with(bad), vet_with(good));
            let raised: BTreeSet<&str> = bad.findings().iter().map(|finding| text(&finding["rule"])).collect();
            assert_eq!(raised, BTreeSet::from([text(&rule["id"])]), "{:#}", bad.report);
            assert!(good.findings().is_empty(), "{}: {:#}", rule["id"], good.report);
        }
    }
}

#[test]
fn each_rule_has_one_file_that_is_named_after_it_and_each_such_file_is_registered() {
    let entries = |folder: PathBuf| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates");
    let topics = entries(crates.join("checks/src/rules")).filter(|path| path.is_dir() && !path.ends_with("shared"));
    let mut files: Vec<String> = topics
        .chain([crates.join("deploy/src/rules")])
        .flat_map(entries)
        .filter(|path| !path.ends_with("mod.rs"))
        .map(|path| path.file_stem().unwrap().to_string_lossy().replace('_', "-"))
        .collect();
    let mut ids: Vec<String> = rules().iter().map(|rule| text(&rule["id"]).into()).collect();
    files.sort();
    ids.sort();
    assert_eq!(files, ids);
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
    let fields = |rule: &Value| ["id", "severity", "summary", "explanation"].map(|key| text(&rule[key]).to_string());
    for [id, severity, summary, ..] in rules().iter().map(fields) {
        page += &format!("| [{id}](#{id}) | {severity} | {summary} |\n");
    }
    for rule in rules() {
        let [id, _, summary, explanation] = fields(&rule);
        page += &format!("\n## {id}\n\n{summary} {explanation}\n");
        for example in rule["files"].as_array().map_or(std::slice::from_ref(&rule), Vec::as_slice) {
            if let Some(name) = example["name"].as_str() {
                page += &format!("\n`{name}`\n");
            }
            page += &format!("\n```diff\n{}```\n", as_diff(text(&example["bad"]), text(&example["good"])));
        }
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
