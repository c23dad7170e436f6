//! No operation's answer and no command's output holds a secret, wherever it stands.

use crate::planting::{Folder, MARK, folders, planted};
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// Names and keys may be shown, and a secret that is planted in one has become one.
const NAMING: [&str; 7] = ["object", "path", "segments", "keys", "name", "cluster", "selector"];

fn leaks(answer: &Value, found: &mut Vec<String>) {
    match answer {
        Value::String(text) if text.to_lowercase().contains(MARK) => found.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| leaks(item, found)),
        Value::Object(entries) => entries.values().for_each(|value| leaks(value, found)),
        _ => {}
    }
}

fn is_in_a_name(answer: &Value) -> bool {
    match answer {
        Value::Array(items) => items.iter().any(is_in_a_name),
        Value::Object(entries) => entries.iter().any(|(key, value)| {
            is_in_a_name(value) || (NAMING.contains(&key.as_str()) && value.to_string().to_lowercase().contains(MARK))
        }),
        _ => false,
    }
}

fn answers(args: &Value) -> Value {
    let mut fixed = reply("fix", args.clone());
    // The library hands back the files themselves.
    fixed["result"]["files"].take();
    let others = ["describe", "files", "baseline", "allocate", "inventory"].map(|op| reply(op, args.clone()));
    let mut wish = args.clone();
    wish["within"] = "10.0.0.0/8".into();
    let free = reply("free", wish);
    assert_ne!(free["error"]["code"], "bad-arguments");
    json!([fixed, others, free])
}

fn arguments_of(folder: &Folder) -> Value {
    let files: Vec<Value> = folder.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    json!({ "files": files })
}

/// The folders as they are, and then in each further round with a secret in one of their faulty values.
fn rounds(count: usize, seed: u64) -> Vec<Vec<Folder>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rounds = vec![folders(&mut random)];
    for folder in &rounds[0] {
        assert!(!vet_with(arguments_of(folder)).alarms().is_empty(), "{folder:?} has no fault");
    }
    for _ in 1..count {
        let mut round = folders(&mut random);
        for folder in &mut round {
            let file = random.usize(..folder.len());
            folder[file].1 = planted(&folder[file].1, &mut random);
        }
        round.retain(|folder| !is_in_a_name(&run("validate", arguments_of(folder))));
        assert!(round.len() > rounds[0].len() / 2);
        rounds.push(round);
    }
    rounds
}

#[test]
fn a_secret_beside_a_fault_is_in_no_answer() {
    let mut found = Vec::new();
    for folder in rounds(12, 21).concat() {
        leaks(&answers(&arguments_of(&folder)), &mut found);
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_secret_on_either_side_of_a_change_is_in_no_answer() {
    let (folders, mut found) = (rounds(6, 25).concat(), Vec::new());
    for one in &folders {
        let first = folders.iter().find(|other| other.iter().map(|file| file.0).eq(one.iter().map(|file| file.0)));
        let moved: Folder = first.unwrap().iter().map(|(name, input)| (*name, input.replace("10.", "11."))).collect();
        for (before, after) in [(one, &moved), (&moved, one)] {
            let mut args = arguments_of(after);
            args["options"] = json!({ "base": arguments_of(before)["files"] });
            leaks(&run("describe", args), &mut found);
        }
    }
    assert_eq!(found, [""; 0]);
}

/// Each folder under its number. Gives the files' paths.
fn write(round: &[Folder], home: &Path, change: impl Fn(&str) -> String) -> Vec<std::path::PathBuf> {
    let mut paths = Vec::new();
    for (number, folder) in round.iter().enumerate() {
        for (name, input) in folder {
            let path = home.join(format!("{number}/{name}"));
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, change(input)).unwrap();
            paths.push(path);
        }
    }
    paths
}

#[test]
fn a_secret_beside_a_fault_is_in_no_message_of_the_language_server() {
    let uri = |path: &Path| format!("file:///{}", path.to_str().unwrap().replace('\\', "/").trim_start_matches('/'));
    for round in rounds(3, 26) {
        let home = tempfile::tempdir().unwrap();
        let paths = write(&round, home.path(), str::to_string);
        let start = json!({ "rootUri": uri(home.path()), "capabilities": {} });
        let mut messages = vec![json!({ "id": 0, "method": "initialize", "params": start })];
        messages.push(json!({ "method": "initialized", "params": {} }));
        let texts = || paths.iter().map(|path| (uri(path), std::fs::read_to_string(path).unwrap()));
        for (uri, text) in texts() {
            let opened = json!({ "uri": uri, "languageId": "yaml", "version": 1, "text": text });
            messages.push(json!({ "method": "textDocument/didOpen", "params": { "textDocument": opened } }));
        }
        for (uri, text) in texts() {
            let at = |line: usize, character: usize| json!({ "line": line, "character": character });
            let range = json!({ "start": at(0, 0), "end": at(text.lines().count(), 0) });
            let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
            messages.push(json!({ "id": messages.len(), "method": "textDocument/codeAction", "params": params }));
            for (number, line) in text.lines().enumerate() {
                for (column, _) in line.match_indices("10.") {
                    let params = json!({ "textDocument": { "uri": uri }, "position": at(number, column + 1) });
                    messages.push(json!({ "id": messages.len(), "method": "textDocument/hover", "params": params }));
                }
            }
        }
        messages.extend([json!({ "id": messages.len(), "method": "shutdown" }), json!({ "method": "exit" })]);
        let mut command = Command::new(env!("CARGO_BIN_EXE_netvet"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let writer = std::thread::spawn(move || {
            for mut message in messages {
                message["jsonrpc"] = "2.0".into();
                write!(input, "Content-Length: {}\r\n\r\n{message}", message.to_string().len()).unwrap();
            }
        });
        let Output { stdout, stderr, .. } = server.wait_with_output().unwrap();
        writer.join().unwrap();
        let output = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(output.matches("publishDiagnostics").count() > round.len() / 2, "{output}");
        assert!(output.contains("\"contents\"") && output.contains("\"newText\""), "{output}");
        let found: Vec<&str> = output.lines().filter(|line| line.to_lowercase().contains(MARK)).collect();
        assert_eq!(found, [""; 0]);
    }
}

#[test]
fn a_secret_beside_a_fault_is_in_no_output_of_the_command() {
    const COMMANDS: [&str; 21] = [
        "check",
        "check --format json",
        "check --format sarif",
        "check --format github",
        "describe",
        "describe --format json",
        "files",
        "allocate",
        "inventory",
        "free --within 10.20.0.0/16 --size 24",
        "free --within 10.0.0.0/8 --format json",
        "check --base ../base",
        "check --base ../base --format github",
        "check --base ../base --format gitlab",
        "suggest --nodes 10",
        "fix --unsafe --diff",
        "fix --unsafe --diff --format json",
        "check --reserved routes",
        "baseline",
        "check --no-baseline",
        "fix --unsafe --no-baseline",
    ];
    let mut found = Vec::new();
    for round in rounds(4, 24) {
        let top = tempfile::tempdir().unwrap();
        let home = top.path().join("now");
        write(&round, &home, str::to_string);
        write(&round, &top.path().join("base"), |input| input.replace("10.", "11."));
        std::fs::write(home.join("routes"), format!("KEY={MARK}")).unwrap();
        for words in COMMANDS {
            let mut command = Command::new(env!("CARGO_BIN_EXE_netvet"));
            command.args(words.split(' ')).arg(".").current_dir(&home).env_remove("GITHUB_STEP_SUMMARY");
            let Output { status, stdout, stderr } = command.output().unwrap();
            let baseline = std::fs::read(home.join(".netvet-baseline.json")).unwrap_or_default();
            let output = String::from_utf8([stdout, stderr, baseline].concat()).unwrap();
            assert!(matches!(status.code(), Some(0 | 1)) || words.contains("--reserved"), "{words}: {output}");
            assert!(words != "check" || output.matches("-->").count() >= round.len(), "{output}");
            // Only the lines that a patch changes are whole.
            let is_patch = |line: &str| line.starts_with(['-', '+']) || line.trim_start().starts_with("\"patch\":");
            let lines = output.lines().filter(|line| !(words.contains("--diff") && is_patch(line)));
            found
                .extend(lines.filter(|line| line.to_lowercase().contains(MARK)).map(|line| format!("{words}: {line}")));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_secret_in_any_formats_field_is_in_no_answer() {
    let (mut random, mut found, mut checked) = (fastrand::Rng::with_seed(22), Vec::new(), 0);
    for case in verdict_cases() {
        for _ in 0..3 {
            let input = planted(text(&case["input"]), &mut random);
            let answer = reply("describe", arguments(&case, &input));
            if input.to_lowercase().contains(MARK) && !is_in_a_name(&answer) {
                checked += 1;
                leaks(&answer, &mut found);
            }
        }
    }
    assert!(checked > 1000, "{checked}");
    assert_eq!(found, [""; 0]);
}

fn service_with(cluster_ip: &str) -> Value {
    let spec = json!({ "ports": [{ "port": 80 }], "clusterIP": "10.96.0.5", "externalIPs": [cluster_ip] });
    json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": "web" }, "spec": spec })
}

#[test]
fn admission_repeats_no_secret_of_the_object_or_the_context() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(23), Vec::new());
    for _ in 0..20 {
        let request =
            json!({ "uid": "1", "operation": "CREATE", "object": service_with(&planted("192.168.1.5", &mut random)) });
        let refusal = run("admit", json!({ "request": request }));
        assert_eq!(refusal["allowed"], false);
        leaks(&refusal, &mut found);
        let context = planted(&kubeadm("10.244.0.0/16", "10.96.0.0/12"), &mut random);
        leaks(&reply("admit", json!({ "request": request, "context": { "input": context } })), &mut found);
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn admission_tells_two_masked_values_apart() {
    let is_allowed = |old, new| {
        let request =
            json!({ "uid": "1", "operation": "UPDATE", "object": service_with(new), "oldObject": service_with(old) });
        run("admit", json!({ "request": request }))["allowed"] == true
    };
    assert!(is_allowed("first", "first") && !is_allowed("first", "second"));
}
