//! Terraform's evaluation. `npm run differential` holds its expressions against OpenTofu's.

use crate::support::{Vetted, list, text, vet, vet_files};
use serde_json::json;

/// A resource that makes netvet quote a value, as the name of a key that kubeadm does not have.
fn showing(expression: &str) -> String {
    let kind = "apiVersion = \"kubeadm.k8s.io/v1beta4\", kind = \"ClusterConfiguration\"";
    let networking = format!("networking = {{ podSubnet = \"\", \"= ${{{expression}}}\" = 1 }}");
    format!("resource \"kubernetes_manifest\" \"shown\" {{\n  manifest = {{ {kind}, {networking} }}\n}}\n")
}

/// Each value that was shown. An unknown one is not.
fn shown(vetted: &Vetted) -> Vec<&str> {
    let messages = vetted.findings().iter().map(|finding| text(&finding["message"]));
    let mut values: Vec<_> = messages.filter_map(|message| message.split("`= ").nth(1)?.split('`').next()).collect();
    values.sort_unstable();
    values
}

#[track_caller]
fn assert_value(declarations: &str, expression: &str, expected: &[&str]) {
    let vetted = vet_files(&[("main.tf", &format!("{declarations}\n{}", showing(expression)))]);
    assert_eq!(shown(&vetted), expected, "{expression}: {:#}", vetted.report["findings"]);
}

fn with_rule<'v>(vetted: &'v Vetted, rule: &str) -> Vec<&'v serde_json::Value> {
    vetted.findings().iter().filter(|finding| finding["rule"] == rule).collect()
}

const VARIABLE: &str = "variable \"v\" {\n  default = \"default\"\n}\n";

#[test]
fn expressions_have_terraforms_values() {
    for (expression, value) in [
        (r#"cidrsubnet("10.1.2.3/16", 4, 3)"#, "10.1.48.0/20"),
        (r#"cidrsubnet("010.0.0.0/8", 8, 1)"#, "10.1.0.0/16"),
        (r#"cidrsubnet("fd00:1::/48", 16, 255)"#, "fd00:1:0:ff::/64"),
        (r#"join(" ", cidrsubnets("10.0.0.0/16", 8, 4, 8))"#, "10.0.0.0/24 10.0.16.0/20 10.0.32.0/24"),
        (r#"cidrhost("10.0.0.0/24", -2)"#, "10.0.0.254"),
        (r#"join(",", [for k, v in { b = 1, a = 2, b = 3 } : "${k}${v}" if v > 1])"#, "a2,b3"),
        (r#"join("", toset(["b", "a", "b"]))"#, "ab"),
        (r#"format("10.%d.0.0/%s", ceil(7 / 2), 16)"#, "10.4.0.0/16"),
        (r#"try({ a = 1 }.b, [][0], "third")"#, "third"),
        (r#"(true ? 1 : "x") == "1""#, "true"),
        (r#"yamldecode(yamlencode({ a = { b = ["x"] } })).a.b[0]"#, "x"),
    ] {
        assert_value("", expression, &[value]);
    }
}

#[test]
fn what_depends_on_an_unknown_is_unknown_and_the_rest_is_not() {
    let unknowns = "variable \"unset\" {}\ndata \"aws_vpc\" \"d\" {\n  cidr_block = \"x\"\n}\n\
                    resource \"aws_vpc\" \"r\" {\n  cidr_block = \"set\"\n}\nlocals {\n  cycle = local.cycle\n}";
    for expression in [
        "var.unset",
        "data.aws_vpc.d.cidr_block",
        "aws_vpc.r.id",
        "local.cycle",
        "uuid()",
        r#"try(var.unset.a, "fallback")"#,
        r#"var.unset ? "a" : "b""#,
        r#"length([for x in ["a"] : x if x == var.unset])"#,
        "0.1 + 0.2",
    ] {
        assert_value(unknowns, expression, &[]);
    }
    assert_value(unknowns, "aws_vpc.r.cidr_block", &["set"]);
    assert_value(unknowns, r#"{ a = var.unset, b = "known" }.b"#, &["known"]);
    assert_value(unknowns, "length(slice(data.aws_vpc.d.names, 0, 3))", &["3"]);
}

#[test]
fn the_last_file_of_variables_wins() {
    let main = format!("{VARIABLE}{}", showing("var.v"));
    let files = [
        ("main.tf", main.as_str()),
        ("terraform.tfvars", "v = \"plain\""),
        ("a.auto.tfvars", "v = \"a\""),
        ("b.auto.tfvars.json", "{\"v\": \"b\"}"),
    ];
    for (count, value) in (1..).zip(["default", "plain", "a", "b"]) {
        assert_eq!(shown(&vet_files(&files[..count])), [value]);
    }
}

#[test]
fn each_other_file_of_variables_is_an_environment_of_the_root_that_it_fits() {
    let main = format!("{VARIABLE}{}", showing("var.v"));
    for folder in ["infra/", "infra/envs/", "envs/"] {
        let [dev, prod, backend] = ["dev", "prod", "backend"].map(|name| format!("{folder}{name}.tfvars"));
        let files =
            [("infra/main.tf", main.as_str()), (&dev, "v = \"d\""), (&prod, "v = \"p\""), (&backend, "key = 1")];
        assert_eq!(shown(&vet_files(&files)), ["d", "p"], "{folder}");
    }
}

#[test]
fn each_workspace_that_a_map_names_is_an_environment() {
    assert_value("", r#"lookup({ dev = "d", prod = "p" }, terraform.workspace, "other")"#, &["d", "p"]);
    assert_value("", "terraform.workspace", &[]);
}

#[test]
fn each_key_of_a_map_of_ranges_is_a_value_for_the_unset_variable_that_chooses() {
    let stage = "variable \"stage\" {}";
    assert_value(stage, r#"{ dev = ["10.0.0.0/8", "d"], prod = ["10.0.0.0/8", "p"] }[var.stage][1]"#, &["d", "p"]);
    assert_value(stage, r#"{ dev = "small", prod = "large" }[var.stage]"#, &[]);
}

#[test]
fn an_encrypted_file_of_variables_may_set_any_and_is_no_fault() {
    let main = format!("{VARIABLE}{}", showing("var.v"));
    for encrypted in
        ["\0GITCRYPT\0\u{fffd}]", "$ANSIBLE_VAULT;1.1;AES256\n6162", "{\n\t\"data\": \"ENC[AES256_GCM,data:]\"}"]
    {
        let vetted = vet_files(&[("main.tf", &main), ("terraform.tfvars", encrypted)]);
        vetted.assert_quiet_for_an_unknown();
        assert!(with_rule(&vetted, "unchecked-value").iter().any(|note| note["file"] == "terraform.tfvars"));
    }
}

#[test]
fn a_called_module_counts_only_with_its_callers_inputs() {
    let called = format!("{VARIABLE}{}output \"o\" {{\n  value = upper(var.v)\n}}\n", showing("var.v"));
    let call = "module \"m\" {\n  source = \"../modules/m\"\n  for_each = toset([\"a\", \"b\"])\n  v = each.key\n}\n";
    let root = format!("{call}{}", showing("module.m[\"b\"].o"));
    assert_eq!(shown(&vet_files(&[("live/main.tf", &root), ("modules/m/main.tf", &called)])), ["B", "a", "b"]);
}

#[test]
fn count_dynamic_blocks_and_overrides_shape_a_resource() {
    let resource = "resource \"x\" \"y\" {\n  count = 2\n  dynamic \"range\" {\n    for_each = [\"p\", \"q\"]\n    \
                    iterator = it\n    content {\n      name = \"${it.value}${count.index}\"\n    }\n  }\n}";
    assert_value(resource, "join(\",\", x.y[1].range[*].name)", &["p1,q1"]);
    let main = format!("{VARIABLE}{}", showing("var.v"));
    let files = [("a_override.tf", "variable \"v\" {\n  default = \"new\"\n}\n"), ("main.tf", &main)];
    assert_eq!(shown(&vet_files(&files)), ["new"]);
}

#[test]
fn a_template_file_is_filled_in_and_read() {
    let template = "pods:\n%{ for range in ranges ~}\n  - ${range}\n%{ endfor ~}\ntoken: ${token}\n";
    let filled = r#"yamldecode(templatefile("${path.module}/t.tftpl", { ranges = ["a", "b"], token = uuid() }))"#;
    for (path, expected) in [("pods[1]", &["b"][..]), ("token", &[])] {
        let files = [("x/main.tf", &showing(&format!("{filled}.{path}"))[..]), ("x/t.tftpl", template)];
        assert_eq!(shown(&vet_files(&files)), expected);
    }
}

fn subnets(count: &str) -> String {
    format!(
        "variable \"vpc\" {{}}\nvariable \"unset\" {{}}\nresource \"aws_subnet\" \"a\" {{\n  count = {count}\n  \
         cidr_block = cidrsubnet(var.vpc, 8, count.index)\n}}\n"
    )
}

#[test]
fn a_function_that_fails_points_at_the_literal_and_names_its_use() {
    let vetted = vet_files(&[("main.tf", &subnets("1")), ("terraform.tfvars", "\u{feff}vpc = \"10.0.0.0/26\"\r\n")]);
    vetted.assert_alarms(&["error range-function-fails: 10.0.0.0/26"]);
    let finding = with_rule(&vetted, "range-function-fails")[0];
    assert_eq!((text(&finding["file"]), text(&finding["rejectedBy"][0])), ("terraform.tfvars", "terraform"));
    assert_eq!(vetted.underlined(&list(&finding["related"])[0]), "var.vpc");
}

#[test]
fn a_function_that_may_never_run_does_not_fail() {
    for count in ["0", "var.unset ? 1 : 0"] {
        let vetted = vet_files(&[("main.tf", &subnets(count)), ("terraform.tfvars", "vpc = \"10.0.0.0/26\"")]);
        assert!(with_rule(&vetted, "range-function-fails").is_empty(), "{count}");
    }
}

#[test]
fn a_broken_file_is_a_finding_and_its_module_is_not_judged() {
    let vetted = vet_files(&[("main.tf", &showing("1")), ("other.tf", "locals {\n  a = ]\n}\n")]);
    vetted.assert_alarms(&["error syntax-error: ]"]);
    let template = vet_files(&[("main.tf", &showing("1")), ("other.tf", "{% if x %}\nlocals {}\n{% endif %}\n")]);
    assert!(with_rule(&template, "syntax-error").is_empty());
}

#[test]
fn a_module_that_calls_itself_is_refused() {
    let call = |source: &str| format!("module \"again\" {{\n  source = \"{source}\"\n}}\n{}", showing("1"));
    let alone = vet_files(&[("main.tf", &call("./"))]);
    let pair = vet_files(&[("a/main.tf", &call("../b")), ("b/main.tf", &call("../a"))]);
    for vetted in [alone, pair] {
        assert_eq!(with_rule(&vetted, "include-cycle").len(), 1);
        assert!(shown(&vetted).contains(&"1"));
    }
}

#[test]
fn past_a_limit_the_report_names_it() {
    let chain = |length: usize, first: &str, next: &str| {
        let local = |index: usize| format!("  l{} = {}\n", index + 1, next.replace('@', &format!("local.l{index}")));
        let locals: String = (0..length).map(local).collect();
        format!("locals {{\n  l0 = {first}\n{locals}}}\n{}", showing(&format!("length(local.l{length})")))
    };
    let nested = |open: &str, close: &str| showing(&format!("{}1{}", open.repeat(100_000), close.repeat(100_000)));
    for (input, limit) in [
        (subnets("1000000000"), "10,000 instances"),
        (nested("[", "]"), "64 levels"),
        (nested("\"${", "}\""), "64 levels"),
        (nested("!", ""), "64 levels"),
        (nested("1 + ", ""), "128 operators"),
        (format!("{}{}", showing("1"), "a {\n".repeat(100_000)), "64 levels"),
        (chain(5_000, "[]", "@"), "200 deep"),
        (chain(40, "[1]", "[@, @]"), "1,000,000 parts"),
        (chain(40, "\"ab\"", "\"${@}${@}\""), "1,000,000 parts"),
        (showing("length([for a in range(999) : [for b in range(999) : length([for c in range(999) : c])]])"), "steps"),
    ] {
        let vetted = vet(&input);
        let admits = |finding: &&serde_json::Value| {
            finding["severity"] == "warning" && text(&finding["message"]).contains(limit)
        };
        assert!(with_rule(&vetted, "unchecked-value").iter().any(admits), "{limit}: {:#}", vetted.report["findings"]);
    }
}

#[test]
fn a_damaged_folder_still_gets_a_report() {
    let (original, mut random) = (include_str!("terraform-folder.txt"), fastrand::Rng::with_seed(13));
    for _ in 0..200 {
        let mut text = original.to_owned();
        for _ in 0..random.usize(1..3) {
            let (at, from) = (random.usize(..text.len() - 4), random.usize(..original.len() - 4));
            text.replace_range(at..at + random.usize(..4), &original[from..from + random.usize(..4)]);
        }
        crate::invariants::reads_terraform(&text);
    }
}

#[test]
fn a_string_that_runs_over_a_line_end_is_underlined_whole() {
    let vetted = vet_files(&[("main.tf", "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"\n10.0.0.0/16\"\n}\n")]);
    let (start, end) = (json!({ "line": 2, "column": 17 }), json!({ "line": 3, "column": 12 }));
    assert_eq!(vetted.findings()[0]["span"], json!({ "start": start, "end": end }));
}

#[test]
fn line_breaks_and_comments_are_white_space_in_every_part_of_a_for() {
    let map = "{ for # why\n k in true ?\n [\"a\"] : [] : k == \"a\" ? /* or */\n k : \"z\" => !\n false ? // yes\n \"v\" :\n \"w\"\n }";
    for line_end in ["\n", "\r\n"] {
        assert_value(&format!("locals {{\n  m = {map}\n}}").replace('\n', line_end), "local.m.a", &["v"]);
    }
}

#[test]
fn only_its_marker_alone_ends_a_heredoc() {
    for (heredoc, length) in
        [("<<END\nEND\"\n END x\nEND", "12"), ("<<END\n  END", "0"), ("<<-END\nEND", "0"), ("(<<END\na\nEND \n)", "2")]
    {
        let locals = format!("locals {{\n  text = {heredoc}\n  next = <<END\nb\nEND\n}}");
        assert_value(&locals, "length(local.text)", &[length]);
    }
    assert_value("locals {\n  text = <<END\nEND.\nEND\n}", "trimspace(local.text)", &["END."]);
}

#[test]
fn a_file_in_json_is_part_of_its_module() {
    let json = r#"
    {"//": "made by a tool",
     "variable": {"v": {"type": "list(string)", "default": [1, 2]}},
     "locals": [{"joined": "${join(\"-\", var.v)}"}],
     "resource": {"x": {"y": {"count": 2, "subnet": {"name": "n${count.index}"}}}}}"#;
    let main = showing(r#""${local.joined} ${x.y[1].subnet[0].name}""#);
    assert_eq!(shown(&vet_files(&[("main.tf", &main), ("made.tf.json", json)])), ["1-2 n1"]);
    let subnets = r#"{"resource": {"aws_vpc": {"v": {"cidr_block": "10.0.0.0/16"}},
        "aws_subnet": {"s": {"vpc_id": "${aws_vpc.v.id}", "cidr_block": "10.1.0.0/24"}}}}"#;
    vet_files(&[("main.tf.json", subnets)]).assert_alarms(&["error not-contained: 10.1.0.0/24"]);
}

#[test]
fn a_block_that_is_not_enabled_is_null_and_an_unknown_switch_makes_it_uncertain() {
    for (setting, expected) in [("enabled = false", &["true"][..]), ("enabled = true", &["false"]), ("later = 1", &[])]
    {
        assert_value(&format!("resource \"x\" \"y\" {{\n  lifecycle {{ {setting} }}\n}}"), "x.y == null", expected);
    }
}

#[test]
fn a_broken_module_fails_only_if_it_may_bear_on_addresses() {
    let broken = "module \"m\" {\n  source = \"../m\"\n  a = ]\n}\n";
    let (bucket, network) = ("resource \"aws_s3_bucket\" \"b\" {}", showing("1"));
    let errors = |called| with_rule(&vet_files(&[("a/main.tf", broken), ("m/main.tf", called)]), "syntax-error").len();
    assert_eq!((errors(bucket), errors(&network)), (0, 1));
}

#[test]
fn terraform_0_11_is_passed_over_with_a_note() {
    let old = "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"${var.cidr}\"\n  tags {\n    \"Name\" = \"a\"\n  }\n}\n";
    let vetted = vet_files(&[("main.tf", old)]);
    assert!(with_rule(&vetted, "syntax-error").is_empty());
    assert!(text(&with_rule(&vetted, "unchecked-value")[0]["message"]).contains("0.11"));
    let current = vet_files(&[("main.tf", &old.replace("\"${var.cidr}\"", "var.cidr"))]);
    assert_eq!(with_rule(&current, "syntax-error").len(), 1);
}

#[test]
fn a_costly_chart_costs_only_its_own_values() {
    let costly = "[for a in range(999) : length([for b in range(999) : b])]";
    let release =
        format!("resource \"helm_release\" \"r\" {{\n  chart = \"x\"\n  values = [jsonencode({costly})]\n}}\n");
    let vetted = vet_files(&[("alerts.tf", &release), ("main.tf", &showing("1"))]);
    assert_eq!(shown(&vetted), ["1"]);
    let limit = with_rule(&vetted, "unchecked-value").into_iter().find(|note| text(&note["message"]).contains("steps"));
    assert_eq!(limit.unwrap()["severity"], "note");
}
