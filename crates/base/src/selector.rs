//! Labels, and the selectors that choose by them.

use crate::finding::joined;
use crate::order::Order;
use crate::source::Value;
use std::fmt;

/// Keys and values in one string: a dump has a dozen labels on each of thousands of nodes.
#[derive(Default)]
pub struct Labels {
    text: String,
    /// Where each key and each value starts.
    starts: Vec<(u32, u32)>,
}

impl Labels {
    pub fn push(&mut self, key: &str, value: &str) {
        self.starts.push((self.text.len() as u32, (self.text.len() + key.len()) as u32));
        self.text += key;
        self.text += value;
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        let mut end = self.text.len();
        for &(key, value) in self.starts.iter().rev() {
            if (value - key) as usize == wanted.len() && self.text[key as usize..value as usize] == *wanted {
                return Some(&self.text[value as usize..end]);
            }
            end = key as usize;
        }
        None
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl Operator {
    pub fn named(name: &str) -> Option<Operator> {
        match name {
            "In" => Some(Operator::In),
            "NotIn" => Some(Operator::NotIn),
            "Exists" => Some(Operator::Exists),
            "DoesNotExist" => Some(Operator::DoesNotExist),
            "Gt" => Some(Operator::Gt),
            "Lt" => Some(Operator::Lt),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub key: String,
    pub operator: Operator,
    pub values: Vec<String>,
}

impl Requirement {
    /// One of a selector's, as kubectl takes it.
    fn parse(text: &str) -> Requirement {
        let (key, operator, values) = if let Some((head, values)) = text.split_once('(') {
            let (key, word) = head.trim_end().rsplit_once(' ').unwrap_or((head, ""));
            (key, if word == "in" { Operator::In } else { Operator::NotIn }, Some(values.trim_end_matches(')')))
        } else if let Some((key, value)) = text.split_once("!=") {
            (key, Operator::NotIn, Some(value))
        } else if let Some((key, value)) = text.split_once('=') {
            (key, Operator::In, Some(value.trim_start_matches('=')))
        } else if let Some((key, bound)) = text.split_once('>') {
            (key, Operator::Gt, Some(bound))
        } else if let Some((key, bound)) = text.split_once('<') {
            (key, Operator::Lt, Some(bound))
        } else if let Some(key) = text.strip_prefix('!') {
            (key, Operator::DoesNotExist, None)
        } else {
            (text, Operator::Exists, None)
        };
        let values = values.into_iter().flat_map(|values| values.split(',')).map(|value| value.trim().into());
        Requirement { key: key.trim().into(), operator, values: values.collect() }
    }

    /// Whether an object whose label under this key is `value` meets it.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = || self.values.iter().any(|listed| Some(listed.as_str()) == value);
        let numbers = || value?.parse::<i64>().ok().zip(self.values.first()?.parse::<i64>().ok());
        match self.operator {
            Operator::In => is_listed(),
            Operator::NotIn => !is_listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(label, bound)| label > bound),
            Operator::Lt => numbers().is_some_and(|(label, bound)| label < bound),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, between, after) = match self.operator {
            Operator::In => ("", " in (", ")"),
            Operator::NotIn => ("", " notin (", ")"),
            Operator::Exists => ("", "", ""),
            Operator::DoesNotExist => ("!", "", ""),
            Operator::Gt => ("", ">", ""),
            Operator::Lt => ("", "<", ""),
        };
        let mut values: Vec<&String> = self.values.iter().collect();
        values.order();
        write!(f, "{before}{}{between}{}{after}", self.key, joined(values, ","))
    }
}

/// A selector as kubectl takes it: `tier in (edge, core),!spot,zone!=a`.
pub fn parse(selector: &str) -> Vec<Requirement> {
    let mut is_in_set = false;
    let ends_requirement = |character| {
        is_in_set = character == '(' || (is_in_set && character != ')');
        character == ',' && !is_in_set
    };
    selector.split(ends_requirement).map(str::trim).filter(|text| !text.is_empty()).map(Requirement::parse).collect()
}

/// A selector with `matchLabels` and `matchExpressions`. It is `None` if it has an operator that Kubernetes has not.
pub fn of_object(selector: &Value<'_>) -> Option<Vec<Requirement>> {
    let mut requirements = Vec::new();
    for (key, value) in selector.key("matchLabels").entries() {
        requirements.push(Requirement {
            key: key.to_string(),
            operator: Operator::In,
            values: vec![value.str().into()],
        });
    }
    for expression in selector.key("matchExpressions").items() {
        requirements.push(Requirement {
            key: expression.str_at("key").into(),
            operator: Operator::named(expression.str_at("operator"))?,
            values: expression.key("values").items().iter().map(|value| value.str().into()).collect(),
        });
    }
    Some(requirements)
}

pub fn all_hold(requirements: &[Requirement], labels: &Labels) -> bool {
    requirements.iter().all(|requirement| requirement.accepts(labels.get(&requirement.key)))
}

/// As Kubernetes prints a selector: `rack in (r1,r2),!spot`.
pub fn printed(requirements: &[Requirement]) -> String {
    let mut sorted: Vec<&Requirement> = requirements.iter().collect();
    sorted.order_by_key(|requirement| &requirement.key);
    joined(sorted, ",")
}

#[cfg(test)]
mod tests {
    use super::{Labels, all_hold, parse, printed};

    #[test]
    fn a_selector_is_read_as_kubectl_takes_it() {
        let selector = parse("tier in (edge, core), !spot,zone!=a,app==web,cores>3,rack");
        assert_eq!(printed(&selector), "app in (web),cores>3,rack,!spot,tier in (core,edge),zone notin (a)");
        let mut labels = Labels::default();
        for (key, value) in [("tier", "core"), ("app", "web"), ("cores", "4"), ("rack", "")] {
            labels.push(key, value);
        }
        assert!(all_hold(&selector, &labels));
        labels.push("zone", "a");
        assert!(!all_hold(&selector, &labels));
    }
}
