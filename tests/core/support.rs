//! Calling the core as a host would, and reading a report as a user would.

use serde_json::{Value, json};

pub fn reply(op: &str, args: Value) -> Value {
    serde_json::from_str(&netvet::call(&json!({ "op": op, "args": args }).to_string())).unwrap()
}

#[track_caller]
pub fn run(op: &str, args: Value) -> Value {
    let mut reply = reply(op, args);
    assert!(reply["error"].is_null(), "{reply}");
    reply["result"].take()
}

#[track_caller]
pub fn error_code(op: &str, args: Value) -> String {
    let reply = reply(op, args);
    reply["error"]["code"].as_str().unwrap_or_else(|| panic!("no error in {reply}")).into()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

/// Every line of every conformance file.
pub fn cases() -> Vec<Value> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    let texts: Vec<String> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn verdict_cases() -> Vec<Value> {
    cases().into_iter().filter(|case| case["input"].is_string()).collect()
}

/// The arguments of a verdict case, with other text in place of its input.
pub fn arguments(case: &Value, input: &str) -> Value {
    json!({ "input": input, "name": case["name"], "old": case["old"], "options": { "kubernetesVersion": case["kubernetesVersion"] } })
}

pub struct Vetted {
    pub report: Value,
    pub args: Value,
}

pub fn vet(input: &str) -> Vetted {
    vet_with(json!({ "input": input }))
}

pub fn vet_files(files: &[(&str, &str)]) -> Vetted {
    vet_with(
        json!({ "files": files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect::<Vec<_>>() }),
    )
}

/// The files are quiet, and raise `alarm` alone once `healthy` is replaced by `faulty`.
#[track_caller]
pub fn assert_breaks(files: &[(&str, &str)], (healthy, faulty): (&str, &str), alarm: &str) {
    vet_files(files).assert_alarms(&[]);
    let texts: Vec<String> = files.iter().map(|(_, text)| text.replace(healthy, faulty)).collect();
    let broken: Vec<(&str, &str)> = files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())).collect();
    vet_files(&broken).assert_alarms(&[alarm]);
}

#[track_caller]
pub fn vet_with(args: Value) -> Vetted {
    Vetted { report: run("validate", args.clone()), args }
}

impl Vetted {
    pub fn findings(&self) -> &[Value] {
        list(&self.report["findings"])
    }

    /// The text that a location's span covers, up to the end of its first line.
    pub fn underlined(&self, location: &Value) -> String {
        if location["span"].is_null() {
            return String::new();
        }
        let file = list(&self.args["files"]).iter().find(|file| file["name"] == location["file"]).unwrap_or(&self.args);
        let [line, start, end_line, end] = ["/start/line", "/start/column", "/end/line", "/end/column"]
            .map(|pointer| location["span"].pointer(pointer).unwrap().as_u64().unwrap() as usize - 1);
        let units: Vec<u16> = text(&file["input"])
            .trim_start_matches('\u{feff}')
            .lines()
            .nth(line)
            .unwrap_or("")
            .encode_utf16()
            .collect();
        String::from_utf16(&units[start..if end_line == line { end } else { units.len() }]).unwrap()
    }

    /// Each error and warning as `severity rule: underlined text`.
    pub fn alarms(&self) -> Vec<String> {
        let alarms = self.findings().iter().filter(|finding| finding["severity"] != "note");
        alarms
            .map(|finding| {
                format!("{} {}: {}", text(&finding["severity"]), text(&finding["rule"]), self.underlined(finding))
            })
            .collect()
    }

    #[track_caller]
    pub fn assert_alarms(&self, expected: &[&str]) -> &Vetted {
        assert_eq!(self.alarms(), expected, "{:#}", self.report["findings"]);
        self
    }
}

pub fn kubeadm(pods: &str, services: &str) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  podSubnet: {pods}\n  serviceSubnet: {services}\n"
    )
}

pub fn cluster(name: &str, pods: &str, services: &str) -> String {
    format!(
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata:\n  name: {name}\nspec:\n  clusterNetwork:\n    \
         pods:\n      cidrBlocks: [{pods}]\n    services:\n      cidrBlocks: [{services}]\n"
    )
}

pub fn node(name: &str, address: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Node\nmetadata:\n  name: {name}\nstatus:\n  addresses:\n  - type: InternalIP\n    address: {address}\n"
    )
}

pub fn service(name: &str, spec: &str) -> String {
    format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec: {{ports: [{{port: 80}}], {spec}}}\n")
}

pub fn metallb(name: &str, addresses: &str) -> String {
    format!(
        "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata:\n  name: {name}\nspec:\n  addresses: [{addresses}]\n"
    )
}

pub fn stream(documents: &[&str]) -> String {
    documents.join("---\n")
}
