//! Node selector terms, as ClusterCIDRs and volumes write them.

use crate::formats::prelude::*;
use netvet_base::net::name;
use netvet_base::selector::{Operator, Requirement};

fn entries(term: Field<'_>) -> Vec<Field<'_>> {
    [term.get("matchExpressions").items(), term.get("matchFields").items()].concat()
}

/// The requirements of one term, unless one is templated or has no known operator.
pub fn of_term(term: Field<'_>) -> Option<Vec<Requirement>> {
    let requirement = |entry: Field<'_>| {
        let (key, values) = (entry.get("key"), entry.get("values"));
        let is_templated = key.is_templated() || values.each().iter().any(|value| value.is_templated());
        if is_templated {
            return None;
        }
        let operator = Operator::named(entry.get("operator").str())?;
        Some(Requirement {
            key: key.str().into(),
            operator,
            values: values.items().iter().map(|value| value.str().into()).collect(),
        })
    };
    entries(term).into_iter().map(requirement).collect()
}

/// Who finds what in a ClusterCIDR's selector.
#[derive(Clone, Copy)]
pub struct Validators {
    /// Types and required keys.
    pub schema: Validator,
    /// Label keys.
    pub key: Validator,
    /// Operators and the number of values.
    pub shape: Validator,
    /// The values themselves.
    pub content: Validator,
}

pub fn check_term(term: Field<'_>, by: Validators, is_built_in: bool, cx: &mut Reader<'_>) {
    for (list, is_field) in [("matchExpressions", false), ("matchFields", true)] {
        for entry in cx.list(term.get(list), by.schema) {
            let mark = cx.mark();
            for key in ["key", "operator"] {
                // The CRD's schema asks only that the key be there.
                require::field(entry, key, if entry.get(key).is_set() { by.shape } else { by.schema }, cx);
                cx.string(entry.get(key), by.schema);
            }
            let values = cx.list(entry.get("values"), by.schema);
            let values: Vec<Text<'_>> = values.into_iter().filter_map(|value| cx.string(value, by.schema)).collect();
            if !cx.has_error_since(mark) {
                check_requirement(entry, &values, is_field && is_built_in, by, cx);
            }
            if is_field && !cx.has_error_since(mark) {
                let message =
                    "the allocator looks `matchFields` up among the labels, so this never sees the node's name";
                cx.report(&MISLEADING_SELECTOR, &entry.place(), message.into())
                    .help("Select by the label kubernetes.io/hostname.");
            }
        }
    }
}

fn check_requirement(entry: Field<'_>, values: &[Text<'_>], is_node_name: bool, by: Validators, cx: &mut Reader<'_>) {
    let mut refuse = |by, key: &str, message: &str| {
        cx.reject(by, &INVALID_SELECTOR, entry.get(key), message);
    };
    let key = entry.get("key");
    if is_node_name && key.str() != "metadata.name" && !key.is_unknown() {
        refuse(by.shape, "key", "the only field that can be selected is `metadata.name`");
    } else if !name::is_label_key(key.str()) && !key.is_unknown() {
        refuse(by.key, "key", "this is not a valid label key, so no node can have it");
    }
    let operator = match Operator::named(entry.get("operator").str()) {
        _ if entry.get("operator").is_unknown() || entry.get("values").is_unknown() => return,
        Some(operator @ (Operator::In | Operator::NotIn)) => operator,
        _ if is_node_name => return refuse(by.shape, "operator", "a field's operator is In or NotIn"),
        Some(operator) => operator,
        None => {
            return refuse(by.shape, "operator", "the operator is one of In, NotIn, Exists, DoesNotExist, Gt and Lt");
        }
    };
    let (count, is_comparison) = (entry.get("values").items().len(), matches!(operator, Operator::Gt | Operator::Lt));
    match operator {
        _ if (is_node_name || is_comparison) && count != 1 => {
            return refuse(by.shape, "values", "this takes exactly one value");
        }
        Operator::In | Operator::NotIn if count == 0 => {
            return refuse(by.shape, "values", "this operator needs a value");
        }
        Operator::Exists | Operator::DoesNotExist if count > 0 => {
            return refuse(by.shape, "values", "this operator takes no value");
        }
        _ => {}
    }
    for value in values.iter().filter(|value| !value.is_unknown()) {
        let (by, what) = if is_node_name && !name::is_dns_name(value) {
            (by.shape, "node name")
        } else if is_comparison && value.parse::<i64>().is_err() {
            (by.content, "whole number, so the pool is never used")
        } else if !name::is_label_value(value) {
            (by.content, "label value, so the pool is never used")
        } else {
            continue;
        };
        cx.refuse(by, &INVALID_SELECTOR, &value.place(), format!("{value} is not a {what}"));
    }
}
