//! What must hold for any input at all. The fuzz targets share this file.

use serde_json::{Value, json};

const NAMES: [&str; 4] = ["cluster.yaml", "etc/rancher/k3s/config.yaml", "hosts.ini", "group_vars/all.yml"];

/// Any request gets one well-formed reply, and never an internal error.
pub fn answers(request: &str) -> Value {
    match serde_json::from_str::<Value>(&netvet::call(request)) {
        Ok(reply) => {
            assert!(
                reply["result"].is_null() != reply["error"].is_null() && reply["error"]["code"] != "internal",
                "{reply}"
            );
            reply
        }
        // An object is handed back as it came, and may be more than serde_json takes.
        Err(error) => {
            assert!(
                ["recursion limit", "number out of range"].iter().any(|cause| error.to_string().starts_with(cause)),
                "{error}"
            );
            Value::Null
        }
    }
}

/// Any text gets a report that agrees with itself. Text after a form feed is the old version.
pub fn reads(text: &str) {
    let (input, old) = text.split_once('\x0c').map_or((text, None), |(input, old)| (input, Some(old)));
    let args = json!({ "input": input, "old": old, "name": NAMES[text.len() % NAMES.len()] });
    reports(args, text.len());
}

/// The same for a Terraform folder. Form feeds part its files.
pub fn reads_terraform(text: &str) {
    let names = [
        "main.tf",
        "m/main.tf",
        "terraform.tfvars",
        "prod.tfvars",
        "values.yaml",
        "plan.json",
        "root.hcl",
        "a/terragrunt.hcl",
        "b/terragrunt.hcl",
    ];
    let files = names.iter().zip(text.split('\x0c')).map(|(name, input)| json!({ "name": name, "input": input }));
    reports(json!({ "files": files.collect::<Vec<_>>() }), text.len());
}

/// The same for files of any kind. Each file starts with a form feed, and a line that holds its name.
pub fn reads_named_files(text: &str) {
    let file = |part: &str| part.split_once('\n').map(|(name, input)| json!({ "name": name, "input": input }));
    let files: Vec<Value> = text.split('\x0c').filter_map(file).collect();
    if !files.is_empty() {
        reports(json!({ "files": files }), text.len());
    }
}

fn reports(mut args: Value, choice: usize) {
    let op = ["describe", "allocate", "fix"][choice % 3];
    if op == "fix" {
        args["unsafe"] = true.into();
    }
    let reply = answers(&json!({ "op": op, "args": args }).to_string());
    let Some(findings) = reply["result"]["report"]["findings"].as_array() else {
        return assert_eq!(reply["error"]["code"], "limit");
    };
    assert_eq!(reply["result"]["report"]["valid"], findings.iter().all(|finding| finding["severity"] != "error"));
    for span in findings.iter().map(|finding| &finding["span"]) {
        let [start, end] =
            ["start", "end"].map(|end| (span[end]["line"].as_u64().unwrap(), span[end]["column"].as_u64().unwrap()));
        assert!((1, 1) <= start && start <= end, "{span}");
    }
}
