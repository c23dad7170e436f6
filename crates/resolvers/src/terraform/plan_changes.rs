//! The resources that a plan would replace because a range changes.

use super::wanted;
use netvet_base::finding::Findings;
use netvet_base::net::grammar;
use netvet_base::source::Value;
use netvet_deploy::rules::breaking_change::{self, BREAKING_CHANGE, REPLACED};

pub fn report_replacements(plan: &Value<'_>, findings: &mut Findings) {
    for resource in plan.key("resource_changes").items().iter().filter(|one| wanted::is_type(one.str_at("type"))) {
        let (address, change) = (resource.str_at("address"), resource.key("change"));
        for path in change.key("replace_paths").items() {
            let [was, is] = ["before", "after"].map(|side| path.items().iter().fold(change.key(side), step));
            let values = [&was, &is].map(|side| side.str().to_string());
            if values[0] != values[1] && values.iter().all(|value| grammar::range(value).is_ok()) {
                breaking_change::report(&BREAKING_CHANGE, findings, &is.place(), address, address, &values, REPLACED);
            }
        }
    }
}

fn step<'t>(value: Value<'t>, key: &Value<'_>) -> Value<'t> {
    match key.str().parse::<usize>() {
        Ok(index) => value.items().get(index).cloned().unwrap_or_default(),
        Err(_) => value.key(key.str()),
    }
}
