//! A bug in a resolver costs only what was in hand, and the report says so.

use crate::support::*;
use netvet_base::limits::Exceeded;
use netvet_deploy::{Repository, Resolution};
use netvet_engine::Engine;
use serde_json::{Value, json};

fn fails_on_a_file<'t>(repository: &Repository<'t>, _: &mut Resolution<'t>) -> Result<(), Exceeded> {
    repository.find("odd.yaml").map_or(Ok(()), |file| repository.attempt(file, || panic!("a bug")))
}

fn fails_outright<'t>(_: &Repository<'t>, _: &mut Resolution<'t>) -> Result<(), Exceeded> {
    panic!("a bug")
}

fn vetted_by(engine: Engine) -> Vetted {
    let args = json!({ "files": [
        { "name": "odd.yaml", "input": service("odd", "clusterIP: 10.96.0.300") },
        { "name": "web.yaml", "input": service("web", "clusterIP: 10.96.0.400") },
    ] });
    let reply = engine.call(&json!({ "op": "validate", "args": args }).to_string());
    Vetted { report: serde_json::from_str::<Value>(&reply).unwrap()["result"].take(), args }
}

#[test]
fn a_bug_that_one_file_brings_out_costs_only_that_file() {
    let vetted = vetted_by(Engine::new(&[fails_on_a_file]));
    let finding =
        &vetted.assert_alarms(&["warning unchecked-value: ", "error invalid-address: 10.96.0.400"]).findings()[0];
    assert!(finding["file"] == "odd.yaml" && text(&finding["message"]).contains("a bug in netvet"), "{finding}");
}

#[test]
fn a_bug_elsewhere_in_a_resolver_leaves_the_rest_of_the_report() {
    let vetted = vetted_by(Engine::new(&[fails_outright]));
    vetted.assert_alarms(&[
        "warning unchecked-value: ",
        "error invalid-address: 10.96.0.300",
        "error invalid-address: 10.96.0.400",
    ]);
    assert!(text(&vetted.findings()[0]["message"]).contains("a bug in netvet"));
}
