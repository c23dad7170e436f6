//! Node labels, and requirements on them.

use netvet_base::finding::joined;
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
    /// Whether a node whose label under this key is `value` meets it.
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
        values.sort();
        write!(f, "{before}{}{between}{}{after}", self.key, joined(values, ","))
    }
}

pub fn all_hold(requirements: &[Requirement], labels: &Labels) -> bool {
    requirements.iter().all(|requirement| requirement.accepts(labels.get(&requirement.key)))
}

/// As Kubernetes prints a selector: `rack in (r1,r2),!spot`.
pub fn printed(requirements: &[Requirement]) -> String {
    let mut sorted: Vec<&Requirement> = requirements.iter().collect();
    sorted.sort_by_key(|requirement| &requirement.key);
    joined(sorted, ",")
}
