//! A file as people really save or paste it gives the findings of the clean one, at the right places.

use crate::support::*;
use serde_json::json;

type Variant = (&'static str, fn(&str) -> String);

const VARIANTS: &[Variant] = &[
    ("byte order mark", |text| format!("\u{feff}{text}")),
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("no final newline", |text| text.trim_end().into()),
    ("comments", |text| format!("# Größe 😀\n\n{text}\n# end\n")),
    ("indented", |text| text.lines().map(|line| format!("    {line}\n")).collect()),
    ("Markdown", |text| format!("Here's my file: it fails.\n\n```yaml\n{text}\n```\n\nAny idea [why?\n")),
    ("here-document", |text| format!("cat <<'EOF' | kubectl apply -f -\n{text}\nEOF\necho done\n")),
    ("both", |text| format!("```sh\n$ cat > a.yaml <<EOF\n{text}\nEOF\n```\n")),
    ("empty documents", |text| {
        if text.starts_with('[') { text.into() } else { format!("---\n# nothing\n---\n{text}\n---\n") }
    }),
];

#[test]
fn every_case_gives_the_same_findings_however_it_is_saved() {
    for case in verdict_cases() {
        let outline = |input: &str| {
            let vetted = vet_with(arguments(&case, input));
            let outline = |finding: &serde_json::Value| {
                json!([
                    finding["rule"],
                    finding["severity"],
                    finding["rejectedBy"],
                    finding["path"],
                    finding["document"],
                    vetted.underlined(finding)
                ])
            };
            vetted.findings().iter().map(outline).collect::<Vec<_>>()
        };
        let input = text(&case["input"]);
        let clean = outline(input);
        for (name, vary) in VARIANTS {
            assert_eq!(outline(&vary(input)), clean, "{} with {name}", case["id"]);
        }
    }
}

#[test]
fn a_byte_order_mark_takes_no_column_and_outlives_a_fix_on_its_line() {
    let clean = "cluster-cidr: 10.42.0.1/16\nservice-cidr: 10.43.0.0/16\n";
    let marked = format!("\u{feff}{clean}");
    let findings = vet(clean).report["findings"].clone();
    assert_eq!(findings[0]["span"]["start"], json!({ "line": 1, "column": 15 }));
    assert_eq!(vet(&marked).report["findings"], findings);
    let fixed = run("fix", json!({ "input": marked, "unsafe": true }));
    assert_eq!(fixed["files"][0]["text"], marked.replace("0.1/16", "0.0/16"));
}

#[test]
fn settings_and_routes_may_start_with_a_byte_order_mark() {
    assert_eq!(run("settings", json!({ "input": "\u{feff}version: 1\nstrict: true\n" }))["strict"], true);
    let options = json!({ "reserved": "\u{feff}10.244.0.0/24 dev eth0\n" });
    let vetted = vet_with(json!({ "input": kubeadm("10.244.0.0/16", "10.96.0.0/12"), "options": options }));
    assert_eq!(vetted.findings()[0]["rule"], "reserved-overlap");
}

#[test]
fn letter_case_in_an_address_changes_nothing_where_the_component_is_silent() {
    vet(&kubeadm("FD00:10::/56", "fd00:10:0:FF::/112")).assert_alarms(&["warning range-overlap: fd00:10:0:FF::/112"]);
}

#[test]
fn tabs_and_characters_from_a_chat_are_named_and_fixed() {
    let clean = kubeadm("\"10.244.0.0/16\"", "10.96.0.0/12");
    for (broken, rule, cause) in [
        (clean.replace("\n  ", "\n\t"), "syntax-error", "tab"),
        (clean.replace("\n  ", "\n\u{a0}\u{a0}"), "stray-character", "no-break space"),
        (clean.replace(": ", ":\u{a0}"), "stray-character", "no-break space"),
        (clean.replace("\"10", "“10").replace("16\"", "16”"), "stray-character", "quote"),
        (clean.replace("/12", "/12\u{200b}"), "stray-character", "invisible"),
    ] {
        let vetted = vet(&broken);
        let [finding] = vetted.findings() else { panic!("{broken}: {}", vetted.report) };
        assert!(finding["rule"] == rule && text(&finding["message"]).contains(cause), "{finding}");
        assert_eq!(run("fix", json!({ "input": broken }))["files"][0]["text"], clean);
    }
}

#[test]
fn typographic_quotes_in_a_value_that_is_not_netvets_are_the_authors_own() {
    vet(&service("web", "clusterIP: None").replace("  name:", "  annotations:\n    note: “say\u{a0}hello”\n  name:"))
        .assert_quiet_alone();
}

#[test]
fn a_script_inside_a_block_scalar_is_no_wrapper() {
    let input = kubeadm("10.244.0.0/33", "10.96.0.0/12") + "script: |\n  cat <<EOF\n  ```\n  EOF\n";
    vet(&input).assert_alarms(&["error invalid-range: 10.244.0.0/33"]);
}
