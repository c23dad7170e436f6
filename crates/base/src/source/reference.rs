//! What an unknown value belongs to, as an id belongs to its resource.

use std::fmt;
use std::rc::Rc;

/// Such as `module.vpc.private_subnets[1]`. In one deployment, equal references stand for equal values, unless they
/// are to any instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// Of a resource, a data source or a module call, as its document has it; or `var`.
    pub address: Rc<str>,
    /// Empty for the whole of it.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Key(Rc<str>),
    Index(usize),
}

impl Reference {
    pub fn to(address: &str) -> Reference {
        Reference { address: address.into(), steps: Vec::new() }
    }

    pub fn then(&self, step: Step) -> Reference {
        let mut longer = self.clone();
        longer.steps.push(step);
        longer
    }

    pub fn then_key(&self, key: &str) -> Reference {
        self.then(Step::Key(key.into()))
    }

    /// The first step if it is a key, or else the empty string.
    pub fn attribute(&self) -> &str {
        if let Some(Step::Key(name)) = self.steps.first() { name } else { "" }
    }

    /// The key or position that follows the attribute.
    pub fn item(&self) -> Option<String> {
        match self.steps.get(usize::from(!self.attribute().is_empty()))? {
            Step::Key(key) => Some(key.to_string()),
            Step::Index(index) => Some(index.to_string()),
        }
    }

    /// It is to the whole of some instance of a block whose instances are unknown.
    pub fn is_any_instance(&self) -> bool {
        self.steps.is_empty() && self.address.ends_with("[*]")
    }

    /// What stands for it in a string. A reader of that string steps over it, as over any template.
    pub fn spelling(&self) -> String {
        let steps: String = self.steps.iter().map(Step::to_string).collect();
        format!("${{({}){steps}}}", self.address)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.address)?;
        self.steps.iter().try_for_each(|step| step.fmt(f))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        match self {
            Step::Key(key) if is_word(key) => write!(f, ".{key}"),
            Step::Key(key) => f.write_str(&key_step(key)),
            Step::Index(index) => write!(f, "[{index}]"),
        }
    }
}

/// A key in brackets, as a step of an address. What could end a template or a string is escaped.
pub fn key_step(key: &str) -> String {
    let mut step = String::from("[\"");
    for character in key.chars() {
        if character.is_control() || "\"\\(){}".contains(character) {
            step += &format!("\\u{:04x}", u32::from(character));
        } else {
            step.push(character);
        }
    }
    step + "\"]"
}
