//! Safe fixes of tabs and stray characters, held against an independent YAML parser.

use crate::support::*;
use granit_parser::{Event, Parser};
use serde_json::json;

fn fixed(input: &str, allows_unsafe: bool) -> String {
    text(&run("fix", json!({ "input": input, "unsafe": allows_unsafe }))["files"][0]["text"]).into()
}

/// The text's structure and values, whatever its layout and quoting.
fn data(text: &str) -> Option<Vec<String>> {
    let mut data = Vec::new();
    for event in Parser::new_from_str(text) {
        data.push(match event.ok()?.0 {
            Event::Scalar { value, .. } => format!("{value:?}"),
            Event::MappingStart { .. } => "{".into(),
            Event::SequenceStart { .. } => "[".into(),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => "end".into(),
            _ => continue,
        });
    }
    Some(data)
}

/// A Service with prose in it, and a random choice of sections, step and list style.
fn healthy(random: &mut fastrand::Rng) -> String {
    let metadata = [
        ">labels:\n>>name: frontend\n>>tier: web\n",
        ">namespace: shop\n",
        ">finalizers:\n*- a.example/b\n*- a.example/c\n",
        ">annotations:\n>>note: Owned by “platform”, not us\n>>path: “C:\\new\\temp”\n>>price: \"Prix\u{a0}: 5\"\n\
         >>script: |\n>>>say: “hi”\n>>>\tmake all\n>>long: one, “two”\n>>>“three”, four\n",
    ];
    let spec = [
        ">selector:\n>>app: web\n",
        ">type: ClusterIP\n",
        "># “Pinned”: see above\n>clusterIP: \"10.96.0.20\"\n",
        ">ipFamilies: [IPv4]\n",
        ">sessionAffinity: ClientIP\n>sessionAffinityConfig:\n>>clientIP:\n>>>timeoutSeconds: 60\n",
    ];
    let mut some = |always: &'static str, others: &[&'static str]| {
        let mut chosen: Vec<&str> = others.iter().copied().filter(|_| random.bool()).chain([always]).collect();
        random.shuffle(&mut chosen);
        chosen.concat()
    };
    let (metadata, spec) = (some(">name: web\n", &metadata), some(">ports:\n*- port: 80\n*  name: http\n", &spec));
    let step = " ".repeat([2, 2, 4][random.usize(..3)]);
    let document = format!("apiVersion: v1\nkind: Service\nmetadata:\n{metadata}spec:\n{spec}");
    document.replace('*', [">", ">>"][random.usize(..2)]).replace('>', &step)
}

/// One kind of damage, to one line or to several.
fn damaged(random: &mut fastrand::Rng, healthy: &str) -> String {
    let lines: Vec<&str> = healthy.lines().collect();
    let first = random.usize(3..lines.len());
    let hit = [first..first + 1, first..first + random.usize(2..6), 0..lines.len()][random.usize(..3)].clone();
    let (kind, width) = (random.usize(..7), [2, 4, 8][random.usize(..3)]);
    let damage = |line: &str| {
        let rest = line.trim_start_matches(' ');
        let indent = &line[..line.len() - rest.len()];
        let key = rest.split_once(':').filter(|(key, _)| key.chars().all(char::is_alphabetic) && *key != "say");
        match (kind, key) {
            (0, _) => indent.replace(&" ".repeat(width), "\t") + rest,
            (1, _) if hit.len() == 1 && !indent.is_empty() => format!("\t{rest}"),
            (2, _) => indent.replace(' ', "\u{a0}") + rest,
            (3, Some(_)) => format!("{indent}\u{200b}{rest}"),
            (4, Some((key, value))) if !value.contains('“') => format!("{indent}“{key}”:{value}"),
            (5, _) if rest.starts_with("- ") => format!("{indent}-\u{a0}{}", &rest[2..]),
            (6, Some(_)) => indent.replace(' ', "\u{a0}") + &rest.replacen(": ", ":\u{a0}", 1),
            _ => line.into(),
        }
    };
    let written =
        |(index, line): (usize, &&str)| if hit.contains(&index) { damage(line) } else { line.to_string() } + "\n";
    lines.iter().enumerate().map(written).collect()
}

#[test]
fn safe_fixes_restore_a_damaged_file_or_leave_it_alone() {
    let mut random = fastrand::Rng::with_seed(21);
    let (mut restored, mut left) = (0, 0);
    for _ in 0..1500 {
        let healthy = healthy(&mut random);
        let original = data(&healthy).expect("the healthy text parses");
        let input = damaged(&mut random, &healthy);
        let output = fixed(&input, false);
        if output != input {
            assert_eq!(data(&output), Some(original), "{input}\nbecame\n{output}");
            restored += 1;
        } else if input != healthy {
            left += 1;
        }
    }
    assert!(restored > 500 && left > 100, "{restored} restored, {left} left alone");
}

#[test]
fn a_tab_that_could_be_at_two_depths_needs_unsafe() {
    let with = |indent: &str| {
        format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  labels:\n{indent}name: frontend\n")
    };
    vet(&with("\t")).assert_alarms(&["error syntax-error: \t"]);
    assert_eq!(fixed(&with("\t"), false), with("\t"));
    assert_eq!(fixed(&with("\t"), true), with("    "));
}

#[test]
fn tabs_that_can_mean_only_one_thing_are_safe() {
    let with = |indent: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n{indent}name: a\nspec:\n{indent}ports:\n{indent}- port: 80\n"
        )
    };
    assert_eq!(fixed(&with("\t"), false), with("  "));
    assert_eq!(fixed(&with("  ").replace("- ", "-\t"), false), with("  "));
}

#[test]
fn a_no_break_space_leaves_the_quotes_of_other_values_alone() {
    let with = |indent: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n  annotations:\n    a: Owned by “us”, not “them”\n    b: “C:\\new”\n\
             {indent}name: web\nspec: {{ports: [{{port: 80}}]}}\n"
        )
    };
    vet(&with("\u{a0}\u{a0}")).assert_alarms(&["error stray-character: \u{a0}"]);
    assert_eq!(fixed(&with("\u{a0}\u{a0}"), false), with("  "));
}

#[test]
fn quotes_that_would_make_a_backslash_an_escape_need_unsafe() {
    let input = "apiVersion: v1\nkind: ConfigMap\ndata:\n  “path”: “C:\\new”\n";
    assert_eq!(fixed(input, false), input);
    assert_eq!(fixed(input, true), input.replace(['“', '”'], "\""));
}

#[test]
fn prose_with_a_no_break_space_after_a_colon_does_not_become_a_key() {
    for prose in ["  finalizers:\n  - Note:\u{a0}x\n", "  generateName:\n    Prix:\u{a0}5\n    Taxe:\u{a0}1\n"] {
        let input = format!("apiVersion: v1\nkind: Service\nmetadata:\n{prose}\u{a0}\u{a0}name: web\n");
        assert!(fixed(&input, false).contains(prose), "{input}");
    }
}

#[test]
fn a_fix_through_an_alias_is_applied_once() {
    let input = service("web", "clusterIP: &ip 010.96.0.10, clusterIPs: [*ip]");
    assert_eq!(fixed(&input, false), input.replace("010", "10"));
}
