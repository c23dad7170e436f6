//! The real components' verdicts, as `tests/conformance` records them.

use crate::support::*;
use serde_json::Value;

fn is_at_or_below(finding: &Value, wanted: &str) -> bool {
    let steps = |path: &str| -> Vec<String> {
        path.split(['.', '[', ']']).filter(|step| !step.is_empty()).map(String::from).collect()
    };
    [finding]
        .into_iter()
        .chain(list(&finding["related"]))
        .any(|place| steps(text(&place["path"])).starts_with(&steps(wanted)))
}

fn mentions(finding: &Value, wanted: &str) -> bool {
    let mut words = [finding]
        .into_iter()
        .chain(list(&finding["related"]))
        .flat_map(|place| ["message", "help", "path"].map(|key| text(&place[key])));
    words.any(|said| said.to_lowercase().contains(&wanted.to_lowercase()))
}

fn verdict_holds(case: &Value) -> bool {
    let vetted = match &case["files"] {
        Value::Null => vet_with(arguments(case, text(&case["input"]))),
        files => vet_with(serde_json::json!({ "files": files })),
    };
    let rejects = case["verdict"] == "reject";
    let objects = |finding: &&Value| match text(&case["component"]) {
        "netvet" => finding["severity"] == "error" || (rejects && finding["severity"] == "warning"),
        _ => list(&finding["rejectedBy"]).contains(&case["component"]),
    };
    let (all, against): (Vec<&Value>, Vec<&Value>) =
        (vetted.findings().iter().collect(), vetted.findings().iter().filter(objects).collect());
    let covers = |findings: &[&Value], key: &str| {
        list(&case[key]).iter().all(|path| findings.iter().any(|finding| is_at_or_below(finding, text(path))))
    };
    rejects != against.is_empty()
        && covers(&against, "paths")
        && list(&case["mentions"]).iter().all(|wanted| against.iter().any(|finding| mentions(finding, text(wanted))))
        && covers(&all, "warnPaths")
        && (case["quiet"] != true || vetted.alarms().is_empty())
}

/// Objects in a reply may have further keys.
fn includes(actual: &Value, expected: &Value) -> bool {
    match expected {
        Value::Array(items) => {
            list(actual).len() == items.len()
                && items.iter().zip(list(actual)).all(|(item, given)| includes(given, item))
        }
        Value::Object(entries) => entries.iter().all(|(key, value)| includes(&actual[key], value)),
        _ => actual == expected,
    }
}

fn call_holds(case: &Value) -> bool {
    let reply = reply(text(&case["op"]), case["args"].clone());
    match case["error"] == true {
        true => matches!(text(&reply["error"]["code"]), "refused" | "bad-arguments"),
        false => reply["error"].is_null() && includes(&reply["result"], &case["result"]),
    }
}

#[test]
fn every_case_holds() {
    let cases = cases();
    let failed =
        cases.iter().filter(|case| if case["op"].is_null() { !verdict_holds(case) } else { !call_holds(case) });
    assert_eq!(failed.map(|case| text(&case["id"])).collect::<Vec<_>>(), [""; 0]);
    assert!(cases.len() > 600);
}
