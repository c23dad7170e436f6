//! Malformed, empty, binary and oversized input, and the short form of fuzzing.

use crate::invariants;
use crate::support::*;
use serde_json::json;

#[test]
fn empty_binary_and_malformed_input_each_name_their_cause() {
    for (input, rule, cause) in [
        ("", "nothing-checked", "no document"),
        ("# only a comment\n---\n", "nothing-checked", "no document"),
        ("hello: world\n", "nothing-checked", "kind that netvet knows"),
        ("\u{7f}ELF\x02\x01\x01\0\0\0", "syntax-error", "binary"),
        ("a: [1, 2\nb: 3\n", "syntax-error", "bracket"),
        ("{\"a\": 1 \"b\": 2}", "syntax-error", "comma"),
        ("a: &a [*a]\n", "syntax-error", "anchor"),
        ("a:\n    b: 1\n  c: 2\n", "syntax-error", "indentation"),
    ] {
        let vetted = vet(input);
        let [finding] = vetted.findings() else { panic!("{input:?}: {}", vetted.report) };
        assert!(finding["rule"] == rule && text(&finding["message"]).contains(cause), "{input:?}: {finding}");
    }
}

#[test]
fn a_syntax_error_leaves_the_other_documents_checked() {
    let vetted = vet(&stream(&["a: \"open\n", &kubeadm("10.244.0.0/33", "10.96.0.0/12")]));
    vetted.assert_alarms(&["error syntax-error: \"", "error invalid-range: 10.244.0.0/33"]);
    assert_eq!(vetted.findings()[1]["document"], 1);
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = (1..12).fold(String::from("a0: &a0 [x, x]\n"), |text, n| {
        text + &format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))
    });
    let alias_tower =
        (1..300).fold(String::from("a0: &a0 x\n"), |text, n| text + &format!("a{n}: &a{n} [*a{}]\n", n - 1));
    let embed =
        |inner: String, _| json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "kubelet": inner } }).to_string();
    for input in [
        bomb,
        alias_tower,
        "[".repeat(100_000),
        "- ".repeat(100_000),
        "? ".repeat(100_000),
        "{a: ".repeat(100_000),
        format!("a: {}", "${X:=[".repeat(5000) + &"]}".repeat(5000)),
        (0..6).fold(kubeadm("", ""), embed),
        "[kube_node]\nnode[1:99999999]\n".into(),
        "[kube_node]\nnode[1:999][1:999][1:999]\n".into(),
    ] {
        assert_eq!(error_code("validate", json!({ "input": input })), "limit", "{}", &input[..20]);
    }
    let deep = format!(r#"{{"op": "validate", "args": {{"input": {}"#, "[".repeat(100_000));
    assert_eq!(invariants::answers(&deep)["error"]["code"], "limit");
}

#[test]
fn mutated_terraform_gets_sound_replies() {
    let mut random = fastrand::Rng::with_seed(13);
    let cases = cases();
    let files = cases.iter().flat_map(|case| list(&case["files"])).filter(|file| text(&file["name"]).ends_with(".tf"));
    for file in files {
        let mut mutated: Vec<char> = text(&file["input"]).chars().collect();
        for _ in 0..3 {
            let (at, from) = (random.usize(..mutated.len()), random.usize(..mutated.len()));
            mutated[at] = mutated[from];
            invariants::reads_terraform(&mutated.iter().collect::<String>());
        }
    }
}

#[test]
fn a_template_that_expands_without_end_is_unknown() {
    let inventory = "[kube_node]\nn1\n[all:vars]\na=\"{{b}}{{b}}\"\nb=\"{{a}}{{a}}\"\netcd_peer_url=https://{{a}}\nkube_pods_subnet={{kube_pods_subnet}}\n";
    let vetted = vet(inventory);
    vetted.assert_quiet_for_an_unknown();
    assert_eq!(vetted.report["summary"]["unchecked"], 1);
}

#[test]
fn past_the_listed_findings_the_gravest_are_kept_and_all_are_counted() {
    let odd = (0..10_001).map(|n| format!("  - 010.0.{}.{}\n", n / 250, n % 250 + 1)).collect::<String>();
    let input = format!("apiVersion: v1\nkind: Service\nspec:\n  externalIPs:\n{odd}  - last\n");
    let report = run("validate", json!({ "input": input, "options": { "kubernetesVersion": "1.34" } }));
    assert_eq!(
        [&report["summary"]["warnings"], &report["summary"]["errors"], &report["summary"]["omitted"]],
        [10_001, 1, 2]
    );
    assert_eq!(list(&report["findings"]).last().unwrap()["severity"], "error");
}

#[test]
fn bad_requests_get_errors_with_codes() {
    assert_eq!(error_code("explode", json!({})), "unknown-op");
    assert_eq!(invariants::answers("{\"op\": ")["error"]["code"], "bad-arguments");
    for args in [
        json!({}),
        json!({ "input": 5 }),
        json!({ "input": "", "inptu": "" }),
        json!({ "input": "", "files": [] }),
        json!({ "input": "", "options": { "kubernetesVersion": "1.24" } }),
        json!({ "input": "", "options": { "rules": { "no-such-rule": "off" } } }),
        json!({ "input": "", "options": { "reserved": [{ "cidr": "10.0.0.0/33" }] } }),
        json!({ "input": "", "options": { "reserved": "the office" } }),
    ] {
        assert_eq!(error_code("validate", args.clone()), "bad-arguments", "{args}");
    }
}

fn mutate(random: &mut fastrand::Rng, text: &str, others: &[String]) -> String {
    const PIECES: [&str; 30] = [
        "\n",
        " ",
        "\t",
        ": ",
        "- ",
        "[",
        "]",
        "{",
        "}",
        ",",
        "\"",
        "'",
        "#",
        "&a ",
        "*a",
        "|\n",
        "<<: ",
        "---\n",
        "${X:=",
        "{{",
        "}}",
        "\\",
        "::",
        "/0",
        "9999999999",
        "é",
        "😀",
        "\u{a0}",
        "“",
        "\r",
    ];
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=chars.len());
        let end = chars.len().min(start + [0, 0, 1, 12][random.usize(..4)]);
        let new = if random.u8(..8) == 0 {
            format!("\n---\n{}", others[random.usize(..others.len())])
        } else {
            PIECES[random.usize(..PIECES.len())].into()
        };
        chars.splice(start..end, new.chars());
    }
    chars.into_iter().collect()
}

#[test]
fn mutated_files_and_requests_get_sound_replies() {
    let inputs: Vec<String> = verdict_cases().iter().map(|case| text(&case["input"]).into()).collect();
    let calls = cases().into_iter().filter(|case| !case["op"].is_null());
    let requests: Vec<String> =
        calls.map(|case| json!({ "op": case["op"], "args": case["args"] }).to_string()).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        inputs.iter().for_each(|input| invariants::reads(&mutate(&mut random, input, &inputs)));
        requests.iter().for_each(|request| _ = invariants::answers(&mutate(&mut random, request, &requests)));
    }
}
